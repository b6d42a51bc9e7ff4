// Rounding to more binary digits than a machine word has.

#include <gtest/gtest.h>

#include "lib/number/rational.hpp"

namespace lemmacheck::detail {
namespace {

// 1/3 is 0.010101… in binary, so 64 digits end in a 0 that is rounded up.
TEST(RoundToFloat, GivesTheExtendedDoubleOfOneThird) {
  EXPECT_EQ(round_to_float(Rational(1, 3), 64, -16445),
            0xAAAA'AAAA'AAAA'AAABU * Rational::power_of_two(-65));
}

TEST(RoundToFloat, TakesTiesToEvenAtAnyNumberOfDigits) {
  for (int digits = 2; digits <= 300; ++digits) {
    const Rational top = Rational::power_of_two(digits);  // from here on, the step is 2
    for (const int sign : {1, -1}) {
      EXPECT_EQ(round_to_float(sign * (top - 1), digits, 0), sign * (top - 1)) << digits;
      EXPECT_EQ(round_to_float(sign * (top + 1), digits, 0), sign * top) << digits;
      EXPECT_EQ(round_to_float(sign * (top + Rational(4, 3)), digits, 0), sign * (top + 2));
      EXPECT_EQ(round_to_float(sign * (top + 3), digits, 0), sign * (top + 4)) << digits;
    }
  }
}

}  // namespace
}  // namespace lemmacheck::detail
