#pragma once

#include "lib/transformer/rounding.hpp"
#include "prove/detail/theory.hpp"
#include "prove/every_length.hpp"

namespace lemmacheck::detail {

/// One head at an unknown position i.
struct HeadAtAnyLength {
  Theory& theory;
  Rounding a;
  std::string name;
  Rule rule;
  Real i;
  /// It sees the positions from `first` to `last`, which may be none.
  Real first, last;
  /// Any position of the word. What is shown of it is true of them all.
  Real rival;
  /// Each takes a position in the word.
  std::function<Real(const Real&)> score;
  std::function<RealVector(const Real&)> value;

  Formula sees(const Real& j) const { return first <= j && j <= last; }
  Formula sees_any() const { return first <= last; }
  Real count() const { return last - (first - 1); }
  /// Throws StepFailed, with that fault, unless the conclusion is proved.
  void show(const Formula& conclusion, const std::string& fault,
            std::vector<std::pair<std::string, Real>> named = {}) const;
};

/// What the head gives, once its hint is shown to be right. Throws StepFailed if it is not.
RealVector attended_by(const Hint& hint, const HeadAtAnyLength& head);

}  // namespace lemmacheck::detail
