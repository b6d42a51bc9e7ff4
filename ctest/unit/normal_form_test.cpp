// Ties that follow from identities, and near-ties that must never be taken for them.

#include <random>

#include <fmt/format.h>

#include "ctest/unit/reals.hpp"
#include "lib/number/formula/node.hpp"
#include "lib/transformer/transformer.hpp"

namespace lemmacheck::test {
namespace {

using detail::fraction_by_identities;
using Ties = NeedsFlint;

// 10000^(−k/count).
RealVector usual_frequencies(int count) {
  RealVector frequencies;
  for (int k = 0; k < count; ++k) frequencies.push_back(exp(-log(Real(10'000)) * k / count));
  return frequencies;
}

TEST_F(Ties, OfSinusoidsAreDecided) {
  RealVector fractions;
  for (int k = 1; k <= 48; ++k) fractions.emplace_back(1, k * k);
  for (const RealVector& frequencies : {fractions, usual_frequencies(48), Real::pi() * fractions}) {
    const auto pe = [&](int i) { return sinusoid(i, frequencies); };
    for (const int i : {2, 4093}) {
      EXPECT_EQ(dot(pe(i), pe(i - 1)), dot(pe(i), pe(i + 1)));
      EXPECT_EQ(dot(pe(i), pe(i + 70)), dot(pe(5), pe(75)));
      EXPECT_EQ(dot(pe(i), pe(i)).to_rational(), 48);
    }
  }
}

TEST_F(Ties, ThatMissByAHairAreNone) {
  for (const int bits : {100, 300, 3000}) {
    const Rational hair = Rational::power_of_two(-bits);
    const RealVector frequencies = usual_frequencies(24);
    const auto pe = [&](const Real& i) { return sinusoid(i, frequencies); };
    EXPECT_GT(dot(pe(2000), pe(1999)), dot(pe(2000), pe(2001 + hair)));
    EXPECT_LT(dot(pe(2000), pe(1999)), dot(pe(2000), pe(2001)) + hair * cos(Real(1)));
    EXPECT_NE(dot(pe(7), pe(7 + hair)), 24);
  }
  const Rational unseen = Rational::power_of_two(-20'000);
  EXPECT_THROW(static_cast<void>(sin(Real(1)) == sin(Real(1 + unseen))), Undecided);
}

TEST_F(Ties, FollowFromEachLaw) {
  const Real x = erf(Real(1, 3));
  const Real y = log(Real(5));
  const Real pi = Real::pi();
  for (const Real& zero :
       {exp(x) * exp(y) - exp(x + y), exp(-x) - 1 / exp(x), sin(x + pi) + sin(x),
        cos(x - pi / 2) - sin(x), sin(2 * x) - 2 * sin(x) * cos(x), cos(x + 4 * pi) - cos(-x),
        1 / (1 + exp(x)) + 1 / (1 + exp(-x)) - 1, sqrt(x + y) * sqrt(y + x) - x - y,
        (x + 1) / sqrt(x + 1) - sqrt(1 + x), sqrt(Real(6)) * x - x * sqrt(Real(2)) * sqrt(Real(3)),
        x / sqrt(Real(2)) - x * sqrt(Real(2)) / 2, relu((x + y) * (x - y) - x * x + y * y)})
    EXPECT_EQ(fraction_by_identities(zero), 0) << zero.formula();
}

// The normal form keeps nothing between formulas, where Calcium would keep a field for each.
TEST_F(Ties, OfLogarithmsOfWholeNumbersNeedOnlyTheNormalForm) {
  for (int k = 1; k <= 20'000; k += IS_SANITIZED ? 131 : 1) {
    const Real gap = log(Real(6 * k)) - (log(Real(2 * k)) + log(Real(3)));
    ASSERT_EQ(fraction_by_identities(gap), 0) << k;
  }
  EXPECT_EQ(log(Real(6 * 3407)), log(Real(2 * 3407)) + log(Real(3)));
}

TEST_F(Ties, FollowFromEachLawOfLogarithms) {
  const Real p = Rational::power_of_two(127) - 1;
  const Real q = Rational::power_of_two(89) - 1;
  const Real x = erf(Real(1, 3));
  const Real pi = Real::pi();
  for (const Real& zero :
       {log(p * q) - log(p) - log(q), log(p * p * p / q) - 3 * log(p) + log(q),
        3 * log(p * p) - 2 * log(p * p * p), log(Real(22, 21)) + log(Real(7, 11)) - log(Real(2, 3)),
        log(Real(Rational::power_of_two(-5000))) + 5000 * log(Real(2)),
        2 * log(sqrt(Real(6))) - log(Real(6)), 2 * log(sqrt(p)) - log(p),
        log(exp(q * log(p))) - q * log(p), log(6 * x / pi) - log(2 * x) - log(3 / pi),
        log((1 + x) * (2 + pi)) - log(1 + x) - log(2 + pi), log((x - 1) * (x - 1)) - 2 * log(1 - x),
        log(1 / (1 + x)) + log(2 + 2 * x) - log(Real(2)), x * log(p * q) - x * log(q) - log(p) * x,
        sin(log(p * q)) - sin(log(p) + log(q))})
    EXPECT_EQ(fraction_by_identities(zero), 0) << zero.formula();
  EXPECT_EQ(fraction_by_identities(log(p * p * p) / log(p * p)), Rational(3, 2));
  for (const Real& gap : {log(p * q + 1) - log(p) - log(q), log(1 + x) - log(x),
                          log(p) * log(q) - log(p * q), log(exp(cos(x))) - cos(2 * x)})
    EXPECT_EQ(fraction_by_identities(gap), std::nullopt) << gap.formula();
}

// Small formulas over few leaves tie often. Arb says which do.
TEST_F(Ties, AreOnlyFoundWhereArbSeesNoGap) {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): the same on every run
  const RealVector leaves{1,           2, -1, Real(1, 2), Real::pi(), Real::pi() / 2, sqrt(Real(2)),
                          log(Real(2))};
  const std::function<Real(int)> formula = [&](int depth) -> Real {
    if (depth == 0) return leaves[random() % leaves.size()];
    const Real x = formula(depth - 1);
    const Real y = formula(static_cast<int>(random() % 2) * (depth - 1));
    const bool is_tame = abs(y.bounds(8).low) > Rational(1, 8) && abs(y.bounds(8).low) < 8;
    const RealVector results{x + y,
                             x - y,
                             x * y,
                             sin(x),
                             cos(x),
                             is_tame ? exp(y) : y,
                             is_tame ? x / y : x,
                             is_tame ? log(y > 0 ? y : -y) : y,
                             is_tame ? log(y * y) : x,
                             is_tame ? sqrt(y * y + 1) : y};
    return results[random() % results.size()];
  };
  std::map<std::string, Real> by_size;
  int ties = 0;
  for (int trial = 0; trial < (IS_SANITIZED ? 500 : 6000); ++trial) {
    const Real x = formula(2 + trial % 2);
    const Real& alike =
        by_size.try_emplace(fmt::format("{:.2f}", std::abs(x.to_double())), x).first->second;
    for (const Real& gap : {x - alike, x + alike, x}) {
      const std::optional<Rational> found =
          gap.fraction() != nullptr ? std::nullopt : fraction_by_identities(gap);
      if (!found) continue;
      ++ties;
      const Interval around = gap.bounds(200);
      ASSERT_TRUE(around.low <= *found && *found <= around.high) << gap.formula();
    }
  }
  EXPECT_GE(ties, 20);
}

TEST_F(Ties, TellsTwoRootsOfPolynomialsApart) {
  const Real difference = Real::root_of({-2, 0, 0, 1}, 0) - Real::root_of({-3, 0, 0, 1}, 0);
  EXPECT_FALSE(detail::fraction_by_identities(difference));
}

}  // namespace
}  // namespace lemmacheck::test
