#pragma once

#include "lib/construct/detail/latent_parts.hpp"
#include "properties/under_test.hpp"
#include "properties/xu_sato/cases.hpp"

// What the claims about the repaired Theorem 3.6 share: a compiled model, and the vector that each
// of its layers should leave.

namespace lemmacheck::xu_sato {

using detail::LatentPlan;

inline gen::GraphOptions latent_graphs() {
  return {.nodes = {1, 24}, .outputs = {1, 5}, .max_rows = 64};
}

/// Graphs with awkward approximators, from s = 2 whatever their size.
inline auto latent_trials(const gen::GraphOptions& options = latent_graphs()) {
  return computations(options).in_both_arithmetics(2, 16).with("distortion", gen::distortion());
}

/// One case, with its compiled model. J is the number of outputs, and a pass is a loop or a
/// thought.
struct LatentTrial {
  Computation given;
  NumberSystem numbers;
  Approximator approximator;
  LatentPlan plan;
  Transformer model;
  Word values;                      ///< v_i(x), by direct evaluation
  std::vector<std::size_t> depths;  ///< of each node
  std::size_t deepest = 1;          ///< D: the depth of the deepest output, and at least 1
  std::size_t prompt = 0;           ///< P: the length of the padded input
  std::size_t passes = 0;           ///< D or D + J − 1, worked out here and not by the plan

  LatentTrial(Latent kind, const Computation& computation, const NumberSystem& arithmetic,
              const Distortion& distortion)
      : given(computation),
        numbers(arithmetic),
        approximator(distorted(distortion, arithmetic)),
        plan(detail::plan_latent(computation.graph, kind)),
        values(node_values(computation.graph, computation.input)),
        depths(node_depths(computation.graph)) {
    const Graph& graph = given.graph;
    RC_PRE(is_within(distortion, {1, 3}) && !graph.outputs.empty());
    model = under_test(assemble_latent(plan, approximator));
    for (const Node node : graph.outputs) deepest = std::max(deepest, depths[node - 1]);
    prompt = std::max({graph.inputs, is_looped() ? graph.outputs.size() : 0, std::size_t{1}});
    passes = is_looped() ? deepest : deepest + graph.outputs.size() - 1;
  }

  bool is_looped() const { return plan.kind == Latent::looped; }

  /// Decodes, and visits each position of each loop, or each thought. Returns the decoded symbols.
  Word run(const std::function<void(std::size_t pass, Position, const Trace&)>& visit,
           Engine engine = Engine::reference) const {
    Word tokens = given.input;
    tokens.resize(prompt);
    const auto on_trace = [&](std::size_t pass, Position position, const Trace& trace) {
      if (is_looped() || position >= prompt) visit(pass, position, trace);
    };
    return run_on(tokens, {engine, on_trace});
  }

  Word run_on(const Word& tokens, const LatentDecodeOptions& options) const {
    return is_looped() ? looped(model, tokens, passes, numbers, options)
                       : continuous_thought(model, tokens, passes, numbers, options);
  }

  /// t_(i,k)·e(v_i(x)).
  Vector slot(Node node, std::size_t pass) const {
    return Rational(depths.at(node - 1) <= pass ? 1 : 0) *
           one_hot(values[node - 1], given.graph.alphabet);
  }

  /// The output block: Σ_j select_j·slot(o_j, pass).
  Vector shown(const Vector& select, std::size_t pass) const {
    Vector sum = zeros(given.graph.alphabet);
    for (std::size_t j = 0; j < select.size(); ++j)
      sum = sum + select[j] * slot(given.graph.outputs[j], pass);
    return sum;
  }

  /// e_j at the position that shows output j, and zero at the others.
  Vector select(Position position) const {
    const std::size_t outputs = given.graph.outputs.size();
    const Position first = is_looped() ? prompt - outputs + 1 : prompt + deepest - 1;
    return position >= first ? one_hot(position - first, outputs) : zeros(outputs);
  }

  /// The state after layer 1, 2, 4 or 5 of a pass. Layer 3 leaves raw outputs of approximators.
  Vector state(std::size_t pass, Position position, std::size_t layer) const {
    const Graph& graph = given.graph;
    const Vector none = zeros(graph.alphabet);
    // A thought inherits `keep`, and PE adds ones to it. Any positive value keeps a slot.
    Vector keep = filled(graph.inputs, position > prompt ? position - prompt : 0);
    if (const Position own = std::min(position, prompt); own <= graph.inputs) keep[own - 1] += 1;
    const bool is_select_cleared = layer == 5 && !is_looped();
    std::vector<Vector> parts{rounded(keep, numbers),
                              Rational(is_select_cleared ? 0 : 1) * select(position)};

    const std::size_t reached = layer >= 4 ? pass : pass - 1;
    for (Node node = 1; node <= graph.size(); ++node) {
      parts.push_back(
          layer == 1 && graph.is_input(node) && keep[node - 1] == 0 ? none : slot(node, reached));
    }
    for (const std::size_t depth : depths) parts.push_back({depth <= reached ? 0 : 1});
    for (const Gate& gate : graph.gates) {
      for (const Node node : gate.arguments) {
        const Vector from_the_pass_before = pass > 1 ? slot(node, pass - 2) : none;
        parts.push_back(layer >= 2 ? slot(node, pass - 1) : from_the_pass_before);
      }
    }
    const Position before = is_looped() ? position : position - 1;
    if (layer == 5) {
      parts.push_back(shown(select(position), pass));
    } else {
      parts.push_back(pass > 1 ? shown(select(before), pass - 1) : none);
    }
    return concatenate(parts);
  }
};

/// A claim's body from a check on its trial.
inline auto on_trial(Latent kind, const std::function<void(LatentTrial&)>& check) {
  return [=](const Computation& c, const NumberSystem& numbers, const Distortion& distortion) {
    LatentTrial trial(kind, c, numbers, distortion);
    check(trial);
  };
}

/// Layers 1 and 2 leave every input in its slot, once, and the other slots as they were.
inline void check_gathering(const LatentTrial& trial) {
  trial.run([&](std::size_t pass, Position i, const Trace& trace) {
    for (const std::size_t layer : {1U, 2U}) {
      expect_equal({"gathering", i, layer}, trial.model.layout,
                   trace.layers.at(layer - 1).after_feed_forward, trial.state(pass, i, layer));
    }
  });
}

/// After every pass the whole hidden vector is the invariant's.
inline void check_invariant(const LatentTrial& trial) {
  trial.run([&](std::size_t pass, Position i, const Trace& trace) {
    const Vector& actual = trace.layers.back().after_feed_forward;
    const Vector expected = trial.state(pass, i, 5);
    if (actual != expected) RC_LOG("in pass " + std::to_string(pass));
    expect_equal({"invariant", i, 5}, trial.model.layout, actual, expected);
  });
}

/// The last J logits are exactly e(v_(o_j)(x)), and the decoded symbols are the outputs.
inline void check_outputs(const LatentTrial& trial) {
  std::vector<Vector> logits;
  const Word decoded =
      trial.run([&](std::size_t, Position, const Trace& trace) { logits.push_back(trace.logits); });
  const Word expected = evaluate(trial.given.graph, trial.given.input);
  logits.erase(logits.begin(), logits.end() - std::min(std::ssize(logits), std::ssize(expected)));
  expect_equal({.step = "output", .block = "logits"}, concatenate(logits),
               one_hot(expected, trial.given.graph.alphabet));
  expect_equal({.step = "output", .block = "symbols"},
               Word(decoded.end() - std::ssize(expected), decoded.end()), expected);
}

}  // namespace lemmacheck::xu_sato
