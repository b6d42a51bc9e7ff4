#pragma once

#include "prove/bounds/value.hpp"

namespace lemmacheck::detail::bounds {

/// The weights e_j/D, where e_j = exp(score_j − shift) and D = Σ e_j. The shift is the highest
/// score in the box, so nothing overflows.
struct Softmax {
  std::vector<Value> exponentials;
  Value total;
  Value inverse;  ///< 1/D
};
Softmax softmax(const Box& box, std::span<const Operand> scores);

/// Σ_j e_j·v_j/D, written as c + M/D for a number c near it. Then M = Σ_j e_j·(v_j − c) is small,
/// and so is the error of taking its product with 1/D as linear.
struct Mean {
  Value value;
  Value numerator;  ///< M
};
Mean weighted_mean(const Box& box, const Softmax& weights, std::span<const Operand> values);

}  // namespace lemmacheck::detail::bounds
