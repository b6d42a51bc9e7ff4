#include "lib/model/detail/sublayers.hpp"

#include "lib/detail/refuse.hpp"

namespace lemmacheck::detail {
namespace {

RealVector divided_by_its_length(const Rounding& a, const Norm& norm, RealVector x) {
  if (x.empty()) return x;
  const Real count = a.round(x.size());
  if (norm.kind == Norm::layer) {
    const Real mean = a.divide(a.sum(x), count);
    for (Real& value : x) value = a.add(value, -mean);
  }
  const Real squares = norm.kind == Norm::euclidean ? a.dot(x, x) : a.divide(a.dot(x, x), count);
  const Real length = a.round(sqrt(a.add(squares, a.round(norm.epsilon))));

  const Formula vanishes = length == 0;
  if (norm.keeps_zero) {
    for (Real& value : x) value = choose(vanishes, 0, a.divide(value, choose(vanishes, 1, length)));
    return x;
  }
  if (vanishes.is_known() && vanishes) throw std::domain_error("a norm of zero, with no ε, is 0/0");
  for (Real& value : x) value = a.divide(value, length);
  return x;
}

Real activated(const Rounding& a, Activation activation, const Real& z) {
  if (activation == Activation::relu) return relu(z);
  if (activation == Activation::step) return z >= 0;
  return a.round(z * (1 + erf(z / sqrt(Real(2)))) / 2);
}

// W·x + b, or the map in place of W.
RealVector projected(const Rounding& a, const Matrix& w, const VectorMap& map,
                     const RealVector& bias, const RealVector& x) {
  if (map) return a.add_weights(a.round(map(x)), bias);
  return a.add_weights(a.add_products(RealVector(std::max(w.rows(), bias.size())), w, x), bias);
}

// Coordinates 2k and 2k + 1 turn by the angle position·rotary[k].
RealVector rotated(const Rounding& a, RealVector x, const RealVector& rotary, Position position) {
  if (2 * rotary.size() > x.size()) refuse("the head is too small for its rotary angles");
  for (std::size_t k = 0; k < rotary.size(); ++k) {
    const Real cosine = a.round(cos(position * rotary[k]));
    const Real sine = a.round(sin(position * rotary[k]));
    const RealVector pair{x[2 * k], x[2 * k + 1]};
    x[2 * k] = a.dot({cosine, -sine}, pair);
    x[2 * k + 1] = a.dot({sine, cosine}, pair);
  }
  return x;
}

}  // namespace

RealVector normalised(const Rounding& a, const Norm& norm, const RealVector& x) {
  if (norm.epsilon.is_known() && norm.epsilon < 0) refuse("the ε of a norm is below 0");
  require({norm.epsilon >= 0, "the ε of a norm is below 0"});
  std::vector<RealVector> parts;
  if (norm.projections.empty()) parts.push_back(divided_by_its_length(a, norm, x));
  for (const Matrix& projection : norm.projections)
    parts.push_back(divided_by_its_length(a, norm, a.times(projection, x)));
  RealVector y = joined(parts);
  if (!norm.gain.empty()) require_size("the gain of a norm", norm.gain.size(), y.size());
  for (std::size_t i = 0; i < norm.gain.size(); ++i) y[i] = a.multiply(y[i], a.round(norm.gain[i]));
  return a.add_weights(std::move(y), norm.bias);
}

RealVector normalised(const Rounding& a, const std::optional<Norm>& norm, RealVector x) {
  return norm ? normalised(a, *norm, x) : std::move(x);
}

RealVector activations(const Rounding& a, const FeedForward& network, const RealVector& x) {
  RealVector units = a.add_weights(a.times(network.w1, x), network.bias);
  for (Real& z : units) z = activated(a, network.activation, z);
  return units;
}

RealVector feed_forward(const Rounding& a, const FeedForward& network, const RealVector& x,
                        std::size_t size) {
  RealVector y = a.add_products(RealVector(size), network.w2, activations(a, network, x));
  return a.add_weights(std::move(y), network.output_bias);
}

HeadTrace project(const Rounding& a, const Head& head, const RealVector& x, Position position) {
  HeadTrace trace;
  trace.query = projected(a, head.query, head.query_map, head.query_bias, x);  // [head size]
  trace.key = projected(a, head.key, head.key_map, head.key_bias, x);          // [head size]
  trace.value = projected(a, head.value, head.value_map, head.value_bias, x);  // [value size]
  trace.query = rotated(a, std::move(trace.query), head.rotary, position);
  trace.key = rotated(a, std::move(trace.key), head.rotary, position);
  require_size("a value", trace.value.size(), head.output.columns());
  return trace;
}

void finish_layer(const Rounding& a, const Layer& layer, const RealVector& input,
                  LayerTrace& trace) {
  const std::size_t width = input.size();

  // x ← x + O·(a_1, …, a_H) + b_O. O is one matrix, so one fold goes through all the heads.
  RealVector update(width);
  for (std::size_t h = 0; h < trace.heads.size(); ++h)
    update = a.add_products(std::move(update), layer.heads[h].output, trace.heads[h].attended);
  update = a.add_weights(std::move(update), layer.attention_bias);
  trace.after_attention = normalised(a, layer.after_attention, a.add(std::move(update), input));
  require_size("the vector after attention", trace.after_attention.size(), width);

  // x ← x + FF(x).
  const RealVector x = normalised(a, layer.before_feed_forward, trace.after_attention);
  if (layer.map) {
    update = a.round(layer.map(x));
    require_size("the result of the map", update.size(), width);
    update = a.add_weights(std::move(update), layer.feed_forward.output_bias);
  } else {
    update = feed_forward(a, layer.feed_forward, x, width);
  }
  if (layer.feed_forward_residual) update = a.add(std::move(update), trace.after_attention);
  trace.after_feed_forward = normalised(a, layer.after_feed_forward, std::move(update));
  require_size("the vector after the layer", trace.after_feed_forward.size(), width);
}

RealVector logits_of(const Rounding& a, const Transformer& model, const RealVector& hidden) {
  const RealVector x = normalised(a, model.before_output, hidden);
  return a.add_weights(a.times(model.output, x), model.output_bias);
}

}  // namespace lemmacheck::detail
