#include <algorithm>
#include <cmath>
#include <set>

#include "formats/files.hpp"
#include "formats/load_safetensors.hpp"
#include "formats/text.hpp"
#include "formats/weights.hpp"
#include "formats/weights_config.hpp"

namespace lemmacheck::detail {
namespace {

// docs/formats.md states these.
constexpr std::size_t max_stored_weights = std::size_t{1} << 26U;
constexpr std::size_t max_stored_rows = std::size_t{1} << 23U;
constexpr std::size_t max_stored_heads = std::size_t{1} << 16U;

// HookedTransformer saves these beside its weights.
bool is_buffer(const std::string& name) {
  return name.ends_with(".attn.mask") || name.ends_with(".attn.IGNORE");
}

bool is_of_a_norm(const std::string& name) {
  return name.find("ln") != std::string::npos && (name.ends_with(".w") || name.ends_with(".b"));
}

void require_finite(const StoredTensor& tensor) {
  for (std::size_t i = 0, size = tensor.size(); i < size; ++i) {
    if (const double value = tensor[i]; !std::isfinite(value))
      refuse("it holds {}", std::isnan(value) ? "a NaN" : "an infinity");
  }
}

// TransformerLens 2 attends wherever the stored mask is true. Version 3 makes a causal mask of its
// own, and stores an empty one.
void require_causal(const StoredTensor& mask) {
  if (mask.shape.size() != 2 || mask.shape[0] != mask.shape[1])
    refuse("its shape is [{}], but a mask is square", fmt::join(mask.shape, ", "));
  const std::size_t positions = mask.shape[0];
  for (std::size_t i = 0; i < positions; ++i) {
    for (std::size_t j = 0; j < positions; ++j) {
      const bool sees = mask[i * positions + j] != 0;
      if (sees != (j <= i)) {
        refuse("position {} {} position {}, and only the causal mask is implemented", i + 1,
               sees ? "sees" : "does not see", j + 1);
      }
    }
  }
}

// IGNORE is the score of a masked position, so any finite one gives that position some weight.
void require_minus_infinity(const StoredTensor& ignore) {
  if (ignore.size() != 1) refuse("it holds {}, and not one", counted(ignore.size(), "value"));
  if (ignore[0] != -HUGE_VAL)
    refuse("it gives masked positions the score {}, and only −∞ is implemented", ignore[0]);
}

class WeightsReader {
 public:
  WeightsReader(const Safetensors& file, Architecture architecture)
      : tensors_(file.tensors), architecture_(std::move(architecture)) {
    for (const auto& [name, tensor] : tensors_)
      if (!is_buffer(name)) check(name, require_finite);
  }

  Transformer read(std::optional<Rule> rule) && {
    const Shape embedding = shape_of("embed.W_E", 2);
    width_ = embedding[1];
    if (embedding[0] == 0 || width_ == 0) refuse("embed.W_E is empty");
    model_.layout.add("residual", width_);
    model_.word_embedding = zero_matrix(embedding[0], width_);
    model_.output = zero_matrix(shape_of("unembed.W_U", 2)[1], width_);
    if (model_.output.rows() == 0) refuse("unembed.W_U gives no logits");
    model_.before_output = architecture_.final_norm;
    std::size_t layers = 0;
    while (has_any(block(layers))) ++layers;
    require_stated_size("n_layers", layers);
    for (std::size_t l = 0; l < layers; ++l) {
      Layer& layer = model_.layers.emplace_back();
      if (has_any(block(l) + "attn.")) add_attention(layer, block(l) + "attn.", rule);
      add_feed_forward(layer, block(l) + "mlp.");
    }
    require_stated_size("d_model", width_);
    require_stated_size("d_vocab", model_.symbols());
    require_stated_size("d_vocab_out", model_.output.rows());
    if (architecture_.is_attention_only == false && layers > 0 && !has_mlp_)
      refuse("attn_only is false, but the tensor blocks.0.mlp.W_in is missing");
    require_few_weights();
    if (architecture_.needs_positions || tensors_.contains("pos_embed.W_pos")) read_positions();
    for_each_tensor(model_, [&](const TensorPlace& place, auto& tensor) { fill(place, tensor); });
    require_all_used();
    return std::move(model_);
  }

 private:
  static std::string block(std::size_t index) { return fmt::format("blocks.{}.", index); }

