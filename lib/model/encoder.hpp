#pragma once

#include "lib/transformer/trace.hpp"
#include "lib/transformer/transformer.hpp"

namespace lemmacheck {

/// Runs the reference pass on a whole sequence, and returns the trace of every position. The tokens
/// are a Word, or symbolic values. A head without a mask sees all positions. Throws Undefined or
/// Undecided, which name the position and the layer.
std::vector<Trace> encode(const Transformer& model, const RealVector& tokens,
                          const NumberSystem& numbers);

/// Like `encode`, but takes each position's word embedding in place of its token.
std::vector<Trace> encode_vectors(const Transformer& model, const std::vector<RealVector>& words,
                                  const NumberSystem& numbers);

/// The trace of one position, counted from 1. In the last layer that has heads, only this position
/// attends. That layer then takes linear time, and reports no error at any other position.
Trace encode_at(const Transformer& model, const RealVector& tokens, Position position,
                const NumberSystem& numbers);

/// The attention weights that a head gave to each position, when it attended from `position`. The
/// layer, the head and the position all count from 1.
RealVector attention_weights(const Transformer& model, const std::vector<Trace>& traces,
                             std::size_t layer, std::size_t head, Position position,
                             const NumberSystem& numbers);

// These run one part of a model on its own, as a lemma about one gadget needs.

/// The product of a matrix and a vector, as in Xu and Sato's equation (11). It first rounds x and
/// the weights into `numbers`.
RealVector multiply(const Matrix& matrix, const RealVector& x, const NumberSystem& numbers);

/// ⟨x, y⟩ as in the same equation. It rounds each product, and adds them from the left.
Real inner_product(const RealVector& x, const RealVector& y, const NumberSystem& numbers);

/// The inner product of two vectors of fractions is a fraction.
template <std::same_as<Vector> Fractions>
Rational inner_product(const Fractions& x, const Fractions& y, const NumberSystem& numbers) {
  return Rational(inner_product(RealVector(x), RealVector(y), numbers));
}

/// Applies the norm to x. Throws std::domain_error if that divides 0 by 0.
RealVector normalise(const Norm& norm, const RealVector& x, const NumberSystem& numbers);

// These three also round x and the weights first.

/// The hidden units activation(W1·x + b).
RealVector hidden_units(const FeedForward& network, const RealVector& x,
                        const NumberSystem& numbers);

/// The network's output FF(x).
RealVector evaluate(const FeedForward& network, const RealVector& x, const NumberSystem& numbers);

/// The layer's output x + FF(x), which includes the residual connection.
RealVector apply_layer(const FeedForward& layer, const RealVector& x, const NumberSystem& numbers);

}  // namespace lemmacheck
