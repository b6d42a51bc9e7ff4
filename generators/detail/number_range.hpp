#pragma once

#include "generators/detail/dice.hpp"
#include "lib/number/number_system.hpp"
#include "lib/number/vector.hpp"

namespace lemmacheck::gen::detail {

/// The elements of a number system within a closed interval.
class NumberRange {
 public:
  /// Throws std::invalid_argument if there are none.
  NumberRange(const NumberSystem& numbers, const Rational& low, const Rational& high);

  /// Favours the ends, their neighbours, and values such as 0, 1 and 1/3.
  Rational sample(Dice& dice) const;
  /// Smaller elements of the range, smallest first.
  Vector shrink(const Rational& x) const;

 private:
  Rational unclamped_sample(Dice& dice) const;

  NumberSystem numbers_;
  Rational low_;
  Rational high_;
};

}  // namespace lemmacheck::gen::detail
