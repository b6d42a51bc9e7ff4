// Theorem 3.5 at sizes where a fault in a code's high bits would show.

#include "properties/paper/notation.hpp"

namespace lemmacheck::paper {
namespace {

// Past 2^k nodes, a position's code needs another bit.
const std::vector<std::size_t> sizes{10'000, 16'383, 16'384, 16'385, 32'767, 32'768,
                                     32'769, 65'535, 65'536, 65'537, 100'000};

rc::Gen<Computation> graph_of_size(std::size_t nodes) {
  // Without outputs no identity gate is appended, so the size is exact. Every node is checked.
  return gen::computation({.alphabet = {2, 3},
                           .inputs = {1, 200},
                           .nodes = {nodes, nodes},
                           .outputs = {0, 0},
                           .max_arity = 3});
}

const Claim large{
    {.id = "cot.large_graphs",
     .refs = {"Theorem 3.5", "Eq. 52", "Eq. 54"},
     .subject = Subject::library,
     .statement = "On 10^4 to 10^5 nodes, the fast engine's logits are exactly e(v) at every step.",
     .cases = 48,
     .shrink_budget = 50,
     .is_long = true},
    for_all("N", sizes)
        .with("graph", graph_of_size)
        .in_fixed_point([](std::size_t, const Computation& c) { return cot_precision(c.graph); }, 0)
        .with("distortion", gen::distortion()),
    [](std::size_t, const Computation& c, const NumberSystem& numbers,
       const Distortion& distortion) {
      RC_PRE(c.graph.inputs > 0 && is_within(distortion, {1, 3}));
      const CotProgram program =
          compile_cot(c.graph, {numbers.precision(), distorted(distortion, numbers)});
      const Word values = node_values(c.graph, c.input);
      Decoder decoder(program.model, numbers);
      Symbol decoded = 0;
      for (Position i = 1; i < values.size(); ++i) {
        decoded = decoder.feed(i <= c.input.size() ? c.input[i - 1] : decoded);
        if (i < c.input.size()) continue;
        expect_equal({"Eq. 52", i, 3, "logits"}, decoder.logits(),
                     one_hot(values[i], c.graph.alphabet));
      }
    }};

}  // namespace
}  // namespace lemmacheck::paper
