#pragma once

#include "prove/kernel/theorem.hpp"

namespace lemmacheck::detail {

/// Z3 is given no function and no quantifier, so each use of a word, a sum or a search is a
/// variable to it. These are true statements about the uses in `statements`, at the positions that
/// those mention.
std::vector<Formula> facts_about_functions(const std::vector<Formula>& statements,
                                           const std::vector<Variable>& variables);

}  // namespace lemmacheck::detail
