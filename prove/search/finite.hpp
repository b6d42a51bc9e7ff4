#pragma once

#include "prove/kernel/context.hpp"

// The choice between bounds and Z3, for a proof whose inputs each have finitely many values.

namespace lemmacheck::detail {

/// What became of a goal. If bounds have found a counterexample, its status is `satisfiable`.
struct Settlement : smt::Result {
  std::optional<bounds::Outcome> by_bounds{};
};

/// Nothing if an input of the proof has infinitely many values. `ask_z3` must try all that it can.
std::optional<Settlement> settle_if_finite(Context& context, Goal& goal, unsigned effort,
                                           const std::function<smt::Result()>& ask_z3);

}  // namespace lemmacheck::detail
