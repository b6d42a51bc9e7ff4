#pragma once

#include <functional>

#include "prove/solver.hpp"

// The rules by which a proof is earned.

namespace lemmacheck::detail {

/// How one run of a proof's body ended.
struct Run {
  enum Ending {
    passed,
    left_out,  ///< the values do not meet a hypothesis, or a comparison of them is undecided
    failed,    ///< an assertion failed
    broke,     ///< anything else stopped it
  };
  Ending ending = passed;
  std::string message{};
};

/// It takes its unknowns from the solver that it is given.
using ProofBody = std::function<Run(const Solver&)>;

/// Runs the body on a new solver's unknowns, and then on plain numbers. It is proved only if it
/// states an obligation, the solver proves each one, all that it computes has a value, some plain
/// case meets its hypotheses, and none fails. It is refuted only by a plain case that does not
/// pass. For an unknown length, long words must meet the hypotheses too.
Answer earn(const Solver& solver, const ProofBody& body);

/// Most false claims about every length fail on a short word, where Z3 might take long to say so.
/// The solver has the claim's unknowns, and has run no body. Nothing if no word settles it.
std::optional<Answer> try_a_few_words(const Solver& solver, const ProofBody& body);

/// A solver that has no unknowns, and hands out these values in their place.
Solver plain_solver(const Counterexample& values);

}  // namespace lemmacheck::detail
