#pragma once

#include <vector>

#include "generators/computation.hpp"

namespace lemmacheck::gen::detail {

/// The plainest computations on one or two symbols, smallest first: every shape of up to 4 nodes,
/// edges and outputs, and a few more without gates. Many failures occur only at some counts of
/// nodes or of outputs. Small steps get stuck at a count at which the claim holds, so the shrinker
/// also tries these.
const std::vector<Computation>& small_computations();

}  // namespace lemmacheck::gen::detail
