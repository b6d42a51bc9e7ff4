#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "prove/search/counterexample.hpp"

namespace lemmacheck {

class Solver;

namespace detail {

class Context;
Context& context_of(const Solver& solver);
/// A solver for the unknowns of that context.
Solver solver_for(std::shared_ptr<Context> context);

/// A concrete case does not meet a precondition that was given to `assume`.
class UnmetHypothesis : public std::runtime_error {
 public:
  UnmetHypothesis() : std::runtime_error("a precondition given to assume") {}
};

/// A statement is neither proved nor refuted. Its message is the whole reason for the error.
class NotProved : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Whether a body goes on past this precondition. A symbolic one is assumed from here on.
bool is_met(const Formula& precondition);
/// Whether it goes on past this assertion, which compares those values. In a proof, a symbolic one
/// becomes an obligation. Elsewhere it is proved at once, or this throws NotProved.
bool is_shown(const Formula& conclusion, const std::string& step = "an assertion",
              std::span<const Real> actual = {}, std::span<const Real> expected = {});
/// The same for one that names its solver, which is asked even if the conclusion is concrete.
bool is_shown(const Solver& solver, const Formula& conclusion, const std::string& step,
              std::span<const Real> actual = {}, std::span<const Real> expected = {});

}  // namespace detail

/// What a Solver says of a conclusion.
struct [[nodiscard]] Answer {
  enum Verdict { proved, refuted, unknown };
  Verdict verdict = unknown;
  std::optional<Counterexample> counterexample{};  ///< if it is refuted
  /// Why it is unknown. If it is refuted because something has no value, what that is.
  std::string reason{};
};

/// An arithmetic with unknowns in it, and the preconditions on them. Copies share both. Whatever
/// runs in a NumberSystem runs in a Solver.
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
  /// Each is any whole number from 0 to symbols − 1, also where the arithmetic does not hold it.
  RealVector tokens(std::size_t count, std::size_t symbols) const;
  /// Say this before you run any weights: it also shows which products need no rounding.
  void assume(const Formula& precondition) const;

  /// Whether, wherever the preconditions are met, the conclusion is true and all that was computed
  /// has a value. It is proved only if some values are found that do meet them. Each question to Z3
  /// gets `effort` of its resource units, which count work and not time.
  Answer prove(const Formula& conclusion, unsigned effort = usual_effort) const;
  /// The counterexample of that answer, or nothing if it is proved. Throws std::runtime_error if it
  /// is unknown.
  [[nodiscard]] std::optional<Counterexample> counterexample(const Formula& conclusion) const;

  static constexpr unsigned usual_effort = 100'000'000;

 private:
  friend detail::Context& detail::context_of(const Solver& solver);
  friend Solver detail::solver_for(std::shared_ptr<detail::Context> context);
  explicit Solver(std::shared_ptr<detail::Context> context);

  std::shared_ptr<detail::Context> context_;
};

}  // namespace lemmacheck
