#pragma once

#include "lib/number/real.hpp"

namespace lemmacheck::detail {

/// The fraction that a known real equals, if that follows from the laws of + − × ÷, of square
/// roots, and of exp, log, sin and cos. An empty result does not show that it is irrational. It
/// decides every tie between sums and products of the sines, cosines and exponentials of fractions,
/// and between sums of multiples of their logarithms, unless they are very long.
std::optional<Rational> fraction_by_identities(const Real& x);

}  // namespace lemmacheck::detail
