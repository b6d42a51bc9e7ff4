#pragma once

#include <optional>
#include <vector>

#include "lib/construct/latent_compiler.hpp"

// The weights of Theorem 3.6, part by part, so that a claim can put a printed part back. After
// pass k, slot i holds t·e(v_i(x)) and its flag is 1 − t, where t = 1[depth(v_i) ≤ k].
// Unlike in (61), the value does not lag behind its flag.
//
//   layer 1   keep only this position's own input (66)
//   layer 2   gather all inputs (67), clamp them to 1, and refill the argument blocks
//   layer 3   add FF_f to each gate's slot (70); a gate stops waiting once its arguments have (60)
//   layer 4   round each gate's slot, or zero it while the gate waits (63)
//   layer 5   show the selected output (71), (78)

namespace lemmacheck::detail {

/// The residual stream and the schedule of Theorem 3.6. J counts the outputs, and D is the depth of
/// the deepest one, or 1 if that is more.
struct LatentPlan {
  Latent kind = Latent::looped;
  Graph graph;  ///< with one arity for each function
  int precision = 0;
  std::size_t prompt = 0;  ///< P: n, padded to at least 1, and for the looped model to at least J
  std::size_t passes = 0;  ///< D loops, or D + J − 1 thoughts
  std::size_t positions = 0;  ///< P, and for Coconut one more for each thought but the last

  Layout layout;
  Block keep;       ///< n: which input slots this position keeps
  Block select;     ///< J: which output it shows
  Block values;     ///< N slots: e(v_i(x)) once v_i is ready, and 0 until then
  Block waiting;    ///< N flags w_i = 1 − t_i
  Block arguments;  ///< a copy of each gate's arguments, in their own order
  Block output;

  Block value(Node node) const { return values.part(node - 1, graph.alphabet); }
  Block input_values() const { return {values.begin, graph.inputs * graph.alphabet}; }
  Block gate_values() const { return {input_values().end(), graph.gates.size() * graph.alphabet}; }
  /// Inputs and constants are ready from the start.
  bool is_source(Node node) const {
    return graph.is_input(node) || graph.gate(node).arguments.empty();
  }
  /// The position at which output j, from 0, is shown.
  Position position_of_output(std::size_t j) const {
    return positions - graph.outputs.size() + 1 + j;
  }
};

/// Throws std::invalid_argument if the graph is not valid or the precision is below
/// latent_precision.
LatentPlan plan_latent(const Graph& graph, Latent kind, std::optional<int> precision = {});

/// WE of (65): the token in every input slot, the constants, and a waiting flag on every other
/// gate.
Matrix latent_words(const LatentPlan& plan);
/// PE of (65) and (76): `keep` is e_i at input i, zero on padding and all ones on a thought.
/// `select` is e_j at the position of output j.
PositionalTable latent_positions(const LatentPlan& plan);

/// In place of (57): uniform attention, with Q = K = 0, that adds at least 1 wherever some position
/// holds an input. V is 2P and not P, since F_s may round 1/P down.
Head gather_inputs(const LatentPlan& plan);
/// Replaces each argument block by min(v, 1) of its node's slot. Reading the slots directly would
/// reorder the columns of FF_f, and with them its folds.
FeedForward refill_arguments(const LatentPlan& plan);
/// Adds FF_f(arguments) to each gate's slot, by Lemma B.7.
FeedForward apply_gates(const LatentPlan& plan, const Approximator& approximator);
/// w ← w − ReLU(w − Σ the arguments' w). The sum may saturate harmlessly, unlike a mean of flags.
FeedForward update_flags(const LatentPlan& plan);
/// z ← ReLU(3z − w − 1) − ReLU(3z − 2), which is the gate of Lemma B.8 with t = 1 − w.
FeedForward settle_gates(const LatentPlan& plan);
/// Adds Σ_j ReLU(value(o_j) + select_j − 1) to `output`.
FeedForward show_output(const LatentPlan& plan);

/// The whole model. Layer 5 also clears the old output and, for Coconut, `select`.
Transformer assemble_latent(const LatentPlan& plan,
                            const Approximator& approximator = exact_approximator);

/// The second half of compile_latent, for a caller who sees the plan first.
LatentProgram compile_plan(const LatentPlan& plan,
                           const Approximator& approximator = exact_approximator);

}  // namespace lemmacheck::detail
