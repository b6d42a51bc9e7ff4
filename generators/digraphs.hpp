#pragma once

#include <iosfwd>

#include <rapidcheck/Gen.h>

#include "generators/class_list.hpp"
#include "generators/range.hpp"
#include "lib/members.hpp"
#include "lib/number/symbol.hpp"

namespace lemmacheck {

/// A directed graph on the vertices 0 to n − 1, with a source and targets.
struct Digraph {
  struct Edge {
    Symbol from = 0, to = 0;
    friend bool operator==(const Edge&, const Edge&) = default;
  };
  std::size_t vertices = 1;
  std::vector<Edge> edges;
  Symbol source = 0;
  Word targets;
  friend bool operator==(const Digraph&, const Digraph&) = default;
};
LEMMACHECK_MEMBERS(Digraph::Edge, from, to);
LEMMACHECK_MEMBERS(Digraph, vertices, edges, source, targets);

/// The vertices within that many edges of the source, in order.
Word reached(const Digraph& graph, std::size_t steps = SIZE_MAX);
bool reaches(const Digraph& graph, Symbol vertex, std::size_t steps = SIZE_MAX);

/// Throws std::invalid_argument if it names a vertex that it lacks.
void validate(const Digraph& graph);
void classify(Classes& classes, const Digraph& graph);
std::ostream& operator<<(std::ostream& out, const Digraph& graph);

namespace gen {

/// Simple graphs from nearly empty to complete: paths, random ones, and cliques with a tail. They
/// have two targets. With `one_is_reached`, exactly one of those can be reached, which needs 2
/// vertices. If the range starts at 3 or more, no target is the source and an edge leaves that.
/// Otherwise the least cases occur too: the source as a target, and a graph with no edge. Shrinks
/// by leaving out vertices and edges.
rc::Gen<Digraph> digraph(Range vertices = {1, 8}, bool one_is_reached = true);

}  // namespace gen
}  // namespace lemmacheck
