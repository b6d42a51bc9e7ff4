#pragma once

#include "lib/model/detail/rounding.hpp"
#include "lib/model/trace.hpp"
#include "lib/model/transformer.hpp"

// How the reference pass weighs positions.

namespace lemmacheck::detail {

/// One head of a model. Both count from 0.
struct HeadIndex {
  std::size_t layer;
  std::size_t head;
};

/// The indices that index i sees under a mask, among n.
Block visible(Mask mask, std::size_t i, std::size_t n);

/// ⟨q_i, k_j⟩·scale(n)/temperature for each index j that is seen, from the traces of all positions.
RealVector scores_at(const Rounding& a, const Head& head, HeadIndex index,
                     const std::vector<Trace>& traces, std::size_t i, const Block& seen);

/// (1) or (2). Nothing if they are known to be 0/0.
std::optional<RealVector> weights_of(const Rounding& a, Rule rule, const RealVector& scores);

/// The index of the largest, and the lowest on a tie.
Real argmax(const RealVector& x);

}  // namespace lemmacheck::detail
