#include "harness/expect.hpp"

#include <algorithm>

#include "harness/detail/proof.hpp"
#include "lib/detail/refuse.hpp"

namespace lemmacheck {
namespace {

std::string where_text(const Where& where, std::optional<std::size_t> coordinate) {
  std::string text = where.step;
  if (where.position) text += fmt::format(", position {}", *where.position);
  if (where.layer) text += fmt::format(", layer {}", *where.layer);
  if (!where.block.empty()) text += ", block " + where.block;
  if (coordinate) text += fmt::format(", coordinate {}", *coordinate);
  return text;
}

void expect_close(const Where& where, std::optional<std::size_t> coordinate, const Real& actual,
                  const Real& expected, const Rational& tolerance) {
  if (tolerance < 0) detail::refuse("a tolerance is below 0");
  const Real gap = actual - expected;
  if (gap <= tolerance && gap >= -tolerance) return;
  const bool needs_gap = tolerance != 0 || actual.to_string() == expected.to_string();
  throw Mismatch(where, coordinate,
                 expected.to_string() + (tolerance == 0 ? "" : " ± " + tolerance.to_string()),
                 actual.to_string(),
                 needs_gap ? fmt::format("\nthe difference is ≈{:.6g}", gap.to_double()) : "");
}

template <class Values>
void expect_same_length(const Where& where, const Values& actual, const Values& expected) {
  if (actual.size() != expected.size()) {
    throw Mismatch(where, std::nullopt, fmt::format("length {}", expected.size()),
                   fmt::format("length {}", actual.size()));
  }
}

RealVector constants_of(const SymbolicVector& x) {
  RealVector values;
  for (const Symbolic& value : x) {
    if (value.constant() == nullptr) detail::refuse("an unknown is from another Solver");
    values.push_back(*value.constant());
  }
  return values;
}

}  // namespace

Mismatch::Mismatch(Where where, std::optional<std::size_t> coordinate, std::string expected,
                   std::string actual, const std::string& context)
    : std::runtime_error(fmt::format("{}: expected {}, actual {}{}", where_text(where, coordinate),
                                     expected, actual, context)),
      where_(std::move(where)),
      coordinate_(coordinate),
      expected_(std::move(expected)),
      actual_(std::move(actual)) {}

void expect_equal(const Where& where, const Layout& layout, const Vector& actual,
                  const Vector& expected) {
  expect_same_length(where, actual, expected);
  if (actual.size() != layout.width())
    detail::refuse("vectors of length {} do not fit a layout of width {}", actual.size(),
                   layout.width());
  if (actual == expected) return;
  for (const auto& [name, block] : layout.blocks()) {
    expect_equal({where.step, where.position, where.layer, name}, slice(actual, block),
                 slice(expected, block));
  }
}

void expect_equal(const Where& where, const Vector& actual, const Vector& expected) {
  constexpr std::size_t longest_shown = 24;
  expect_same_length(where, actual, expected);
  const auto [wrong, right] = std::ranges::mismatch(actual, expected);
  if (wrong == actual.end()) return;
  const bool show_all = actual.size() > 1 && actual.size() <= longest_shown;
  throw Mismatch(where, wrong - actual.begin() + 1, right->to_string(), wrong->to_string(),
                 show_all ? fmt::format("\nin full: expected {}, actual {}", to_string(expected),
                                        to_string(actual))
                          : "");
}

void expect_equal(const Where& where, const Word& actual, const Word& expected) {
  expect_equal(where, Vector(actual.begin(), actual.end()),
               Vector(expected.begin(), expected.end()));
}

void expect_equal(const Where& where, const Rational& actual, const Rational& expected) {
  if (actual != expected)
    throw Mismatch(where, std::nullopt, expected.to_string(), actual.to_string());
}

void expect_near(const Where& where, const Real& actual, const Real& expected,
                 const Rational& tolerance) {
  expect_close(where, {}, actual, expected, tolerance);
}

void detail::expect_all_near(const Where& where, const RealVector& actual,
                             const RealVector& expected, const Rational& tolerance) {
  expect_same_length(where, actual, expected);
  for (std::size_t i = 0; i < actual.size(); ++i)
    expect_close(where, i + 1, actual[i], expected[i], tolerance);
}

void expect_at_most(const Where& where, const Rational& actual, const Rational& bound) {
  if (actual > bound)
    throw Mismatch(where, std::nullopt, "at most " + bound.to_string(), actual.to_string());
}

void expect_at_least(const Where& where, const Rational& actual, const Rational& bound) {
  if (actual < bound)
    throw Mismatch(where, std::nullopt, "at least " + bound.to_string(), actual.to_string());
}

// Only a run on plain numbers fails an assertion. Any other answer ends the body, and the harness
// then looks for such a run.
void expect_true(const Solver& solver, const Where& where, const Formula& conclusion) {
  const Answer answer = solver.prove(conclusion);
  if (answer.verdict == Answer::proved) return;
  if (solver.is_concrete()) throw Mismatch(where, std::nullopt, "true", "false");
  throw detail::NotProved(
      answer.verdict == Answer::unknown
          ? "not settled: " + answer.reason
          : "the solver found a counterexample, which only a claim with proved_in can run");
}

void expect_equal(const Solver& solver, const Where& where, const SymbolicVector& actual,
                  const SymbolicVector& expected) {
  if (solver.is_concrete()) expect_equal(where, constants_of(actual), constants_of(expected));
  expect_true(solver, where, are_equal(actual, expected));
}

void expect_equal(const Solver& solver, const Where& where, const Layout& layout,
                  const SymbolicVector& actual, const SymbolicVector& expected) {
  if (solver.is_concrete())
    expect_equal(where, layout, constants_of(actual), constants_of(expected));
  expect_true(solver, where, are_equal(actual, expected));
}

}  // namespace lemmacheck
