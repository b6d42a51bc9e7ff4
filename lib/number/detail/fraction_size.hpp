#pragma once

#include "lib/number/rational.hpp"

namespace lemmacheck::detail {

/// Whether the numerator or the denominator has more bits than that, which is at least 63.
inline bool exceeds_bits(const Rational& x, int bits) {
  const Rational top = abs(x.numerator());
  const Rational bottom = x.denominator();
  if (top.to_integer() && bottom.to_integer()) return false;
  const Rational bound = Rational::power_of_two(bits);
  return top >= bound || bottom >= bound;
}

}  // namespace lemmacheck::detail
