#pragma once

#include <memory>
#include <optional>
#include <string>

#include "lib/prove/detail/terms.hpp"

namespace lemmacheck::detail {

/// Are there values at which all these statements are true?
struct Query {
  std::vector<TermId> statements;
  NumberSystem numbers;
  /// Whether every larger s counts too.
  bool is_every_precision = false;
  /// If it is set, each unknown is a multiple of it. In F_s it is 2^-s, and makes rounding exact.
  std::optional<Rational> grid{};
  /// In Z3's resource units. That is a count of work, so a busy machine gives the same result.
  unsigned effort = 0;
};

/// The result of looking for values.
struct Search {
  enum Result { none, found, unknown };
  Result result = unknown;
  Assignment assignment{};  ///< if it was found
  std::string reason{};     ///< if it is unknown
};

/// One for each Solver, so that Z3's search does not depend on what other solvers asked.
struct Z3Context;

/// `none` is certain. What is `found` may not be real, since Z3 knows some terms only loosely.
Search ask_z3(std::shared_ptr<Z3Context>& context, const SolverTerms& terms, const Query& query);

/// Empty if this build has Z3, and otherwise the reason to skip a proof.
std::string without_z3();

}  // namespace lemmacheck::detail
