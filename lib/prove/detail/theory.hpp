#pragma once

#include "lib/prove/detail/z3_encoding.hpp"
#include "lib/prove/solver.hpp"

namespace lemmacheck::detail {

/// All that one Solver knows.
struct Theory : std::enable_shared_from_this<Theory> {
  explicit Theory(const NumberSystem& least) : numbers(least), terms(least) {}

  NumberSystem numbers;  ///< the least F_s, if it is about every precision
  bool is_every_precision = false;
  SolverTerms terms;
  /// If it is set, Solver::unknowns hands out these numbers, and zeros after them.
  std::optional<std::deque<Real>> given;

  /// A body that runs on numbers stops at the first thing that has no value, and never comes to a
  /// later hypothesis. So each is "something before it has no value, or it is true".
  std::vector<TermId> hypotheses;
  /// Values that are known to meet them all.
  std::optional<Assignment> witness;

  /// What must be true for something that was computed to have a value.
  struct Need {
    TermId condition;
    const char* lack;  ///< what is wrong if it is false
  };
  /// Those that are not yet proved, and the statement that all of them are met.
  std::vector<Need> needs;
  TermId is_defined = terms.truth(true);

  std::size_t questions = 0;
  /// The first answer that was no proof.
  std::optional<Answer> unproved;
  std::shared_ptr<Z3Context> z3;

  /// These throw std::invalid_argument if it has another Solver's unknowns.
  TermId term_of(const Symbolic& x);
  TermId term_of(const Formula& p);

  Expression expression(TermId id) { return {shared_from_this(), id}; }
  Expression make(SolverTerm::Kind kind, const SymbolicVector& operands);
  void require(const Formula& condition, const char* lack);
};

}  // namespace lemmacheck::detail
