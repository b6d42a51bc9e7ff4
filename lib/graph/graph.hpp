#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "lib/graph/function.hpp"
#include "lib/number/symbol.hpp"

namespace lemmacheck {

/// The i of v_i. Nodes count from 1, with the inputs first.
using Node = std::size_t;

/// A node that is not an input. A gate without arguments is a constant.
struct Gate {
  std::size_t function = 0;     ///< an index into Graph::functions
  std::vector<Node> arguments;  ///< earlier nodes, in order; they may repeat

  friend bool operator==(const Gate&, const Gate&) = default;
};

/// A computation graph (Definition 3.1) in topological order.
/// Unlike the paper's, its outputs may be any nodes, and may repeat.
struct Graph {
  std::size_t alphabet = 2;  ///< |Σ|
  std::size_t inputs = 0;    ///< n
  std::vector<Function> functions;
  std::vector<Gate> gates;  ///< v_(n+1), v_(n+2), …
  std::vector<Node> outputs;

  /// N, which counts the inputs too.
  std::size_t size() const { return inputs + gates.size(); }
  bool is_input(Node node) const { return node <= inputs; }
  /// Throws std::out_of_range unless the node is a gate.
  const Gate& gate(Node node) const { return gates.at(node - inputs - 1); }
  Gate& gate(Node node) { return gates.at(node - inputs - 1); }

  /// Appends a gate, and its function too unless the graph has an equal one.
  Node add_gate(const Function& function, std::vector<Node> arguments);

  friend bool operator==(const Graph&, const Graph&) = default;
};

/// Throws std::invalid_argument with the reason, unless this is a computation graph.
void validate(const Graph& graph);

/// The longest path to each node; entry i − 1 is for v_i. Inputs and constants have depth 0.
std::vector<std::size_t> node_depths(const Graph& graph);
/// The largest of those. Unlike in Definition 3.1, a node counts even if it leads to no output.
std::size_t depth(const Graph& graph);
/// C_max: the largest number of arguments of a gate.
std::size_t max_fan_in(const Graph& graph);

/// Each function at the largest arity at which a gate uses it.
std::vector<Operation> operations_of(const Graph& graph);

/// Direct evaluation: (v_1(x), …, v_N(x)).
Word node_values(const Graph& graph, const Word& input);
/// Direct evaluation: the values of the outputs.
Word evaluate(const Graph& graph, const Word& input);

// Rewrites that bring a valid graph into the form that a construction assumes.
// Each keeps the values of the outputs.

/// Gives a graph without inputs a dummy one, which nothing reads: a prompt cannot be empty.
Graph with_an_input(Graph graph);

/// Appends identity gates, as few as will do, so that the outputs are the last gates in order.
Graph with_outputs_last(Graph graph);

/// Lists each function once for each arity at which it is used, in order of first use.
/// A function that no gate uses is dropped.
Graph with_one_arity_per_function(Graph graph);

namespace detail {
/// Why this is not a computation graph, if it is not.
std::optional<std::string> defect_of(const Graph& graph);
/// Throws std::invalid_argument unless the input is in Σ^n.
void validate_input(const Graph& graph, const Word& input);
}  // namespace detail

}  // namespace lemmacheck
