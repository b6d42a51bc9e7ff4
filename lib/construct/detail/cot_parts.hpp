#pragma once

#include <optional>
#include <vector>

#include "lib/construct/cot_compiler.hpp"

// The weights of Theorem 3.5, part by part, so that a claim can put a printed part back.
//
//   layer 1   C_max heads fetch the predecessors (42); route them (46)
//   layer 2   z_j = FF_j(arguments of j), for all functions side by side; clear the token
//   layer 3   token = Σ_j gate(z_j, label_j) (47)

namespace lemmacheck::detail {

/// cot_precision, for a graph that is already normalised.
int least_precision(const Graph& normal);

/// A graph, with its residual stream.
struct CotPlan : CotStream {
  Graph graph;
  int precision = 0;              ///< s, which is also the length of a position's code
  std::vector<Operation> labels;  ///< f_j at its largest arity C_j
};

/// Lays out a valid graph as it is, without normalising it.
CotPlan plan_cot(Graph graph, int precision);

/// Normalises a graph and lays it out, by default at cot_precision(graph).
/// Throws std::invalid_argument if the graph is not valid or the precision is lower than that.
CotPlan plan_cot_compilation(const Graph& graph, std::optional<int> precision = {});

/// (39)-(43): head h adds the token of predecessor h to slot h.
std::vector<Head> fetch_predecessors(const CotPlan& plan, const Real& s);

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
