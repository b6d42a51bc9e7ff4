#pragma once

#include <deque>
#include <map>

#include "lib/number/detail/substitution.hpp"
#include "lib/prove/detail/z3_encoding.hpp"

namespace lemmacheck::detail {

/// All that one Solver knows.
struct Theory : Scope, std::enable_shared_from_this<Theory> {
  explicit Theory(const NumberSystem& least);

  NumberSystem numbers;  ///< the least F_s, if it is about every precision
  Real bits;             ///< s, which may be an unknown, or 0 outside F_s
  RealVector unknowns;
  /// If it is set, `next_unknown` hands out these numbers, and zeros after them.
  std::optional<std::deque<Real>> given;

  /// A body that runs on numbers stops at the first thing that has no value, and never comes to a
  /// later hypothesis. So each is "something before it has no value, or it is true".
  std::vector<Formula> hypotheses;
  /// Values that are known to meet them all.
  std::optional<Counterexample> witness;
  /// The needs that are not yet proved, and the statement that all of them are met.
  std::vector<Need> needs;
  Formula is_defined = true;

  /// The values that the hypotheses so far leave to a formula, if they are few.
  std::map<Real, std::optional<Vector>, ByFormula> few_values;
  /// Tests turn this off, to reach Z3's own account of each operation.
  bool splits_into_cases = true;

  std::size_t questions = 0;
  /// The first answer that was no proof.
  std::optional<Answer> unproved;
  std::shared_ptr<Z3Context> z3;

  bool is_every_precision() const { return !bits.is_known(); }
  /// Whether nothing is unknown, so that there is nothing to solve.
  bool is_concrete() const { return bits.is_known() && unknowns.empty(); }

  Real next_unknown();
  // These two throw std::invalid_argument on another Solver's unknowns.
  void assume(const Formula& hypothesis);
  Answer prove(const Formula& conclusion, unsigned effort);

  /// Whether the hypotheses and this statement can all be true.
  Query query_for(const Formula& statement, unsigned effort) const;

  void require(const Formula& condition, const char* lack) override;
  Real make(Step step, const Real& x, const Real& y, const Real& z) override;
};

/// The theory whose unknowns a statement has. Throws std::invalid_argument if there is none.
Theory& theory_of(const Formula& statement);

/// Gives each unknown among these parts its value in the case.
Substitution substitution_at(const Counterexample& values, const RealVector& parts);

}  // namespace lemmacheck::detail