  void check(const std::string& name, void (*require)(const StoredTensor&)) const {
    naming_file("the tensor " + in_quotes(name), [&] { require(tensors_.at(name)); });
  }

  void require_all_used() const {
    for (const auto& [name, tensor] : tensors_) {
      if (used_.contains(name)) continue;
      if (is_of_a_norm(name))
        refuse("the tensor {} is a norm's, which the config's normalization_type does not ask for",
               in_quotes(name));
      refuse("unknown tensor {}", in_quotes(name));
    }
  }

  bool has_any(const std::string& prefix) const {
    const auto next = tensors_.lower_bound(prefix);
    return next != tensors_.end() && next->first.starts_with(prefix);
  }

  const Shape& shape_of(const std::string& name, std::size_t dimensions) {
    if (!tensors_.contains(name)) refuse("the tensor {} is missing", name);
    const Shape& shape = tensors_.at(name).shape;
    if (shape.size() != dimensions)
      refuse("the shape of {} is [{}], but needs {}", name, fmt::join(shape, ", "),
             counted(dimensions, "dimension"));
    used_.insert(name);
    return shape;
  }

  void require_stated_size(const std::string& key, std::size_t size) const {
    const auto stated = architecture_.sizes.find(key);
    if (stated != architecture_.sizes.end() && stated->second != size)
      refuse("{} is {}, but the shapes of the tensors give {}", key, stated->second, size);
  }

  Matrix zero_matrix(std::size_t rows, std::size_t columns) {
    rows_ += rows;
    if (rows_ > max_stored_rows)
      refuse("its matrices are past the limit of {} rows in all", max_stored_rows);
    return {rows, columns};
  }

  void add_attention(Layer& layer, const std::string& prefix, std::optional<Rule> rule) {
    const Shape queries = shape_of(prefix + "W_Q", 3);
    const std::size_t heads = queries[0];
    const std::size_t size = queries[2];
    heads_ += heads;
    if (heads_ > max_stored_heads) refuse("it is past the limit of {} heads", max_stored_heads);
    require_stated_size("n_heads", heads);
    require_stated_size("d_head", size);

    const bool is_grouped = tensors_.contains(prefix + "_W_V");
    const Shape values = shape_of(prefix + (is_grouped ? "_W_V" : "W_V"), 3);
    if (is_grouped && (values[0] == 0 || heads % values[0] != 0))
      refuse("the {} of {}_W_V cannot serve {} evenly", counted(values[0], "head"), prefix, heads);
    if (is_grouped) groups_[model_.layers.size()] = values[0];
    require_stated_size("n_key_value_heads", values[0]);

    for (std::size_t h = 0; h < heads; ++h) {
      Head& head = layer.heads.emplace_back(
          Head{zero_matrix(size, width_), zero_matrix(size, width_), zero_matrix(values[2], width_),
               zero_matrix(width_, values[2]), rule, architecture_.mask});
      head.temperature = architecture_.temperature(model_.layers.size(), size);
    }
    layer.before_attention = architecture_.norm;
    check_buffer(prefix + "mask", require_causal);
    check_buffer(prefix + "IGNORE", require_minus_infinity);
  }

  // Bidirectional attention reads neither buffer.
  void check_buffer(const std::string& name, void (*require)(const StoredTensor&)) {
    if (!tensors_.contains(name)) return;
    if (architecture_.mask == Mask::causal) check(name, require);
    used_.insert(name);
  }

  void add_feed_forward(Layer& layer, const std::string& prefix) {
    if (!has_any(prefix)) {
      layer.feed_forward = FeedForward{zero_matrix(0, width_), {}, zero_matrix(width_, 0)};
      return;
    }
    const std::size_t units = shape_of(prefix + "W_in", 2)[1];
    if (architecture_.is_attention_only == true)
      refuse("attn_only is true, but there is {}W_in", prefix);
    if (!architecture_.activation) refuse("act_fn is null, but there is {}W_in", prefix);
    require_stated_size("d_mlp", units);
    has_mlp_ = true;
    layer.feed_forward = FeedForward{zero_matrix(units, width_),
                                     zeros(units),
                                     zero_matrix(width_, units),
                                     {},
                                     *architecture_.activation};
    layer.before_feed_forward = architecture_.norm;
  }

