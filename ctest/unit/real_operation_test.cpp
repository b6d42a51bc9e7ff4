// Each operation of the reals against Boost, and each way in which a comparison is decided.

#include <algorithm>
#include <functional>

#include "ctest/unit/errors.hpp"
#include "ctest/unit/reals.hpp"
#include "ctest/unit/wide.hpp"
#include "lib/number/vector.hpp"

namespace lemmacheck::test {
namespace {

using RealOperations = NeedsFlint;
using RealComparisons = NeedsFlint;

Rational two_to(int exponent) { return Rational::power_of_two(exponent); }

struct Sample {
  Real real;
  Wide expected;
};

// Both signs of each: fractions on both sides of 63 bits and of the doubles, and formulas.
std::vector<Sample> samples() {
  std::vector<Sample> positive{
      {root(2), mp::sqrt(Wide(2))},
      {Real::pi() * two_to(-300), mp::ldexp(mp::acos(Wide(-1)), -300)},
      {Real::root_of({-700, 0, 0, 1}, 0), mp::exp(mp::log(Wide(700)) / 3)}};
  for (const Rational& x : {Rational(1), Rational(9, 4), Rational(4, 3), Rational(5000),
                            (two_to(70) + 1) / 3, 3 * two_to(-1101), 5 * two_to(1100)})
    positive.push_back({x, wide(x)});
  std::vector<Sample> all{{0, 0}};
  for (const auto& [real, expected] : positive)
    all.insert(all.end(), {Sample{real, expected}, Sample{-real, -expected}});
  return all;
}

TEST_F(RealOperations, OfTwoOperandsAgreeWithBoost) {
  const std::vector<Sample> all = samples();
  for (const auto& [x, a] : all) {
    for (const auto& [y, b] : all) {
      ASSERT_TRUE(agrees(x + y, a + b)) << x << " + " << y;
      ASSERT_TRUE(agrees(x - y, a - b)) << x << " - " << y;
      ASSERT_TRUE(agrees(x * y, a * b)) << x << " * " << y;
      if (b == 0) {
        ASSERT_THROW(x / y, std::domain_error) << x;
      } else {
        ASSERT_TRUE(agrees(x / y, a / b)) << x << " / " << y;
      }
      ASSERT_TRUE((x < y) == (a < b) && (x == y) == (a == b)) << x << " <=> " << y;
    }
  }
}

TEST_F(RealOperations, OfOneOperandAgreeWithBoost) {
  for (const auto& [x, a] : samples()) {
    SCOPED_TRACE(x);
    EXPECT_TRUE(agrees(abs(x), mp::abs(a)));
    EXPECT_TRUE(agrees(relu(x), a > 0 ? a : Wide(0)));
    EXPECT_TRUE(agrees(erf(x), wide_erf(a)));
    if (a >= 0) {
      EXPECT_TRUE(agrees(sqrt(x), mp::sqrt(a)));
    } else {
      EXPECT_THROW(sqrt(x), std::domain_error);
    }
    if (a > 0) {
      EXPECT_TRUE(agrees(log(x), mp::log(a)));
    } else {
      EXPECT_THROW(log(x), std::domain_error);
    }
    if (mp::abs(a) <= 5000) {
      EXPECT_TRUE(agrees(exp(x), mp::exp(a)));
    }
    if (exponent_of(a) < 100) {  // beyond that, the reference has too few bits of π
      EXPECT_TRUE(agrees(sin(x), mp::sin(a)));
      EXPECT_TRUE(agrees(cos(x), mp::cos(a)));
    }
  }
}

TEST_F(RealOperations, TakeArgumentsBeyondTheReference) {
  const Real turns = 2 * Real::pi() * two_to(1100);
  EXPECT_TRUE(agrees(sin(turns + 1), mp::sin(Wide(1))));
  EXPECT_TRUE(agrees(cos(1 - turns), mp::cos(Wide(1))));
  const Real huge = two_to(100);
  EXPECT_TRUE(agrees(exp(huge + 1) * exp(-huge), mp::exp(Wide(1))));
  EXPECT_TRUE(agrees(log(exp(-huge)), -mp::ldexp(Wide(1), 100)));
}

TEST_F(RealOperations, KeepToFractionsWhereThatIsFree) {
  const Real x = exp(root(2));
  const Real again = exp(root(2));
  const Rational big = two_to(200) + 1;
  const RealVector results{x - again,   x / again,   0 * x,        0 / x,
                           exp(Real()), cos(Real()), log(Real(1)), sqrt(Real(big * big / 9)),
                           relu(-x)};
  const std::vector<Rational> expected{0, 1, 0, 0, 1, 1, 0, big / 3, 0};
  for (std::size_t i = 0; i < results.size(); ++i) {
    ASSERT_NE(results[i].fraction(), nullptr) << i;
    EXPECT_EQ(*results[i].fraction(), expected[i]) << i;
  }
}

TEST_F(RealOperations, GiveBoundsOfAnyWidth) {
  for (const int bits : {-500, -64, 0, 1, 63, 64, 1000, 20'000}) {
    for (int n = 2; n < 30; ++n) {
      // The large terms cancel, so a first enclosure is too wide.
      const Real x = n % 2 == 0 ? root(n) : root(n) + two_to(7 * n) - two_to(7 * n);
      const auto [low, high] = x.bounds(bits);
      ASSERT_TRUE((low < 0 || low * low <= n) && high > 0 && n <= high * high) << n << ' ' << bits;
      ASSERT_LE(high - low, two_to(-bits));
      if (bits > 1000) break;
    }
  }
}

TEST_F(RealOperations, GiveTheDoubleThatTheMachineDoes) {
  for (const double x : {2.0, 3.0, 0.1, 0x1.fffffffffffffp1023, 0x1p-1073, 0x1.0000000000001p0}) {
    EXPECT_EQ(sqrt(Real(exactly(x))).to_double(), std::sqrt(x));
    EXPECT_EQ((two_to(900) - sqrt(Real(exactly(x))) - two_to(900)).to_double(), -std::sqrt(x));
  }
  EXPECT_EQ((root(2) * two_to(-1072)).to_double(), 6 * 0x1p-1074);
  EXPECT_EQ((1 + root(2) * two_to(-1072) - 1).to_double(), 6 * 0x1p-1074);
  EXPECT_EQ(exp(Real(-100'000)).to_double(), 0);
  EXPECT_EQ((-exp(Real(100'000))).to_double(), -HUGE_VAL);
}

TEST_F(RealOperations, ArePrintedAtAnySize) {
  EXPECT_EQ(exp(Real(1000)).to_string(), "≈1.97007111402e+434");
  EXPECT_EQ((-exp(Real(-1000))).to_string(), "≈-5.07595889755e-435");
  EXPECT_EQ(exp(Real(-744)).to_string(), "≈7.67194470418e-324");
  EXPECT_EQ(exp(Real(100'000)).to_string(), "≈2.80666336043e+43429");
  EXPECT_EQ((root(2) * root(3) - root(6)).to_string(), "≈0");
  EXPECT_EQ((1 + root(2) * two_to(-130) - 1).to_string(), "≈1.03900003339e-39");
}

TEST_F(RealOperations, WriteTheirFormulaAtAnyLength) {
  const Real x = erf(cos(sin(log(exp(sqrt(Real(2))))))) / (Real::pi() - Real(1, 3)) * 2 + 1;
  EXPECT_EQ(x.formula(), "2 sqrt exp log sin cos erf pi 1/3 - / 2 * 1 +");
  EXPECT_EQ(relu(log(Real(4)) - 2 * log(Real(2))).formula(), "4 log 2 2 log * - relu");
  Real sum = Real::pi();
  for (int i = 0; i < 50'000; ++i) sum = sum + 1;
  EXPECT_EQ(sum.formula().size(), 2U + 4 * 50'000);
}

TEST_F(RealOperations, OnVectorsAndWholeNumbers) {
  EXPECT_TRUE(agrees(dot({root(2), -3}, {root(3), Real(1, 2)}), mp::sqrt(Wide(6)) - 1.5));
  EXPECT_EQ(dot({}, {}), 0);
  EXPECT_THROW(dot({1}, {1, 2}), std::invalid_argument);
  EXPECT_EQ(index_of_largest({-7, root(6), root(2) * root(3), 2}), 1U);
  EXPECT_EQ(index_of_largest({root(6), root(2) * root(3) + two_to(-300)}), 1U);
  const Real nudge = root(2) * two_to(-300);
  for (const int n : {-3, -1, 0, 2}) {
    const Real tie = n + root(2) * root(2) / 4;
    EXPECT_EQ(nearest_whole(n + Real(1, 2)), n + 1);
    EXPECT_EQ(nearest_whole(tie), n + 1);
    EXPECT_EQ(nearest_whole(tie + nudge), n + 1);
    EXPECT_EQ(nearest_whole(tie - nudge), n);
    EXPECT_EQ(nearest_whole(n - nudge), n);
  }
}

TEST_F(RealComparisons, SeparateAtEachPrecision) {
  for (const int bits : {20, 60, 70, 250, 270, 1000, 1100, 4000, 4200, 16'000}) {
    SCOPED_TRACE(bits);
    const Whole units = mp::sqrt(Whole(2) << (2 * bits));
    EXPECT_TRUE(dyadic(units, -bits) < root(2) && root(2) < dyadic(units + 1, -bits));
    // By Taylor, each differs from its bound by about t², or by t³.
    const Real t = two_to(-bits / 3);
    EXPECT_TRUE(1 + t < exp(t) && exp(t) < 1 + t + t * t);
    EXPECT_TRUE(t - t * t < log(1 + t) && log(1 + t) < t);
    EXPECT_TRUE(t - t * t * t < sin(t) && sin(t) < t);
    EXPECT_TRUE(1 - t * t < cos(t) && cos(t) < 1);
    EXPECT_TRUE(2 * (t - t * t * t) < erf(t) * sqrt(Real::pi()) &&
                erf(t) * sqrt(Real::pi()) < 2 * t);
  }
}

TEST_F(RealComparisons, KnowEqualFormulasThatNothingElseCouldTell) {
  const auto made = [](int n) { return erf(sin(exp(exp(Real(n))))); };
  EXPECT_EQ(made(20), made(20));
  // Formulas that differ in one place are not the same formula.
  const Real x = root(2);
  const Real y = root(3);
  const RealVector all{x - y, y - x, x / y, y / x, x + y, x * y, x + 1, x + 2, 1 - x, 2 - x, x, y};
  for (const Real& each : all) EXPECT_EQ(std::ranges::count(all, each), 1) << each;
}

// Each is 0. No enclosure shows that, so a comparison with one must ask for an exact answer.
// For the nested root, that takes a child process.
RealVector disguised_zeros() {
  return {root(2) * root(3) - root(6), sqrt(3 + 2 * root(2)) - root(2) - 1};
}

TEST_F(RealComparisons, ProveATieOfEachOperation) {
  const Real third(1, 3);
  const std::vector<std::pair<Real, Real>> ties{{root(2) + root(8), root(18)},
                                                {root(2) - root(18), -root(8)},
                                                {root(6) / root(2), root(3)},
                                                {exp(third) * exp(third), exp(2 * third)},
                                                {exp(log(Real(7))), 7},
                                                {log(Real(6)), log(Real(2)) + log(Real(3))},
                                                {sin(Real::pi() / 6), Real(1, 2)},
                                                {cos(Real::pi() / 6), root(3) / 2},
                                                {erf(third), -erf(-third)},
                                                {Real::root_of({-2, 0, 1}, 0), -root(2)}};
  for (const Real& zero : disguised_zeros()) {
    for (const auto& [x, y] : ties) EXPECT_EQ(x + zero, y);
    const Real speck = zero + two_to(-300);
    EXPECT_EQ(relu(speck), two_to(-300));
    EXPECT_EQ(relu(-speck) + relu(zero), 0);
    EXPECT_LT(relu(-speck), two_to(-310));
    EXPECT_EQ(abs(-speck), two_to(-300));
    EXPECT_EQ(sqrt(zero), 0);
    EXPECT_THROW(sqrt(-speck), std::domain_error);
    EXPECT_THROW(log(zero), std::domain_error);
    EXPECT_THROW(1 / zero, std::domain_error);
    EXPECT_TRUE(agrees(1 / speck, mp::ldexp(Wide(1), 300)));
    EXPECT_TRUE(agrees(log(speck), -300 * mp::log(Wide(2))));
  }
}

// A number keeps its best enclosure, so the ReLU must be taken before anything is compared.
TEST_F(RealComparisons, EncloseAReluWhoseSignIsNotYetKnown) {
  const Real clipped = relu(root(5) * root(7) - root(35) - two_to(-300));
  EXPECT_GT(clipped, -two_to(-310));
  EXPECT_LT(clipped, two_to(-310));
}

// Scaled by 2^-400, any two of these look alike until the exact step has had its say.
TEST_F(RealComparisons, NeverTakeOneOperationForAnother) {
  const Real x(2, 3);
  const Wide a = Wide(2) / 3;
  const std::vector<Sample> values{{0, 0},
                                   {x, a},
                                   {sqrt(x), mp::sqrt(a)},
                                   {exp(x), mp::exp(a)},
                                   {log(x), mp::log(a)},
                                   {sin(x), mp::sin(a)},
                                   {cos(x), mp::cos(a)},
                                   {erf(x), wide_erf(a)},
                                   {Real::pi(), mp::acos(Wide(-1))}};
  for (std::size_t i = 0; i < values.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      // Each pair gets new zeros, since a real remembers its narrowest enclosure.
      for (const Real& zero : disguised_zeros()) {
        const Real gap = zero + (values[i].real - values[j].real) * two_to(-400);
        EXPECT_EQ(gap.sign(), (values[i].expected - values[j].expected).sign()) << i << ' ' << j;
      }
    }
  }
}

// Calcium is stopped long before it could expand this power.
TEST_F(RealComparisons, TakeNoTieFromAnExactStepThatWasStopped) {
  Real sum;
  for (int k = 2; k <= 40; ++k) sum = sum + sin(root(k));
  Real power = 1;
  for (int i = 0; i < 16; ++i) power = power * sum;
  EXPECT_GT(power * sum * sum + two_to(-400), power * (sum * sum));
}

TEST_F(RealComparisons, GiveTheSameAnswerWhenAskedAgain) {
  for (const Real& zero : disguised_zeros()) {
    for (const int bits : {10, 300, 5000}) {
      EXPECT_EQ(zero.sign(), 0);
      EXPECT_LT(zero, two_to(-bits));
      EXPECT_GT(zero, -two_to(-bits));
      EXPECT_TRUE(agrees(zero + root(2), mp::sqrt(Wide(2))));
    }
  }
}

}  // namespace
}  // namespace lemmacheck::test
