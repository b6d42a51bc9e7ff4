#pragma once

#include "prove/kernel/theorem.hpp"
#include "prove/search/concrete_cases.hpp"

namespace lemmacheck::detail {

/// A theorem about a length is "for every length" only if arbitrarily long words meet its
/// preconditions. This stretches one of the cases that met them to the length n + 60·m, and has the
/// kernel prove that it meets them for every m ≥ 0. An unknown s grows with m. The kernel must also
/// prove that `growing`, such as a number of steps, passes every bound as m grows.
std::optional<Theorem> prove_unbounded_length(const Theorem& theorem, const Inputs& inputs,
                                              std::vector<Counterexample> cases,
                                              const Real& growing);

/// Whether the preconditions are shown to keep a length or a number of steps below some bound.
bool is_bounded(Context& context, const Real& count);

}  // namespace lemmacheck::detail
