#include "generators/detail/small_graphs.hpp"

#include <algorithm>

#include "generators/detail/smaller.hpp"

namespace lemmacheck::gen::detail {
namespace {

constexpr std::size_t most_inputs_and_outputs = 6;

// Inputs and outputs differ from one another where they can, since that shows more.
Computation bare(std::size_t symbols, std::size_t inputs, std::size_t outputs) {
  Computation c{{.alphabet = symbols, .inputs = inputs}, Word(inputs)};
  if (inputs > 0) c.input.front() = symbols - 1;
  for (std::size_t j = outputs; j-- > 0;)
    c.graph.outputs.push_back(1 + j % std::max<std::size_t>(inputs, 1));
  return c;
}

std::vector<Computation> make_list() {
  std::vector<Computation> all;
  for (const std::size_t symbols : {1U, 2U}) {
    for (std::size_t inputs = 1; inputs < most_inputs_and_outputs; ++inputs) {
      for (std::size_t outputs = 1; inputs + outputs <= most_inputs_and_outputs; ++outputs)
        all.push_back(bare(symbols, inputs, outputs));
    }
    // The first node is an input or a constant. The second is a constant, or reads the first.
    const Function function = function_of(symbols == 1 ? Family::sum : Family::logical_and);
    for (const std::size_t inputs : {0U, 1U}) {
      Computation first = bare(symbols, inputs, 1);
      if (inputs == 0) first.graph.add_gate(function, {});
      if (inputs == 0) all.push_back(first);
      for (const std::size_t arity : {0U, 1U})
        all.emplace_back(first).graph.add_gate(function, std::vector<Node>(arity, 1));
    }
  }
  std::ranges::stable_sort(
      all, [](const Computation& a, const Computation& b) { return is_smaller(a, b); });
  return all;
}

}  // namespace

const std::vector<Computation>& small_computations() {
  static const std::vector<Computation> all = make_list();
  return all;
}

}  // namespace lemmacheck::gen::detail
