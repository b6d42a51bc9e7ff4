#pragma once

#include <random>

#include "lib/model/detail/forward.hpp"

namespace lemmacheck::test {

/// Draws a model of any architecture, with weights that an arithmetic holds. The same seed gives
/// the same model under every compiler.
class RandomModel {
 public:
  RandomModel(NumberSystem numbers, std::uint64_t seed)
      : numbers_(std::move(numbers)), random_(seed) {}

  std::size_t below(std::size_t count) { return random_() % count; }
  bool flip() { return below(2) == 0; }

  Real weight() {
    const int numerator = static_cast<int>(below(2001)) - 1000;
    return numbers_.nearest(Real(numerator, 999));
  }

  RealVector vector(std::size_t size) {
    RealVector x(size);
    for (Real& value : x) value = weight();
    return x;
  }

  /// One in three is mostly zeros.
  Matrix matrix(std::size_t rows, std::size_t columns) {
    const std::size_t one_in = below(3) == 0 ? 12 : 1;
    Matrix w(rows, columns);
    for (std::size_t i = 0; i < rows * columns; ++i) {
      if (below(one_in) == 0) w.add(i / columns, i % columns, weight());
    }
    return w;
  }

  std::optional<Norm> norm(std::size_t width) {
    if (flip()) return {};
    Norm norm{static_cast<Norm::Kind>(below(3)), Real(1, 100'000)};
    if (flip()) norm.gain = vector(width);
    if (flip()) norm.bias = vector(width);
    if (below(4) == 0) norm.projections.push_back(matrix(width / 2, width));
    if (!norm.projections.empty()) norm.projections.push_back(matrix(width - width / 2, width));
    return norm;
  }

  Head head(std::size_t width) {
    const std::size_t keys = 2 + below(3);
    const std::size_t values = 1 + below(width);
    Head head{matrix(keys, width), matrix(keys, width), matrix(values, width),
              matrix(width, values)};
    head.rule = flip() ? Rule::softmax : static_cast<Rule>(below(4));
    head.mask = static_cast<Mask>(below(5));
    if (flip()) head.query_bias = vector(keys);
    if (flip()) head.value_bias = vector(values);
    if (flip()) head.temperature = flip() ? 4 : sqrt(Real(3));
    if (below(4) == 0) head.scale = [](const Real& n) { return 100 / n; };
    if (below(4) == 0) head.rotary = {Real(1, 3)};
    return head;
  }

  Layer layer(std::size_t width) {
    Layer layer;
    for (std::size_t heads = below(3); heads > 0; --heads) layer.heads.push_back(head(width));
    const std::size_t units = 1 + below(width);
    layer.feed_forward = {matrix(units, width), vector(units), matrix(width, units)};
    layer.feed_forward.activation = static_cast<Activation>(below(3));
    if (flip()) layer.feed_forward.output_bias = vector(width);
    if (flip()) layer.attention_bias = vector(width);
    layer.feed_forward_residual = below(4) > 0;
    layer.before_attention = norm(width);
    layer.after_attention = norm(width);
    layer.before_feed_forward = norm(width);
    return layer;
  }

  /// It has three symbols.
  Transformer model(std::size_t width, std::size_t layers) {
    Transformer model;
    const Block x = model.layout.add("x", width);
    model.word_embedding = matrix(3, width);
    if (flip()) model.positions = {{x.part(0), [](const Real& i, const Real&) { return i / 7; }}};
    while (model.layers.size() < layers) model.layers.push_back(layer(width));
    model.before_output = norm(width);
    model.output = matrix(2, width);
    return model;
  }

  Word word(std::size_t length) {
    Word tokens(length);
    for (Symbol& token : tokens) token = below(3);
    return tokens;
  }

 private:
  NumberSystem numbers_;
  std::mt19937_64 random_;
};

/// The pass, with these operations in place of the arithmetic's own.
inline std::vector<Trace> encode_with(detail::TensorOperations& operations,
                                      const Transformer& model, const Word& tokens,
                                      Mask usual = Mask::none) {
  std::vector<Trace> traces;
  detail::forward(model, operations, {usual}, detail::word_vectors(model, tokens), traces);
  return traces;
}

}  // namespace lemmacheck::test
