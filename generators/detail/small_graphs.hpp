#pragma once

#include <vector>

#include "generators/computation.hpp"

namespace lemmacheck::gen::detail {

/// The plainest computations on one or two symbols, smallest first: every shape of up to 4 nodes,
/// edges and outputs, and a few more without gates. Many failures hang on a count, such as of nodes
/// or of outputs, and come and go as it falls. No small step leads across such a gap, but a fresh
/// start does.
const std::vector<Computation>& small_computations();

}  // namespace lemmacheck::gen::detail
