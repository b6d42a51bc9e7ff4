#pragma once

#include "properties/paper/notation.hpp"

// The looped model as the paper describes it, (60) to (72). It prints states and no weights, so
// these weights are our reading. Unlike the repaired model's, a value lags one loop behind its
// flag.

namespace lemmacheck::paper {

/// How a gate's flag follows from its predecessors'.
enum class FlagRule {
  mean,         ///< (60), with a weight of 1/m on each
  conjunction,  ///< ReLU(Σ t − (m − 1))
};

struct PrintedModel {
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
  PrintedModel(const Computation& computation, const NumberSystem& numbers,
               const Distortion& distortion);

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
  Vector h(std::size_t k) const;
  /// (e_i, e_o, `middle`, `last`). Output node 0 selects nothing, and an empty `last` is zero.
  Vector state(Position i, Node o, const Vector& middle, const Vector& last = {}) const;
  /// The middle of (65), or of (66) if `is_masked`. Constants are written with the token.
  Vector embedded(Position i, bool is_masked) const;
  /// o_i, with the outputs at the last positions.
  Node output_at(Position i) const;

  /// (66): Lemma B.6 with a mask that covers a slot each.
  FeedForward mask() const;
  /// (57), and a 1 after each block, from e_i.
  Head gather() const;

  /// The two layers of (60), with the repaired gate. They leave inputs and constants alone.
  std::vector<FeedForward> update(FlagRule rule) const;
  /// (64) by Lemma B.6 itself, which masks the slots in place.
  FeedForward select_by_masking() const;
  /// (64) by a copy, which adds to the output block.
  FeedForward select_by_copying() const;

  /// A looped model of these layers, whose PE is `states`.
  Transformer with_layers(const std::vector<Layer>& layers,
                          const std::function<Vector(Position)>& states) const;
};

Vector apply_layers(const std::vector<FeedForward>& layers, Vector state,
                    const NumberSystem& numbers);

}  // namespace lemmacheck::paper
