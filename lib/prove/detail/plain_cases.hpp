#pragma once

#include "lib/prove/detail/theory.hpp"

namespace lemmacheck::detail {

/// Cases that meet a solver's hypotheses, at which a wrong proof is likely to show: the least and
/// large precisions, 0, ±1, ±B, one step of the grid, and the edge of each comparison in a
/// hypothesis. They depend on nothing but the theory, so they are the same on every run.
std::vector<Counterexample> plain_cases(Theory& theory);

}  // namespace lemmacheck::detail
