#pragma once

#include "prove/detail/theory.hpp"

// Looking for values that meet a solver's hypotheses and one more statement. Both sure results are
// exact: `none` is a proof, and what is `found` has been computed in plain arithmetic. For an
// unknown length, what is found only meets the facts that Z3 was given.

namespace lemmacheck::detail {

/// In any of the theory's arithmetics. The least precisions are tried first.
Search find_case(Theory& theory, const Formula& statement, unsigned effort);
Search find_case_in(const NumberSystem& numbers, Theory& theory, const Formula& statement,
                    unsigned effort);

}  // namespace lemmacheck::detail
