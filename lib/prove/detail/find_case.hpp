#pragma once

#include "lib/prove/detail/theory.hpp"

// Looking for values that meet a solver's hypotheses and one more statement. Both sure results are
// exact: `none` is a proof, and what is `found` has been computed in plain arithmetic.

namespace lemmacheck::detail {

/// In any of the theory's arithmetics. The least precisions are tried first.
Search find_case(Theory& theory, TermId statement, unsigned effort);
Search find_case_in(const NumberSystem& numbers, Theory& theory, TermId statement, unsigned effort);

/// Whether a little work shows that p is true wherever the hypotheses so far are met, and all that
/// was computed so far has a value.
bool soon_implies(Theory& theory, const Formula& p);

}  // namespace lemmacheck::detail
