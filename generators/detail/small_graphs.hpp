#pragma once

#include <vector>

#include "generators/computation.hpp"

namespace lemmacheck::gen::detail {

/// A short list of the plainest computations, smallest first: those without gates, and chains of
/// one or two gates. Many failures hang on a count, such as of nodes or of outputs, and come and go
/// as it falls. No small step leads across such a gap, but a fresh start does.
const std::vector<Computation>& small_computations();

}  // namespace lemmacheck::gen::detail
