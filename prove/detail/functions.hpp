#pragma once

#include <functional>

#include "lib/number/formula/node.hpp"
#include "prove/detail/word_kind.hpp"

// Unknown functions of the position: words, sums, and last positions with a property. Z3 is given
// no function and no quantifier. Each use of one is a variable, and these are the facts about it.

namespace lemmacheck::detail {

enum class Fold { sum, last };

/// An unknown stands for the function, and `Step::applied` gives its values.
struct UnknownFunction {
  Real name;
  std::optional<WordKind> word{};
  /// If it is no word: what is folded, as a formula in `bound_position()`.
  Fold fold = Fold::sum;
  Real term{};
};

/// Every term has this for its position, so that equal terms are one formula.
const Real& bound_position();

/// True statements about each use of a function in these statements, at each position that they
/// mention.
std::vector<Formula> facts_about(const std::vector<UnknownFunction>& functions,
                                 const std::vector<Formula>& statements);

/// The sum or the last position, up to a limit that is an unknown whole number.
Real unknown_fold(Fold fold, const Real& limit, const std::function<Real(const Real&)>& term);

/// While one exists, a hypothesis is refused. A hint or a term is called at other positions on
/// unknowns than on numbers, so a hypothesis in it would not be the claim's own.
struct NoHypotheses {
  NoHypotheses() { ++depth; }
  NoHypotheses(const NoHypotheses&) = delete;
  ~NoHypotheses() { --depth; }
  static inline thread_local int depth = 0;
};

}  // namespace lemmacheck::detail
