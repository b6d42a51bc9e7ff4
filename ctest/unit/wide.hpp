#pragma once

// The reference for reals and floats: Boost's floats of 400 bits, which share no code with ours.

#include <cmath>

#include <boost/multiprecision/cpp_bin_float.hpp>
#include <boost/multiprecision/cpp_int.hpp>
#include <gtest/gtest.h>

#include "lib/number/real.hpp"

namespace lemmacheck::test {

namespace mp = boost::multiprecision;
using Whole = mp::number<mp::cpp_int_backend<>, mp::et_off>;
using Wide = mp::number<mp::cpp_bin_float<400, mp::digit_base_2>, mp::et_off>;

inline Wide wide(const Rational& x) {
  return Wide(Whole(x.numerator().to_string())) / Wide(Whole(x.denominator().to_string()));
}

/// units·2^exponent.
inline Rational dyadic(const Whole& units, int exponent) {
  return Rational::parse(units.str()) * Rational::power_of_two(exponent);
}

/// The value of a finite double.
inline Rational exactly(double x) {
  int exponent = 0;
  const auto units = static_cast<std::int64_t>(std::ldexp(std::frexp(x, &exponent), 53));
  return units * Rational::power_of_two(exponent - 53);
}

/// The e with 2^(e − 1) ≤ |x| < 2^e.
inline int exponent_of(const Wide& x) {
  int exponent = 0;
  mp::frexp(x, &exponent);
  return exponent;
}

/// erf x = 2/√π·exp(−x²)·Σ 2^k·x^(2k + 1)/(2k + 1)!!. From 17 on it is 1, to 400 bits.
inline Wide wide_erf(const Wide& x) {
  if (mp::abs(x) >= 17) return x.sign();
  Wide sum = 0;
  Wide term = x;
  for (int k = 1; sum + term != sum; ++k) {
    sum += term;
    term *= 2 * x * x / (2 * k + 1);
  }
  return 2 * sum * mp::exp(-x * x) / mp::sqrt(boost::math::constants::pi<Wide>());
}

/// Whether x shares its first 200 bits with `expected`, by its comparisons and by its bounds.
inline testing::AssertionResult agrees(const Real& x, const Wide& expected) {
  const auto failure = [&](const char* what) {
    return testing::AssertionFailure() << what << " of " << x << " deny " << expected;
  };
  if (x.sign() != expected.sign()) return failure("the sign and digits");
  if (expected == 0) return testing::AssertionSuccess();
  const int exponent = exponent_of(expected);
  const auto units = mp::ldexp(expected, 200 - exponent).convert_to<Whole>();
  const Rational below = dyadic(units - 2, exponent - 200);
  const Rational above = dyadic(units + 2, exponent - 200);
  if (x <= below || x >= above) return failure("the comparisons");
  const auto [low, high] = x.bounds(100 - exponent);
  if (low > above || high < below || high - low > Rational::power_of_two(exponent - 100))
    return failure("the bounds");
  return testing::AssertionSuccess();
}

}  // namespace lemmacheck::test
