#pragma once

#include "lib/transformer/reference_pass.hpp"
#include "prove/kernel/context.hpp"

namespace lemmacheck::detail {

/// A hint whose callback has become formulas.
struct TracedHint {
  enum Kind {
    selects,   ///< the formulas take i, and give the target
    averages,  ///< they take i and j, and give whether j is in each class
    keeps,     ///< they take i, j and the sums, and give the invariant
  };
  Kind kind;
  Formulas formulas;
  std::optional<Real> margin{};
  Real spread{};
};

/// One head at an unknown position i.
struct HeadAtAnyLength {
  Deduction deduction;
  Rounding a;
  HeadIndex index;
  Rule rule;
  Real i;
  /// It sees the positions from `first` to `last`, which may be none.
  Real first, last;
  /// Any position of the word. What is proved of it is true of them all.
  Real other;
  /// Each takes a position in the word.
  std::function<Real(const Real&)> score;
  std::function<RealVector(const Real&)> value;

  Formula sees(const Real& j) const { return first <= j && j <= last; }
  Formula sees_any() const { return first <= last; }
  Real count() const { return last - (first - 1); }
  void require_proof(const Formula& conclusion, Purpose purpose) const;
};

/// What the head gives, provided that the obligations which this adds are true.
RealVector attended_by(const TracedHint& hint, const HeadAtAnyLength& head);

}  // namespace lemmacheck::detail
