#include "harness/expect.hpp"

#include <algorithm>

#include "lib/detail/refuse.hpp"
#include "lib/model/detail/pass.hpp"
#include "lib/number/formula/node.hpp"
#include "prove/coordinates.hpp"

namespace lemmacheck {
namespace {

using detail::is_shown;
using detail::text_of;

bool is_false(const Formula& statement) { return detail::is_concrete(statement) && !statement; }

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
  std::string wanted = text_of(expected);
  if (!is_exact) wanted += " ± " + text_of(tolerance);
  if (detail::is_concrete(actual - expected) && (!is_exact || text_of(actual) == wanted))
    context += fmt::format("\nthe difference is ≈{:.6g}", (actual - expected).to_double());
  return {where, coordinate, wanted, text_of(actual), context};
}

void expect_same_length(const Where& where, const RealVector& actual, const RealVector& expected) {
  if (actual.size() != expected.size()) {
    throw Mismatch(where, std::nullopt, fmt::format("length {}", expected.size()),
                   fmt::format("length {}", actual.size()));
  }
}

std::optional<Mismatch> first_mismatch(const Where& where, const RealVector& actual,
                                       const RealVector& expected, const Real& tolerance) {
  constexpr std::size_t longest_shown = 24;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (!is_false(is_near(actual[i], expected[i], tolerance))) continue;
    std::string in_full;
    if (actual.size() > 1 && actual.size() <= longest_shown)
      in_full =
          fmt::format("\nin full: expected {}, actual {}", text_of(expected), text_of(actual));
    return mismatch_of(where, i + 1, actual[i], expected[i], tolerance, in_full);
  }
  return {};
}

void expect_layout(const Where& where, const Layout& layout, const RealVector& actual,
                   const RealVector& expected) {
  expect_same_length(where, actual, expected);
  if (actual.size() != layout.width())
    detail::refuse("vectors of length {} do not fit a layout of width {}", actual.size(),
                   layout.width());
  if (detail::PassObserver* observer = detail::RunContext::current().observer)
    observer->on_layout(layout);
}

// For vectors that are known to differ.
Mismatch mismatch_in_a_block(const Where& where, const Layout& layout, const RealVector& actual,
                             const RealVector& expected) {
  for (const auto& [name, block] : layout.blocks()) {
    const Where in_the_block{where.step, where.position, where.layer, name};
    if (auto found = first_mismatch(in_the_block, slice(actual, block), slice(expected, block), 0))
      return *std::move(found);
  }
  return {where, std::nullopt, text_of(expected), text_of(actual)};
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
  if (!is_shown(conclusion, where.step)) throw Mismatch(where, std::nullopt, "true", "false");
}

void expect_equal(const Where& where, const Real& actual, const Real& expected) {
  expect_near(where, actual, expected, 0);
}

void expect_equal(const Where& where, const RealVector& actual, const RealVector& expected) {
  expect_near(where, actual, expected, 0);
}

void expect_equal(const Where& where, const Layout& layout, const RealVector& actual,
                  const RealVector& expected) {
  expect_layout(where, layout, actual, expected);
  if (!is_shown(actual == expected, where.step, actual, expected))
    throw mismatch_in_a_block(where, layout, actual, expected);
}

template <std::same_as<AnyWord> Words>
void expect_equal(const Where& where, const Words& actual, const Words& expected) {
  const Real& n = expected.length();
  const Formula are_equal =
      actual.length() == n && all_up_to(n, [&](const Real& j) { return actual[j] == expected[j]; });
  if (is_shown(are_equal, where.step)) return;
  expect_same_length(where, actual.entries(), expected.entries());
  throw first_mismatch(where, actual.entries(), expected.entries(), 0).value();
}
template void expect_equal(const Where&, const AnyWord&, const AnyWord&);

void expect_near(const Where& where, const Real& actual, const Real& expected,
                 const Real& tolerance) {
  if (!is_shown(is_near(actual, expected, tolerance), where.step, {&actual, 1}, {&expected, 1}))
    throw mismatch_of(where, std::nullopt, actual, expected, tolerance);
}

void expect_near(const Where& where, const RealVector& actual, const RealVector& expected,
                 const Real& tolerance) {
  expect_same_length(where, actual, expected);
  Formula are_all_near = true;
  for (std::size_t i = 0; i < actual.size() && !is_false(are_all_near); ++i)
    are_all_near = are_all_near && is_near(actual[i], expected[i], tolerance);
  if (!is_shown(are_all_near, where.step, actual, expected))
    throw first_mismatch(where, actual, expected, tolerance).value();
}

void expect_at_most(const Where& where, const Real& actual, const Real& bound) {
  if (!is_shown(actual <= bound, where.step, {&actual, 1}, {&bound, 1}))
    throw Mismatch(where, std::nullopt, "at most " + text_of(bound), text_of(actual));
}

void expect_at_least(const Where& where, const Real& actual, const Real& bound) {
  if (!is_shown(actual >= bound, where.step, {&actual, 1}, {&bound, 1}))
    throw Mismatch(where, std::nullopt, "at least " + text_of(bound), text_of(actual));
}

void expect_each_coordinate_alone(const Where& where, const FeedForward& network,
                                  const std::vector<Block>& blocks) {
  const auto [statement, fault] = detail::are_coordinates_alone(network, blocks);
  if (!is_shown(statement, where.step))
    throw Mismatch(where, std::nullopt, "that each coordinate stands alone", fault);
}

void expect_true(const Solver& solver, const Where& where, const Formula& conclusion) {
  if (!is_shown(solver, conclusion, where.step))
    throw Mismatch(where, std::nullopt, "true", "false");
}

void expect_equal(const Solver& solver, const Where& where, const RealVector& actual,
                  const RealVector& expected) {
  expect_same_length(where, actual, expected);
  if (!is_shown(solver, actual == expected, where.step, actual, expected))
    throw first_mismatch(where, actual, expected, 0).value();
}

void expect_equal(const Solver& solver, const Where& where, const Layout& layout,
                  const RealVector& actual, const RealVector& expected) {
  expect_layout(where, layout, actual, expected);
  if (!is_shown(solver, actual == expected, where.step, actual, expected))
    throw mismatch_in_a_block(where, layout, actual, expected);
}

}  // namespace lemmacheck
