#pragma once

#include "prove/search/attempts.hpp"

namespace lemmacheck::detail {

/// Guesses simple lemmas about the scans in a goal, and adds those that induction proves: bounds on
/// the state, bounds on what the steps add to it, and comparisons of two scans. Returns whether
/// that proves the goal. `depth` is how far to go into scans within scans.
bool prove_with_scan_lemmas(Attempts& attempts, Goal& goal, int depth = 1);

}  // namespace lemmacheck::detail
