// Rounding to each float and to F_s, and each scalar operation of the floats. The references are
// the formats' bit patterns, the machine's own arithmetic, and Boost.

#include <random>

#include "ctest/unit/errors.hpp"
#include "ctest/unit/reals.hpp"
#include "ctest/unit/wide.hpp"
#include "lib/number/number_system.hpp"

namespace lemmacheck::test {
namespace {

// A format as IEEE 754 lays it out. The patterns of the positive numbers are in their order.
struct BitLayout {
  NumberSystem numbers;
  int fraction_bits;
  int bias;

  std::int64_t per_exponent() const { return std::int64_t{1} << fraction_bits; }
  std::int64_t infinity() const { return (2 * bias + 1) * per_exponent(); }

  // The pattern of infinity counts as the power of two that it would be.
  Rational value(std::int64_t pattern) const {
    const auto exponent = static_cast<int>(pattern / per_exponent());
    const std::int64_t units = pattern % per_exponent() + (exponent > 0 ? per_exponent() : 0);
    return units * Rational::power_of_two(std::max(exponent, 1) - bias - fraction_bits);
  }

  // Both ends of the subnormals and of several binades, and that many others.
  std::vector<std::int64_t> patterns(int others) const {
    std::vector<std::int64_t> all{0, 1, 2, 3, infinity() - 2, infinity() - 1};
    for (const int exponent : {1, 2, bias, bias + fraction_bits + 1, 2 * bias}) {
      for (const int offset : {-1, 0, 1}) all.push_back(exponent * per_exponent() + offset);
    }
    std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): the same on every run
    while (others-- > 0) all.push_back(static_cast<std::int64_t>(random() / 2) % infinity());
    return all;
  }

  // By the machine's rounding to a whole number. It may be infinite.
  double rounded(double x) const {
    if (x == 0 || std::isinf(x)) return x;
    const int unit = std::max(std::ilogb(x), 1 - bias) - fraction_bits;
    const double nearest = std::ldexp(std::nearbyint(std::ldexp(x, -unit)), unit);
    return std::abs(nearest) >= std::ldexp(1, bias + 1) ? HUGE_VAL : nearest;
  }

  // The same for a number that is no tie.
  double rounded(const Wide& x) const {
    const int unit = std::max(exponent_of(x) - 1, 1 - bias) - fraction_bits;
    return rounded(std::ldexp(mp::round(mp::ldexp(x, -unit)).convert_to<double>(), unit));
  }
};

class EachFloat : public testing::TestWithParam<BitLayout> {
 protected:
  // `run` must give that value, or overflow if it is infinite.
  static testing::AssertionResult gives(double expected, const auto& run) {
    if (std::isinf(expected)) return refuses(run, "overflows " + GetParam().numbers.name());
    const Real actual = run();
    if (actual.fraction() != nullptr && actual == exactly(expected))
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << actual.to_double() << " is not " << expected;
  }
  static testing::AssertionResult rounds(const Real& x, double expected) {
    return gives(expected, [&] { return GetParam().numbers.nearest(x); });
  }
  double element(std::int64_t pattern) const {
    return pattern == layout.infinity() ? HUGE_VAL : layout.value(pattern).to_double();
  }

