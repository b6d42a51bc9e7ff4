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
CotPlan plan_cot_compilation(Graph graph, std::optional<int> precision = {});

/// (39)-(43): head h adds the token of predecessor h to slot h.
std::vector<Head> fetch_predecessors(const CotStream& stream, const Real& s);

/// FF_f for each of the plan's functions.
std::vector<FeedForward> networks_of(const CotPlan& plan, const Approximator& approximator);

/// The whole model.
Transformer assemble_cot(const CotPlan& plan,
                         const Approximator& approximator = exact_approximator);

/// The second half of compile_cot, for a caller who sees the plan first. `inputs` is the graph's n.
CotProgram compile_plan(const CotPlan& plan, std::size_t inputs,
                        const Approximator& approximator = exact_approximator);

}  // namespace lemmacheck::detail
