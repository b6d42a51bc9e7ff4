#pragma once

#include "properties/xu_sato/cases.hpp"

// The looped model as the paper describes it, (60) to (72). It prints states and no weights, so
// these weights are our reading. Unlike the repaired model's, a value lags one loop behind its
// flag. Claims check each line from the state that the line before it states. They run in exact
// arithmetic unless the fault is one of rounding, so they do not rest on our F_s.

namespace lemmacheck::xu_sato {

/// How a gate's flag follows from its predecessors'.
enum class FlagRule {
  mean,         ///< (60), with a weight of 1/m on each
  conjunction,  ///< ReLU(Σ t − (m − 1))
};

struct PaperModel {
  Graph graph;  ///< padded with dummy inputs to n ≥ max(1, J), as the proof allows
  Word values;
  std::vector<std::size_t> depths;
  Approximator approximator;

  Layout layout;
  Block own;     ///< e_i
  Block select;  ///< e_(o_i), given N coordinates
  Block slots;   ///< (value, flag) for each node
  Block output;

  /// Discards the case if the distortion is not within δ = 1/3.
  PaperModel(const Computation& computation, const NumberSystem& numbers,
             const Distortion& distortion)
      : graph(computation.graph), approximator(distorted(distortion, numbers)) {
    RC_PRE(is_within(distortion, {1, 3}));
    Word input = computation.input;
    input.resize(std::max({input.size(), graph.outputs.size(), std::size_t{1}}));
    const auto shift = [&](Node& node) {
      node += graph.is_input(node) ? 0 : input.size() - graph.inputs;
    };
    for (Gate& gate : graph.gates) std::ranges::for_each(gate.arguments, shift);
    std::ranges::for_each(graph.outputs, shift);
    graph.inputs = input.size();
    values = node_values(graph, input);
    depths = node_depths(graph);

    own = layout.add("position", graph.inputs);
    select = layout.add("select", graph.size());
    for (Node node = 1; node <= graph.size(); ++node) {
      layout.add("value[" + std::to_string(node) + "]", graph.alphabet);
      layout.add("flag[" + std::to_string(node) + "]", 1);
    }
    slots = {select.end(), graph.size() * (graph.alphabet + 1)};
    output = layout.add("output", graph.alphabet);
  }

  Block value(Node node) const {
    return {slots.part(node - 1, graph.alphabet + 1).begin, graph.alphabet};
  }
  Coordinate flag(Node node) const { return value(node).end(); }
  Block input_slots() const { return {slots.begin, graph.inputs * (graph.alphabet + 1)}; }
  bool is_source(Node node) const { return depths.at(node - 1) == 0; }

  /// t_(i,k), and t_(i,k)·e(v_i(x)).
  Rational t(Node node, std::size_t k) const { return depths.at(node - 1) <= k ? 1 : 0; }
  Vector gated(Node node, std::size_t k) const {
    return t(node, k) * one_hot(values.at(node - 1), graph.alphabet);
  }
  /// (61), where t_(i,−1) is read as t_(i,0).
  Vector h(std::size_t k) const {
    std::vector<Vector> parts;
    for (Node node = 1; node <= graph.size(); ++node)
      parts.insert(parts.end(), {gated(node, k == 0 ? 0 : k - 1), {t(node, k)}});
    return concatenate(parts);
  }

  /// (e_i, e_o, `middle`, `last`). Output node 0 selects nothing, and an empty `last` is zero.
  Vector state(Position i, Node o, const Vector& middle, const Vector& last = {}) const {
    return concatenate({one_hot(i - 1, own.size),
                        o == 0 ? zeros(select.size) : one_hot(o - 1, select.size), middle,
                        last.empty() ? zeros(output.size) : last});
  }

  /// The middle of (65), or of (66) if `is_masked`. Constants are written with the token.
  Vector embedded(Position i, bool is_masked) const {
    std::vector<Vector> parts;
    for (Node j = 1; j <= graph.inputs; ++j) {
      parts.insert(
          parts.end(),
          {Rational(is_masked && j != i ? 0 : 1) * one_hot(values[i - 1], graph.alphabet), {0}});
    }
    parts.push_back(slice(h(0), {input_slots().size, slots.size - input_slots().size}));
    return concatenate(parts);
  }

  /// o_i, with the outputs at the last positions.
  Node output_at(Position i) const {
    const std::size_t idle = graph.inputs - graph.outputs.size();
    return i > idle ? graph.outputs[i - idle - 1] : 0;
  }

  /// (66): Lemma B.6 with a mask that covers a slot each.
  FeedForward mask() const { return selector(layout, input_slots(), own, largest(2)); }