  const BitLayout& layout = GetParam();
  const NumberSystem& numbers = layout.numbers;
};

std::ostream& operator<<(std::ostream& out, const BitLayout& layout) {
  return out << layout.numbers;
}

INSTANTIATE_TEST_SUITE_P(Floats, EachFloat,
                         testing::Values(BitLayout{NumberSystem::float64(), 52, 1023},
                                         BitLayout{NumberSystem::float32(), 23, 127},
                                         BitLayout{NumberSystem::float16(), 10, 15},
                                         BitLayout{NumberSystem::bfloat16(), 7, 127}),
                         testing::PrintToStringParamName());

TEST_P(EachFloat, HoldsItsPatternsAndSendsTiesToTheEvenOne) {
  EXPECT_EQ(NumberSystem::named(numbers.name()), numbers);
  EXPECT_FALSE(numbers.contains(layout.value(layout.infinity())));
  EXPECT_FALSE(numbers.contains(-layout.value(layout.infinity())));
  for (const std::int64_t pattern : layout.patterns(200)) {
    const Rational x = layout.value(pattern);
    const Rational step = layout.value(pattern + 1) - x;
    const Rational tie = x + step / 2;
    const Rational nudge = step / 3 * Rational::power_of_two(-70);
    for (const int sign : {1, -1}) {
      SCOPED_TRACE(sign * pattern);
      ASSERT_TRUE(numbers.contains(sign * x) && !numbers.contains(sign * tie));
      ASSERT_TRUE(rounds(sign * x, sign * element(pattern)));
      ASSERT_TRUE(rounds(sign * (tie - nudge), sign * element(pattern)));
      ASSERT_TRUE(rounds(sign * tie, sign * element(pattern + pattern % 2)));
      ASSERT_TRUE(rounds(sign * (tie + nudge), sign * element(pattern + 1)));
    }
  }
}

// The last pattern's tie is the threshold of overflow.
TEST_P(EachFloat, RoundsRealsAtAndBesideItsTies) {
  if (!detail::without_flint().empty()) GTEST_SKIP() << detail::without_flint();
  for (const std::int64_t pattern : layout.patterns(2)) {
    const Rational tie = (layout.value(pattern) + layout.value(pattern + 1)) / 2;
    for (const int sign : {1, -1}) {
      SCOPED_TRACE(sign * pattern);
      ASSERT_TRUE(
          rounds(sign * tie * root(2) * root(2) / 2, sign * element(pattern + pattern % 2)));
      for (const int bits : {150, 5000}) {
        const Real nudge = tie * root(2) * Rational::power_of_two(-bits);
        ASSERT_TRUE(rounds(sign * (tie - nudge), sign * element(pattern)));
        ASSERT_TRUE(rounds(sign * (tie + nudge), sign * element(pattern + 1)));
        // The same number as the first, but its enclosures may err to the other side.
        ASSERT_TRUE(rounds(sign * (2 * tie - (tie + nudge)), sign * element(pattern)));
      }
    }
  }
}

// A double has over twice the digits of a narrower float, so rounding twice changes none of these.
TEST_P(EachFloat, AddsMultipliesAndDividesAsTheMachineDoes) {
  const std::vector<std::int64_t> patterns = layout.patterns(12);
  for (const std::int64_t i : patterns) {
    for (const std::int64_t j : patterns) {
      for (const int sign : {1, -1}) {
        const double a = sign * element(i);
        const double b = element(j);
        const Rational x = exactly(a);
        const Rational y = exactly(b);
        ASSERT_TRUE(gives(layout.rounded(a + b), [&] { return numbers.add(x, y); }))
            << a << " + " << b;
        ASSERT_TRUE(gives(layout.rounded(a * b), [&] { return numbers.multiply(x, y); }))
            << a << " * " << b;
        ASSERT_TRUE(b == 0 || rounds(x / y, layout.rounded(a / b))) << a << " / " << b;
      }
    }
  }
}

TEST_P(EachFloat, RoundsEachFunctionOnce) {
  if (!detail::without_flint().empty()) GTEST_SKIP() << detail::without_flint();
  for (const std::int64_t pattern : layout.patterns(4)) {
    const Real x = layout.value(pattern);
    const Wide a = element(pattern);
    SCOPED_TRACE(element(pattern));
    EXPECT_TRUE(rounds(sqrt(x), layout.rounded(std::sqrt(element(pattern)))));
    EXPECT_TRUE(a == 0 || rounds(log(x), layout.rounded(mp::log(a))));
    EXPECT_TRUE(rounds(erf(-x), layout.rounded(wide_erf(-a))));
    EXPECT_TRUE(rounds(exp(x), a > 1000 ? HUGE_VAL : layout.rounded(mp::exp(a))));
    EXPECT_TRUE(rounds(exp(-x), a > 1000 ? 0 : layout.rounded(mp::exp(-a))));
    if (exponent_of(a) > 200) continue;  // the reference has too few bits of π
    EXPECT_TRUE(rounds(sin(-x), layout.rounded(mp::sin(-a))));
    EXPECT_TRUE(rounds(cos(x), layout.rounded(mp::cos(a))));
  }
  // Where exp overflows, turns subnormal, and vanishes.
  for (const int power : {layout.bias + 1, 1 - layout.bias, -layout.bias - layout.fraction_bits}) {
    for (const double offset : {-1e-9, 1e-9, -0.5, 0.5}) {
      const double x = power * std::log(2) + offset;
      EXPECT_TRUE(rounds(exp(Real(exactly(x))), layout.rounded(mp::exp(Wide(x))))) << x;
    }
  }
}

using RoundingToFixedPoint = NeedsFlint;

TEST_F(RoundingToFixedPoint, SendsRealTiesTowardsZeroAndSaturates) {
  for (const int s : {1, 5, 64, 256}) {
    const NumberSystem numbers = NumberSystem::fixed(s);
    const Rational step = Rational::power_of_two(-s);
    const Rational largest = Rational::power_of_two(s) - step;
    for (const int sign : {1, -1}) {
      for (const Rational& x : {Rational(0), step, Rational(1), largest - step, largest}) {
        const Real tie = (x + step / 2) * root(2) * root(2) / 2;
        EXPECT_EQ(numbers.nearest(sign * tie), sign * x);
        for (const int bits : {300, 5000}) {
          const Real nudge = root(2) * Rational::power_of_two(-bits);
          EXPECT_EQ(numbers.nearest(sign * (tie - nudge)), sign * x);
          EXPECT_EQ(numbers.nearest(sign * (tie + nudge)), sign * std::min(x + step, largest));
        }
      }
      EXPECT_EQ(numbers.nearest(sign * exp(Real(100'000))), sign * largest);
      EXPECT_EQ(numbers.nearest(sign * exp(Real(-100'000))), 0);
    }
  }
}

}  // namespace
}  // namespace lemmacheck::test
