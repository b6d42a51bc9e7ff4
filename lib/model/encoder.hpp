#pragma once

#include "lib/transformer/trace.hpp"
#include "lib/transformer/transformer.hpp"

namespace lemmacheck {

/// The reference pass on a whole sequence, with every vector at every position. The tokens are a
/// Word, or symbolic values. A head without a mask sees all positions. Throws Undefined or
/// Undecided, which name the position and the layer.
std::vector<Trace> encode(const Transformer& model, const RealVector& tokens,
                          const NumberSystem& numbers);
/// The same, with these vectors in place of the tokens' WE.
std::vector<Trace> encode_vectors(const Transformer& model, const std::vector<RealVector>& words,
                                  const NumberSystem& numbers);
/// The trace of one position, from 1. In the last layer with heads no other position attends. So
/// that layer takes linear time, and an error there at another position is not reported.
Trace encode_at(const Transformer& model, const RealVector& tokens, Position position,
                const NumberSystem& numbers);

/// The weight that a head gave to each position, at `position` of those traces. All count from 1.
RealVector attention_weights(const Transformer& model, const std::vector<Trace>& traces,
                             std::size_t layer, std::size_t head, Position position,
                             const NumberSystem& numbers);

// Parts of a model on their own, as a lemma about one gadget needs them.

/// The product (11), with x and the weights rounded into `numbers`.
RealVector multiply(const Matrix& matrix, const RealVector& x, const NumberSystem& numbers);
/// ⟨x, y⟩ of (11): round each product, then fold from the left.
Real inner_product(const RealVector& x, const RealVector& y, const NumberSystem& numbers);
/// Of two vectors of fractions, in one arithmetic, it is a fraction.
template <std::same_as<Vector> Fractions>
Rational inner_product(const Fractions& x, const Fractions& y, const NumberSystem& numbers) {
  return Rational(inner_product(RealVector(x), RealVector(y), numbers));
}

/// Throws std::domain_error on 0/0.
RealVector normalise(const Norm& norm, const RealVector& x, const NumberSystem& numbers);

/// activation(W1·x + b). Here and below, x and the weights are first rounded into `numbers`.
RealVector hidden_units(const FeedForward& network, const RealVector& x,
                        const NumberSystem& numbers);
/// FF(x).
RealVector evaluate(const FeedForward& network, const RealVector& x, const NumberSystem& numbers);
/// (id + FF)(x).
RealVector apply_layer(const FeedForward& layer, const RealVector& x, const NumberSystem& numbers);

}  // namespace lemmacheck
