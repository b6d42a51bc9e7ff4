#include "formats/gate_order.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <utility>

namespace lemmacheck::detail {

std::vector<Node> sort_gates(Graph& graph) {
  Node reader = graph.inputs;
  const auto reads_earlier = [&](const Gate& gate) {
    return std::ranges::all_of(gate.arguments, [end = ++reader](Node node) { return node < end; });
  };
  if (std::ranges::all_of(graph.gates, reads_earlier)) return {};

  constexpr Node unseen = 0;
  constexpr Node on_path = SIZE_MAX;
  std::vector<Node> new_number(graph.size() + 1, unseen);
  std::iota(new_number.begin(), new_number.begin() + static_cast<std::ptrdiff_t>(graph.inputs) + 1,
            0);

  // Depth first, on a stack of our own: a chain may be millions of gates deep.
  std::vector<Node> path;
  std::vector<std::size_t> next_argument;
  Node placed = graph.inputs;
  const auto enter = [&](Node node) {
    new_number[node] = on_path;
    path.push_back(node);
    next_argument.push_back(0);
  };
  for (Node root = graph.inputs + 1; root <= graph.size(); ++root) {
    if (new_number[root] == unseen) enter(root);
    while (!path.empty()) {
      const std::vector<Node>& arguments = graph.gate(path.back()).arguments;
      if (next_argument.back() == arguments.size()) {
        new_number[path.back()] = ++placed;
        path.pop_back();
        next_argument.pop_back();
        continue;
      }
      const Node argument = arguments[next_argument.back()++];
      if (new_number[argument] == on_path) return {std::ranges::find(path, argument), path.end()};
      if (new_number[argument] == unseen) enter(argument);
    }
  }

  std::vector<Gate> sorted(graph.gates.size());
  for (Node node = graph.inputs + 1; node <= graph.size(); ++node) {
    Gate& gate = graph.gate(node);
    for (Node& argument : gate.arguments) argument = new_number[argument];
    sorted[new_number[node] - graph.inputs - 1] = std::move(gate);
  }
  graph.gates = std::move(sorted);
  for (Node& output : graph.outputs) output = new_number[output];
  return {};
}

std::string cycle_message(const std::vector<Node>& cycle,
                          const std::function<std::string(Node)>& name_of) {
  constexpr std::size_t shown = 6;
  std::string text = "there is a cycle: ";
  for (std::size_t i = 0; i < std::min(cycle.size(), shown); ++i)
    text += name_of(cycle[i]) + " reads ";
  return text + (cycle.size() > shown ? "… reads " : "") + name_of(cycle.front());
}

}  // namespace lemmacheck::detail
