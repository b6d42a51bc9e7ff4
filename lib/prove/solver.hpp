#pragma once

#include <optional>
#include <string>

#include "lib/model/trace.hpp"
#include "lib/model/transformer.hpp"
#include "lib/prove/symbolic.hpp"

namespace lemmacheck {

namespace detail {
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

  /// The value here of anything that was computed from the unknowns.
  Real at(const Symbolic& x) const;
  /// The same as fractions. Throws std::domain_error if one is irrational.
  Vector of(const SymbolicVector& x) const;
};

/// What a Solver says of a conclusion.
struct [[nodiscard]] Answer {
  enum Verdict { proved, refuted, unknown };
  Verdict verdict = unknown;
  std::optional<Counterexample> counterexample{};  ///< if it is refuted
  /// Why it is unknown. If it is refuted because something has no value, what that is.
  std::string reason{};
};

/// An arithmetic with unknowns in it, and the hypotheses on them. Copies share both.
class Solver {
 public:
  /// The rationals, the reals or one F_s. Throws std::invalid_argument on a float.
  explicit Solver(const NumberSystem& numbers = {});
  /// F_s for every s ≥ least at once. A weight may depend on s only if it saturates, as B and
  /// 2^(s+1) do. Give it as it is at FixedPoint::max_precision: any of that size stands for ±B.
  static Solver every_precision(int least = 2);

  /// Throws std::invalid_argument for every precision, which is no one arithmetic.
  const NumberSystem& numbers() const;
  bool is_every_precision() const;
  /// Whether nothing is unknown, so that there is nothing to solve.
  bool is_concrete() const;
  /// B. Throws std::logic_error outside F_s.
  Symbolic largest() const;
  /// [x]. In the rationals, x must be a fraction.
  Symbolic round(const Symbolic& x) const;

  /// Each is any element of the arithmetic.
  SymbolicVector unknowns(std::size_t count) const;
  /// Say this before you run any weights: it also shows which products need no rounding.
  void assume(const Formula& hypothesis) const;

  /// Whether, wherever the hypotheses are met, the conclusion is true and all that was computed has
  /// a value. It is proved only if some values are found that do meet them. Each question to Z3
  /// gets `effort` of its resource units, which count work and not time.
  Answer prove(const Formula& conclusion, unsigned effort = 100'000'000) const;
  /// The counterexample of that answer, or nothing if it is proved. Throws std::runtime_error if it
  /// is unknown.
  [[nodiscard]] std::optional<Counterexample> counterexample(const Formula& conclusion) const;

  detail::Theory& theory() const { return *theory_; }

 private:
  std::shared_ptr<detail::Theory> theory_;
};

// The reference pass on unknowns. A map or a GELU takes only values that depend on none. If the
// solver is concrete, these are the very passes that run on numbers.

using SymbolicTrace = BasicTrace<SymbolicVector, Symbolic>;

Symbolic inner_product(const SymbolicVector& x, const SymbolicVector& y, const Solver& solver);
SymbolicVector normalise(const Norm& norm, const SymbolicVector& x, const Solver& solver);
SymbolicVector evaluate(const FeedForward& network, const SymbolicVector& x, const Solver& solver);
SymbolicVector apply_layer(const FeedForward& layer, const SymbolicVector& x, const Solver& solver);
std::vector<SymbolicTrace> encode_vectors(const Transformer& model,
                                          const std::vector<SymbolicVector>& words,
                                          const Solver& solver);

}  // namespace lemmacheck
