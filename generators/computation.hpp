#pragma once

#include "lib/graph/graph.hpp"

namespace lemmacheck {

/// A graph and an input for it. They shrink together.
struct Computation {
  Graph graph;
  Word input;

  friend bool operator==(const Computation&, const Computation&) = default;
};

}  // namespace lemmacheck
