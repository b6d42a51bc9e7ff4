#include "lib/model/detail/sublayers.hpp"

#include "lib/detail/refuse.hpp"
#include "lib/number/formula/node.hpp"

namespace lemmacheck::detail {
namespace {

void require_input(const Matrix& w, const RealVector& x) {
  if (w.rows() > 0 && !w.fits(w.rows(), x.size()))
    require_size("the vector", x.size(), w.columns());
}

// x + [weights], where those are added to one block.
RealVector plus_block(TensorOperations& a, RealVector x, const Block& block, RealVector weights) {
  const auto first = x.begin() + static_cast<std::ptrdiff_t>(block.begin);
  RealVector part(first, first + static_cast<std::ptrdiff_t>(block.size));
  std::ranges::move(a.add(std::move(part), a.round(std::move(weights))), first);
  return x;
}

// W·x + b, or the map in place of W.
RealVector projected(TensorOperations& a, const Matrix& w, const VectorMap& map,
                     const RealVector& bias, const RealVector& x) {
  if (!map) return affine(a, std::max(w.rows(), bias.size()), w, x, bias);
  RealVector y = a.round(map(x));
  return a.add(std::move(y), a.round(bias));
}

RealVector rotated(TensorOperations& a, RealVector x, const Head& head, const Real& position) {
  if (head.rotary.empty()) return x;
  if (2 * head.rotary.size() > x.size()) refuse("the head is too small for its rotary angles");
  return a.rotated(std::move(x), position * head.rotary);
}

}  // namespace

RealVector embedded(TensorOperations& a, const Transformer& model, RealVector word,
                    const Real& position, const Real& n) {
  require_size("the word's vector", word.size(), model.width());
  RealVector x = a.round(std::move(word));
  if (const PositionalTable& table = model.positional; table.positions() > 0) {
    const auto known = static_cast<Position>(Rational(position).to_integer().value());
    RealVector row(table.columns().size);
    for (std::size_t k = 0; k < row.size(); ++k)
      row[k] = table.at(known, table.columns().begin + k);
    x = plus_block(a, std::move(x), table.columns(), std::move(row));
  }
  if (model.position_function)
    x = a.add(std::move(x), a.round(model.position_function(position, n)));
  for (const auto& [block, function] : model.positions) {
    RealVector part = function(position, n);
    require_size("the function of a block of the positions", part.size(), block.size);
    x = plus_block(a, std::move(x), block, std::move(part));
  }
  return x;
}

RealVector affine(TensorOperations& a, std::size_t size, const Matrix& w, const RealVector& x,
                  const RealVector& bias) {
  require_input(w, x);
  const Product product{w, x};
  return a.affine(size, {&product, 1}, bias);
}

RealVector normalised(TensorOperations& a, const Norm& norm, const RealVector& x) {
  if (is_concrete(norm.epsilon) && norm.epsilon < 0) refuse("the ε of a norm is below 0");
  std::vector<RealVector> parts;
  if (norm.projections.empty()) parts.push_back(x);
  for (const Matrix& projection : norm.projections)
    parts.push_back(affine(a, projection.rows(), projection, x));

  std::size_t size = 0;
  for (const RealVector& part : parts) size += part.size();
  if (!norm.gain.empty()) require_size("the gain of a norm", norm.gain.size(), size);
  if (!norm.bias.empty()) require_size("the bias of a norm", norm.bias.size(), size);
  RealVector y = a.normalised(norm, std::move(parts));
  if (is_concrete(norm.epsilon)) return y;
  return guarded(1, {norm.epsilon >= 0, "the ε of a norm is below 0"}) * y;
}

RealVector normalised(TensorOperations& a, const std::optional<Norm>& norm, RealVector x) {
  return norm ? normalised(a, *norm, x) : std::move(x);
}

RealVector activations(TensorOperations& a, const FeedForward& network, const RealVector& x) {
  return a.activated(network.activation, affine(a, network.units(), network.w1, x, network.bias));
}

RealVector feed_forward(TensorOperations& a, const FeedForward& network, const RealVector& x,
                        std::size_t size) {
  // Where W2 is open, b2 ends with the blocks that there were when it was made.
  const std::size_t written = network.output_bias.empty() ? size : network.output_bias.size();
  RealVector update =
      affine(a, written, network.w2, activations(a, network, x), network.output_bias);
  update.resize(size);
  return update;
}

std::vector<HeadTrace> project(TensorOperations& a, const Layer& layer, const RealVector& input,
                               const Real& position) {
  if (layer.heads.empty()) return {};
  const RealVector x = normalised(a, layer.before_attention, input);
  std::vector<HeadTrace> traces(layer.heads.size());
  for (std::size_t h = 0; h < traces.size(); ++h) {
    const Head& head = layer.heads[h];
    HeadTrace& trace = traces[h];
    trace.query = projected(a, head.query, head.query_map, head.query_bias, x);  // [head size]
    trace.key = projected(a, head.key, head.key_map, head.key_bias, x);          // [head size]
    trace.value = projected(a, head.value, head.value_map, head.value_bias, x);  // [value size]
    trace.query = rotated(a, std::move(trace.query), head, position);
    trace.key = rotated(a, std::move(trace.key), head, position);
    require_size("a value", trace.value.size(), head.output.columns());
  }
  return traces;
}

void finish_layer(TensorOperations& a, const Layer& layer, const RealVector& input,
                  LayerTrace& trace) {
  const std::size_t width = input.size();

  // x ← x + O·(a_1, …, a_H) + b_O.
  std::vector<Product> products;
  products.reserve(trace.heads.size());
  for (std::size_t h = 0; h < trace.heads.size(); ++h)
    products.push_back({layer.heads[h].output, trace.heads[h].attended});
  const bool has_an_update = !products.empty() || !layer.attention_bias.empty();
  RealVector sum =
      has_an_update ? a.add(a.affine(width, products, layer.attention_bias), input) : input;
  trace.after_attention = normalised(a, layer.after_attention, std::move(sum));
  require_size("the vector after attention", trace.after_attention.size(), width);

  // x ← x + FF(x).
  const RealVector x = normalised(a, layer.before_feed_forward, trace.after_attention);
  RealVector update;
  if (layer.map) {
    update = a.round(layer.map(x));
    require_size("the result of the map", update.size(), width);
    update = a.add(std::move(update), a.round(layer.feed_forward.output_bias));
  } else {
    update = feed_forward(a, layer.feed_forward, x, width);
  }
  if (layer.feed_forward_residual) update = a.add(std::move(update), trace.after_attention);
  trace.after_feed_forward = normalised(a, layer.after_feed_forward, std::move(update));
  require_size("the vector after the layer", trace.after_feed_forward.size(), width);
}

RealVector logits_of(TensorOperations& a, const Transformer& model, const RealVector& hidden) {
  const RealVector x = normalised(a, model.before_output, hidden);
  return affine(a, model.output.rows(), model.output, x, model.output_bias);
}

}  // namespace lemmacheck::detail
