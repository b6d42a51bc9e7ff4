#pragma once

#include "lib/construct/detail/cot_parts.hpp"
#include "properties/under_test.hpp"
#include "properties/xu_sato/cases.hpp"

// What the claims about Theorem 3.5 share: a compiled model, a correct prefix to feed it, and the
// vectors that the paper expects on the way.

namespace lemmacheck::xu_sato {

using detail::CotPlan, detail::plan_cot;

inline int least_bits(const Computation& computation) { return cot_precision(computation.graph); }

/// A graph with an input, enough bits for it, and awkward approximators. Numbers past 63 bits are
/// slow, so the highest precisions are left to one claim.
inline auto trials(const gen::GraphOptions& options = {}) {
  return computations(options)
      .in_both_arithmetics(least_bits, 24)
      .with("distortion", gen::distortion());
}

inline auto fixed_point_trials(const gen::GraphOptions& options = {}) {
  return computations(options).in_fixed_point(least_bits, 24).with("distortion", gen::distortion());
}

/// One case, with its compiled model. A claim may change a part of it to put a printed step back.
struct Trial {
  Computation given;
  NumberSystem numbers;
  Approximator approximator;
  CotPlan plan;
  Transformer model;
  Word values;  ///< v_1(x), …, v_N(x) of the plan's graph, by direct evaluation

  /// Compiles with every repair. Discards the case if the distortion is not within δ = 1/3.
  Trial(const Computation& computation, const NumberSystem& arithmetic,
        const Distortion& distortion)
      : given(computation),
        numbers(arithmetic),
        approximator(distortion == Distortion{} ? exact_approximator
                                                : distorted(distortion, arithmetic)) {
    RC_PRE(is_within(distortion, {1, 3}));
    recompile(normalise_for_cot(given.graph),
              numbers.is_exact() ? least_bits(given) : numbers.precision());
  }

  /// Compiles another form of the given graph, or at another precision.
  void recompile(const Graph& graph, int s) {
    if (!numbers.is_exact()) numbers = NumberSystem::fixed(s);
    plan = plan_cot(graph, s);
    model = under_test(assemble_cot(plan, approximator));
    values = node_values(graph, given.input.empty() ? Word{0} : given.input);
  }

  /// Tells a reader of a failure how the plan's graph differs from the given one.
  void log_rewrites() const {
    if (given.graph.inputs == 0)
      RC_LOG("a dummy input comes first, so node numbers are one higher");
    if (plan.graph.gates.size() > given.graph.gates.size())
      RC_LOG("identity gates are appended, to put the outputs last");
  }

  /// Feeds v_1(x), …, v_(N−1)(x), so each position sees a correct prefix whatever the model emits.
  /// `visit` gets each position from `first` on.
  void feed(Position first, const std::function<void(Position, const Trace&)>& visit) const {
    log_rewrites();
    Decoder decoder(model, numbers, Engine::reference);
    for (Position i = 1; i < values.size(); ++i) {
      const Trace trace =
          expect_defined("Eq. 42", [&] { return decoder.feed_traced(values[i - 1]); });
      if (i >= first) visit(i, trace);
    }
  }

  /// The same, for the positions n + k at which a token is decoded.
  void for_each_step(const std::function<void(Position, const Trace&)>& visit) const {
    feed(plan.graph.inputs, visit);
  }

  // The paper's vectors at position i. They come from the graph, and not from the plan's blocks.

  /// e(v_i(x)).
  Vector value(Node i) const { return one_hot(values.at(i - 1), plan.graph.alphabet); }
  /// e(v_(i+1)), which is zero for an input.
  Vector label(Position i) const {
    const Graph& graph = plan.graph;
    if (graph.is_input(i + 1)) return zeros(graph.functions.size());
    return one_hot(graph.gate(i + 1).function, graph.functions.size());
  }

  /// pred(v_(i+1)), padded with position 1 to length C_max.
  std::vector<Node> predecessors(Position i) const {
    std::vector<Node> nodes;
    if (!plan.graph.is_input(i + 1)) nodes = plan.graph.gate(i + 1).arguments;
    nodes.resize(max_fan_in(plan.graph), 1);
    return nodes;
  }

  /// The values of the first `count` of those predecessors.
  Word arguments(Position i, std::size_t count) const {
    Word word;
    for (const Node node : predecessors(i)) word.push_back(values.at(node - 1));
    word.resize(count);
    return word;
  }

  /// The first r coordinates of (36), with `token` as the first block, followed by `rest` and then
  /// by zeros to the model's width.
  Vector state(Position i, const Vector& token, const Vector& rest = {}) const {
    std::vector<Vector> parts{token, label(i), sbin(plan.precision, i)};
    for (const Node node : predecessors(i)) parts.push_back(sbin(plan.precision, node));  // (37)
    parts.push_back(rest);
    Vector whole = concatenate(parts);
    whole.resize(std::max(whole.size(), model.width()));
    return whole;
  }

  /// The last block of (46): for each f_j, its first C_j arguments.
  Vector routed(Position i) const {
    std::vector<Vector> parts;
    for (const Operation& f : plan.labels)
      parts.push_back(one_hot(arguments(i, f.arity), f.alphabet));
    return concatenate(parts);
  }
};

/// C_sum: for each function, the most arguments that a node gives it.
inline std::size_t total_fan_in(const Graph& graph) { return total_arity(operations_of(graph)); }

/// m = |Σ| + |F| + (1 + C_max)·s + |Σ|·C_sum.
inline std::size_t printed_m(const Graph& graph, int s) {
  return graph.alphabet + graph.functions.size() +
         (1 + max_fan_in(graph)) * static_cast<std::size_t>(s) +
         graph.alphabet * total_fan_in(graph);
}

/// A claim's body from a check on its trial.
inline auto on_trial(const std::function<void(Trial&)>& check) {
  return [=](const Computation& c, const NumberSystem& numbers, const Distortion& distortion) {
    Trial trial(c, numbers, distortion);
    check(trial);
  };
}

/// (52): at every step, the token block of the last hidden vector is exactly e(v_(n+k+1)(x)).
void check_induction_step(const Trial& trial);
/// Checks (52) and the answer on what `compile_cot` gives with its default approximators.
inline void check_compiled(const Computation& computation, const NumberSystem& numbers) {
  Trial trial(computation, numbers, {});
  const CotProgram program = compile_cot(computation.graph, {trial.plan.precision});
  trial.model = program.model;
  check_induction_step(trial);
  expect_equal({.step = "Theorem 3.5", .block = "answer"}, run(program, computation.input, numbers),
               evaluate(computation.graph, computation.input));
}

}  // namespace lemmacheck::xu_sato
