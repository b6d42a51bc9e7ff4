// The graph shrinker reaches the smallest case of mistakes whose smallest case is plain to see.

#include <algorithm>

#include <gtest/gtest.h>
#include <lemmacheck.hpp>

#include "generators/detail/smaller.hpp"

namespace lemmacheck::test {
namespace {

// Of 100 random computations on which the mistake shows, how many shrink to this size.
int runs_that_reach(std::size_t least_size, Graph (*mistaken)(Graph)) {
  const auto shows = [&](const Computation& c) {
    return evaluate(mistaken(c.graph), c.input) != evaluate(c.graph, c.input);
  };
  const rc::Gen<Computation> failing =
      rc::gen::suchThat(gen::computation({.nodes = {1, 16}}), shows);
  int count = 0;
  for (std::uint64_t seed = 1; seed <= 100; ++seed) {
    const Computation shrunk = rc::shrinkable::findLocalMin(failing(rc::Random(seed)), shows).first;
    count += gen::detail::size_of(shrunk.graph) == least_size ? 1 : 0;
  }
  return count;
}

// Two nodes that differ, on two symbols, and an output gate that reads both: 3 + 2 + 1 + 2.
TEST(SmallestCase, OfArgumentsReadBackwards) {
  const auto mistaken = [](Graph graph) {
    for (Gate& gate : graph.gates) std::ranges::reverse(gate.arguments);
    return graph;
  };
  EXPECT_GE(runs_that_reach(8, mistaken), 95);
}

// Two nodes that differ, on two symbols, and the first is the output: 2 + 0 + 1 + 2.
TEST(SmallestCase, OfTheLastNodeTakenForEveryOutput) {
  const auto mistaken = [](Graph graph) {
    std::ranges::fill(graph.outputs, graph.size());
    return graph;
  };
  EXPECT_GE(runs_that_reach(5, mistaken), 95);
}

}  // namespace
}  // namespace lemmacheck::test
