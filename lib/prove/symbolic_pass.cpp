// A solver's terms as one more arithmetic of the reference pass.

#include <algorithm>

#include "lib/detail/refuse.hpp"
#include "lib/model/detail/reference.hpp"
#include "lib/model/detail/rounding.hpp"
#include "lib/prove/detail/theory.hpp"
#include "lib/prove/solver.hpp"

namespace lemmacheck {
namespace {

struct TermScalars {
  using Value = Symbolic;
  const Solver& solver;
  const NumberSystem& numbers;

  static bool is_zero(const Symbolic& x) {
    return x.constant() != nullptr && detail::Rounding::is_zero(*x.constant());
  }
  static bool vanishes(const Symbolic& x) { return (x == 0).is(true); }  // or division asks

  Symbolic constant(const Real& x) const {
    static const Real beyond = FixedPoint(FixedPoint::max_precision).largest();
    static const Real huge = Rational::power_of_two(FixedPoint::max_precision / 2);
    if (!solver.is_every_precision() || x == 0) return round(x);
    if (abs(x) >= beyond) return x.sign() * solver.largest();
    if (abs(x) >= huge || abs(x) * huge <= 1)
      detail::refuse("a weight of about {:.3g} seems to depend on s, which only ±B may",
                     x.to_double());
    return round(x);
  }
  Symbolic round(const Symbolic& x) const { return solver.round(x); }

  static Symbolic negate(const Symbolic& x) { return -x; }
  Symbolic add(const Symbolic& x, const Symbolic& y) const {
    return is_zero(x) ? y : is_zero(y) ? x : round(x + y);
  }
  Symbolic multiply(const Symbolic& x, const Symbolic& y) const { return round(x * y); }
  Symbolic divide(const Symbolic& x, const Symbolic& y) const { return round(x / y); }
  Symbolic root(const Symbolic& x) const { return round(sqrt(x)); }

  Symbolic activate(Activation activation, const Symbolic& z) const {
    if (activation == Activation::relu) return relu(z);
    if (activation == Activation::step) return choose(z >= 0, 1, 0);
    const NumberSystem reals = NumberSystem::real();
    return round(detail::Rounding{reals}.activate(activation, known({z}, "a GELU").front()));
  }

  // exp is known at 0, and in F_s at −B: exp(−B) < 2^-s / 2 for every s. Elsewhere it is any value
  // on the right side of 1.
  SymbolicVector exponentials(SymbolicVector scores) const {
    if (!solver.is_every_precision() && std::ranges::all_of(scores, &Symbolic::constant)) {
      const RealVector values = detail::Rounding{numbers}.exponentials(known(scores, ""));
      return {values.begin(), values.end()};
    }
    detail::Theory& theory = solver.theory();
    for (Symbolic& x : scores) {
      if (is_zero(x)) {
        x = 1;
        continue;
      }
      const Symbolic other = theory.fresh(true);
      const Formula is_in_range =
          numbers.is_fixed() ? are_within({other}, 0, solver.largest()) : other > 0;
      theory.argument.definitions.push_back(is_in_range &&
                                            ((x < 0 && other <= 1) || (x >= 0 && other >= 1)));
      x = choose(x == 0, 1, choose(numbers.is_fixed() ? x <= -solver.largest() : false, 0, other));
    }
    return scores;
  }

  static SymbolicVector best(const SymbolicVector& scores) {
    SymbolicVector marks;
    for (const Symbolic& score : scores) {
      Formula is_best = true;
      for (const Symbolic& other : scores) is_best = is_best && other <= score;
      marks.push_back(choose(is_best, 1, 0));
    }
    return marks;
  }

  static SymbolicVector apply(const VectorMap& map, const SymbolicVector& x) {
    const RealVector y = map(known(x, "a map"));
    return {y.begin(), y.end()};
  }

  static RealVector known(const SymbolicVector& x, const char* reader) {
    RealVector values;
    for (const Symbolic& value : x) {
      if (value.constant() == nullptr)
        detail::refuse("the solver cannot follow an unknown through {}", reader);
      values.push_back(*value.constant());
    }
    return values;
  }
};

detail::Folds<TermScalars> on_terms(const Solver& solver) { return {{solver, solver.numbers()}}; }

}  // namespace

Symbolic inner_product(const SymbolicVector& x, const SymbolicVector& y, const Solver& solver) {
  return on_terms(solver).dot(x, y);
}

SymbolicVector normalise(const Norm& norm, const SymbolicVector& x, const Solver& solver) {
  const auto a = on_terms(solver);
  return detail::reference::normalised(a, norm, a.round(x));
}

SymbolicVector evaluate(const FeedForward& network, const SymbolicVector& x, const Solver& solver) {
  detail::require_input(network, x.size());
  const auto a = on_terms(solver);
  return detail::reference::feed_forward(a, network, a.round(x), network.outputs());
}

SymbolicVector apply_layer(const FeedForward& layer, const SymbolicVector& x,
                           const Solver& solver) {
  detail::require_input(layer, x.size());
  detail::require_size("the output of a residual layer", layer.outputs(), x.size());
  const auto a = on_terms(solver);
  const SymbolicVector input = a.round(x);
  return a.add(detail::reference::feed_forward(a, layer, input, x.size()), input);
}

std::vector<SymbolicTrace> encode_vectors(const Transformer& model,
                                          const std::vector<SymbolicVector>& words,
                                          const Solver& solver) {
  validate(model);
  detail::require_fit(model, {}, words.size());
  std::vector<SymbolicTrace> traces;
  detail::reference::forward(on_terms(solver), model, Mask::none, words, traces);
  return traces;
}

}  // namespace lemmacheck