  /// The head (57). It also gathers e_i, which gives the 1 after each input in (67).
  Head gather() const {
    const Block inputs = input_slots();
    const std::size_t n = graph.inputs;
    Head head{zero(n * graph.alphabet, layout.width()),
              {},
              zero(inputs.size, layout.width()),
              zero(layout.width(), inputs.size)};
    head.query.add(0, own.begin, Matrix::ones(n * graph.alphabet, n));
    head.key = head.query;
    for (Node node = 1; node <= n; ++node) {
      head.value.add(value(node).begin - inputs.begin, value(node).begin,
                     Rational(n) * identity(graph.alphabet));
      head.value.add(flag(node) - inputs.begin, own[node - 1], n);
    }
    head.output.add(inputs.begin, 0, identity(inputs.size));
    return head;
  }

  /// The two layers of (60), with the repaired gate. They leave inputs and constants alone.
  std::vector<FeedForward> update(FlagRule rule) const {
    FeedForward first = FeedForward::empty(layout.width());
    FeedForward second = first;
    for (Node node = 1; node <= graph.size(); ++node) {
      if (is_source(node)) continue;
      const std::vector<Node>& arguments = graph.gate(node).arguments;
      const FeedForward f = approximator(
          {graph.functions[graph.gate(node).function], arguments.size(), graph.alphabet});
      const auto slot = [&](std::size_t c) {
        return value(arguments[c / graph.alphabet])[c % graph.alphabet];
      };
      FeedForward wired{rewired(f.w1, layout.width(), slot), f.bias,
                        zero(layout.width(), f.units())};
      wired.w2.add(value(node).begin, 0, f.w2);
      first += wired + clear(layout, value(node));

      second += gate_in_place(layout, value(node), flag(node)) + clear(layout, {flag(node), 1});
      Terms flags;
      for (const Node argument : arguments) flags.push_back({flag(argument), 1});
      if (rule == FlagRule::conjunction)
        second.add_unit(flags, 1 - Rational(flags.size()), {{flag(node), 1}});
      if (rule == FlagRule::mean) second.add_unit(flags, 0, {{flag(node), {1, flags.size()}}});
    }
    return {first, second};
  }

  /// (64) by Lemma B.6 itself, which masks the slots in place.
  FeedForward select_by_masking() const { return selector(layout, slots, select, largest(2)); }

  /// (64) by a copy, which adds to the output block.
  FeedForward select_by_copying() const {
    FeedForward layer = FeedForward::empty(layout.width());
    for (Node node = 1; node <= graph.size(); ++node) {
      for (Symbol x = 0; x < graph.alphabet; ++x)
        layer.add_unit({{select[node - 1], 1}, {value(node)[x], 1}}, -1, {{output[x], 1}});
    }
    return layer;
  }

  /// (66) and (67): the mask, and the head with a clamp at 1 or without.
  std::vector<Layer> gathering(bool is_clamped) const {
    const FeedForward clamp = clamp_to_one(layout, is_clamped ? input_slots() : Block{});
    return {Layer{{}, mask()}, Layer{{gather()}, clamp}};
  }

  /// The gathering layers with the clamp, and then these feed-forward layers.
  std::vector<Layer> gathering_and(const std::vector<FeedForward>& layers) const {
    std::vector<Layer> all = gathering(true);
    for (const FeedForward& layer : layers) all.push_back({{}, layer});
    return all;
  }

  /// A looped model of these layers, whose PE is `states`.
  Transformer with_layers(const std::vector<Layer>& layers,
                          const std::function<Vector(Position)>& states) const {
    const Block all{0, layout.width()};
    Transformer model{layout, zero(1, all.size), {graph.inputs, all}, layers, zero(1, all.size)};
    for (Position i = 1; i <= graph.inputs; ++i) model.positional.set(i, all, states(i));
    return model;
  }
};

inline Vector apply_layers(const std::vector<FeedForward>& layers, Vector state,
                           const NumberSystem& numbers) {
  for (const FeedForward& layer : layers) state = apply_layer(layer, state, numbers);
  return state;
}

inline gen::GraphOptions small_graphs() {
  return {.alphabet = {1, 4}, .nodes = {1, 12}, .max_rows = 27};
}

inline auto exact_cases(const gen::GraphOptions& options = small_graphs()) {
  return computations(options).in_exact_arithmetic().with("distortion", gen::distortion());
}
inline auto fair_cases() { return exact_cases(fair(small_graphs())); }

/// A claim's body from a check on the paper's model.
inline auto on_model(const std::function<void(const PaperModel&, const NumberSystem&)>& check) {
  return [=](const Computation& c, const NumberSystem& numbers, const Distortion& distortion) {
    check({c, numbers, distortion}, numbers);
  };
}

}  // namespace lemmacheck::xu_sato
