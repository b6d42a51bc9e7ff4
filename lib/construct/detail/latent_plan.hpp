#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "lib/construct/latent_compiler.hpp"
#include "lib/model/layout.hpp"
#include "lib/model/positional_table.hpp"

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

}  // namespace lemmacheck::detail
