#pragma once

#include "prove/detail/theory.hpp"

namespace lemmacheck::detail {

/// The theory's own, or a few F_s from the least to the largest.
std::vector<NumberSystem> arithmetics_of(const Theory& theory);

/// Cases that meet a solver's hypotheses, at which a wrong proof is likely to show: the least and
/// large precisions, 0, ±1, ±B, one step of the grid, and the edge of each comparison in a
/// hypothesis. They depend on nothing but the theory, so they are the same on every run.
std::vector<Counterexample> plain_cases(Theory& theory);

}  // namespace lemmacheck::detail
