#pragma once

#include "lib/graph/graph.hpp"
#include "lib/members.hpp"

namespace lemmacheck {

/// A graph and an input for it. They shrink together.
struct Computation {
  Graph graph;
  Word input;

  friend bool operator==(const Computation&, const Computation&) = default;
};
LEMMACHECK_MEMBERS(Computation, graph, input);

/// Throws std::invalid_argument if the input does not fit the graph.
inline void validate(const Computation& c) { detail::validate_input(c.graph, c.input); }

}  // namespace lemmacheck
