#pragma once

#include "lib/number/vector.hpp"

namespace lemmacheck {

/// Values that meet the preconditions and break the conclusion, as exact arithmetic has confirmed.
struct Counterexample {
  NumberSystem numbers;
  /// Of the unknowns, in the order in which they were made. In the reals they may be irrational.
  RealVector values;
  /// In a proof for every length, the entries of each word.
  std::vector<RealVector> words{};

  /// The value here of anything that was computed from the unknowns.
  Real at(const Real& x) const;
  RealVector of(const RealVector& x) const;
};

}  // namespace lemmacheck
