#pragma once

#include "lib/model/detail/rounding.hpp"
#include "lib/model/trace.hpp"
#include "lib/model/transformer.hpp"

// What the reference pass does at one position. It is the same code on numbers and on unknowns.

namespace lemmacheck::detail {

RealVector normalised(const Rounding& a, const Norm& norm, const RealVector& x);
RealVector normalised(const Rounding& a, const std::optional<Norm>& norm, RealVector x);

/// activation(W1·x + b).
RealVector activations(const Rounding& a, const FeedForward& network, const RealVector& x);
/// FF(x), as a vector of that size.
RealVector feed_forward(const Rounding& a, const FeedForward& network, const RealVector& x,
                        std::size_t size);

/// The query, the key and the value at a position, from the vector that the heads read.
HeadTrace project(const Rounding& a, const Head& head, const RealVector& x, Position position);

/// The rest of a layer, once each head in `trace` has attended.
void finish_layer(const Rounding& a, const Layer& layer, const RealVector& input,
                  LayerTrace& trace);

/// OUT·x.
RealVector logits_of(const Rounding& a, const Transformer& model, const RealVector& hidden);

}  // namespace lemmacheck::detail
