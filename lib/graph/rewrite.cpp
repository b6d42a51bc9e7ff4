#include "lib/graph/rewrite.hpp"

#include <map>
#include <utility>

namespace lemmacheck {
namespace {

// The largest k for which outputs 1 to k are the last k gates.
std::size_t outputs_in_place(const Graph& graph) {
  if (graph.outputs.empty() || graph.is_input(graph.outputs.front())) return 0;
  const std::size_t count = graph.size() + 1 - graph.outputs.front();
  if (count > graph.outputs.size()) return 0;
  for (std::size_t j = 0; j < count; ++j) {
    if (graph.outputs[j] != graph.outputs.front() + j) return 0;
  }
  return count;
}

}  // namespace

Graph with_an_input(Graph graph) {
  if (graph.inputs > 0) return graph;
  graph.inputs = 1;
  for (Gate& gate : graph.gates) {
    for (Node& argument : gate.arguments) ++argument;
  }
  for (Node& output : graph.outputs) ++output;
  return graph;
}

Graph with_outputs_last(Graph graph) {
  const Function identity = function_of(Family::identity);
  for (std::size_t j = outputs_in_place(graph); j < graph.outputs.size(); ++j) {
    graph.outputs[j] = graph.add_gate(identity, {graph.outputs[j]});
  }
  return graph;
}

Graph with_one_arity_per_function(Graph graph) {
  std::vector<Function> used;
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> index_of;
  for (Gate& gate : graph.gates) {
    const auto [entry, is_new] =
        index_of.try_emplace({gate.function, gate.arguments.size()}, used.size());
    if (is_new) used.push_back(graph.functions.at(gate.function));
    gate.function = entry->second;
  }
  graph.functions = std::move(used);
  return graph;
}

}  // namespace lemmacheck
