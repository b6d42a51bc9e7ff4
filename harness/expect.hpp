#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include "lib/model/layout.hpp"
#include "lib/model/transformer.hpp"
#include "lib/number/vector.hpp"
#include "lib/prove/detail/obligations.hpp"
#include "lib/prove/solver.hpp"

// Assertions that say where a construction goes wrong. They work in a claim's body and in a plain
// RapidCheck property.

namespace lemmacheck {

/// The place that is being checked. All but the step are optional.
struct Where {
  std::string step;                  ///< of the proof: "Eq. 42"
  std::optional<Position> position;  ///< of the sequence, which is the decoding step
  std::optional<std::size_t> layer;  ///< from 1; 0 is the embedding
  std::string block;                 ///< filled in from the layout, if one is given
};

/// What the assertions below throw.
class Mismatch : public std::runtime_error {
 public:
  Mismatch(Where where, std::optional<std::size_t> coordinate, std::string expected,
           std::string actual, const std::string& context = "");

  const Where& where() const { return where_; }
  /// Within the block, from 1.
  std::optional<std::size_t> coordinate() const { return coordinate_; }
  const std::string& expected() const { return expected_; }
  const std::string& actual() const { return actual_; }

 private:
  Where where_;
  std::optional<std::size_t> coordinate_;
  std::string expected_;
  std::string actual_;
};

/// Compares whole vectors, block by block, and reports the first coordinate that differs.
void expect_equal(const Where& where, const Layout& layout, const Vector& actual,
                  const Vector& expected);
void expect_equal(const Where& where, const Vector& actual, const Vector& expected);
void expect_equal(const Where& where, const Word& actual, const Word& expected);
void expect_equal(const Where& where, const Rational& actual, const Rational& expected);
void expect_at_most(const Where& where, const Rational& actual, const Rational& bound);
void expect_at_least(const Where& where, const Rational& actual, const Rational& bound);

namespace detail {
void expect_all_near(const Where& where, const RealVector& actual, const RealVector& expected,
                     const Rational& tolerance);
}

/// |actual − expected| ≤ tolerance, at every coordinate.
void expect_near(const Where& where, const Real& actual, const Real& expected,
                 const Rational& tolerance);
template <class Actual, class Expected = Real>
void expect_near(const Where& where, const std::vector<Actual>& actual,
                 const std::vector<Expected>& expected, const Rational& tolerance) {
  detail::expect_all_near(where, {actual.begin(), actual.end()}, {expected.begin(), expected.end()},
                          tolerance);
}

// The same assertions on reals. If one cannot be decided it throws Undecided, which is an error and
// no verdict. They are templates so that a plain 1 stays a Rational.
void expect_equal(const Where& where, const std::same_as<Real> auto& actual, const Real& expected) {
  expect_near(where, actual, expected, 0);
}
template <class Expected = Real>
void expect_equal(const Where& where, const std::same_as<RealVector> auto& actual,
                  const std::vector<Expected>& expected) {
  expect_near(where, actual, expected, 0);
}
template <class Expected = Real>
void expect_equal(const Where& where, const Layout& layout,
                  const std::same_as<RealVector> auto& actual,
                  const std::vector<Expected>& expected) {
  if (actual.size() != layout.width() || expected.size() != layout.width())
    throw std::invalid_argument("the vectors do not fit the layout");
  for (const auto& [name, block] : layout.blocks())
    expect_equal({where.step, where.position, where.layer, name}, slice(actual, block),
                 slice(expected, block));
}
void expect_at_most(const Where& where, const std::same_as<Real> auto& actual, const Real& bound) {
  if (actual > bound) throw Mismatch(where, {}, "at most " + bound.to_string(), actual.to_string());
}
void expect_at_least(const Where& where, const std::same_as<Real> auto& actual, const Real& bound) {
  if (actual < bound)
    throw Mismatch(where, {}, "at least " + bound.to_string(), actual.to_string());
}

// The same for all values of a solver's unknowns that meet its hypotheses.
void expect_true(const Solver& solver, const Where& where, const Formula& conclusion);
void expect_equal(const Solver& solver, const Where& where, const SymbolicVector& actual,
                  const SymbolicVector& expected);
void expect_equal(const Solver& solver, const Where& where, const Layout& layout,
                  const SymbolicVector& actual, const SymbolicVector& expected);

/// Returns run(). If something in it has no value, that is a failure of `step` instead of an
/// unexpected exception: in the block "softmax" for 0/0 there, and otherwise in "undefined".
template <class Run>
auto expect_defined(const std::string& step, Run&& run) {
  ++detail::obligations.stated;
  try {
    return std::forward<Run>(run)();
  } catch (const UndefinedSoftmax& error) {
    throw Mismatch({step, error.position(), error.layer(), "softmax"}, std::nullopt, "a value",
                   "0/0 in head " + std::to_string(error.head()));
  } catch (const Undefined& error) {
    throw Mismatch({step, error.position(), error.layer(), "undefined"}, std::nullopt, "a value",
                   "none", '\n' + std::string(error.what()));
  } catch (const std::domain_error& error) {
    throw Mismatch({.step = step, .block = "undefined"}, std::nullopt, "a value", "none",
                   '\n' + std::string(error.what()));
  }
}

}  // namespace lemmacheck
