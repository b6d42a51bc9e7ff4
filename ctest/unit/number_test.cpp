// Rational and F_s against references that share no code with them.

#include <cmath>

#include <boost/multiprecision/cpp_bin_float.hpp>
#include <boost/multiprecision/cpp_int.hpp>
#include <gtest/gtest.h>
#include <lemmacheck.hpp>
#include <rapidcheck/gtest.h>

#include "ctest/unit/errors.hpp"

namespace lemmacheck::test {
namespace {

namespace mp = boost::multiprecision;
using Integer = mp::number<mp::cpp_int_backend<>, mp::et_off>;
using Fraction = mp::number<mp::cpp_rational_backend, mp::et_off>;
using Real = mp::number<mp::cpp_bin_float<200>, mp::et_off>;

Fraction reference(const Rational& x) { return Fraction(x.to_string()); }
bool same(const Rational& x, const Fraction& y) { return x.to_string() == y.str(); }

// Fractions whose terms lie on both sides of 63 bits, where the representation changes.
rc::Gen<Rational> fractions() {
  const auto term = rc::gen::apply(
      [](int bits, int offset) { return Rational::parse(((Integer(1) << bits) + offset).str()); },
      rc::gen::element(0, 1, 3, 31, 32, 62, 63, 64, 130), gen::integer(-3, 3));
  return rc::gen::apply(
      [](const Rational& top, const Rational& bottom) { return bottom == 0 ? -top : top / bottom; },
      term, term);
}

RC_GTEST_PROP(Rational, AgreesWithBoostAcrossItsRepresentations, ()) {
  for (int i = 0; i < 50; ++i) {
    const Rational x = *fractions();
    const Rational y = *fractions();
    const Fraction a = reference(x);
    const Fraction b = reference(y);
    RC_ASSERT(same(x + y, a + b) && same(x - y, a - b) && same(x * y, a * b) && same(-x, -a));
    RC_ASSERT(y == 0 || same(x / y, a / b));
    RC_ASSERT((x < y) == (a < b) && (x == y) == (a == b) && x + y - y == x);
    RC_ASSERT(floor(x).denominator() == 1 && reference(floor(x)) <= a &&
              a < reference(floor(x)) + 1);
  }
}

TEST(Rational, AvoidsTheTrapsOfItsBackend) {
  EXPECT_EQ(Rational(1, -2).to_string(), "-1/2");
  EXPECT_EQ(Rational::parse("010"), 10);
  EXPECT_EQ(Rational::parse("-14/8").to_string(), "-7/4");
  EXPECT_EQ(Rational(INT64_MIN).to_string(), "-9223372036854775808");
  EXPECT_EQ(Rational(UINT64_MAX).to_string(), "18446744073709551615");
  EXPECT_FALSE(Rational::power_of_two(63).to_integer());
  for (const char* text : {"", "-", "1/0", "1/-2", "0x10", "1.5", " 1", "1/", "1/2/3"}) {
    EXPECT_TRUE(refuses([&] { Rational::parse(text); }, "not a fraction")) << text;
  }
  EXPECT_TRUE(refuses([] { Rational(1, 0); }, "by zero"));
}

// Definition B.2 by brute force. The elements come in order of magnitude, so a tie keeps the first.
// At s ≤ 3 a long double holds every sum, product and tie exactly.
Rational nearest_by_search(long double x, int s) {
  const int scale = 1 << s;
  int best = 0;
  for (int k = 1; k < scale * scale; ++k) {
    for (const int candidate : {k, -k}) {
      if (std::abs(x * scale - candidate) < std::abs(x * scale - best)) best = candidate;
    }
  }
  return {best, scale};
}

TEST(Rational, GivesTheNearestDouble) {
  const Rational huge = Rational::power_of_two(5000);
  EXPECT_EQ(((huge + 1) / huge).to_double(), 1.0);
  EXPECT_EQ((-(huge + 1) / (3 * huge)).to_double(), -1.0 / 3);
  EXPECT_EQ((Rational::power_of_two(53) + 1 + 1 / huge).to_double(),
            0x1p53 + 2);  // just past a tie
  EXPECT_EQ(huge.to_double(), HUGE_VAL);
  EXPECT_EQ((1 / huge).to_double(), 0.0);
}

TEST(FixedPoint, IsCorrectlyRoundedOnEveryPairUpToThreeBits) {
  for (int s = 1; s <= 3; ++s) {
    const FixedPoint numbers(s);
    const int scale = 1 << s;
    for (int i = 1 - scale * scale; i < scale * scale; ++i) {
      const long double a = static_cast<long double>(i) / scale;
      ASSERT_EQ(numbers.exp({i, scale}), nearest_by_search(std::exp(a), s)) << a;
      for (int j = 1 - scale * scale; j < scale * scale; ++j) {
        const long double b = static_cast<long double>(j) / scale;
        ASSERT_EQ(numbers.add({i, scale}, {j, scale}), nearest_by_search(a + b, s))
            << a << " + " << b;
        ASSERT_EQ(numbers.multiply({i, scale}, {j, scale}), nearest_by_search(a * b, s))
            << a << " * " << b;
        if (j == 0) continue;
        ASSERT_EQ(numbers.divide({i, scale}, {j, scale}), nearest_by_search(a / b, s))
            << a << " / " << b;
      }
    }
  }
}

// Definition B.2 at any s: the closer of the two neighbours, and then the cap.
Fraction nearest(const Fraction& x, int s) {
  const Integer scale = Integer(1) << s;
  const Fraction scaled = mp::abs(x) * scale;
  Integer k = mp::numerator(scaled) / mp::denominator(scaled);
  if (Fraction(k + 1) - scaled < scaled - Fraction(k)) ++k;
  k = std::min<Integer>(k, scale * scale - 1);
  return Fraction(x < 0 ? -k : k) / Fraction(scale);  // Boost 1.91 leaves 0 / an integer unreduced
}

RC_GTEST_PROP(FixedPoint, IsCorrectlyRoundedAtAnyPrecision, ()) {
  const int s = *rc::gen::oneOf(gen::integer(4, 128), rc::gen::element(31, 32, 62, 63, 64));
  const FixedPoint numbers(s);
  for (int i = 0; i < 20; ++i) {
    const Rational x = *gen::number(NumberSystem::fixed(s));
    const Rational y = *gen::number(NumberSystem::fixed(s));
    RC_ASSERT(same(numbers.add(x, y), nearest(reference(x) + reference(y), s)));
    RC_ASSERT(same(numbers.multiply(x, y), nearest(reference(x) * reference(y), s)));
    RC_ASSERT(y == 0 || same(numbers.divide(x, y), nearest(reference(x) / reference(y), s)));
  }
}

TEST(FixedPoint, SendsTiesTowardsZeroAndSaturates) {
  for (const int s : {1, 4, 16, 31, 32, 63, 64, 256}) {
    const FixedPoint numbers(s);
    const Rational unit = Rational::power_of_two(-s);
    const Rational b = Rational::power_of_two(s) - unit;
    for (const int sign : {1, -1}) {
      EXPECT_EQ(numbers.multiply(sign * unit, {1, 2}), 0);
      EXPECT_EQ(numbers.multiply(sign * 3 * unit, {1, 2}), sign * unit);
      EXPECT_EQ(numbers.round(sign * (unit / 2 + unit / 1000)), sign * unit);
      EXPECT_EQ(numbers.round(sign * (b - unit / 2)), sign * (b - unit));
      EXPECT_EQ(numbers.add(sign * b, sign * unit), sign * b);
      EXPECT_EQ(numbers.multiply(sign * b, b), sign * b);
      EXPECT_EQ(numbers.divide(sign * b, unit), sign * b);
    }
    EXPECT_EQ(numbers.exp(-b), 0);
    EXPECT_EQ(numbers.exp(b), b);
    EXPECT_THROW(numbers.divide(1, 0), std::domain_error);
  }
  EXPECT_TRUE(refuses([] { FixedPoint(0); }, "from 1 to 256"));
}

Real real(const Rational& x) {
  return Real(x.numerator().to_string()) / Real(x.denominator().to_string());
}

RC_GTEST_PROP(FixedPoint, ExpIsTheNearestElement, ()) {
  const int s = *gen::integer(4, 64);
  const FixedPoint numbers(s);
  const Rational x = *gen::number(NumberSystem::fixed(s), -s - 2, s + 1);
  const Real exact = std::min(mp::exp(real(x)), real(numbers.largest()));
  RC_ASSERT(numbers.round(numbers.exp(x)) == numbers.exp(x));
  RC_ASSERT(mp::abs(real(numbers.exp(x)) - exact) < real(Rational::power_of_two(-s - 1)));
}

RC_GTEST_PROP(ExpBounds, EncloseExpTightly, ()) {
  const Rational x = *gen::number(NumberSystem::exact(), -200, 200);
  const int bits = *gen::integer(1, 200);
  const Interval bounds = exp_bounds(x, bits);
  RC_ASSERT(real(bounds.low) <= mp::exp(real(x)) && mp::exp(real(x)) <= real(bounds.high));
  RC_ASSERT(bounds.high - bounds.low <= bounds.low * Rational::power_of_two(1 - bits));
}

TEST(Numbers, TheLeastInlineIntegerHasOneForm) {
  EXPECT_EQ(Rational::parse("-9223372036854775807"), Rational(-INT64_MAX));
}

TEST(Numbers, ANameEndsWhereItsViewDoes) {
  EXPECT_EQ(NumberSystem::named(std::string_view("F_35").substr(0, 3)).precision(), 3);
}

}  // namespace
}  // namespace lemmacheck::test
