#pragma once

#include <set>

#include "properties/xu_sato/notation.hpp"

// The cases that claims about several lemmas share.

namespace lemmacheck::xu_sato {

inline auto computations(const gen::GraphOptions& options = {}) {
  return for_all("graph", gen::computation(options));
}

/// Options for a counterexample that the authors would accept: it has two symbols or more, an input
/// and a gate. They limit only the search, so a saved case outside them still replays. A failure
/// that depends only on the number of nodes or outputs can take a `min_depth` of 0.
inline gen::GraphOptions fair(gen::GraphOptions options = {}, std::size_t min_depth = 1) {
  options.alphabet.least = 2;
  options.inputs.least = std::max<std::size_t>(options.inputs.least, 1);
  options.min_depth = min_depth;
  return options;
}
inline constexpr gen::OperationOptions fair_functions{.alphabet = {2, 6}, .arity = {1, 5}};

/// Each of these graphs with each of its inputs.
inline std::vector<Computation> on_every_input(const std::vector<Graph>& graphs) {
  std::vector<Computation> all;
  for (const Graph& graph : graphs) {
    for (const Word& x : all_words(graph.alphabet, graph.inputs)) all.push_back({graph, x});
  }
  return all;
}

/// For findings: circuits that meet Definition 3.1 to the letter, smallest first. No edge is
/// repeated, and the output is the one node that nothing reads.
inline auto small_circuits(std::size_t least_inputs = 1) {
  return for_all("graph", [=] {
    std::vector<Graph> graphs = gen::every_graph(
        {{function_of(Family::logical_not), 1, 2}, {function_of(Family::logical_and), 2, 2}},
        {least_inputs, 2}, {1, 2});
    std::erase_if(graphs, [](const Graph& graph) {
      std::set<Node> read;
      for (const Gate& gate : graph.gates) {
        if (gate.arguments.size() == 2 && gate.arguments[0] >= gate.arguments[1]) return true;
        read.insert(gate.arguments.begin(), gate.arguments.end());
      }
      return read.size() + 1 < graph.size();
    });
    return on_every_input(graphs);
  });
}
inline constexpr const char* small_circuits_domain = "the circuits of up to 2 inputs and 2 gates";

/// Only the exact lookup tables.
inline std::vector<Distortion> undistorted() { return {Distortion{}}; }

/// The least percentage of cases with each kind of graph on which a printed construction fails.
inline const Spec hard_graphs{.covers = {{"graph has: a function at two arities", 15},
                                         {"graph has: a constant", 8},
                                         {"graph has: an output that feeds a gate", 20},
                                         {"graph has: 2^k + 1 nodes", 10},
                                         {"graph depth: 5-8", 5},
                                         {"graph fan-in: 5-8", 5}}};

/// The same, and also for approximators whose errors are as large as (12) allows.
inline const Spec hard_trials = [](Spec spec) {
  spec.covers.insert(spec.covers.end(), {{"distortion error: exactly 1/3", 50},
                                         {"distortion has: a huge value", 25},
                                         {"distortion has: ballast", 25},
                                         {"distortion has: junk", 25},
                                         {"saturations: any", 50}});
  return spec;
}(hard_graphs);

/// Arbitrary weights, and a token for each of their positions.
inline auto random_models(const Cases<NumberSystem>& arithmetic, gen::Range positions = {1, 16}) {
  return arithmetic
      .with("model", [=](auto& numbers) { return gen::transformer(numbers, positions); })
      .with("tokens", [](auto&, const Transformer& model) {
        return gen::word(model.symbols(), model.positional.positions());
      });
}

inline rc::Gen<Word> arguments_of(const Operation& f) { return gen::word(f.alphabet, f.arity); }

/// Functions on one alphabet, as in (19) and (47). One word holds their arguments x_1, x_2, ….
using Operations = std::vector<Operation>;

inline std::size_t total_arity(const Operations& functions) {
  std::size_t total = 0;
  for (const Operation& f : functions) total += f.arity;
  return total;
}

inline auto functions_with_arguments(gen::Range count, gen::OperationOptions options = {}) {
  options.max_rows = 64;
  return for_all("functions", gen::operations(count, options)).with("x", [](const Operations& fs) {
    return gen::word(fs.front().alphabet, total_arity(fs));
  });
}

/// The arguments x_j of each function in turn. Discards the case if the word does not fit the
/// functions.
inline std::vector<Word> split_arguments(const Operations& functions, const Word& x) {
  RC_PRE(!functions.empty() && is_word(x, functions.front().alphabet, total_arity(functions)));
  std::vector<Word> tuples;
  auto next = x.begin();
  for (const Operation& f : functions) {
    RC_PRE(f.alphabet == functions.front().alphabet);
    tuples.emplace_back(next, next + static_cast<std::ptrdiff_t>(f.arity));
    next += static_cast<std::ptrdiff_t>(f.arity);
  }
  return tuples;
}

}  // namespace lemmacheck::xu_sato
