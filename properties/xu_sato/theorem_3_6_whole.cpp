// Theorem 3.6 of Xu and Sato, repaired and whole, for what `compile_latent` gives. The proof is the
// paper's: an induction on the passes, with the invariant (61) to (63). The model's width grows
// with the graph, so each graph has a proof of its own, in which its input and s are unknown.

#include "lib/construct/detail/latent_parts.hpp"
#include "properties/under_test.hpp"
#include "properties/xu_sato/notation.hpp"

namespace lemmacheck::xu_sato {
namespace {

std::vector<Graph> listed_graphs() {
  const auto gate = [](Graph& graph, Family family, std::vector<Node> arguments) {
    return graph.add_gate(function_of(family), std::move(arguments));
  };
  // A half adder, whose sum takes two levels.
  Graph adder{.inputs = 2};
  const Node carry = gate(adder, Family::logical_and, {1, 2});
  const Node neither = gate(adder, Family::logical_nor, {1, 2});
  adder.outputs = {gate(adder, Family::logical_nor, {carry, neither}), carry};

  // On three symbols, with a constant, a repeated argument and an input as an output.
  Graph sums{.alphabet = 3, .inputs = 1};
  const Node two = sums.add_gate({"two", Table{0, {2}}}, {});
  const Node square = gate(sums, Family::product, {1, 1});
  sums.outputs = {1, gate(sums, Family::sum, {square, two})};
  return {adder, sums};
}

// What the invariant says of each block, from the graph alone.
class Invariant {
 public:
  Invariant(const Graph& graph, RealVector input)
      : graph_(graph), depths_(node_depths(graph)), values_(std::move(input)) {
    for (const Gate& gate : graph.gates) {
      RealVector table;
      for (const Word& row : all_words(graph.alphabet, gate.arguments.size()))
        table.emplace_back(evaluate(graph.functions[gate.function], row, graph.alphabet));
      RealVector arguments;
      for (const Node node : gate.arguments) arguments.push_back(values_[node - 1]);
      values_.push_back(looked_up(table, graph.alphabet, arguments));
    }
  }

  RealVector outputs() const {
    RealVector values;
    for (const Node node : graph_.outputs) values.push_back(values_[node - 1]);
    return values;
  }

  // The blocks from `values` to `output` after pass k, at a position that shows output j, from 0.
  RealVector after(const Real& k, const Real& j, const Real& own_token) const {
    std::vector<RealVector> blocks;
    for (Node node = 1; node <= graph_.size(); ++node) {
      // Before the first pass, each input slot holds the position's own token (65).
      blocks.push_back(graph_.is_input(node)
                           ? choose(k == 0, one_hot(own_token, graph_.alphabet), slot(node, k))
                           : slot(node, k));
    }
    for (const std::size_t depth : depths_) blocks.push_back({depth > k});
    for (const Gate& gate : graph_.gates) {
      for (const Node node : gate.arguments) blocks.push_back(slot(node, k - 1));
    }
    RealVector shown(graph_.alphabet);
    for (std::size_t output = 0; output < graph_.outputs.size(); ++output)
      shown = choose(k >= 1 && j == output, slot(graph_.outputs[output], k), shown);
    return joined({joined(blocks), shown});
  }

 private:
  // t_(i,k)·e(v_i(x)). In (61) the value lags one pass behind, but in our model it does not.
  RealVector slot(Node node, const Real& k) const {
    return choose(depths_[node - 1] <= k, one_hot(values_[node - 1], graph_.alphabet),
                  RealVector(graph_.alphabet));
  }

  const Graph& graph_;
  std::vector<std::size_t> depths_;
  RealVector values_;
};

AnyWord padded(RealVector input, const LatentProgram& program) {
  input.resize(program.prompt);
  return input;
}

RealVector last_of(const AnyWord& word, std::size_t count) {
  RealVector entries;
  for (std::size_t back = count; back-- > 0;) entries.push_back(word[word.length() - back]);
  return entries;
}

void loops_to_the_outputs(const Graph& graph, const NumberSystem& numbers, const RealVector& input,
                          const Real& loops) {
  const LatentProgram program = compile_latent(graph, Latent::looped);
  RC_PRE(loops >= program.passes);
  const Invariant invariant(graph, input);
  const AnyWord prompt = padded(input, program);
  const auto state = [&](const Real& k, const Real& i) {
    const Real output = i - (program.prompt - program.outputs) - 1;
    return joined({one_hot(i - 1, graph.inputs), one_hot(output, program.outputs),
                   invariant.after(k, output, prompt[i])});
  };
  const AnyWord decoded = looped(under_test(program.model), prompt, loops, numbers, state);
  expect_equal({"Eq. 74"}, last_of(decoded, program.outputs), invariant.outputs());
}

void thinks_to_the_outputs(const Graph& graph, const NumberSystem& numbers,
                           const RealVector& input) {
  const LatentProgram program = compile_latent(graph, Latent::coconut);
  const Invariant invariant(graph, input);
  // A thought inherits `keep` from the one before it, and PE adds 1. It clears `select`.
  const auto thought = [&](const Real& t) {
    RealVector keep = one_hot(Real(program.prompt - 1), graph.inputs);
    for (Real& x : keep) x = numbers.nearest(x + t - 1);
    const Real output = t - (program.passes - program.outputs) - 1;
    return joined({keep, RealVector(program.outputs), invariant.after(t, output, 0)});
  };
  const AnyWord decoded = continuous_thought(under_test(program.model), padded(input, program),
                                             program.passes, numbers, thought);
  expect_equal({"Eq. 79"}, last_of(decoded, program.outputs), invariant.outputs());
}

auto inputs_of_listed_graphs() {
  return for_all("graph", listed_graphs)
      .proved_in(Solver::every_precision(2))
      .with_tokens(
          "input", [](const Graph& graph) { return graph.inputs; },
          [](const Graph& graph) { return graph.alphabet; });
}

const Claim whole_looped{
    theorem_3_6.repaired("looped.whole_theorem", {61, 62, 63, 74},
                         "For every s ≥ 2, each loop keeps the invariant, and after depth(G) loops "
                         "or more the last positions decode the outputs.",
                         {.domain = "every s ≥ 2, input and number of loops, on two graphs of "
                                    "depth 2. Other graphs are only sampled"}),
    inputs_of_listed_graphs().with_count("loops"), loops_to_the_outputs};

const Claim whole_coconut{
    theorem_3_6.repaired(
        "coconut.whole_theorem", {61, 62, 63, 79},
        "For every s ≥ 2, each thought keeps the invariant, and the last thoughts decode the "
        "outputs.",
        {.domain =
             "every s ≥ 2 and input, on two graphs of depth 2. Other graphs are only sampled"}),
    inputs_of_listed_graphs(), thinks_to_the_outputs};

}  // namespace
}  // namespace lemmacheck::xu_sato
