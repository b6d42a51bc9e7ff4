#pragma once

#include <cstddef>
#include <vector>

#include "lib/number/real.hpp"

namespace lemmacheck::detail {

/// An irrational root of a polynomial, in the one form that it has.
struct AlgebraicRoot {
  /// The minimal polynomial, from x^0 upwards: whole, coprime, and with a positive last
  /// coefficient.
  std::vector<Rational> polynomial;
  /// Which of its real roots this is, upwards from 0.
  std::size_t index = 0;
  /// It holds this root, and no other root of the polynomial.
  Interval isolation;
};

/// How a real was made.
struct Structure {
  RealStep step = RealStep::fraction;
  /// None for a fraction, π and `root_of`; two for + − × ÷; and otherwise one.
  RealVector operands;
  /// Only for `root_of`.
  AlgebraicRoot root;
  /// Equal formulas have one identity, for as long as a Real holds them. A fraction's is null.
  const void* identity = nullptr;
};

Structure structure_of(const Real& x);

}  // namespace lemmacheck::detail
