#pragma once

#include "lib/model/detail/rounding.hpp"
#include "lib/model/detail/tensor_operations.hpp"

// Which positions a head sees, and how the definition weighs them.

namespace lemmacheck::detail {

/// The indices that index i sees under a mask, among n.
Block visible(Mask mask, std::size_t i, std::size_t n);

/// The view of a head at index i. `usual` is its mask if it names none.
View view_at(const Transformer& model, const NumberSystem& numbers, Mask usual,
             const std::vector<Trace>& traces, HeadIndex index, std::size_t i);

/// (1) or (2). Nothing if they are known to be 0/0.
std::optional<RealVector> weights_of(const Rounding& a, Rule rule, const RealVector& scores);

/// The index of the largest, and the lowest on a tie.
Real argmax(const RealVector& x);

}  // namespace lemmacheck::detail
