#include "generators/digraphs.hpp"

#include <algorithm>
#include <numeric>
#include <ostream>
#include <set>

#include "generators/detail/require_range.hpp"
#include "generators/detail/structural.hpp"
#include "lib/detail/refuse.hpp"

namespace lemmacheck {
namespace {

void rename_vertices(Digraph& graph, const std::function<Symbol(Symbol)>& name) {
  for (auto& [from, to] : graph.edges) std::tie(from, to) = std::pair(name(from), name(to));
  for (Symbol& target : graph.targets) target = name(target);
  graph.source = name(graph.source);
}

// Until they are renamed, the vertices are in this order: a core of random edges around the source
// 0, a path that leaves the core, and from `open` on, vertices that neither of those enters. A
// trivial graph has the source as a target, and may have no edge. Below 3 vertices all are trivial.
Digraph sample_digraph(gen::detail::Dice& dice, std::size_t n, bool one_is_reached,
                       bool is_trivial) {
  Digraph graph{n};
  const std::size_t open = one_is_reached ? n - (n > 3 && dice.one_in(4) ? 2 : 1) : n;
  const std::size_t core = dice.one_in(4) ? dice.between(1, open) : open - dice.below(2);
  const auto percent = dice.pick<std::size_t>({0, 0, 20, 50, 100, 100, 100});
  for (Symbol from = 0; from < n; ++from) {
    for (Symbol to = 0; to < n; ++to) {
      const bool is_on_path =
          to == from + 1 && to < open && (to >= core || to == 1 || dice.one_in(2));
      const bool is_in_core = from < core && to < core && dice.below(100) < percent;
      if (from != to &&
          (is_on_path || is_in_core || (from >= open && percent > 0 && dice.one_in(2 * n))))
        graph.edges.push_back({from, to});
    }
  }
  if (is_trivial && dice.one_in(3)) graph.edges.clear();
  graph.targets = {0, n - 1};
  if (!is_trivial)
    graph.targets[0] = one_is_reached ? reached(graph).back() : dice.between(1, n - 2);
  Word names(n);
  std::iota(names.begin(), names.end(), 0);
  dice.shuffle(names);
  dice.shuffle(graph.edges);
  dice.shuffle(graph.targets);
  rename_vertices(graph, [&](Symbol v) { return names[v]; });
  return graph;
}

std::size_t targets_reached(const Digraph& graph) {
  return static_cast<std::size_t>(
      std::ranges::count_if(graph.targets, [&](Symbol v) { return reaches(graph, v); }));
}

}  // namespace

Word reached(const Digraph& graph, std::size_t steps) {
  std::set<Symbol> all{graph.source};
  for (std::set<Symbol> before; steps > 0 && before != all; --steps) {
    before = all;
    for (const auto& [from, to] : graph.edges) {
      if (before.contains(from)) all.insert(to);
    }
  }
  return {all.begin(), all.end()};
}

bool reaches(const Digraph& graph, Symbol vertex, std::size_t steps) {
  return std::ranges::binary_search(reached(graph, steps), vertex);
}

void validate(const Digraph& graph) {
  Digraph copy = graph;
  rename_vertices(copy, [&](Symbol v) {
    if (v >= graph.vertices) detail::refuse("vertex {} is not one of the {}", v, graph.vertices);
    return v;
  });
}

void classify(Classes& classes, const Digraph& graph) {
  const std::size_t count = reached(graph).size();
  std::size_t depth = 0;
  while (reached(graph, depth).size() < count) ++depth;
  const Word near = reached(graph, 1);
  const auto inside =
      static_cast<std::size_t>(std::ranges::count_if(graph.edges, [&](const Digraph::Edge& e) {
        return std::ranges::binary_search(near, e.from) && std::ranges::binary_search(near, e.to);
      }));
  classes.count("vertices", graph.vertices);
  classes.count("depth", depth);
  classes.has(near.size() > 2 && inside == near.size() * (near.size() - 1),
              "a complete graph around the source");
  classes.has(graph.edges.empty(), "no edge");
  classes.has(std::ranges::count(graph.targets, graph.source) > 0, "the source as a target");
  classes.has(graph.edges.size() <= 2, "at most 2 edges");
  classes.has(count < graph.vertices, "an unreachable vertex");
}

std::ostream& operator<<(std::ostream& out, const Digraph& graph) {
  std::vector<std::string> edges;
  for (const auto& [from, to] : graph.edges) edges.push_back(fmt::format("{}→{}", from, to));
  out << fmt::format("{} vertices, root {}, candidates ({})", graph.vertices, graph.source,
                     fmt::join(graph.targets, ", "));
  for (std::size_t i = 0; i < edges.size(); ++i) out << (i % 12 == 0 ? '\n' : ' ') << edges[i];
  return out;
}

rc::Gen<Digraph> gen::digraph(Range vertices, bool one_is_reached) {
  const std::size_t least = std::max<std::size_t>(vertices.least, one_is_reached ? 2 : 1);
  const auto sample = [=](detail::Dice& dice) {
    detail::require_range({least, vertices.most},
                          "the vertices of a graph with a source and two targets");
    const std::size_t n = dice.between(least, vertices.most);
    return sample_digraph(dice, n, one_is_reached, n < 3 || (least < 3 && dice.one_in(8)));
  };
  return detail::structural<Digraph>(sample, [=](const Digraph& graph) {
    std::vector<Digraph> smaller;
    for (Symbol gone = 0; gone < graph.vertices && graph.vertices > least; ++gone) {
      if (gone == graph.source || std::ranges::count(graph.targets, gone) > 0) continue;
      Digraph& next = smaller.emplace_back(graph);
      std::erase_if(next.edges,
                    [&](const Digraph::Edge& e) { return e.from == gone || e.to == gone; });
      rename_vertices(next, [&](Symbol v) { return v > gone ? v - 1 : v; });
      --next.vertices;
    }
    for (const Digraph::Edge& edge : graph.edges)
      std::erase(smaller.emplace_back(graph).edges, edge);
    std::erase_if(
        smaller, [&](const Digraph& next) { return one_is_reached && targets_reached(next) != 1; });
    return smaller;
  });
}

}  // namespace lemmacheck
