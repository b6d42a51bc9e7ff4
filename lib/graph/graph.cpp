#include "lib/graph/graph.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "lib/detail/refuse.hpp"

namespace lemmacheck {
namespace {

std::optional<std::string> defect_of_gate(const Graph& graph, Node node) {
  const Gate& gate = graph.gate(node);
  if (gate.function >= graph.functions.size()) {
    return fmt::format("node {} uses a function that the graph does not have", node);
  }
  const Function& function = graph.functions[gate.function];
  if (const auto arity = detail::fixed_arity(function); arity && *arity != gate.arguments.size()) {
    return fmt::format("node {} gives {} arguments to \"{}\", whose arity is {}", node,
                       gate.arguments.size(), function.name, *arity);
  }
  for (const Node argument : gate.arguments) {
    if (argument < 1 || argument > graph.size()) {
      return fmt::format("node {} reads node {}, which is undefined: the nodes are 1 to {}", node,
                         argument, graph.size());
    }
    if (argument >= node) {
      return fmt::format("node {} reads node {}, which does not come before it", node, argument);
    }
  }
  return {};
}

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

Node Graph::add_gate(const Function& function, std::vector<Node> arguments) {
  const auto index =
      static_cast<std::size_t>(std::ranges::find(functions, function) - functions.begin());
  if (index == functions.size()) functions.push_back(function);
  gates.push_back({index, std::move(arguments)});
  return size();
}

std::optional<std::string> detail::defect_of(const Graph& graph) {
  if (graph.alphabet == 0) return "the alphabet is empty";
  for (const Function& function : graph.functions) {
    if (const auto defect = detail::defect_of(function, graph.alphabet)) {
      return fmt::format("function \"{}\": {}", function.name, *defect);
    }
  }
  for (Node node = graph.inputs + 1; node <= graph.size(); ++node) {
    if (auto defect = defect_of_gate(graph, node)) return defect;
  }
  for (const Node output : graph.outputs) {
    if (output < 1 || output > graph.size()) {
      return fmt::format("output node {} is undefined: the nodes are 1 to {}", output,
                         graph.size());
    }
  }
  return {};
}

void validate(const Graph& graph) {
  if (const auto defect = detail::defect_of(graph)) detail::throw_refusal(*defect);
}

void detail::validate_input(const Graph& graph, const Word& input) {
  if (input.size() != graph.inputs) {
    detail::refuse("the input has length {}, but the graph has {} inputs", input.size(),
                   graph.inputs);
  }
  for (std::size_t i = 0; i < input.size(); ++i) {
    if (input[i] >= graph.alphabet) {
      detail::refuse("input {} is symbol {}, outside the alphabet 0 to {}", i + 1, input[i],
                     graph.alphabet - 1);
    }
  }
}

std::vector<std::size_t> node_depths(const Graph& graph) {
  std::vector<std::size_t> depths(graph.inputs, 0);
  for (const Gate& gate : graph.gates) {
    std::size_t longest = 0;
    for (const Node node : gate.arguments) longest = std::max(longest, depths.at(node - 1) + 1);
    depths.push_back(longest);
  }
  return depths;
}

std::size_t depth(const Graph& graph) {
  return graph.size() == 0 ? 0 : std::ranges::max(node_depths(graph));
}

std::size_t max_fan_in(const Graph& graph) {
  std::size_t largest = 0;
  for (const Gate& gate : graph.gates) largest = std::max(largest, gate.arguments.size());
  return largest;
}

std::vector<Operation> operations_of(const Graph& graph) {
  std::vector<Operation> operations;
  for (const Function& function : graph.functions) {
    operations.push_back({function, detail::least_arity(function), graph.alphabet});
  }
  for (const Gate& gate : graph.gates) {
    std::size_t& arity = operations.at(gate.function).arity;
    arity = std::max(arity, gate.arguments.size());
  }
  return operations;
}

Word node_values(const Graph& graph, const Word& input) {
  validate(graph);
  detail::validate_input(graph, input);
  Word values = input;
  Word arguments;
  for (const Gate& gate : graph.gates) {
    arguments.clear();
    for (const Node node : gate.arguments) arguments.push_back(values[node - 1]);
    values.push_back(evaluate(graph.functions[gate.function], arguments, graph.alphabet));
  }
  return values;
}

Word evaluate(const Graph& graph, const Word& input) {
  const Word values = node_values(graph, input);
  Word outputs;
  for (const Node node : graph.outputs) outputs.push_back(values[node - 1]);
  return outputs;
}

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
