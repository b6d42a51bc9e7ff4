#pragma once

#include "lib/number/formula/substitution.hpp"

// Sums and searches are scans whose steps have a certain form.

namespace lemmacheck::detail {

// Each of these three takes a function of the position, and a limit that is a whole number.

/// The step is state + term(j).
Real sum_of(const Real& term, const Real& limit);
/// The step is choose(property(j), j, state).
Real last_of(const Real& property, const Real& limit);
/// The step is choose(state = 0 and property(j), j, state).
Real first_of(const Real& property, const Real& limit);

/// The parts of a formula whose last operation is a scan.
struct Scan {
  enum Kind { general, sum, last, first };
  explicit Scan(const Real& formula);

  /// The same scan with another limit.
  Real after(const Real& steps) const { return compute(Step::scan, function, steps, start); }
  bool is_a_search() const { return kind == last || kind == first; }
  /// Whether it is a sum of zeros and ones.
  bool is_a_count() const { return kind == sum && is_surely_a_truth(term); }
  /// A part of the step, with j in place of its position.
  Real at_position(const Real& part, const Real& j) const;
  Real term_at(const Real& j) const { return at_position(term, j); }

  Real value, function, limit, start;
  Real state, step;  ///< the variable for the state, and the formula of the next one
  Kind kind = general;
  Real term{};  ///< of a sum, or the property of a search. Otherwise it is the step
};

/// The scans among these formulas.
std::vector<Scan> scans_in(const RealVector& formulas);

/// The positions j at which a comparison in the scan's term changes its result, if it compares
/// j + c with a number that does not depend on j.
/// `comparison` is Step::equal or Step::at_most.
RealVector edges_of(const Scan& scan, Step comparison);

}  // namespace lemmacheck::detail
