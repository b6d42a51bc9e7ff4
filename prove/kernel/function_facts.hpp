#pragma once

#include "prove/kernel/theorem.hpp"

namespace lemmacheck::detail {

/// Z3 is given no function and no quantifier, so each use of a word or a scan is a variable to it.
/// These are true statements about the uses in `formulas`, at the positions that those mention.
/// If `focus` is not empty, a search gets facts only about the positions at which it reads an entry
/// of a word that is in `focus`.
std::vector<Formula> facts_about_functions(const RealVector& formulas,
                                           const std::vector<Variable>& variables,
                                           const RealVector& focus = {});

/// The laws of exp, log, sin, cos and erf, for their uses in `formulas`.
std::vector<Formula> laws_of_real_functions(const RealVector& formulas);

}  // namespace lemmacheck::detail
