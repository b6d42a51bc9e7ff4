#include "harness/expect.hpp"

#include <algorithm>

#include "harness/detail/proof.hpp"
#include "lib/detail/refuse.hpp"
#include "lib/model/detail/pass.hpp"
#include "lib/number/formula/node.hpp"
#include "prove/detail/coordinates.hpp"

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

Formula is_near(const Real& actual, const Real& expected, const Real& tolerance) {
  if (detail::is_concrete(tolerance) && tolerance < 0) detail::refuse("a tolerance is below 0");
  if (detail::is_literally(tolerance, 0)) return actual == expected;
  return are_within({actual - expected}, -tolerance, tolerance);
}

// Irrationals are shown to 12 digits, so two that differ may look alike.
Mismatch mismatch_of(const Where& where, std::optional<std::size_t> coordinate, const Real& actual,
                     const Real& expected, const Real& tolerance, std::string context = "") {
  const bool is_exact = detail::is_literally(tolerance, 0);
  std::string wanted = expected.to_string();
  if (!is_exact) wanted += " ± " + tolerance.to_string();
  if (!is_exact || actual.to_string() == wanted)
    context += fmt::format("\nthe difference is ≈{:.6g}", (actual - expected).to_double());
  return {where, coordinate, wanted, actual.to_string(), context};
}

void expect_same_length(const Where& where, const RealVector& actual, const RealVector& expected) {
  if (actual.size() != expected.size()) {
    throw Mismatch(where, std::nullopt, fmt::format("length {}", expected.size()),
                   fmt::format("length {}", actual.size()));
  }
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

void expect_true(const Where& where, const Formula& conclusion) {
  if (!detail::is_shown(conclusion, where.step))
    throw Mismatch(where, std::nullopt, "true", "false");
}

void expect_equal(const Where& where, const Real& actual, const Real& expected) {
  expect_near(where, actual, expected, 0);
}

void expect_equal(const Where& where, const RealVector& actual, const RealVector& expected) {
  expect_near(where, actual, expected, 0);
}

void expect_equal(const Where& where, const Layout& layout, const RealVector& actual,
                  const RealVector& expected) {
  expect_same_length(where, actual, expected);
  if (actual.size() != layout.width())
    detail::refuse("vectors of length {} do not fit a layout of width {}", actual.size(),
                   layout.width());
  if (detail::pass_observer() != nullptr) detail::pass_observer()->on_layout(layout);
  if (detail::is_shown(actual == expected, where.step)) return;
  for (const auto& [name, block] : layout.blocks())
    expect_equal({where.step, where.position, where.layer, name}, slice(actual, block),
                 slice(expected, block));
}

void expect_near(const Where& where, const Real& actual, const Real& expected,
                 const Real& tolerance) {
  if (!detail::is_shown(is_near(actual, expected, tolerance), where.step))
    throw mismatch_of(where, std::nullopt, actual, expected, tolerance);
}

void expect_near(const Where& where, const RealVector& actual, const RealVector& expected,
                 const Real& tolerance) {
  constexpr std::size_t longest_shown = 24;
  expect_same_length(where, actual, expected);
  Formula are_all_near = true;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const Formula is_this_near = is_near(actual[i], expected[i], tolerance);
    if (detail::is_concrete(is_this_near) && !is_this_near) {
      std::string in_full;
      if (actual.size() > 1 && actual.size() <= longest_shown)
        in_full = fmt::format("\nin full: expected {}, actual {}", to_string(expected),
                              to_string(actual));
      throw mismatch_of(where, i + 1, actual[i], expected[i], tolerance, in_full);
    }
    are_all_near = are_all_near && is_this_near;
  }
  expect_true(where, are_all_near);
}

void expect_at_most(const Where& where, const Real& actual, const Real& bound) {
  if (!detail::is_shown(actual <= bound, where.step))
    throw Mismatch(where, std::nullopt, "at most " + bound.to_string(), actual.to_string());
}

void expect_at_least(const Where& where, const Real& actual, const Real& bound) {
  if (!detail::is_shown(actual >= bound, where.step))
    throw Mismatch(where, std::nullopt, "at least " + bound.to_string(), actual.to_string());
}

void expect_each_coordinate_alone(const Where& where, const FeedForward& network,
                                  const std::vector<Block>& blocks) {
  ++detail::obligations.stated;
  if (const std::optional<std::string> fault = detail::why_not_alone(network, blocks))
    throw Mismatch(where, std::nullopt, "that each coordinate stands alone", *fault);
}

void expect_true(const Solver& solver, const Where& where, const Formula& conclusion) {
  if (detail::is_concrete(conclusion)) expect_true(where, conclusion);
  detail::require_proof(solver.prove(conclusion));
}

void expect_equal(const Solver& solver, const Where& where, const RealVector& actual,
                  const RealVector& expected) {
  if (detail::is_concrete(actual) && detail::is_concrete(expected))
    expect_equal(where, actual, expected);
  expect_true(solver, where, are_equal(actual, expected));
}

void expect_equal(const Solver& solver, const Where& where, const Layout& layout,
                  const RealVector& actual, const RealVector& expected) {
  if (detail::is_concrete(actual) && detail::is_concrete(expected))
    expect_equal(where, layout, actual, expected);
  expect_true(solver, where, are_equal(actual, expected));
}

}  // namespace lemmacheck
