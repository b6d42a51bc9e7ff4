#pragma once

#include <map>

#include "lib/model/trace.hpp"
#include "lib/model/transformer.hpp"
#include "lib/prove/symbolic.hpp"

namespace lemmacheck {

namespace detail {
struct Theory;

/// A case without unknowns does not meet a hypothesis.
class UnmetHypothesis : public std::domain_error {
 public:
  UnmetHypothesis() : std::domain_error("a hypothesis given to assume") {}
};
}  // namespace detail

/// What the solver proposes. Run it in `numbers` before you believe it.
struct Counterexample {
  NumberSystem numbers;
  std::map<detail::SharedExpression, Rational> values;

  /// The values of a vector from Solver::unknowns.
  Vector of(const SymbolicVector& unknowns) const;
};

/// An arithmetic with unknowns in it, and the hypotheses on them. Copies share both.
class Solver {
 public:
  /// The rationals, the reals or one F_s. Throws std::invalid_argument on a float.
  explicit Solver(const NumberSystem& numbers = {});
  /// F_s for every s ≥ least at once. A weight may depend on s only if it saturates, as B and
  /// 2^(s+1) do. Give it as it is at FixedPoint::max_precision: any of that size stands for ±B.
  static Solver every_precision(int least = 2);

  /// For every precision, this is the least.
  const NumberSystem& numbers() const;
  bool is_every_precision() const;
  /// Whether nothing is unknown, so that there is nothing to solve.
  bool is_concrete() const;
  /// B. Throws std::logic_error outside F_s.
  Symbolic largest() const;
  /// [x]. Off the grid, all that is known of it is that it lies within half a step of x.
  Symbolic round(const Symbolic& x) const;

  /// Each is any element of the arithmetic.
  SymbolicVector unknowns(std::size_t count) const;
  /// Say this before you run any weights: it also shows which products need no rounding.
  void assume(const Formula& hypothesis) const;

  /// Nothing, if Z3 proves that the hypotheses imply the conclusion. Throws std::runtime_error if
  /// it cannot tell within `effort` of its resource units, or if the hypotheses can never be met.
  std::optional<Counterexample> counterexample(const Formula& conclusion,
                                               unsigned effort = 100'000'000) const;

  detail::Theory& theory() const { return *theory_; }

 private:
  std::shared_ptr<detail::Theory> theory_;
};

// The reference pass on unknowns. A map or a GELU takes only values that depend on none.

using SymbolicTrace = BasicTrace<SymbolicVector>;

Symbolic inner_product(const SymbolicVector& x, const SymbolicVector& y, const Solver& solver);
SymbolicVector normalise(const Norm& norm, const SymbolicVector& x, const Solver& solver);
SymbolicVector evaluate(const FeedForward& network, const SymbolicVector& x, const Solver& solver);
SymbolicVector apply_layer(const FeedForward& layer, const SymbolicVector& x, const Solver& solver);
std::vector<SymbolicTrace> encode_vectors(const Transformer& model,
                                          const std::vector<SymbolicVector>& words,
                                          const Solver& solver);

}  // namespace lemmacheck
