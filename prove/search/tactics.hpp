#pragma once

#include "lib/number/formula/substitution.hpp"
#include "prove/kernel/context.hpp"

// What to ask of Z3, and in which order. A fault here can lose a proof, but cannot make one.

namespace lemmacheck::detail {

/// Tries to prove the goal, at its least precisions first. If the result is `satisfiable`, exact
/// arithmetic has confirmed its values. With unbounded integers they only meet the facts that Z3
/// was given.
smt::Result settle(Goal& goal, unsigned effort);

/// One question about all the precisions that are open, whose values are not confirmed.
smt::Result attempt(Goal& goal, unsigned effort);

/// As `settle` in the least precision alone, for a problem that no proof rests on.
smt::Result find_values(const smt::Problem& problem, unsigned effort);
/// Values for a problem with a length, from which to make a word. They are not confirmed.
smt::Result suggest_values(const smt::Problem& problem, unsigned effort);
/// One question, with whatever abstractions help to show that there are no values.
smt::Result rule_out(const smt::Problem& problem, unsigned effort);

/// Values that meet the preconditions, in a proof without a length.
smt::Result find_witness(Context& context, unsigned effort);

/// Gives the unknowns, and an unknown s, the values that Z3 found.
Substitution substitution_at(const smt::Result& found, const Real& bits);

}  // namespace lemmacheck::detail
