// A solver's terms as one more arithmetic of the reference pass.

#include <algorithm>

#include "lib/detail/refuse.hpp"
#include "lib/model/detail/reference.hpp"
#include "lib/model/detail/rounding.hpp"
#include "lib/model/encoder.hpp"
#include "lib/prove/detail/theory.hpp"

namespace lemmacheck {
namespace {

RealVector known(const SymbolicVector& x, const char* reader) {
  RealVector values;
  for (const Symbolic& value : x) {
    if (value.constant() == nullptr)
      detail::refuse("the solver cannot follow an unknown through {}", reader);
    values.push_back(*value.constant());
  }
  return values;
}

SymbolicVector as_terms(const RealVector& x) { return {x.begin(), x.end()}; }

struct TermScalars {
  using Value = Symbolic;
  using Decoded = Symbolic;
  const Solver& solver;
  const NumberSystem& numbers;  ///< the least, if it is about every precision

  static bool is_zero(const Symbolic& x) {
    return x.constant() != nullptr && detail::Rounding::is_zero(*x.constant());
  }
  // Of an unknown, the division itself requires that it is not 0.
  static bool vanishes(const Symbolic& x) { return x.constant() != nullptr && *x.constant() == 0; }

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
    if (is_zero(x)) return y;
    return is_zero(y) ? x : round(x + y);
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

  // F_s subtracts nothing, as in (1). Elsewhere any shift will do, and the exponential of a
  // fraction is a fraction only at 0.
  SymbolicVector exponentials(SymbolicVector scores) const {
    if (!solver.is_every_precision() && std::ranges::all_of(scores, &Symbolic::constant))
      return as_terms(detail::Rounding{numbers}.exponentials(known(scores, "a softmax")));
    detail::Theory& theory = solver.theory();
    const Symbolic shift = numbers.is_fixed() ? 0 : scores.front();
    for (Symbolic& x : scores) {
      const Formula is_shift = x == shift;
      if (numbers.is_exact()) theory.require(is_shift, "an exponential is no fraction");
      const bool is_one = numbers.is_exact() || (!is_shift.expression() && is_shift.is(true));
      x = is_one ? 1 : Symbolic(theory.make(detail::SolverTerm::exponential, {x - shift}));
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

  static Symbolic argmax(const SymbolicVector& logits) {
    Symbolic index = 0;
    Symbolic highest = logits.empty() ? 0 : logits.front();
    for (std::size_t i = 1; i < logits.size(); ++i) {
      const Formula is_higher = logits[i] > highest;
      index = choose(is_higher, i, index);
      highest = choose(is_higher, logits[i], highest);
    }
    return index;
  }

  static SymbolicVector apply(const VectorMap& map, const SymbolicVector& x) {
    return as_terms(map(known(x, "a map")));
  }
};

detail::Folds<TermScalars> on_terms(const Solver& solver) {
  return {{solver, solver.theory().numbers}};
}

RealVector plain(const SymbolicVector& x) { return known(x, "another Solver"); }

// `step` takes an arithmetic and x. A concrete solver gives it plain numbers, so that running a
// proof's body checks the terms and does not trust them.
template <class Step>
SymbolicVector run(const Solver& solver, const SymbolicVector& x, const Step& step) {
  if (solver.is_concrete()) return as_terms(step(detail::OnNumbers{{solver.numbers()}}, plain(x)));
  return step(on_terms(solver), x);
}

SymbolicTrace as_terms(const RealTrace& real) {
  SymbolicTrace trace;
  trace.embedding = as_terms(real.embedding);
  for (const auto& [heads, after_attention, after_feed_forward] : real.layers) {
    auto& layer = trace.layers.emplace_back();
    for (const auto& [q, k, v, attended] : heads)
      layer.heads.push_back({as_terms(q), as_terms(k), as_terms(v), as_terms(attended)});
    layer.after_attention = as_terms(after_attention);
    layer.after_feed_forward = as_terms(after_feed_forward);
  }
  trace.logits = as_terms(real.logits);
  trace.decoded = real.decoded;
  return trace;
}

}  // namespace

Symbolic inner_product(const SymbolicVector& x, const SymbolicVector& y, const Solver& solver) {
  if (!solver.is_concrete()) return on_terms(solver).dot(x, y);
  detail::require_size("the second vector", y.size(), x.size());
  const NumberSystem& numbers = solver.numbers();
  const RealVector left = plain(x), right = plain(y);
  Real sum;
  for (std::size_t i = 0; i < x.size(); ++i)
    sum = numbers.nearest(sum + numbers.nearest(left[i] * right[i]));
  return sum;
}

SymbolicVector normalise(const Norm& norm, const SymbolicVector& x, const Solver& solver) {
  return run(solver, x, [&](const auto& a, const auto& input) {
    return detail::reference::normalised(a, norm, a.round(input));
  });
}

SymbolicVector evaluate(const FeedForward& network, const SymbolicVector& x, const Solver& solver) {
  detail::require_input(network, x.size());
  return run(solver, x, [&](const auto& a, const auto& input) {
    return detail::reference::feed_forward(a, network, a.round(input), network.outputs());
  });
}

SymbolicVector apply_layer(const FeedForward& layer, const SymbolicVector& x,
                           const Solver& solver) {
  detail::require_input(layer, x.size());
  detail::require_size("the output of a residual layer", layer.outputs(), x.size());
  return run(solver, x, [&](const auto& a, const auto& given) {
    const auto input = a.round(given);
    return a.add(detail::reference::feed_forward(a, layer, input, input.size()), input);
  });
}

std::vector<SymbolicTrace> encode_vectors(const Transformer& model,
                                          const std::vector<SymbolicVector>& words,
                                          const Solver& solver) {
  std::vector<SymbolicTrace> traces;
  if (solver.is_concrete()) {
    std::vector<RealVector> numbers;
    for (const SymbolicVector& word : words) numbers.push_back(plain(word));
    for (const RealTrace& trace : encode_vectors(model, numbers, solver.numbers()))
      traces.push_back(as_terms(trace));
    return traces;
  }
  validate(model);
  detail::require_fit(model, {}, words.size());
  detail::reference::forward(on_terms(solver), model, Mask::none, words, traces);
  return traces;
}

}  // namespace lemmacheck
