// Roots of polynomials, and what a solver can see of a real's formula.

#include <gtest/gtest.h>

#include "ctest/unit/errors.hpp"
#include "ctest/unit/reals.hpp"
#include "formats/codec.hpp"
#include "lib/number/detail/structure.hpp"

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

TEST_F(Roots, ShowTheirStructure) {
  using detail::RealStep, detail::structure_of;
  EXPECT_EQ(structure_of(Real(1, 2)).step, RealStep::fraction);
  const detail::Structure quotient = structure_of(3 / root(2));
  EXPECT_EQ(quotient.step, RealStep::divide);
  ASSERT_EQ(quotient.operands, (RealVector{3, root(2)}));
  EXPECT_EQ(structure_of(quotient.operands[1]).operands, RealVector{2});
  EXPECT_EQ(structure_of(quotient.operands[1]).identity, structure_of(root(2)).identity);
  EXPECT_NE(structure_of(quotient.operands[1]).identity, structure_of(root(3)).identity);

  // The roots 1 ± √2·2^-300 are closer than a first enclosure is wide.
  const Vector close{1 - Rational::power_of_two(-599), -2, 1};
  const Real upper = Real::root_of(close, 1);
  const auto [low, high] = structure_of(upper).root.isolation;
  EXPECT_TRUE(Real::root_of(close, 0) < low && low < upper && upper < high);
}

TEST(RootsOfPolynomials, NeedFlint) {
  const auto find = [] { return Real::root_of({-2, 0, 1}, 1); };
  EXPECT_EQ(static_cast<bool>(refuses(find, "needs FLINT")), !detail::without_flint().empty());
}

}  // namespace
}  // namespace lemmacheck::test
