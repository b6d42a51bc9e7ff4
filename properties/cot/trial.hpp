#pragma once

#include "lib/construct/detail/cot_parts.hpp"
#include "properties/paper/notation.hpp"

// What the claims about Theorem 3.5 share: a compiled model, a correct prefix to feed it, and the
// vectors that the paper expects on the way.

namespace lemmacheck::paper {

using detail::CotPlan, detail::normalise_for_cot, detail::plan_cot;

/// A graph with an input, an arithmetic with enough bits for it, and awkward approximators.
using TrialCases = Cases<Computation, NumberSystem, Distortion>;
TrialCases trials(const gen::GraphOptions& options = {});
TrialCases fixed_point_trials(const gen::GraphOptions& options = {});
TrialCases exact_trials(const gen::GraphOptions& options = {});

/// Claims change one part of a trial to put a printed step back.
struct Trial {
  Computation given;
  NumberSystem numbers;
  Approximator approximator;
  CotPlan plan;
  Transformer model;
  Word values;  ///< v_1(x), …, v_N(x) of the plan's graph, by direct evaluation

  /// Compiles with every repair. Discards the case if the distortion is not within δ = 1/3.
  Trial(const Computation& computation, const NumberSystem& arithmetic,
        const Distortion& distortion);

  /// Compiles another form of the given graph, or at another precision.
  void recompile(const Graph& graph, int s);

  /// Feeds v_1(x), …, v_(N−1)(x), so each position sees a correct prefix whatever the model emits.
  /// `visit` gets each position from `first` on.
  void feed(Position first, const std::function<void(Position, const Trace&)>& visit) const;
  /// The same, for the positions n + k at which a token is decoded.
  void for_each_step(const std::function<void(Position, const Trace&)>& visit) const {
    feed(plan.graph.inputs, visit);
  }

  // The paper's vectors at position i. They come from the graph, and not from the plan's blocks.

  /// e(v_i(x)).
  Vector value(Node i) const { return one_hot(values.at(i - 1), plan.graph.alphabet); }
  /// e(v_(i+1)), which is zero for an input.
  Vector label(Position i) const;
  /// pred(v_(i+1)), padded with position 1 to length C_max.
  std::vector<Node> predecessors(Position i) const;
  /// The values of the first `count` of those.
  Word arguments(Position i, std::size_t count) const;
  /// The first r coordinates of (36), with `token` as the first block, followed by `rest` and then
  /// by zeros to the model's width.
  Vector state(Position i, const Vector& token, const Vector& rest = {}) const;
  /// The last block of (46): for each f_j, its first C_j arguments.
  Vector routed(Position i) const;
};

/// C_sum: for each function, the most arguments that a node gives it.
std::size_t total_fan_in(const Graph& graph);
/// m = |Σ| + |F| + (1 + C_max)·s + |Σ|·C_sum.
std::size_t printed_m(const Graph& graph, int s);

/// A claim's body from a check on its trial.
std::function<void(const Computation&, const NumberSystem&, const Distortion&)> on_trial(
    const std::function<void(Trial&)>& check);

/// (42) to (45): each head fetches its predecessor, and the state is h^(0.5).
void check_retrieval(const Trial& trial);
/// (46): the state after layer 1.
void check_routing(const Trial& trial);
/// (52): at every step, the token block of the last hidden vector is exactly e(v_(n+k+1)(x)).
void check_induction_step(const Trial& trial);
/// The same, from an h^(0.5) that has a zero block for each missing predecessor.
void check_with_zero_blocks(const Trial& trial);
/// Decodes freely. Every token is its node's value, and the last tokens are the given outputs.
void check_decode(const Trial& trial);

}  // namespace lemmacheck::paper
