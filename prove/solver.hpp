#pragma once

#include <memory>
#include <optional>
#include <string>

#include "lib/number/vector.hpp"

namespace lemmacheck {
namespace detail {

struct Theory;

/// A case without unknowns does not meet a hypothesis.
class UnmetHypothesis : public std::runtime_error {
 public:
  UnmetHypothesis() : std::runtime_error("a hypothesis given to assume") {}
};

}  // namespace detail

/// Values that meet the hypotheses and break the conclusion, as exact arithmetic has confirmed.
struct Counterexample {
  NumberSystem numbers;
  /// Of the unknowns, in the order in which they were made. In the reals they may be irrational.
  RealVector values;
  /// In a proof for every length, the entries of each word.
  std::vector<RealVector> words{};

  /// The value here of anything that was computed from the unknowns.
  Real at(const Real& x) const;
  RealVector of(const RealVector& x) const;
};

/// What a Solver says of a conclusion.
struct [[nodiscard]] Answer {
  enum Verdict { proved, refuted, unknown };
  Verdict verdict = unknown;
  std::optional<Counterexample> counterexample{};  ///< if it is refuted
  /// Why it is unknown. If it is refuted because something has no value, what that is.
  std::string reason{};
};

/// An arithmetic with unknowns in it, and the hypotheses on them. Copies share both. Whatever runs
/// in a NumberSystem runs in a Solver.
class Solver : public NumberSystem {
 public:
  /// The rationals, the reals or one F_s. Throws std::invalid_argument on a float.
  explicit Solver(const NumberSystem& numbers = {});
  /// F_s for every s ≥ least at once. Its `bits()`, `largest()` and `step()` depend on the unknown
  /// s.
  static Solver every_precision(int least = 2);

  const NumberSystem& numbers() const { return *this; }
  /// [x].
  Real round(const Real& x) const { return nearest(x); }

  /// Each is any element of the arithmetic.
  RealVector unknowns(std::size_t count) const;
  /// Say this before you run any weights: it also shows which products need no rounding.
  void assume(const Formula& hypothesis) const;

  /// Whether, wherever the hypotheses are met, the conclusion is true and all that was computed has
  /// a value. It is proved only if some values are found that do meet them. Each question to Z3
  /// gets `effort` of its resource units, which count work and not time.
  Answer prove(const Formula& conclusion, unsigned effort = usual_effort) const;
  /// The counterexample of that answer, or nothing if it is proved. Throws std::runtime_error if it
  /// is unknown.
  [[nodiscard]] std::optional<Counterexample> counterexample(const Formula& conclusion) const;

  static constexpr unsigned usual_effort = 100'000'000;
  detail::Theory& theory() const { return *theory_; }

 private:
  std::shared_ptr<detail::Theory> theory_;
};

}  // namespace lemmacheck
