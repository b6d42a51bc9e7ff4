#pragma once

#include "lib/number/rational.hpp"

namespace lemmacheck {

/// The closed interval [low, high].
struct Interval {
  Rational low;
  Rational high;
};

/// An interval that certainly contains exp(x). Its relative width is about 2^-bits.
/// The cost grows with |x|, since the bounds have about 1.5·|x| + bits binary digits.
Interval exp_bounds(const Rational& x, int bits);

}  // namespace lemmacheck
