#include "formats/weights_config.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "formats/config_keys.hpp"
#include "formats/text.hpp"

namespace lemmacheck::detail {
namespace {

using ConfigValues = std::map<std::string, Json>;

// JSON cannot hold most of NumPy's numbers, so people save them as "2" or as "np.int64(2)".
Json saved_number(const JsonReader& in) {
  if (in.json().is_number()) return in.json();
  std::string_view text;
  if (in.json().is_string()) text = in.text();
  if (text.starts_with("np.") && text.ends_with(')')) {
    text.remove_suffix(1);
    text.remove_prefix(text.find('(') + 1);
  }
  Json number = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (!number.is_number()) {
    refuse_at(in, "expected a number, found {}",
              in.json().is_string() ? in_quotes(in.text()) : in.json().type_name());
  }
  return number;
}

// The decimal that was written, and not the nearest double.
Rational decimal(const JsonReader& in) {
  const auto value = saved_number(in).get<double>();
  if (value < 0) in.fail("expected a decimal that is not negative");
  const std::string text = fmt::to_string(std::abs(value));
  std::string digits = text.substr(0, text.find('e'));
  int exponent = digits == text ? 0 : std::stoi(text.substr(digits.size() + 1));
  if (const std::size_t point = digits.find('.'); point != std::string::npos)
    exponent -= static_cast<int>(digits.erase(point, 1).size() - point);
  const std::string zero_digits(static_cast<std::size_t>(std::abs(exponent)), '0');
  return Rational::parse(digits + (exponent < 0 ? "/1" : "") + zero_digits);
}

// Reads each key only where HookedTransformer would, so that a key of a part that the model lacks
// may have any value. Throws JsonError.
class Config {
 public:
  explicit Config(const ConfigValues& values) : values_(values) {}

  Architecture read() && {
    require_known_keys();
    read_sizes();
    read_norms();
    one_of("positional_embedding_type", {"standard"});
    architecture_.needs_positions = is_stated("positional_embedding_type");
    for (const char* key : {"shortformer_pos", "post_embedding_ln"}) require_off(key);
    require_no_cap("output_logits_soft_cap");
    if (is_stated("attn_only")) architecture_.is_attention_only = is_on("attn_only");
    if (size("n_layers") != 0) {
      read_attention();
      if (!is_on("attn_only")) read_feed_forward();
    }
    return std::move(architecture_);
  }

 private:
  bool is_stated(const std::string& key) const { return values_.contains(key); }

  JsonReader at(const std::string& key) const {
    return JsonReader(is_stated(key) ? values_.at(key) : architecture_defaults().at(key),
                      '/' + key);
  }

  std::optional<std::size_t> size(const std::string& key) const {
    if (!architecture_.sizes.contains(key)) return {};
    return architecture_.sizes.at(key);
  }

  // The truth of a value, as Python sees it. A string is refused, since "False" is true there.
  bool is_on(const std::string& key) const {
    const JsonReader value = at(key);
    if (value.json().is_number()) return value.json() != 0;
    return !value.json().is_null() && value.boolean();
  }

  std::string one_of(const std::string& key, const std::vector<std::string>& known) const {
    const JsonReader value = at(key);
    const bool is_null = value.json().is_null();
    if (is_null || std::ranges::count(known, value.text()) == 0) {
      refuse_at(value, "{} is {}, but only these are implemented: {}", key,
                is_null ? "null" : in_quotes(value.text()), fmt::join(known, ", "));
    }
    return value.text();
  }

  [[noreturn]] void refuse_key(const std::string& key) const {
    refuse_at(at(key), "the key {} would change the result, and is not implemented", key);
  }

  void require_off(const std::string& key) const {
    if (is_on(key)) refuse_key(key);
  }

  void require_no_cap(const std::string& key) const {
    if (saved_number(at(key)) > 0) refuse_key(key);
  }

