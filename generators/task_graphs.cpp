#include <algorithm>
#include <functional>
#include <stdexcept>

#include <fmt/format.h>

#include "generators/detail/tabulated.hpp"
#include "generators/tasks.hpp"

namespace lemmacheck::gen {
namespace {

using detail::tabulated;
using Nodes = std::vector<Node>;

void require_at_least(std::size_t size, std::size_t least, const char* what) {
  if (size < least)
    throw std::invalid_argument(
        fmt::format("the task needs at least {} {}, not {}", least, what, size));
}

// Joins the leaves from `first` to `last` − 1 by halves. `join` also gets the index of the split.
template <class Leaf, class Join>
auto by_halves(std::size_t first, std::size_t last, const Leaf& leaf, const Join& join)
    -> decltype(leaf(first)) {
  if (last - first == 1) return leaf(first);
  const std::size_t middle = (first + last) / 2;
  const auto left = by_halves(first, middle, leaf, join);
  return join(left, middle, by_halves(middle, last, leaf, join));
}

// Drops the gates that no output depends on.
Graph pruned(const Graph& graph) {
  std::vector<bool> is_needed(graph.size() + 1);
  for (const Node node : graph.outputs) is_needed[node] = true;
  for (Node node = graph.size(); node > graph.inputs; --node) {
    for (const Node argument : graph.gate(node).arguments)
      is_needed[argument] = is_needed[argument] || is_needed[node];
  }
  Graph result{graph.alphabet, graph.inputs};
  Nodes moved(graph.size() + 1);
  const auto renumbered = [&](Nodes nodes) {
    for (Node& node : nodes) node = graph.is_input(node) ? node : moved[node];
    return nodes;
  };
  for (Node node = graph.inputs + 1; node <= graph.size(); ++node) {
    const Gate& gate = graph.gate(node);
    if (is_needed[node])
      moved[node] = result.add_gate(graph.functions[gate.function], renumbered(gate.arguments));
  }
  result.outputs = renumbered(graph.outputs);
  return result;
}

}  // namespace

Graph word_problem_graph(std::size_t permutations) {
  constexpr std::size_t points = 5;
  require_at_least(permutations, 1, "permutation");
  Graph graph{points, points * permutations};
  const Function either =
      tabulated("max", 2, points, [](const Word& x) { return std::max(x[0], x[1]); });
  std::vector<Function> if_equal;
  for (Symbol j = 0; j < points; ++j) {
    if_equal.push_back(tabulated(fmt::format("if_{}", j), 2, points,
                                 [=](const Word& x) { return x[0] == j ? x[1] : 0; }));
  }
  // (f ∘ g)(i) = max_j (f(j) if g(i) = j, else 0).
  const auto compose = [&](const Nodes& f, std::size_t, const Nodes& g) {
    Nodes product;
    for (const Node image : g) {
      product.push_back(by_halves(
          0, points,
          [&](std::size_t j) {
            return graph.add_gate(if_equal[j], {image, f[j]});
          },
          [&](Node a, std::size_t, Node b) {
            return graph.add_gate(either, {a, b});
          }));
    }
    return product;
  };
  const auto given = [](std::size_t k) {
    return Nodes{points * k + 1, points * k + 2, points * k + 3, points * k + 4, points * k + 5};
  };
  graph.outputs = by_halves(0, permutations, given, compose);
  return graph;
}

Graph connectivity_graph(std::size_t vertices) {
  require_at_least(vertices, 2, "vertices");
  Graph graph{2, 0};
  // within[i][j] is the node that says whether a path of at most `reach` edges joins i and j.
  std::vector<Nodes> within(vertices, Nodes(vertices));
  for (std::size_t i = 0; i < vertices; ++i) {
    for (std::size_t j = i + 1; j < vertices; ++j) within[i][j] = within[j][i] = ++graph.inputs;
  }
  for (std::size_t reach = 1; reach < vertices - 1; reach *= 2) {
    const std::vector<Nodes> half = within;
    for (std::size_t i = 0; i < vertices; ++i) {
      for (std::size_t j = i + 1; j < vertices; ++j) {
        Nodes ways{half[i][j]};
        for (std::size_t k = 0; k < vertices; ++k) {
          if (k != i && k != j)
            ways.push_back(
                graph.add_gate(function_of(Family::logical_and), {half[i][k], half[k][j]}));
        }
        within[i][j] = within[j][i] = graph.add_gate(function_of(Family::logical_or), ways);
      }
    }
  }
  graph.outputs = {within.front().back()};
  return pruned(graph);
}

Graph expression_graph(std::size_t operands, std::size_t prime) {
  require_at_least(operands, 1, "operand");
  require_at_least(prime, 5, "symbols");
  for (std::size_t factor = 2; factor * factor <= prime; ++factor) {
    if (prime % factor == 0) throw std::invalid_argument(fmt::format("{} is not prime", prime));
  }
  const Function apply = tabulated("apply", 3, prime, [=](const Word& x) -> Symbol {
    if (x[1] == 0) return (x[0] + x[2]) % prime;
    if (x[1] == 1) return (x[0] + prime - x[2]) % prime;
    if (x[1] == 2) return x[0] * x[2] % prime;
    for (Symbol quotient = 1; x[2] != 0 && quotient < prime; ++quotient) {
      if (quotient * x[2] % prime == x[0]) return quotient;
    }
    return 0;
  });
  Graph graph{prime, 2 * operands - 1};
  graph.outputs = {by_halves(
      0, operands, [](std::size_t k) { return Node{2 * k + 1}; },
      [&](Node a, std::size_t split, Node b) {
        return graph.add_gate(apply, {a, 2 * split, b});
      })};
  return graph;
}

Graph edit_distance_graph(std::size_t length) {
  require_at_least(length, 1, "letter");
  // No distance is above the length, and the words have three letters.
  const std::size_t symbols = std::max<std::size_t>(length + 1, 3);
  const auto binary = [&](const std::string& name,
                          const std::function<Symbol(Symbol, Symbol)>& rule) {
    return tabulated(name, 2, symbols,
                     [&](const Word& x) { return std::min(rule(x[0], x[1]), symbols - 1); });
  };
  const Function differ =
      binary("differ", [](Symbol a, Symbol b) { return a == b ? Symbol{0} : 1; });
  const Function plus = binary("plus", std::plus());
  const Function least = binary("min", [](Symbol a, Symbol b) { return std::min(a, b); });
  const Function step =
      binary("min_of_next", [](Symbol a, Symbol b) { return std::min(a + 1, b); });

  Graph graph{symbols, 2 * length};
  Nodes edge;  // the distances from the empty word
  for (Symbol k = 0; k <= length; ++k) edge.push_back(graph.add_gate(constant_function(k), {}));
  Nodes above = edge;
  for (std::size_t i = 1; i <= length; ++i) {
    Nodes row{edge[i]};
    for (std::size_t j = 1; j <= length; ++j) {
      const Node replaced =
          graph.add_gate(plus, {above[j - 1], graph.add_gate(differ, {i, length + j})});
      row.push_back(
          graph.add_gate(step, {graph.add_gate(least, {above[j], row.back()}), replaced}));
    }
    above = row;
  }
  graph.outputs = {above.back()};
  return graph;
}

}  // namespace lemmacheck::gen
