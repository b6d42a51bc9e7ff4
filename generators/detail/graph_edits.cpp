#include "generators/detail/graph_edits.hpp"

#include <algorithm>
#include <utility>

#include "generators/detail/function_shrinking.hpp"
#include "generators/detail/shorter.hpp"

namespace lemmacheck::gen::detail {

Computation without_unused_functions(Computation c) {
  Graph& graph = c.graph;
  for (std::size_t j = graph.functions.size(); j-- > 0;) {
    if (std::ranges::find(graph.gates, j, &Gate::function) != graph.gates.end()) continue;
    erase_at(graph.functions, j);
    for (Gate& gate : graph.gates) gate.function -= gate.function > j ? 1 : 0;
  }
  return c;
}

Computation without_nodes(const Computation& c, Node first, Node last, Node heir) {
  const auto moved = [&](Node v) {
    if (v < first) return v;
    return v > last ? v - (last - first + 1) : heir;
  };
  Computation result{{.alphabet = c.graph.alphabet, .functions = c.graph.functions}, {}};
  for (Node node = 1; node <= c.graph.size(); ++node) {
    if (first <= node && node <= last) continue;
    if (c.graph.is_input(node)) {
      result.input.push_back(c.input[node - 1]);
    } else {
      Gate& gate = result.graph.gates.emplace_back(c.graph.gate(node));
      std::ranges::transform(gate.arguments, gate.arguments.begin(), moved);
    }
  }
  result.graph.inputs = result.input.size();
  for (const Node output : c.graph.outputs) result.graph.outputs.push_back(moved(output));
  return without_unused_functions(std::move(result));
}

Computation without_inputs(const Computation& c) {
  Graph graph{.alphabet = c.graph.alphabet, .outputs = c.graph.outputs};
  for (const Symbol symbol : c.input) graph.add_gate(constant_function(symbol), {});
  for (const Gate& gate : c.graph.gates)
    graph.add_gate(c.graph.functions[gate.function], gate.arguments);
  return {graph, {}};
}

Computation with_gate(Computation c, Node node, const Function& function,
                      std::vector<Node> arguments) {
  c.graph.add_gate(function, std::move(arguments));
  c.graph.gate(node) = c.graph.gates.back();
  c.graph.gates.pop_back();
  return without_unused_functions(std::move(c));
}

Computation without_symbol(Computation c, Symbol dropped) {
  for (Symbol& symbol : c.input) symbol = renumbered(symbol, dropped);
  for (Function& function : c.graph.functions) {
    const Operation f{function, lemmacheck::detail::least_arity(function), c.graph.alphabet};
    function = without_symbol(f, dropped).function;
  }
  --c.graph.alphabet;
  return c;
}

Computation with_detector(Computation c, Node node, const Word& values) {
  std::vector<Node> arguments = c.graph.gate(node).arguments;
  Word read;
  for (const Node argument : arguments) read.push_back(values[argument - 1]);
  const auto function = detector(read, values[node - 1], c.graph.alphabet);
  if (!function) return c;
  return with_gate(std::move(c), node, *function, std::move(arguments));
}

Computation with_detectors(Computation c, const Word& values) {
  for (Node node = c.graph.inputs + 1; node <= c.graph.size(); ++node)
    c = with_detector(std::move(c), node, values);
  return c;
}

}  // namespace lemmacheck::gen::detail
