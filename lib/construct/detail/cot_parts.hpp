#pragma once

#include "lib/construct/cot_compiler.hpp"
#include "lib/construct/detail/cot_plan.hpp"

// The weights of Theorem 3.5, part by part, so that a claim can put a printed part back.
//
//   layer 1   C_max heads fetch the predecessors (42); route them (46)
//   layer 2   z_j = FF_j(arguments of j), for all functions side by side; clear the token
//   layer 3   token = Σ_j gate(z_j, label_j) (47)

namespace lemmacheck::detail {

/// PE of (38), for positions 1 to N − 1. An input node has a zero label. A missing predecessor is
/// position 1, which every position can see.
PositionalTable cot_positions(const CotPlan& plan);

/// (39)-(43): head h adds the token of predecessor h to slot h.
std::vector<Head> fetch_predecessors(const CotPlan& plan, const Real& s);

/// (46): afterwards argument h of every function holds what slot h held before.
FeedForward route_arguments(const CotPlan& plan);

/// The first layer of (47), by Lemma B.7.
FeedForward apply_functions(const CotPlan& plan, const Approximator& approximator);

/// The second layer of (47), by Lemma B.8. Needs a zero token block and a one-hot or zero label.
FeedForward gated_sum(const CotPlan& plan);

/// The whole model but for its positions, in F_s. In a proof, s may be unknown.
Transformer cot_layers(const CotPlan& plan, const Approximator& approximator, const Real& s);
/// The whole model, from the parts above.
Transformer assemble_cot(const CotPlan& plan,
                         const Approximator& approximator = exact_approximator);

/// The second half of compile_cot, for a caller who sees the plan first. `inputs` is the graph's n.
CotProgram compile_plan(const CotPlan& plan, std::size_t inputs,
                        const Approximator& approximator = exact_approximator);

}  // namespace lemmacheck::detail
