#pragma once

#include "lib/model/trace.hpp"
#include "lib/model/transformer.hpp"

namespace lemmacheck {

/// The reference pass on a whole sequence, with every vector at every position. The tokens are a
/// Word, or unknowns. A head without a mask sees all positions. Throws Undefined or Undecided,
/// which name the position and the layer.
std::vector<Trace> encode(const Transformer& model, const RealVector& tokens,
                          const NumberSystem& numbers);
/// The same, with these vectors in place of the tokens' WE.
std::vector<Trace> encode_vectors(const Transformer& model, const std::vector<RealVector>& words,
                                  const NumberSystem& numbers);
/// The trace of one position, from 1. In the last layer with heads no other position attends, so
/// that layer's time grows only with the length, and what has no value there goes unseen.
Trace encode_at(const Transformer& model, const RealVector& tokens, Position position,
                const NumberSystem& numbers);

/// The weight that a head gave to each position, at `position` of those traces. All count from 1.
RealVector attention_weights(const Transformer& model, const std::vector<Trace>& traces,
                             std::size_t layer, std::size_t head, Position position,
                             const NumberSystem& numbers);

}  // namespace lemmacheck
