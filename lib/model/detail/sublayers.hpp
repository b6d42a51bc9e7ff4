#pragma once

#include "lib/model/detail/tensor_operations.hpp"

// What the pass does at one position. It is the same code on numbers and on unknowns.

namespace lemmacheck::detail {

/// h^(0) = WE + PE(position), in a sequence of n positions.
RealVector embedded(TensorOperations& a, const Transformer& model, RealVector word,
                    const Real& position, const Real& n);

/// W·x + b, in a vector of that size. An empty b is none.
RealVector affine(TensorOperations& a, std::size_t size, const Matrix& w, const RealVector& x,
                  const RealVector& bias = {});
RealVector normalised(TensorOperations& a, const Norm& norm, const RealVector& x);
RealVector normalised(TensorOperations& a, const std::optional<Norm>& norm, RealVector x);

/// activation(W1·x + b).
RealVector activations(TensorOperations& a, const FeedForward& network, const RealVector& x);
/// FF(x), as a vector of that size.
RealVector feed_forward(TensorOperations& a, const FeedForward& network, const RealVector& x,
                        std::size_t size);

/// The query, the key and the value of each head at a position, from the layer's input there.
std::vector<HeadTrace> project(TensorOperations& a, const Layer& layer, const RealVector& input,
                               const Real& position);

/// The rest of a layer, once each head in `trace` has attended.
void finish_layer(TensorOperations& a, const Layer& layer, const RealVector& input,
                  LayerTrace& trace);

/// OUT·x.
RealVector logits_of(TensorOperations& a, const Transformer& model, const RealVector& hidden);

}  // namespace lemmacheck::detail
