#include "generators/detail/graph_shrinking.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "generators/detail/function_shrinking.hpp"
#include "generators/detail/graph_edits.hpp"
#include "generators/detail/graph_limits.hpp"
#include "generators/detail/shorter.hpp"
#include "generators/detail/small_graphs.hpp"
#include "generators/detail/smaller.hpp"

namespace lemmacheck::gen::detail {
namespace {

using Batch = std::vector<Computation>;

Operation operation_at(const Graph& graph, Node node) {
  const Gate& gate = graph.gate(node);
  return {graph.functions[gate.function], gate.arguments.size(), graph.alphabet};
}

// Each pass offers the candidates for one site: a run of nodes, a node, a symbol and so on.

// The sites are the two halves of the nodes, then the four quarters, then the eighths, and so on.
Batch delete_a_run(const Computation& c, std::size_t site) {
  const std::size_t parts = std::bit_floor(site + 2);
  const std::size_t from_end = site + 2 - parts;
  const std::size_t length = c.graph.size() / parts;
  if (length < 2) return {};
  const Node last = c.graph.size() - from_end * length;
  const Node first = last - length + 1;
  return {without_nodes(c, first, last, std::max<Node>(first - 1, 1))};
}

Batch delete_a_node(const Computation& c, std::size_t site) {
  const Node node = c.graph.size() - site;
  std::vector<Node> heirs;
  if (!c.graph.is_input(node)) heirs = c.graph.gate(node).arguments;
  heirs.push_back(std::max<Node>(node - 1, 1));
  heirs.push_back(1);
  Batch candidates;
  for (const Node heir : heirs) candidates.push_back(without_nodes(c, node, node, heir));
  return candidates;
}

// The gate becomes the last input and keeps its value, so no other node's value changes.
Batch turn_a_gate_into_an_input(const Computation& c, std::size_t site) {
  const Node node = c.graph.inputs + 1 + site;
  const auto renumber = [&](Node& v) {
    if (!c.graph.is_input(v) && v <= node) v = v == node ? c.graph.inputs + 1 : v + 1;
  };
  Computation result = c;
  result.input.push_back(node_values(c.graph, c.input)[node - 1]);
  ++result.graph.inputs;
  erase_at(result.graph.gates, site);
  for (Gate& gate : result.graph.gates) std::ranges::for_each(gate.arguments, renumber);
  std::ranges::for_each(result.graph.outputs, renumber);
  return {without_unused_functions(std::move(result))};
}

Batch lower_an_arity(const Computation& c, std::size_t site) {
  const Node node = c.graph.size() - site;
  const Word values = node_values(c.graph, c.input);
  const Operation f = operation_at(c.graph, node);
  Batch candidates;
  for (std::size_t i = f.arity; i-- > 0;) {
    std::vector<Node> arguments = c.graph.gate(node).arguments;
    const Operation lower = without_argument(f, i, values[arguments[i] - 1]);
    erase_at(arguments, i);
    candidates.push_back(with_gate(c, node, lower.function, arguments));
  }
  return candidates;
}

// A failure may depend on how the arities of one function differ.
Batch lower_every_arity(const Computation& c, std::size_t site) {
  Computation lower = c;
  for (Gate& gate : lower.graph.gates) {
    if (gate.function == site && !gate.arguments.empty()) gate.arguments.pop_back();
  }
  return {lower};
}

Batch drop_a_symbol(const Computation& c, std::size_t site) {
  if (c.graph.alphabet == 1) return {};
  const Computation result = without_symbol(c, c.graph.alphabet - 1 - site);
  // The others are renumbered, so the symbol that mattered may now be a different one.
  Computation rotated = result;
  for (Symbol& symbol : rotated.input) symbol = (symbol + 1) % result.graph.alphabet;
  return {result, rotated};
}

Batch drop_or_lower_an_output(const Computation& c, std::size_t site) {
  Batch candidates{c};
  erase_at(candidates.back().graph.outputs, site);
  for (const Node lower : {Node{1}, c.graph.outputs[site] - 1}) {
    candidates.emplace_back(c).graph.outputs[site] = lower;
  }
  return candidates;
}

// A family may change its value as it loses arguments. A constant does not.
Batch turn_a_gate_into_a_constant(const Computation& c, std::size_t site) {
  const Node node = c.graph.size() - site;
  return {with_gate(c, node, constant_function(node_values(c.graph, c.input)[node - 1]), {})};
}

// A function that loses an argument or a symbol may stop telling a wrong argument from the right
// one. These two passes put a detector in its place.
Batch lower_an_arity_with_a_detector(const Computation& c, std::size_t site) {
  const Word values = node_values(c.graph, c.input);
  Batch candidates = lower_an_arity(c, site);
  for (Computation& lower : candidates) lower = with_detector(lower, c.graph.size() - site, values);
  return candidates;
}

Batch drop_a_symbol_with_detectors(const Computation& c, std::size_t site) {
  if (c.graph.alphabet == 1) return {};
  const Symbol dropped = c.graph.alphabet - 1 - site;
  Word values = node_values(c.graph, c.input);
  for (Symbol& value : values) value = renumbered(value, dropped);
  return {with_detectors(without_symbol(c, dropped), values)};
}

// An input counts as smaller than a constant, so it becomes one only as another input goes.
Batch trade_inputs_for_constants(const Computation& c, std::size_t site) {
  if (c.graph.inputs < 2) return {};
  const Computation rest = without_inputs(without_nodes(c, site + 1, site + 1, 1));
  return {with_detectors(rest, node_values(rest.graph, {}))};
}

Batch simplify_a_function(const Computation& c, std::size_t site) {
  const Graph& graph = c.graph;
  Batch candidates{without_unused_functions(c)};
  const auto user = std::ranges::find(graph.gates, site, &Gate::function);
  if (user == graph.gates.end()) return candidates;
  for (std::size_t other = 0; other < graph.functions.size(); ++other) {
    Computation merged = c;
    for (Gate& gate : merged.graph.gates)
      gate.function = gate.function == site ? other : gate.function;
    candidates.push_back(without_unused_functions(std::move(merged)));
  }
  const Operation f{graph.functions[site], user->arguments.size(), graph.alphabet};
  for (const Function& function : simpler_functions(f)) {
    candidates.emplace_back(c).graph.functions[site] = function;
  }
  return candidates;
}

Batch lower_an_argument(const Computation& c, std::size_t site) {
  const std::vector<Node>& arguments = c.graph.gates[site].arguments;
  Batch candidates;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    for (const Node lower : {Node{1}, arguments[i] - 1}) {
      candidates.emplace_back(c).graph.gates[site].arguments[i] = lower;
    }
  }
  return candidates;
}

Batch lower_an_input(const Computation& c, std::size_t site) {
  Batch candidates;
  for (Symbol lower = 0; lower < c.input[site]; ++lower) {
    candidates.emplace_back(c).input[site] = lower;
  }
  return candidates;
}

Batch start_afresh(const Computation& c, std::size_t site) {
  const Computation& fresh = small_computations()[site];
  // A failure that has kept a second symbol through every other pass is likely to need it.
  if (fresh.graph.alphabet == 1 && c.graph.alphabet > 1) return {};
  return {fresh};
}

struct Pass {
  std::size_t sites;
  Batch (*candidates)(const Computation&, std::size_t site);
};

std::vector<Pass> passes_for(const Graph& graph) {
  return {{graph.size(), delete_a_run},
          {graph.size(), delete_a_node},
          {graph.alphabet, drop_a_symbol},
          {graph.gates.size(), lower_an_arity},
          {graph.functions.size(), lower_every_arity},
          {graph.outputs.size(), drop_or_lower_an_output},
          {graph.gates.size(), turn_a_gate_into_an_input},
          {graph.gates.size(), turn_a_gate_into_a_constant},
          {graph.gates.size(), lower_an_arity_with_a_detector},
          {graph.alphabet, drop_a_symbol_with_detectors},
          {graph.functions.size(), simplify_a_function},
          {graph.gates.size(), lower_an_argument},
          {graph.inputs, lower_an_input},
          {graph.inputs, trade_inputs_for_constants},
          {small_computations().size(), start_afresh}};
}

// Walks through the passes and their sites. A pass may offer anything: this is the one place that
// keeps only the valid and the smaller.
class Shrinks {
 public:
  Shrinks(const Computation& computation, GraphOptions options)
      : computation_(computation),
        options_(std::move(options)),
        passes_(passes_for(computation.graph)) {}

  std::optional<Computation> operator()() {
    while (true) {
      while (next_ < batch_.size()) {
        const auto current = batch_.begin() + static_cast<std::ptrdiff_t>(next_++);
        if (std::find(batch_.begin(), current, *current) == current &&
            admits(options_, current->graph) && is_smaller(*current, computation_)) {
          return *current;
        }
      }
      while (pass_ < passes_.size() && site_ == passes_[pass_].sites) {
        ++pass_;
        site_ = 0;
      }
      if (pass_ == passes_.size()) return std::nullopt;
      batch_ = passes_[pass_].candidates(computation_, site_++);
      next_ = 0;
    }
  }

 private:
  Computation computation_;
  GraphOptions options_;
  std::vector<Pass> passes_;
  std::size_t pass_ = 0;
  std::size_t site_ = 0;
  Batch batch_;
  std::size_t next_ = 0;
};

}  // namespace

Candidates<Computation> shrink_computation(const Computation& computation,
                                           const GraphOptions& options) {
  return Shrinks(computation, options);
}

}  // namespace lemmacheck::gen::detail
