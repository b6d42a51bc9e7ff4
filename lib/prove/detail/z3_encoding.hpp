#pragma once

#include <memory>
#include <optional>
#include <string>

#include "lib/prove/solver.hpp"

namespace lemmacheck::detail {

/// A solver's unknowns are numbered from 0, and this stands for its s.
constexpr std::size_t index_of_precision = INT64_MAX;

/// Are there values at which all these statements are true?
struct Query {
  std::vector<Formula> statements;
  std::size_t unknowns = 0;  ///< how many the solver has
  Real bits;                 ///< the solver's s, or 0 outside F_s
  NumberSystem numbers;
  /// Whether every larger s counts too.
  bool is_every_precision = false;
  /// If it is set, each unknown is a multiple of it. In F_s it is 2^-s, and makes rounding exact.
  std::optional<Rational> grid{};
  /// Whether an algebraic constant meets its equation, such as y·y = 2, and not only its bounds.
  bool has_equations = false;
  /// In Z3's resource units. That is a count of work, so a busy machine gives the same result.
  unsigned effort = 0;
};

/// The result of looking for values.
struct Search {
  enum Result { none, found, unknown };
  Result result = unknown;
  Counterexample values{};  ///< if they were found
  std::string reason{};     ///< if it is unknown
};

/// One for each Solver, so that Z3's search does not depend on what other solvers asked.
struct Z3Context;

/// `none` is certain. What is `found` may not be real, since Z3 knows some formulas only loosely.
Search ask_z3(std::shared_ptr<Z3Context>& context, const Query& query);

/// A list that has every value which x takes where the statements are true, if linear reasoning
/// finds one of 1 to `most` fractions.
std::optional<Vector> list_values(std::shared_ptr<Z3Context>& context, const Query& query,
                                  const Real& x, std::size_t most);

/// Empty if this build has Z3, and otherwise the reason to skip a proof.
std::string without_z3();

}  // namespace lemmacheck::detail
