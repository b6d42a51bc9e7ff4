#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "lib/graph/graph.hpp"
#include "lib/model/layout.hpp"

namespace lemmacheck::detail {

/// The graph that the Theorem 3.5 model computes: one with an input, its outputs last, and one
/// arity for each function.
Graph normalise_for_cot(const Graph& graph);

/// cot_precision, for a graph that is already normalised.
int least_precision(const Graph& normal);

/// The residual stream of Theorem 3.5. It is (36) followed by one block z for each function.
struct CotPlan {
  Graph graph;
  int precision = 0;              ///< s, which is also the length of a position's code
  std::vector<Operation> labels;  ///< f_j at its largest arity C_j
  std::size_t heads = 0;          ///< C_max

  Layout layout;
  Block token;                      ///< e(v_i(x))
  Block label;                      ///< e(v_(i+1))
  Block position;                   ///< sbin(i)
  Block predecessors;               ///< C_max codes sbin(pred(v_(i+1))_h)
  Block arguments;                  ///< C_sum slots of size |Σ|; attention fills the first C_max
  Block values;                     ///< z_j = FF_j(its arguments), for each function
  std::vector<Block> arguments_of;  ///< the C_j slots of each function

  /// Here h, i and j count from 0.
  Block predecessor(std::size_t h) const { return predecessors.part(h, position.size); }
  Block slot(std::size_t i) const { return arguments.part(i, graph.alphabet); }
  Block value_of(std::size_t j) const { return values.part(j, graph.alphabet); }
};

/// Lays out a valid graph as it is, without normalising it.
CotPlan plan_cot(Graph graph, int precision);

/// Normalises a graph and lays it out, by default at cot_precision(graph).
/// Throws std::invalid_argument if the graph is not valid or the precision is lower than that.
CotPlan plan_cot_compilation(const Graph& graph, std::optional<int> precision = {});

}  // namespace lemmacheck::detail
