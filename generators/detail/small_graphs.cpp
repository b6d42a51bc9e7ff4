#include "generators/detail/small_graphs.hpp"

#include <algorithm>

#include "generators/detail/smaller.hpp"

namespace lemmacheck::gen::detail {
namespace {

constexpr std::size_t most_parts = 4;  // nodes + edges + outputs
constexpr std::size_t most_inputs_and_outputs = 6;

using List = std::vector<Computation>;

// The first node has the highest symbol, and other inputs and constants have 0. A model that reads
// the wrong node is then more likely to give a wrong value.
Computation inputs_alone(std::size_t symbols, std::size_t inputs) {
  Computation c{{.alphabet = symbols, .inputs = inputs}, Word(inputs)};
  if (inputs > 0) c.input.front() = symbols - 1;
  return c;
}

Function next_function(const Graph& graph, std::size_t arity) {
  if (graph.alphabet == 1) return function_of(Family::sum);
  return function_of(arity == 0 && graph.size() > 0 ? Family::logical_or : Family::logical_and);
}

// Every way to add at most `room` parts: gates, with their edges, and then outputs.
void add_completions(List& all, const Computation& start, std::size_t room) {
  const Graph& graph = start.graph;
  for (std::size_t count = 0; count <= room; ++count) {
    for (std::vector<Node> nodes : all_words(graph.size(), count)) {
      for (Node& node : nodes) ++node;
      if (count > 0) all.emplace_back(start).graph.outputs = nodes;
      if (count + 2 > room) continue;
      Computation longer = start;
      longer.graph.add_gate(next_function(graph, count), nodes);
      add_completions(all, longer, room - count - 1);
    }
  }
}

// Beyond the smallest, one graph for each count of inputs and of outputs.
void add_graphs_without_gates(List& all, std::size_t symbols) {
  for (std::size_t inputs = 1; inputs < most_inputs_and_outputs; ++inputs) {
    for (std::size_t outputs = 1; inputs + outputs <= most_inputs_and_outputs; ++outputs) {
      if (inputs + outputs <= most_parts) continue;
      Graph& graph = all.emplace_back(inputs_alone(symbols, inputs)).graph;
      for (std::size_t j = outputs; j-- > 0;) graph.outputs.push_back(1 + j % inputs);
    }
  }
}

List make_list() {
  List all;
  for (const std::size_t symbols : {1U, 2U}) {
    for (std::size_t inputs = 0; inputs < most_parts; ++inputs)
      add_completions(all, inputs_alone(symbols, inputs), most_parts - inputs);
    add_graphs_without_gates(all, symbols);
  }
  std::ranges::stable_sort(
      all, [](const Computation& a, const Computation& b) { return is_smaller(a, b); });
  return all;
}

}  // namespace

const std::vector<Computation>& small_computations() {
  static const std::vector<Computation> all = make_list();
  return all;
}

}  // namespace lemmacheck::gen::detail
