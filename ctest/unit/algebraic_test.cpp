// Roots of polynomials and of fractions.

#include <gtest/gtest.h>

#include "ctest/unit/errors.hpp"
#include "ctest/unit/reals.hpp"
#include "formats/codec.hpp"
#include "lib/number/formula/node.hpp"

namespace lemmacheck::test {
namespace {

using Roots = NeedsFlint;

Real read_formula(const std::string& formula) {
  Real read;
  detail::parse_json('"' + formula + '"', [&](const JsonReader& in) { read_json(in, read); });
  return read;
}

TEST_F(Roots, AreCountedUpwardsAndOnceEach) {
  // (x² − 2)²·(2x − 1)·(x² + 1)/3, with a coefficient of 0 for x^8.
  const Vector p = Rational(1, 3) * Vector{-4, 8, 0, 0, 3, -6, -1, 2, 0};
  EXPECT_EQ(Real::root_of(p, 0), -root(2));
  ASSERT_NE(Real::root_of(p, 1).fraction(), nullptr);
  EXPECT_EQ(Real::root_of(p, 1), Real(1, 2));
  EXPECT_EQ(Real::root_of(p, 2), root(2));
  EXPECT_EQ(Real::root_of(p, 2).formula(), "root_of(-2,0,1;1)");
  EXPECT_THROW(Real::root_of(p, 3), std::domain_error);
  for (const Vector& rootless : {Vector{}, Vector{0, 0}, Vector{5}, Vector{1, 0, 1}})
    EXPECT_THROW(Real::root_of(rootless, 0), std::domain_error);
}

TEST_F(Roots, AreExactInComparisons) {
  const Real x = Real::root_of({-1, -1, 0, 0, 0, 1}, 0);  // no radicals give it
  EXPECT_EQ(x * x * x * x * x, x + 1);
  EXPECT_GT(x * x * x * x * x + Rational::power_of_two(-900), x + 1);
  EXPECT_EQ(x.to_rational(), std::nullopt);
  const auto cubic = [](std::size_t i) { return Real::root_of({1, -3, 0, 1}, i); };
  EXPECT_EQ(cubic(0) + cubic(1) + cubic(2), 0);
  EXPECT_EQ(cubic(2), 2 * cos(2 * Real::pi() / 9));
  EXPECT_LT(Real::root_of({-2, 0, 1}, 1), Real::root_of({-3, 0, 1}, 1));
}

TEST_F(Roots, ArePrintedSavedAndReadBack) {
  const Real x = Real::root_of({-1, 3, 0, -2}, 1);
  EXPECT_EQ(x.to_string(), "≈0.366025403784 (a root of 2x^2 + 2x - 1)");
  EXPECT_EQ(Real::root_of({2, 0, 0, 1}, 0).to_string(), "≈-1.25992104989 (a root of x^3 + 2)");
  const Real y = 1 - x / Real::pi();
  EXPECT_EQ(y.formula(), "1 root_of(-1,2,2;1) pi / -");
  EXPECT_EQ(read_formula(y.formula()), y);
  for (const auto& [formula, cause] : {std::pair("root_of(-2,0,1)", "expected a root"),
                                       {"root_of(-2,0,1;1", "expected a root"},
                                       {"root_of(-2,,1;1)", "not a fraction"},
                                       {"root_of(-2,0,1;-1)", "whole number"},
                                       {"root_of(-2,0,1;2)", "no root of index 2"}})
    EXPECT_TRUE(refuses([text = formula] { return read_formula(text); }, cause));
  std::string long_list = "root_of(1";
  for (int k = 1; k <= 129; ++k) long_list += ",1";
  EXPECT_TRUE(refuses([&] { return read_formula(long_list + ";0)"); }, "limit of degree 128"));
}

TEST_F(Roots, ThatAreCloserThanAFirstEnclosureAreToldApart) {
  const Vector close{1 - Rational::power_of_two(-599), -2, 1};  // 1 ± √2·2^-300
  EXPECT_TRUE(Real::root_of(close, 0) < 1 && 1 < Real::root_of(close, 1));
}

TEST_F(Roots, OfFractionsHaveOneFormulaEach) {
  const Real two = sqrt(Real(2));
  EXPECT_EQ(sqrt(Real(9, 8)).formula(), "3/4 2 sqrt *");
  EXPECT_EQ((3 / sqrt(Real(8))).formula(), "3/4 2 sqrt *");
  EXPECT_EQ((sqrt(Real(6)) * sqrt(Real(10))).formula(), "2 15 sqrt *");
  EXPECT_EQ((two + sqrt(Real(18)) - 3 * two).formula(), "2 sqrt");
  EXPECT_EQ(detail::surd_text(-sqrt(Real(9, 8))), "-3√2/4");
  EXPECT_EQ(detail::surd_text(two), "√2");
  EXPECT_EQ((two * sqrt(Real(50))).formula(), "10");
  EXPECT_EQ((two + sqrt(Real(3))).formula(), "2 sqrt 3 sqrt +");
}

// Doubles are the reference, and the last two radicands are too large to be factored.
TEST_F(Roots, OfFractionsKeepTheirValues) {
  const std::vector<std::pair<int, int>> fractions{
      {1, 1}, {2, 1}, {12, 1}, {5, 18}, {45, 8}, {1021, 1019}, {1048583, 1}, {3, 2097152}};
  for (const auto& [a, b] : fractions) {
    for (const auto& [c, d] : fractions) {
      const Real x = -3 * sqrt(Real(a, b));
      const Real y = sqrt(Real(c, d)) / 7;
      const double u = -3 * std::sqrt(1.0 * a / b);
      const double v = std::sqrt(1.0 * c / d) / 7;
      EXPECT_NEAR((x + y).to_double() / (u + v), 1, 1e-12);
      EXPECT_NEAR((x - y).to_double() / (u - v), 1, 1e-12);
      EXPECT_NEAR((x * y).to_double() / (u * v), 1, 1e-12);
      EXPECT_NEAR((x / y).to_double() / (u / v), 1, 1e-12);
    }
  }
}

TEST(RootsOfPolynomials, NeedFlint) {
  const auto find = [] { return Real::root_of({-2, 0, 1}, 1); };
  EXPECT_EQ(static_cast<bool>(refuses(find, "needs FLINT")), !detail::without_flint().empty());
}

}  // namespace
}  // namespace lemmacheck::test
