#pragma once

#include <memory>
#include <optional>
#include <string>

#include "prove/solver.hpp"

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
  /// Whether nothing is said of a product of two unknowns.
  bool is_linear = false;
  /// Whether some unknowns are whole numbers with no bound. Z3 may then branch for ever.
  bool has_a_length = false;
  /// Whether a whole number is only a real one that is 0 or at least 1 away from any that it is
  /// compared with.
  bool is_relaxed = false;
  /// Whether the point is to find a word, and not to show that there is none.
  bool needs_values = false;
  /// The search is to give their values too.
  RealVector watched{};
  /// In Z3's resource units. That is a count of work, so a busy machine gives the same result.
  unsigned effort = 0;
};

/// The result of looking for values.
struct Search {
  enum Result { none, found, unknown };
  Result result = unknown;
  Counterexample values{};  ///< if they were found
  std::string reason{};     ///< if it is unknown
  RealVector watched{};
};

/// One for each Solver, so that Z3's search does not depend on what other solvers asked.
struct Z3Context;

/// `none` is certain. What is `found` may not be real, since Z3 knows some formulas only loosely.
Search ask_z3(std::shared_ptr<Z3Context>& context, const Query& query);

/// A list that has every value which x takes where the statements are true, if linear reasoning
/// finds one of 1 to `most` fractions.
std::optional<Vector> list_values(std::shared_ptr<Z3Context>& context, Query query, const Real& x,
                                  std::size_t most);

/// If it is set, it gets each question that Z3 finds to have no solution, as SMT-LIB 2.
inline thread_local std::vector<std::string>* settled_questions = nullptr;

/// Empty if this build has Z3, and otherwise the reason to skip a proof.
std::string without_z3();

}  // namespace lemmacheck::detail