  // The table keeps only the range of columns that are not 0, which the fast engine relies on for
  // its speed.
  void read_positions() {
    const std::size_t positions = shape_of("pos_embed.W_pos", 2)[0];
    const StoredTensor& table = tensor_of_shape("pos_embed.W_pos", {positions, width_});
    if (positions == 0) refuse("pos_embed.W_pos has no positions");
    require_stated_size("n_ctx", positions);
    Coordinate first = width_;
    Coordinate end = 0;
    for (std::size_t i = 0; i < positions * width_; ++i) {
      if (table[i] == 0) continue;
      first = std::min(first, i % width_);
      end = std::max(end, i % width_ + 1);
    }
    model_.positional = PositionalTable(positions, end == 0 ? Block() : Block{first, end - first});
    for (std::size_t i = 0; i < positions * width_; ++i) {
      if (table[i] != 0) model_.positional.set(i / width_ + 1, i % width_, exactly(table[i]));
    }
  }

  const StoredTensor& tensor_of_shape(const std::string& name, const Shape& wanted) {
    if (shape_of(name, wanted.size()) != wanted)
      refuse("the shape of {} is [{}], but must be [{}]", name,
             fmt::join(tensors_.at(name).shape, ", "), fmt::join(wanted, ", "));
    return tensors_.at(name);
  }

  // In grouped-query attention, consecutive heads share their keys and values. Those are stored
  // once for each group, under names such as "attn._W_K".
  bool is_shared(const TensorPlace& place) const {
    return groups_.contains(place.layer) &&
           (place.name.ends_with('K') || place.name.ends_with('V'));
  }

  std::string name_at(const TensorPlace& place) const {
    std::string name = stored_name(place);
    if (is_shared(place)) name.insert(name.rfind('.') + 1, "_");
    return name;
  }

  // The values of one place, as a function of their index.
  auto values_at(const TensorPlace& place, Shape shape) {
    std::size_t part = 0;
    if (place.head > 0) {
      const std::size_t heads = model_.layers[place.layer - 1].heads.size();
      const std::size_t parts = is_shared(place) ? groups_.at(place.layer) : heads;
      shape.insert(shape.begin(), parts);
      part = (place.head - 1) / (heads / parts);
    }
    const std::size_t start = part * place.rows * place.columns;
    return [&tensor = tensor_of_shape(name_at(place), shape), start](std::size_t i) {
      return tensor[start + i];
    };
  }

  // Calls `visit(row, column, value)` on each entry of a matrix that is not 0.
  void for_each_entry(const TensorPlace& place, const auto& visit) {
    if (place.rows * place.columns == 0 && !tensors_.contains(name_at(place))) return;
    const bool is_transposed = place.name != "WE";
    const Shape shape =
        is_transposed ? Shape{place.columns, place.rows} : Shape{place.rows, place.columns};
    const auto value_at = values_at(place, shape);
    for (std::size_t i = 0; i < shape[0] && shape[1] > 0; ++i) {
      for (std::size_t j = 0; j < shape[1]; ++j) {
        const double value = value_at(i * shape[1] + j);
        if (value != 0) visit(is_transposed ? j : i, is_transposed ? i : j, value);
      }
    }
  }

  // The weights are counted before any of them takes memory.
  void require_few_weights() {
    std::size_t weights = 0;
    const auto count = [&](std::size_t /*row*/, std::size_t /*column*/, double /*value*/) {
      if (++weights > max_stored_weights)
        refuse("its nonzero weights are past the limit of {}", max_stored_weights);
    };
    for_each_tensor(model_, [&]<class Tensor>(const TensorPlace& place, Tensor& /*tensor*/) {
      if (std::is_same_v<Tensor, Matrix>) for_each_entry(place, count);
    });
  }

  void fill(const TensorPlace& place, Matrix& matrix) {
    for_each_entry(place, [&](std::size_t row, std::size_t column, double value) {
      matrix.add(row, column, exactly(value));
    });
  }

  // A missing vector is as TransformerLens makes it: ones for a gain, and zeros for a bias. An
  // empty one stands for that in the model.
  void fill(const TensorPlace& place, RealVector& vector) {
    if (!has_place_for(place) || !tensors_.contains(name_at(place))) return;
    const auto value = values_at(place, {place.rows});
    Vector read;
    for (std::size_t i = 0; i < place.rows; ++i) read.push_back(exactly(value(i)));
    if (place.name.starts_with("gain") || read != zeros(place.rows)) vector = read;
  }