  // Only TransformerLens's loader of toy models takes `normalization` or `shortformer_pos`. It
  // drops the keys that it does not know, which are the settings of the training.
  void require_known_keys() const {
    const bool is_toy = is_stated("normalization") || is_stated("shortformer_pos");
    const Json& defaults = architecture_defaults();
    for (const auto& [key, value] : values_) {
      if (!is_toy && !defaults.contains(key) && !size_keys().contains(key) && !is_inert_key(key))
        refuse_at(at(key), "the key {} is not implemented", in_quotes(key));
      if (is_toy && !is_toy_model_key(key) && defaults.contains(key) && value != defaults[key]) {
        refuse_at(at(key),
                  "TransformerLens drops {} from a toy model's config; to keep it, write "
                  "normalization_type in place of normalization, and leave out shortformer_pos",
                  key);
      }
    }
  }

  void read_sizes() {
    for (const auto& [key, derived] : size_keys().items()) {
      if (!is_stated(key) || (derived.is_null() && at(key).json().is_null())) continue;
      if (key == "d_mlp" && is_on("attn_only")) continue;
      const Json number = saved_number(at(key));
      if (number != derived) architecture_.sizes[key] = JsonReader(number, '/' + key).natural();
    }
  }

  void read_norms() {
    const char* key = is_stated("normalization") ? "normalization" : "normalization_type";
    if (at(key).json().is_null()) return;
    const std::string type = one_of(key, {"LN", "LNPre", "RMS", "RMSPre"});
    const Norm norm{type.starts_with("LN") ? Norm::layer : Norm::rms, decimal(at("eps"))};
    architecture_.norm = norm;
    architecture_.final_norm = Norm{is_on("final_rms") ? Norm::rms : norm.kind, norm.epsilon};
    architecture_.has_gain = !type.ends_with("Pre");
  }

  void read_attention() {
    for (const char* key : {"use_qk_norm", "load_in_4bit", "parallel_attn_mlp"}) require_off(key);
    if (architecture_.norm) require_off("use_normalization_before_and_after");
    require_no_cap("attn_scores_soft_cap");
    // TransformerLens 3 gives these further norms, or moves them.
    for (const char* name : {"OlmoeForCausalLM", "Olmo2ForCausalLM", "Olmo3ForCausalLM"})
      if (at("original_architecture").json() == name) refuse_key("original_architecture");

    // TransformerLens masks only if the direction is "causal", and so not if it is null.
    const bool is_causal = !at("attention_dir").json().is_null() &&
                           one_of("attention_dir", {"causal", "bidirectional"}) == "causal";
    architecture_.mask = is_causal ? Mask::causal : Mask::none;
    if (is_causal && is_on("use_local_attn")) require_no_window();

    architecture_.is_scaled = is_on("use_attn_scale");
    if (architecture_.is_scaled && saved_number(at("attn_scale")) != -1) {
      architecture_.attention_scale = decimal(at("attn_scale"));
      if (architecture_.attention_scale == 0)
        at("attn_scale").fail("scores cannot be divided by 0");
    }
    architecture_.is_scaled_by_layer = is_on("scale_attn_by_inverse_layer_idx");
  }

  // A window hides nothing if no layer has it, or if it is as long as the longest input.
  void require_no_window() {
    if (!is_stated("attn_types") || !is_stated("window_size")) refuse_key("use_local_attn");
    const auto is_global = [](const JsonReader& type) { return type.json() == "global"; };
    if (std::ranges::all_of(at("attn_types").elements(), is_global)) return;
    if (!size("n_ctx") || saved_number(at("window_size")) < *size("n_ctx"))
      refuse_key("use_local_attn");
    architecture_.needs_positions = true;
  }

  void read_feed_forward() {
    for (const char* key : {"gated_mlp", "num_experts", "experts_per_token"}) require_off(key);
    if (at("act_fn").json().is_null()) return;
    const bool is_gelu = one_of("act_fn", {"relu", "gelu"}) == "gelu";
    architecture_.activation = is_gelu ? Activation::gelu : Activation::relu;
  }

