#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include "lib/number/vector.hpp"
#include "lib/transformer/layout.hpp"
#include "lib/transformer/transformer.hpp"
#include "prove/any_word.hpp"
#include "prove/solver.hpp"

// Assertions that say where a construction goes wrong. They work in a claim's body and in any other
// RapidCheck property. In a proof, each is an obligation of the proof. One that cannot be decided
// throws Undecided, which is an error and no verdict.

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

void expect_true(const Where& where, const Formula& conclusion);
void expect_equal(const Where& where, const Real& actual, const Real& expected);
/// These report the first coordinate that differs. With a layout, they name its block.
void expect_equal(const Where& where, const RealVector& actual, const RealVector& expected);
void expect_equal(const Where& where, const Layout& layout, const RealVector& actual,
                  const RealVector& expected);
/// Two words have the same length and the same entries. A failure names the first entry that
/// differs. It is a template so that a vector, which converts to a word, does not choose it.
template <std::same_as<AnyWord> Words>
void expect_equal(const Where& where, const Words& actual, const Words& expected);
/// |actual − expected| ≤ tolerance, at every coordinate.
void expect_near(const Where& where, const Real& actual, const Real& expected,
                 const Real& tolerance);
void expect_near(const Where& where, const RealVector& actual, const RealVector& expected,
                 const Real& tolerance);
void expect_at_most(const Where& where, const Real& actual, const Real& bound);
void expect_at_least(const Where& where, const Real& actual, const Real& bound);

/// The blocks have one size, each hidden unit touches only their coordinates of one index, and
/// every index has the same units as the first, in the same order. Then what is proved of one index
/// holds of all.
void expect_each_coordinate_alone(const Where& where, const FeedForward& network,
                                  const std::vector<Block>& blocks);

/// These name the solver, and so ask it even if the conclusion has no unknown. Outside a claim,
/// that also shows that its preconditions can be met, and that all which was computed has a value.
void expect_true(const Solver& solver, const Where& where, const Formula& conclusion);
void expect_equal(const Solver& solver, const Where& where, const RealVector& actual,
                  const RealVector& expected);
void expect_equal(const Solver& solver, const Where& where, const Layout& layout,
                  const RealVector& actual, const RealVector& expected);

/// Returns run(). If something in it has no value, that is a failure of `step` instead of an
/// unexpected exception: in the block "softmax" for 0/0 there, and otherwise in "undefined".
template <class Run>
auto expect_defined(const std::string& step, Run&& run) {
  detail::is_shown(true, step);  // in a proof, the side conditions are the obligations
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
