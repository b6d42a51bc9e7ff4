// The reals and the floats, against identities and the machine's own arithmetic.

#include <bit>
#include <cmath>

#include <gtest/gtest.h>
#include <lemmacheck.hpp>
#include <rapidcheck/gtest.h>

#include "ctest/unit/errors.hpp"
#include "ctest/unit/reals.hpp"

namespace lemmacheck::test {
namespace {

using Reals = NeedsFlint;

Rational power_of_ten(std::size_t n) { return Rational::parse('1' + std::string(n, '0')); }

TEST_F(Reals, ProveTies) {
  EXPECT_EQ(root(2) * root(3), root(6));
  EXPECT_EQ(sqrt(5 + 2 * root(6)), root(2) + root(3));
  EXPECT_EQ(3 / sqrt(Real(18)), 1 / root(2));
  EXPECT_EQ(cos(Real::pi() / 5), (1 + root(5)) / 4);
  EXPECT_EQ(sin(Real(1)) * sin(Real(1)) + cos(Real(1)) * cos(Real(1)), 1);
  EXPECT_EQ(exp(log(Real(7))), 7);
  EXPECT_EQ(relu(root(8) - 2 * root(2)) + abs(-root(2)), root(2));
  EXPECT_EQ((root(2) * root(8)).to_rational(), 4);
  EXPECT_EQ(root(2).to_rational(), std::nullopt);
}

TEST_F(Reals, SeparateWhatDoublesCannot) {
  const Real big = power_of_ten(300);
  EXPECT_LT(sqrt(big * big + 1), big + 1 / (2 * big));
  EXPECT_GT(sqrt(big * big + 1), big);
  EXPECT_LT(exp(Real::pi() * root(163)), Rational::parse("262537412640768744"));
  EXPECT_GT(exp(-big), 0);
}

TEST_F(Reals, SayWhenTheyCannotDecide) {
  const Real tower = exp(exp(exp(Real(1, 3))));
  EXPECT_EQ(tower, exp(exp(exp(Real(1, 3)))));
  EXPECT_THROW(static_cast<void>(tower + exp(Real(-100'000)) > tower), Undecided);
}

TEST_F(Reals, MayBeLongSumsOrTiny) {
  const Real term = root(2);
  Real sum;
  for (int i = 0; i < 100'000; ++i) sum = sum + term;
  EXPECT_NEAR(sum.to_double(), 141'421.356237, 1e-6);
  EXPECT_EQ((root(8) - 2 * root(2)).to_string(), "≈0");
  EXPECT_EQ(exp(Real(-500)).to_string(), "≈7.12457640674e-218");
}

TEST_F(Reals, RefuseWhatHasNoValue) {
  EXPECT_TRUE(refuses([] { return root(-1); }, "square root of -1"));
  EXPECT_TRUE(refuses([] { return log(root(2) - 2); }, "logarithm"));
  EXPECT_TRUE(refuses([] { return 1 / (root(8) - 2 * root(2)); }, "by zero"));
  EXPECT_TRUE(refuses([] { return NumberSystem::exact().nearest(root(2)); }, "no fraction"));
}

TEST_F(Reals, AreEnclosedAsTightlyAsIsAsked) {
  const auto [low, high] = root(2).bounds(200);
  EXPECT_TRUE(low * low < 2 && 2 < high * high && high - low <= Rational::power_of_two(-200));
  EXPECT_EQ(Real::pi().to_string(), "≈3.14159265359");
  EXPECT_EQ(NumberSystem::fixed(4).nearest(root(2)), Rational(23, 16));
  EXPECT_EQ(NumberSystem::fixed(1).nearest(root(2) * root(2) * Real(3, 8)),
            Rational(1, 2));  // a tie
}

TEST_F(Reals, AreComparedWithinATolerance) {
  expect_near({"step"}, root(2), {141, 100}, {1, 200});
  EXPECT_TRUE(refuses(
      [] {
        expect_near({"step"}, RealVector{1, root(2)}, {1, {7, 5}}, {1, 100});
      },
      "step, coordinate 2: expected 7/5 ± 1/100, actual ≈1.41421356237"));
  EXPECT_TRUE(refuses([] { expect_equal({"step"}, root(2) + 1 / power_of_ten(40), root(2)); },
                      "the difference is ≈1e-40"));
  EXPECT_THROW(expect_near({"step"}, Vector{1}, Vector{1, 1}, 1), Mismatch);
  EXPECT_THROW(expect_at_most({"step"}, root(2), 1), Mismatch);
  EXPECT_THROW(expect_at_least({"step"}, root(2), 2), Mismatch);
}

RC_GTEST_FIXTURE_PROP(Reals, AreDrawnInRangeAndShrinkToFractions, ()) {
  const auto tree = gen::real({1, 3}, 5)(rc::Random(*gen::natural(0, 9999)));
  RC_ASSERT(tree.value() >= Real(1, 3) && tree.value() <= 5);
  auto smaller = tree.shrinks();
  while (const auto each = smaller.next())
    RC_ASSERT(each->value().fraction() != nullptr && each->value() >= Real(1, 3));
}

template <class Float>
void check_against_the_machine(const NumberSystem& numbers) {
  const Rational x = *gen::number(numbers);
  const Rational y = *gen::number(numbers);
  const auto a = static_cast<Float>(x.to_double());
  const auto b = static_cast<Float>(y.to_double());
  const auto check = [&](Float expected, const Real& exact) {
    if (std::isinf(expected))
      return RC_ASSERT(static_cast<bool>(refuses([&] { numbers.nearest(exact); }, "overflows")));
    RC_ASSERT(numbers.nearest(exact).fraction()->to_double() == expected);
  };
  check(a + b, x + y);
  check(a * b, x * y);
  if (y != 0) check(a / b, x / y);
  check(std::sqrt(std::abs(a)), sqrt(Real(abs(x))));
}

RC_GTEST_FIXTURE_PROP(Reals, RoundToFloatsAsTheMachineDoes, ()) {
  for (int i = 0; i < 10; ++i) {
    check_against_the_machine<float>(NumberSystem::float32());
    check_against_the_machine<double>(NumberSystem::float64());
  }
}

// Every finite pattern, and the points half-way between neighbours.
TEST(Floats, OfSixteenBitsAreTheirBitPatterns) {
  for (const auto& [numbers, fraction_bits, bias] :
       {std::tuple(NumberSystem::float16(), 10, 15), {NumberSystem::bfloat16(), 7, 127}}) {
    const auto value = [&, m = fraction_bits, b = bias](int bits) {
      const int exponent = bits >> m;
      return (bits % (1 << m) + (exponent > 0 ? 1 << m : 0)) *
             Rational::power_of_two(std::max(exponent, 1) - b - m);
    };
    const int infinity = (2 * bias + 1) << fraction_bits;
    for (int bits = 0; bits + 1 < infinity; ++bits) {
      ASSERT_EQ(numbers.round(value(bits)), value(bits));
      ASSERT_EQ(numbers.round(-(value(bits) + value(bits + 1)) / 2), -value(bits + bits % 2));
    }
    const Rational edge = (value(infinity - 1) + value(infinity)) / 2;
    EXPECT_EQ(numbers.round(edge - 1), gen::reach(numbers));
    EXPECT_EQ(gen::reach(numbers), value(infinity - 1));
    EXPECT_THROW(numbers.round(edge), std::domain_error);
  }
}

RC_GTEST_PROP(Floats, AreDrawnWithinTheirRange, ()) {
  const NumberSystem numbers =
      *rc::gen::element(NumberSystem::float16(), NumberSystem::bfloat16(), NumberSystem::float64());
  const Rational x = *gen::number(numbers, {1, 3}, {2, 3});
  RC_ASSERT(numbers.contains(x) && 3 * x > 1 && 3 * x < 2);
}

}  // namespace
}  // namespace lemmacheck::test