  const ConfigValues& values_;
  Architecture architecture_;
};

ConfigValues parse_config(const std::string& text) {
  ConfigValues values;
  parse_json(text, [&](const JsonReader& in) {
    for (const auto& [key, value] : in.members()) values[key] = value.json();
  });
  return values;
}

// Metadata holds only strings. One may spell a number, a truth value or null, as JSON or Python
// does.
Json metadata_value(const std::string& text) {
  const std::string word = lower_case(text);
  const Json value = Json::parse(word == "none" ? "null" : word.substr(0, 100), nullptr, false);
  return value.is_primitive() && !value.is_string() ? value : Json(text);
}

// An export may state its keys one by one, and all together as `config`.
ConfigValues config_of_export(const Metadata& metadata) {
  ConfigValues values;
  if (metadata.contains("config")) {
    values = naming_file("the config in its metadata",
                         [&] { return parse_config(normalised_text(metadata.at("config"))); });
  }
  for (const auto& [key, text] : metadata) {
    if (!architecture_defaults().contains(key) && !size_keys().contains(key)) continue;
    const Json value = metadata_value(text);
    if (values.try_emplace(key, value).first->second != value)
      refuse("its metadata gives {} twice, with different values", key);
  }
  return values;
}

}  // namespace

Real Architecture::temperature(std::size_t layer, std::size_t head_size) const {
  Real of_layer = is_scaled_by_layer ? layer : 1;
  if (!is_scaled) return of_layer;
  if (attention_scale) return of_layer * *attention_scale;
  return of_layer * sqrt(Real(std::max<std::size_t>(head_size, 1)));
}

Writer writer_of(const Metadata& metadata) {
  const std::string format = metadata.contains("format") ? metadata.at("format") : "";
  if (format == "lemmacheck-weights/1") return Writer::own_format;
  if (format.starts_with("lemmacheck-weights/")) {
    refuse("{} is a newer format than lemmacheck-weights/1, which this lemmacheck reads",
           in_quotes(format));
  }
  // PyTorch's tools need the format "pt", so this export is recognised by its whole set of keys.
  static const std::vector<std::string> export_keys{
      // What every export states.
      "inputs", "steps", "outputs",
      // The config, whole and key by key.
      "config", "n_layers", "d_model", "n_ctx", "d_head", "n_heads", "d_mlp", "d_vocab", "act_fn",
      "normalization_type", "use_attn_scale", "attention_dir"};
  const auto is_there = [&](const std::string& key) { return metadata.contains(key); };
  const bool is_export = format == "pt" && std::ranges::all_of(export_keys, is_there);
  return is_export ? Writer::export_for_transformer_lens : Writer::third_party;
}

Architecture architecture_of(const Metadata& metadata, const std::optional<std::string>& config) {
  const bool is_export = writer_of(metadata) != Writer::third_party;
  ConfigValues values = is_export ? config_of_export(metadata) : ConfigValues();
  if (is_export || !config) values.try_emplace("normalization_type", nullptr);
  const bool has_config = config || (is_export && metadata.contains("config"));
  if (!has_config) values.try_emplace("use_attn_scale", values.contains("attn_scale"));

  std::string text;
  ConfigValues given;
  if (config) {
    text = naming_file("its config", [&] { return normalised_text(*config); });
    given = naming_file("its config", [&] { return parse_config(text); });
  }
  for (const auto& [key, value] : given) values[key] = value;
  try {
    return Config(values).read();
  } catch (const JsonError& error) {
    if (given.contains(error.path().substr(1)))  // parse_json finds the line of the key
      naming_file("its config", [&] { parse_json(text, [&](const JsonReader&) { throw; }); });
    refuse("{}: {}", is_export ? "its metadata" : "its config", error.what());
  }
}

bool describes_architecture(const std::string& key) {
  // `eps` is as often an optimiser's, and needs a norm. The tensors show `attn_only`.
  return key == "config" ||
         (architecture_defaults().contains(key) && key != "eps" && key != "attn_only");
}

}  // namespace lemmacheck::detail
