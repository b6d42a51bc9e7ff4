// The keys of HookedTransformerConfig.

#include <algorithm>
#include <set>

#include <nlohmann/json.hpp>

#include "formats/json.hpp"
#include "formats/text.hpp"
#include "formats/weights.hpp"

namespace lemmacheck::detail {
namespace {

// No result depends on these. Some matter only beside a key that is refused.
bool is_inert(const std::string& key) {
  static const std::set<std::string> keys{"model_name",
                                          "original_architecture",
                                          "from_checkpoint",
                                          "checkpoint_index",
                                          "checkpoint_label_type",
                                          "checkpoint_value",
                                          "tokenizer_name",
                                          "tokenizer_prepends_bos",
                                          "default_prepend_bos",
                                          "trust_remote_code",
                                          "init_mode",
                                          "init_weights",
                                          "initializer_range",
                                          "seed",
                                          "device",
                                          "n_devices",
                                          "dtype",
                                          "n_params",
                                          "use_attn_result",
                                          "use_split_qkv_input",
                                          "use_hook_mlp_in",
                                          "use_attn_in",
                                          "use_hook_tokens",
                                          "ungroup_gqa",
                                          "window_size",
                                          "attn_types",
                                          "rotary_dim",
                                          "rotary_base",
                                          "rotary_adjacent_pairs",
                                          "tie_word_embeddings",
                                          "decoder_start_token_id",
                                          "relative_attention_max_distance",
                                          "relative_attention_num_buckets"};
  return keys.contains(key) || key.starts_with("NTK_");
}

// These are not implemented, so each must be off. Null is off too.
const Json& values_that_are_off() {
  static const Json off{{"positional_embedding_type", "standard"},
                        {"use_local_attn", false},
                        {"scale_attn_by_inverse_layer_idx", false},
                        {"final_rms", false},
                        {"parallel_attn_mlp", false},
                        {"gated_mlp", false},
                        {"post_embedding_ln", false},
                        {"load_in_4bit", false},
                        {"use_qk_norm", false},
                        {"use_normalization_before_and_after", false},
                        {"use_NTK_by_parts_rope", false},
                        {"attn_scores_soft_cap", -1},
                        {"output_logits_soft_cap", -1},
                        {"num_experts", nullptr},
                        {"experts_per_token", nullptr}};
  return off;
}

// The decimal that was written, and not the nearest double.
Rational decimal(const JsonReader& in) {
  const Json value = in.json().is_string() ? Json::parse(in.text(), nullptr, false) : in.json();
  if (!value.is_number() || value < 0) in.fail("expected a decimal that is not negative");
  const std::string text = fmt::to_string(value.get<double>());
  std::string digits = text.substr(0, text.find('e'));
  int exponent = digits == text ? 0 : std::stoi(text.substr(digits.size() + 1));
  if (const std::size_t point = digits.find('.'); point != std::string::npos)
    exponent -= static_cast<int>(digits.erase(point, 1).size() - point);
  const std::string noughts(static_cast<std::size_t>(std::abs(exponent)), '0');
  return Rational::parse(digits + (exponent < 0 ? "/1" : "") + noughts);
}

struct Config {
  Architecture architecture;
  std::string norm;
  Rational epsilon{1, 100'000};
  std::set<std::string> taken;

  // Returns whether it knows the key. The first value of a key is the one that counts.
  bool take(const std::string& key, const JsonReader& value) {
    if (!taken.insert(key).second) return true;
    static const std::set<std::string> sizes{"n_layers", "d_model",     "n_ctx",
                                             "d_head",   "n_heads",     "d_mlp",
                                             "d_vocab",  "d_vocab_out", "n_key_value_heads"};
    const Json& json = value.json();
    const auto among = [&](const std::vector<std::string_view>& known) {
      if (!json.is_null() && std::ranges::count(known, value.text()) == 0)
        refuse_at(value, "{} is {}, but only these are implemented: {}", key,
                  in_quotes(value.text()), fmt::join(known, ", "));
      return json.is_null() ? "" : value.text();
    };
    if (key == "attention_dir") {
      architecture.mask =
          among({"causal", "bidirectional"}) == "bidirectional" ? Mask::none : Mask::causal;
    } else if (key == "act_fn") {
      architecture.activation =
          among({"relu", "gelu"}) == "gelu" ? Activation::gelu : Activation::relu;
    } else if (key == "normalization_type") {
      norm = among({"LN", "LNPre", "RMS", "RMSPre"});
    } else if (key == "eps") {
      epsilon = decimal(value);
    } else if (key == "use_attn_scale") {
      architecture.is_scaled = value.boolean();
    } else if (key == "attn_scale") {
      architecture.attention_scale =
          json.is_null() || json == -1 ? std::nullopt : std::optional(decimal(value));
      if (architecture.attention_scale == 0) value.fail("scores cannot be divided by 0");
    } else if (key == "attn_only") {
      architecture.sizes[key] = value.boolean() ? 1 : 0;
    } else if (sizes.contains(key)) {
      if (!json.is_null() && json != -1) architecture.sizes[key] = value.natural();
    } else if (!values_that_are_off().contains(key)) {
      return is_inert(key);
    } else if (!json.is_null() && json != values_that_are_off()[key]) {
      refuse_at(value, "the key {} would change the result, and is not implemented", key);
    }
    return true;
  }

  void take_all(const std::string& text) {
    parse_json(normalised_text(text), [&](const JsonReader& in) {
      for (const auto& [key, value] : in.members()) {
        if (!take(key, value)) refuse_at(value, "the key {} is not implemented", in_quotes(key));
      }
    });
  }
};

}  // namespace

Architecture architecture_of(const std::map<std::string, std::string>& metadata,
                             const std::optional<std::string>& config) {
  Config read;
  const bool has_own = metadata.contains("config");
  read.architecture.is_scaled = config || has_own;
  if (config) naming_file("its config", [&] { read.take_all(*config); });
  for (const auto& [key, text] : metadata) {    // any other key is the writer's own note
    const std::string word = lower_case(text);  // as JSON or Python spells it
    Json value = Json::parse(word == "none" ? "null" : word.substr(0, 100), nullptr, false);
    if (!value.is_primitive() || value.is_string()) value = text;
    naming_file("its metadata",
                [&, &name = key] { return read.take(name, JsonReader(value, '/' + name)); });
  }
  if (has_own)
    naming_file("the config in its metadata", [&] { read.take_all(metadata.at("config")); });
  if (!read.norm.empty())
    read.architecture.norm =
        Norm{read.norm.starts_with("LN") ? Norm::layer : Norm::rms, read.epsilon};
  read.architecture.has_gain = read.norm == "LN" || read.norm == "RMS";
  return read.architecture;
}

}  // namespace lemmacheck::detail
