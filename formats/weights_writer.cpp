#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

#include "formats/json.hpp"
#include "formats/text.hpp"
#include "formats/weights.hpp"
#include "lib/transformer/positional_table.hpp"

namespace lemmacheck::detail {
namespace {

using ToStoredValue = std::function<double(const Rational&)>;

// With `every_bias`, the biases that the model lacks are written as zeros.
std::vector<TensorSource> tensors_of(const Transformer& model, const ToStoredValue& stored,
                                     bool every_bias) {
  std::vector<TensorSource> all;
  // The heads of a layer share a tensor, with one part each. A part is transposed only when its
  // first row is written, so that one at a time is in memory.
  using Parts = std::vector<std::function<Matrix()>>;
  std::map<std::string, std::shared_ptr<Parts>> parts_of;
  const auto current_part = std::make_shared<Matrix>();
  const auto add = [&](const TensorPlace& place, Shape shape, const std::function<Matrix()>& part) {
    const std::size_t rows = shape.size() == 1 ? 1 : shape.front();
    if (place.head > 0) shape.insert(shape.begin(), model.layers[place.layer - 1].heads.size());
    std::shared_ptr<Parts>& parts = parts_of[stored_name(place)];
    if (!parts) {
      parts = std::make_shared<Parts>();
      all.push_back({stored_name(place), shape, [=](std::size_t i, std::vector<double>& row) {
                       if (i % rows == 0) *current_part = parts->at(i / rows)();
                       for (const Term& term : current_part->row(i % rows))
                         row.at(term.index) = stored(Rational(term.weight));
                     }});
    }
    parts->push_back(part);
  };
  for_each_tensor(model, [&]<class Tensor>(const TensorPlace& place, const Tensor& tensor) {
    if constexpr (std::is_same_v<Tensor, Matrix>) {
      if (place.name == "WE")
        return add(place, {place.rows, place.columns}, [&] { return tensor; });
      add(place, {place.columns, place.rows}, [&] { return transposed(tensor); });
    } else if (every_bias || place.name == "b") {
      add(place, {place.rows}, [&] { return Matrix::of({tensor}); });
    }
  });

  const PositionalTable& table = model.positional;
  std::vector<double> palette;
  std::ranges::transform(RawTable::palette(table), std::back_inserter(palette), stored);
  const auto look_up = [&table, palette](std::size_t i, std::vector<double>& row) {
    RawTable::look_up(table, i + 1, palette.data(), row.data() + table.columns().begin);
  };
  all.insert(all.begin() + 1, {"pos_embed.W_pos", {table.positions(), model.width()}, look_up});
  return all;
}

OrderedMetadata metadata_of(const CotProgram& program, const std::string& format) {
  return {{"format", format},
          {"precision", std::to_string(program.precision)},
          {"inputs", std::to_string(std::max<std::size_t>(program.inputs, 1))},
          {"steps", std::to_string(program.steps)},
          {"outputs", std::to_string(program.outputs)}};
}

// The largest sum of absolute values in a row.
double infinity_norm(const Matrix& matrix) {
  double largest = 0;
  for (std::size_t i = 0; i < matrix.rows(); ++i) {
    double sum = 0;
    for (const Term& term : Sparse(matrix).row(i)) sum += std::abs(term.weight.to_double());
    largest = std::max(largest, sum);
  }
  return largest;
}

// The files have no place for anything else, so it would be lost in silence.
void require_default_architecture(const Transformer& model) {
  if (!features_of(model, {Rule::softmax, Mask::causal}).are_among({}))
    refuse(
        "only a model of the default architecture, with weights that are fractions, can be "
        "exported");
}

// The true softmax leaks λ = s·exp(−2^(s+2)) to wrong positions. Routing passes on at most 2λ, the
// functions of layer 2 make that 2λ·‖W2‖·‖W1‖, and the gate forgives 1/3. Half is kept for
// rounding.
void require_right_in_floats(const CotProgram& program) {
  const int s = program.precision;
  if (s > 100) refuse("float32 cannot hold the scores at s = {}; the limit is 100", s);
  const FeedForward& functions = program.model.layers.at(1).feed_forward;
  const double error = 2 * s * std::exp(-std::ldexp(4, s)) * infinity_norm(functions.w2) *
                       infinity_norm(functions.w1);
  if (error > 1.0 / 6)
    refuse(
        "at s = {} the true softmax may move a value by {:.2f}, so the model could decode wrongly; "
        "give --precision {}",
        s, error, s + 1);
}

}  // namespace

std::string stored_name(const TensorPlace& place) {
  static const std::map<std::string, std::string> names{{"WE", "embed.W_E"},
                                                        {"Q", "attn.W_Q"},
                                                        {"K", "attn.W_K"},
                                                        {"V", "attn.W_V"},
                                                        {"O", "attn.W_O"},
                                                        {"b_Q", "attn.b_Q"},
                                                        {"b_K", "attn.b_K"},
                                                        {"b_V", "attn.b_V"},
                                                        {"b_O", "attn.b_O"},
                                                        {"W1", "mlp.W_in"},
                                                        {"b", "mlp.b_in"},
                                                        {"W2", "mlp.W_out"},
                                                        {"b2", "mlp.b_out"},
                                                        {"gain before attention", "ln1.w"},
                                                        {"bias before attention", "ln1.b"},
                                                        {"gain before feed-forward", "ln2.w"},
                                                        {"bias before feed-forward", "ln2.b"},
                                                        {"gain before OUT", "ln_final.w"},
                                                        {"bias before OUT", "ln_final.b"},
                                                        {"OUT", "unembed.W_U"},
                                                        {"b_OUT", "unembed.b_U"}};
  const std::string& name = names.at(place.name);
  return place.layer == 0 ? name : fmt::format("blocks.{}.{}", place.layer - 1, name);
}

void export_weights(const CotProgram& program, const std::filesystem::path& path) {
  require_default_architecture(program.model);
  constexpr int most = 26;  // an element of F_s has 2s bits, and F64 has 53
  if (program.precision > most)
    refuse("F64 cannot hold F_s exactly at s = {}; the limit is {}", program.precision, most);
  const auto in_f_s = [numbers = FixedPoint(program.precision)](const Rational& x) {
    return numbers.round(x).to_double();
  };
  write_safetensors(path, metadata_of(program, "lemmacheck-weights/1"),
                    tensors_of(program.model, in_f_s, false), "F64");
}

void export_for_transformer_lens(const CotProgram& program, const std::filesystem::path& path) {
  require_default_architecture(program.model);
  require_right_in_floats(program);
  Transformer model = program.model;
  std::size_t heads = 1;
  std::size_t head_size = 1;
  std::size_t units = 1;
  for (const Layer& layer : model.layers) {
    heads = std::max(heads, layer.heads.size());
    units = std::max(units, layer.feed_forward.units());
    for (const Head& head : layer.heads)
      head_size = std::max({head_size, head.query.rows(), head.value.rows()});
  }
  // Every layer is padded to those sizes with zeros, which add nothing.
  for (Layer& layer : model.layers) {
    layer.heads.resize(heads);
    for (Head& head : layer.heads) {
      for (Matrix* w : {&head.query, &head.key, &head.value})
        w->grow(head_size - w->rows(), model.width() - w->columns());
      head.output.grow(model.width() - head.output.rows(), head_size - head.output.columns());
    }
    while (layer.feed_forward.units() < units) layer.feed_forward.add_unit({}, 0, {});
  }

  const Json config{{"n_layers", model.layers.size()},
                    {"d_model", model.width()},
                    {"n_ctx", model.positional.positions()},
                    {"d_head", head_size},
                    {"n_heads", heads},
                    {"d_mlp", units},
                    {"d_vocab", model.symbols()},
                    {"act_fn", "relu"},
                    {"normalization_type", nullptr},
                    {"use_attn_scale", false},
                    {"attention_dir", "causal"}};
  OrderedMetadata metadata = metadata_of(program, "pt");
  metadata.emplace_back("config", config.dump());
  for (const auto& [key, value] : config.items())
    metadata.emplace_back(key, value.is_string() ? value.get<std::string>() : value.dump());
  const auto in_float32 = [](const Rational& x) {
    if (!NumberSystem::float32().contains(x))
      refuse("float32 cannot hold the weight {}", x.to_string());
    return x.to_double();
  };
  write_safetensors(path, metadata, tensors_of(model, in_float32, true), "F32");
}

}  // namespace lemmacheck::detail
