// "Cannot tell" is never read as "no", wherever a real meets another arithmetic or an assertion.

#include <gtest/gtest.h>
#include <lemmacheck.hpp>

#include "ctest/unit/errors.hpp"
#include "ctest/unit/reals.hpp"
#include "harness/detail/outcome.hpp"

namespace lemmacheck::test {
namespace {

using CannotTell = NeedsFlint;

// It is 1, by a nested root.
Real hidden_one() { return sqrt(3 + 2 * root(2)) - root(2); }
// It is above 0, by less than any enclosure can show beside 1.
Real speck() { return exp(Real(-100'000)) * erf(Real(1)); }

// Runs a model whose one map gives x, and says how that ends in a claim.
std::optional<detail::FailureKind> failure_of_map(const Real& x, const NumberSystem& numbers) {
  Transformer model;
  model.layout.add("x", 1);
  model.layers.emplace_back().map = [&](const RealVector&) { return RealVector{x}; };
  const detail::Outcome outcome = detail::observe(
      [&] { expect_defined("map", [&] { return encode_vectors(model, {{0}}, numbers); }); });
  return outcome.failure ? std::optional(outcome.failure->kind) : std::nullopt;
}

TEST_F(CannotTell, AFractionIsFoundHoweverItIsWritten) {
  const Rational tall = Rational::power_of_two(700) / (Rational::power_of_two(800) + 1);
  Real roots = 0;
  for (int n = 1; n <= 20; ++n) roots = roots + root(2 * n * n) * root(2);
  const Real cube_root = Real::root_of({-2, 0, 0, 1}, 0);
  const Real e = exp(Real(1));
  const std::vector<std::pair<Real, Rational>> fractions{
      {hidden_one(), 1},
      {hidden_one() - 1, 0},
      {-hidden_one() * tall, -tall},
      {root(2) * root(2) * Rational::power_of_two(-3000), Rational::power_of_two(-2999)},
      {roots, 420},
      {cube_root * cube_root * cube_root, 2},
      {exp(log(Real(7))), 7},
      {log(exp(Real(7))), 7},
      {exp(hidden_one() - 1), 1},
      {log(hidden_one()), 0},
      {log(Real(8)) / log(Real(2)), 3},
      {e * e / exp(Real(2)), 1},
      {sqrt(e * e) / e, 1},
      {(2 * Real::pi() + 2) / (Real::pi() + 1), 2},
      {cos(Real::pi() / 3), {1, 2}},
      {cos(Real::pi() / 6 + Real::pi() / 6), {1, 2}},
      {dot(sinusoid(1, {1, 2}), sinusoid(1, {1, 2})), 2}};
  for (const auto& [x, value] : fractions) {
    EXPECT_EQ(x.to_rational(), value) << x.formula();
    EXPECT_EQ(failure_of_map(x, NumberSystem::exact()), std::nullopt) << x.formula();
  }
}

TEST_F(CannotTell, WhatIsProvedToBeNoFractionRefutes) {
  const Real e = exp(Real(1));
  for (const Real& x :
       {root(2), root(2) + root(3), sqrt(1 + root(2)), cos(Real::pi() / 5),
        hidden_one() + root(2) * Rational::power_of_two(-3000), Real::pi(), Real::pi() * Real::pi(),
        sqrt(Real::pi()), e, exp(root(2)), sin(root(2)), e / (1 + e), e + exp(Real(-2)),
        sin(Real(1)) * cos(Real(2)), log(Real(4)) / root(2)}) {
    EXPECT_EQ(x.to_rational(), std::nullopt) << x.formula();
    EXPECT_EQ(failure_of_map(x, NumberSystem::exact()), detail::FailureKind::assertion);
  }
}

// Nobody knows whether these three are fractions. The last is one, though of 6000 bits.
TEST_F(CannotTell, WhetherItIsAFraction) {
  for (const Real& x : {exp(Real(1)) + Real::pi(), erf(Real(1)), 1 + speck()}) {
    EXPECT_THROW(x.to_rational(), Undecided) << x.formula();
    EXPECT_EQ(failure_of_map(x, NumberSystem::exact()), detail::FailureKind::exception);
  }
  const Rational tall = 1 + Rational::power_of_two(-3000);
  try {
    EXPECT_EQ((hidden_one() * tall).to_rational(), tall);
  } catch (const Undecided& undecided) {
    EXPECT_TRUE(contains(undecided.what(), "undecided"));
  }
}

TEST_F(CannotTell, WhichWayItRounds) {
  const NumberSystem half = NumberSystem::float16();
  EXPECT_EQ(half.nearest(2049 * hidden_one()), 2048);
  EXPECT_EQ(half.nearest(2051 * hidden_one()), 2052);
  EXPECT_EQ(NumberSystem::fixed(1).nearest(hidden_one() * Real(3, 4)), Real(1, 2));
  EXPECT_EQ(half.nearest(1 + speck()), 1);
  EXPECT_THROW(half.nearest(2049 + speck()), Undecided);
  EXPECT_THROW(NumberSystem::fixed(1).nearest(Real(3, 4) + speck()), Undecided);
  EXPECT_THROW(nearest_whole(Real(1, 2) - speck()), Undecided);
}

// A float16 overflows from 65520 on.
TEST_F(CannotTell, WhetherItOverflows) {
  const NumberSystem half = NumberSystem::float16();
  EXPECT_EQ(failure_of_map(65'520 - exp(Real(-100)), half), std::nullopt);
  EXPECT_EQ(failure_of_map(65'520 - speck(), half), detail::FailureKind::exception);
  EXPECT_EQ(failure_of_map(65'520 * hidden_one(), half), detail::FailureKind::assertion);
  EXPECT_TRUE(refuses([&] { half.nearest(exp(Real(100'000))); }, "over 308 digits overflows"));
}

TEST_F(CannotTell, WhetherItHasAValue) {
  const Real almost_zero = 1 + speck() - 1;
  EXPECT_THROW(almost_zero.sign(), Undecided);
  EXPECT_THROW(1 / almost_zero, Undecided);
  EXPECT_THROW(sqrt(almost_zero), Undecided);
  EXPECT_THROW(log(almost_zero), Undecided);
  EXPECT_THROW(relu(almost_zero).sign(), Undecided);
  // The same in a child process, which meets Undecided itself.
  EXPECT_THROW(relu(hidden_one() + speck() - 1).sign(), Undecided);
}

TEST_F(CannotTell, ItsDigits) {
  const Real noise = sin(exp(Real(100'000)));
  EXPECT_THROW(noise.to_double(), Undecided);
  EXPECT_THROW(noise.bounds(8), Undecided);
  EXPECT_THROW(NumberSystem::fixed(8).nearest(noise), Undecided);
  // A message must not turn what is known into what is not.
  EXPECT_TRUE(contains(noise.to_string(), "too large, or cancels too much"));
  EXPECT_THROW(sqrt(noise - 2), std::domain_error);
  EXPECT_THROW(expect_at_most({"step"}, exp(Real(100'000)), 1), Mismatch);
}

TEST_F(CannotTell, InAnAssertionAboutExceptions) {
  const auto kind_of = [](const std::function<void()>& body) {
    const std::optional<detail::Failure> failure = detail::observe(body).failure;
    return failure ? std::optional(failure->kind) : std::nullopt;
  };
  const Real x = 1 + speck() - 1;
  constexpr auto error = detail::FailureKind::exception;
  constexpr auto refutation = detail::FailureKind::assertion;
  EXPECT_EQ(kind_of([&] { RC_ASSERT_THROWS(1 / x); }), error);
  EXPECT_EQ(kind_of([&] { RC_ASSERT_THROWS_AS(1 / x, std::domain_error); }), error);
  EXPECT_EQ(kind_of([&] { EXPECT_THROW(1 / x, std::domain_error); }), error);
  EXPECT_EQ(kind_of([&] { EXPECT_NO_THROW(1 / x); }), error);
  EXPECT_EQ(kind_of([&] { RC_ASSERT_THROWS_AS(1 / x, Undecided); }), std::nullopt);
  EXPECT_EQ(kind_of([&] { RC_ASSERT_THROWS(root(-1)); }), std::nullopt);
  EXPECT_EQ(kind_of([&] { RC_ASSERT_THROWS(root(2)); }), refutation);
  EXPECT_EQ(kind_of([&] { RC_ASSERT_THROWS_AS(root(2), std::domain_error); }), refutation);
  EXPECT_EQ(kind_of([&] { RC_ASSERT_THROWS_AS(root(-1), Undecided); }), refutation);
  EXPECT_EQ(kind_of([&] { EXPECT_NO_THROW(root(-1)); }), refutation);
}

}  // namespace
}  // namespace lemmacheck::test