  // LN has a gain and a bias, RMS has a gain, and LNPre and RMSPre have neither.
  bool has_place_for(const TensorPlace& place) const {
    if (place.name.starts_with("gain")) return architecture_.has_gain;
    if (!place.name.starts_with("bias")) return true;
    const auto& norm = place.layer == 0 ? architecture_.final_norm : architecture_.norm;
    return architecture_.has_gain && norm->kind == Norm::layer;
  }

  const std::map<std::string, StoredTensor>& tensors_;
  Architecture architecture_;
  std::set<std::string> used_;
  std::map<std::size_t, std::size_t> groups_;  // for each layer whose heads share keys and values
  Transformer model_;
  std::size_t width_ = 0;
  std::size_t rows_ = 0;
  std::size_t heads_ = 0;
  bool has_mlp_ = false;
};

// With no config, a third party's file has the default architecture. These are the signs that it
// may not.
void refuse_if_config_is_needed(const Safetensors& file) {
  const auto ask = [](const std::string& sign) {
    refuse("the file alone does not settle the model, since {}; give its config with --config",
           sign);
  };
  for (const auto& [name, tensor] : file.tensors) {
    if (is_of_a_norm(name)) ask("the tensor " + in_quotes(name) + " needs a normalization_type");
    if (is_buffer(name))
      ask("the tensor " + in_quotes(name) + " shows that TransformerLens saved it");
  }
  for (const auto& [key, text] : file.metadata)
    if (describes_architecture(key)) ask("its metadata has a note on " + in_quotes(key));
}

bool has_a_wide_head(const Transformer& model) {
  return std::ranges::any_of(model.layers, [](const Layer& layer) {
    return !layer.heads.empty() && layer.heads.front().query.rows() > 1;
  });
}

}  // namespace

Weights parse_weights(std::string_view bytes, const std::optional<std::string>& config) {
  const Safetensors file = parse_safetensors(bytes);
  const Writer writer = writer_of(file.metadata);
  const bool lacks_a_config = writer == Writer::third_party && !config;
  if (lacks_a_config) refuse_if_config_is_needed(file);

  // lemmacheck-weights/1 takes the arithmetic's own rule, as the model that it was made from does.
  const auto rule = writer == Writer::own_format ? std::nullopt : std::optional(Rule::softmax);
  Weights weights{WeightsReader(file, architecture_of(file.metadata, config)).read(rule)};
  weights.leaves_scale_open = lacks_a_config && has_a_wide_head(weights.model);
  if (writer == Writer::third_party) return weights;

  const auto stated = [&](const std::string& key, std::size_t most) {
    const auto number = parse_natural(file.metadata.contains(key) ? file.metadata.at(key) : "");
    if (!number || *number > most)
      refuse("{} in its metadata must be a whole number up to {}", key, most);
    return *number;
  };
  if (writer == Writer::own_format || file.metadata.contains("precision"))
    weights.precision = stated("precision", FixedPoint::max_precision);
  weights.inputs = stated("inputs", max_stored_rows);
  weights.steps = stated("steps", max_stored_rows);
  weights.outputs = stated("outputs", max_stored_rows);
  return weights;
}

void refuse_open_scale(const std::string& path) {
  refuse(
      "{}: the file alone does not settle the model, since TransformerLens divides scores by "
      "√d_head and papers often do not; give its config with --config, such as "
      R"({{"use_attn_scale": false, "normalization_type": null}})",
      path);
}

Weights read_weights(const std::string& path, const std::optional<std::string>& config_path) {
  std::optional<std::string> config;
  if (config_path) config = naming_file(*config_path, [&] { return read_file(*config_path); });
  return naming_file(path, [&] { return parse_weights(read_file(path), config); });
}

}  // namespace lemmacheck::detail

namespace lemmacheck {

Transformer load_safetensors(const std::string& path,
                             const std::optional<std::string>& config_path) {
  detail::Weights weights = detail::read_weights(path, config_path);
  if (weights.leaves_scale_open) detail::refuse_open_scale(path);
  return std::move(weights.model);
}

}  // namespace lemmacheck
