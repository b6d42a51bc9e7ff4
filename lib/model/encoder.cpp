#include "lib/model/encoder.hpp"

#include <algorithm>

#include "lib/detail/refuse.hpp"
#include "lib/model/detail/engines.hpp"

namespace lemmacheck {
namespace {

using detail::pass_observer;
using detail::TensorOperations;

// Checks the shapes, counts the pass, and returns x rounded into the arithmetic.
RealVector start_network(const FeedForward& network, const RealVector& x, TensorOperations& a) {
  validate(network);
  if (!detail::Sparse(network.w1).fits(network.units(), x.size()))
    detail::require_size("the input of the network", x.size(), network.inputs());
  ++detail::RunContext::current().statistics.passes;
  return a.round(x);
}

void report_network(const FeedForward& network, const RealVector& x, TensorOperations& a,
                    const char* result_name, const RealVector& result) {
  if (pass_observer() == nullptr) return;
  const RealVector units = detail::activations(a, network, x);
  pass_observer()->on_part("a network", a.numbers(),
                           {{"x", x}, {"hidden units", units}, {result_name, result}});
}

}  // namespace

std::vector<Trace> encode(const Transformer& model, const RealVector& tokens,
                          const NumberSystem& numbers) {
  validate(model);
  return detail::run_pass(model, numbers, {}, detail::word_vectors(model, tokens));
}

std::vector<Trace> encode_vectors(const Transformer& model, const std::vector<RealVector>& words,
                                  const NumberSystem& numbers) {
  return detail::run_pass(model, numbers, {}, words);
}

Trace encode_at(const Transformer& model, const RealVector& tokens, Position position,
                const NumberSystem& numbers) {
  validate(model);
  const std::size_t i = position - 1;
  if (i >= tokens.size())
    detail::refuse("there is no position {} among {} tokens", position, tokens.size());
  return std::move(
      detail::run_pass(model, numbers, {.only = i}, detail::word_vectors(model, tokens))[i]);
}

RealVector attention_weights(const Transformer& model, const std::vector<Trace>& traces,
                             std::size_t layer, std::size_t head, Position position,
                             const NumberSystem& numbers) {
  const std::size_t l = layer - 1;
  const std::size_t h = head - 1;
  const auto has_the_head = [&](const auto& whole) {
    return l < whole.layers.size() && h < whole.layers[l].heads.size();
  };
  if (!has_the_head(model) || position - 1 >= traces.size() ||
      !std::ranges::all_of(traces, has_the_head))
    detail::refuse("there is no head {} of layer {} at position {}", head, layer, position);

  const auto a = detail::operations_in(numbers);
  const detail::View view =
      detail::view_at(model, numbers, traces.front().usual_mask, traces, {l, h}, position - 1);
  const std::optional<RealVector> weights = a->weights(view.rule, a->scores(view));
  if (!weights) throw UndefinedSoftmax(position, layer, head);
  return joined(
      {RealVector(view.seen.begin), *weights, RealVector(traces.size() - view.seen.end())});
}

RealVector normalise(const Norm& norm, const RealVector& x, const NumberSystem& numbers) {
  const auto a = detail::operations_in(numbers);
  RealVector y = detail::normalised(*a, norm, a->round(x));
  if (pass_observer() != nullptr)
    pass_observer()->on_part("a norm", numbers, {{"x", x}, {"norm(x)", y}});
  return y;
}

Real inner_product(const RealVector& x, const RealVector& y, const NumberSystem& numbers) {
  detail::require_size("the second vector", y.size(), x.size());
  if (numbers.is_float()) return multiply(Matrix::of({x}), y, numbers).front();
  const detail::Rounding a{numbers};
  RealVector products;
  RealVector sums;
  for (std::size_t i = 0; i < x.size(); ++i) {
    products.push_back(a.round(x[i] * y[i]));
    sums.push_back(i == 0 ? products[i] : a.add(sums.back(), products[i]));
  }
  if (pass_observer() != nullptr) {
    pass_observer()->on_part("an inner product", numbers,
                             {{"x", x}, {"y", y}, {"products", products}, {"running sum", sums}});
  }
  return sums.empty() ? 0 : sums.back();
}

RealVector multiply(const Matrix& matrix, const RealVector& x, const NumberSystem& numbers) {
  if (!detail::Sparse(matrix).fits(matrix.rows(), x.size()))
    detail::require_size("the vector", x.size(), matrix.columns());
  ++detail::RunContext::current().statistics.passes;
  const auto a = detail::operations_in(numbers);
  RealVector y = detail::affine(*a, matrix.rows(), matrix, a->round(x));
  if (pass_observer() != nullptr)
    pass_observer()->on_part("a matrix", numbers, {{"x", x}, {"W·x", y}});
  return y;
}

RealVector hidden_units(const FeedForward& network, const RealVector& x,
                        const NumberSystem& numbers) {
  const auto a = detail::operations_in(numbers);
  const RealVector input = start_network(network, x, *a);
  RealVector units = detail::activations(*a, network, input);
  if (pass_observer() != nullptr)
    pass_observer()->on_part("a network", numbers, {{"x", input}, {"hidden units", units}});
  return units;
}

RealVector evaluate(const FeedForward& network, const RealVector& x, const NumberSystem& numbers) {
  const auto a = detail::operations_in(numbers);
  const RealVector input = start_network(network, x, *a);
  RealVector y = detail::feed_forward(*a, network, input, network.outputs());
  report_network(network, input, *a, "FF(x)", y);
  return y;
}

RealVector apply_layer(const FeedForward& layer, const RealVector& x, const NumberSystem& numbers) {
  if (!detail::Sparse(layer.w2).fits(x.size(), layer.w2.columns()))
    detail::require_size("the output of a residual layer", layer.outputs(), x.size());
  const auto a = detail::operations_in(numbers);
  const RealVector input = start_network(layer, x, *a);
  RealVector y = a->add(detail::feed_forward(*a, layer, input, x.size()), input);
  report_network(layer, input, *a, "x + FF(x)", y);
  return y;
}

}  // namespace lemmacheck
