#pragma once

#include <cstddef>
#include <optional>

#include "lib/construct/approximator.hpp"
#include "lib/construct/latent_plan.hpp"
#include "lib/model/latent.hpp"

// Theorem 3.6, repaired: five layers and one head that advance every node at once. After pass k,
// slot i holds t·e(v_i(x)) and its flag is 1 − t, where t = 1[depth(v_i) ≤ k].
//
//   layer 1   keep only this position's own input (66)
//   layer 2   gather all inputs (67), clamp them to 1, and refill the argument blocks
//   layer 3   add FF_f to each gate's slot; a gate stops waiting once its arguments have
//   layer 4   round each gate's slot, or zero it while the gate waits
//   layer 5   show the selected output (71)

namespace lemmacheck {

/// WE: the token in every input slot, the constants, and a waiting flag on every other gate.
Matrix latent_words(const LatentPlan& plan);
/// PE: `keep` is e_i at input i, zero on padding and all ones on a thought. `select` is e_j at the
/// position of output j.
PositionalTable latent_positions(const LatentPlan& plan);

/// Uniform attention, with Q = K = 0, that adds at least 1 wherever some position holds an input.
/// V is 2P and not P, since F_s may round 1/P down.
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

/// A model, and how to run it. It holds no graph.
struct LatentProgram {
  Latent kind = Latent::looped;
  Transformer model;
  int precision = 0;
  std::size_t inputs = 0;
  std::size_t prompt = 0;  ///< the input is padded with symbol 0 to this length
  std::size_t passes = 0;
  std::size_t outputs = 0;
};

LatentProgram compile_latent(const LatentPlan& plan,
                             const Approximator& approximator = exact_approximator);
inline LatentProgram compile_latent(const Graph& graph, Latent kind) {
  return compile_latent(plan_latent(graph, kind));
}

/// The program's answer, decoded from its weights in the rationals or in F_s from its own s
/// upwards.
Word run(const LatentProgram& program, const Word& input, const NumberSystem& numbers,
         const LatentOptions& options = {});

}  // namespace lemmacheck
