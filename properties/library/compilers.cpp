// What the theorems do not ask of our compilers: wide gates, large graphs and exact inner states.

#include "properties/xu_sato/cot_trial.hpp"
#include "properties/xu_sato/latent_trial.hpp"

namespace lemmacheck::xu_sato {
namespace {

const Claim wide{
    theorem_3_5.library("cot.wide_gates", {52},
                        "The compiler is right for fan-ins up to 12 and s up to 64."),
    computations({.alphabet = {2, 3}, .nodes = {1, 12}, .max_arity = 12, .max_rows = SIZE_MAX})
        .in_both_arithmetics(least_bits),
    check_compiled};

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
    theorem_3_5.library(
        "cot.large_graphs", {52, 54},
        "On 10^4 to 10^5 nodes, the fast engine's logits are exactly e(v) at every step.",
        {.cases = 48, .shrink_budget = 50, .is_long = true}),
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

// In the latent models, the clamp or the gate would hide a wrong weight in these states.

void put(Vector& state, const Block& block, const Vector& values) {
  for (std::size_t i = 0; i < block.size; ++i) state[block[i]] = values.at(i);
}

// (65): the position's token is in every input slot.
Vector embedded(const LatentTrial& trial, Position i, Symbol token) {
  Vector state = trial.state(1, i, 1);
  for (Node node = 1; node <= trial.given.graph.inputs; ++node)
    put(state, trial.plan.value(node), one_hot(token, trial.given.graph.alphabet));
  return state;
}

// The state after the head. An input is held by its own position and by every thought, and each of
// those adds [1/visible]·2P times it.
Vector attended(const LatentTrial& trial, std::size_t pass, Position i) {
  const NumberSystem& numbers = trial.numbers;
  const std::size_t visible = std::max(i, trial.prompt);
  const Rational share =
      numbers.round(numbers.round(1 / numbers.round(visible)) * numbers.round(2 * trial.prompt));
  const Rational sum = numbers.round((1 + visible - trial.prompt) * share);
  Vector state = trial.state(pass, i, 1);
  for (Node node = 1; node <= trial.given.graph.inputs; ++node) {
    const Block slot = trial.plan.value(node);
    put(state, slot, rounded(slice(state, slot) + sum * trial.slot(node, 0), numbers));
  }
  return state;
}

// Each gate's slot has gained FF_f of its arguments' slots, ready or not.
Vector applied(const LatentTrial& trial, const std::vector<FeedForward>& networks, std::size_t pass,
               Position i) {
  const Graph& graph = trial.plan.graph;
  Vector state = trial.state(pass, i, 4);
  for (Node node = graph.inputs + 1; node <= graph.size(); ++node) {
    std::vector<Vector> arguments;
    for (const Node argument : graph.gate(node).arguments)
      arguments.push_back(trial.slot(argument, pass - 1));
    if (arguments.empty()) continue;
    const Vector z =
        feed_forward(networks[graph.gate(node).function], concatenate(arguments), trial.numbers);
    put(state, trial.plan.value(node), rounded(trial.slot(node, pass - 1) + z, trial.numbers));
  }
  return state;
}

void check_inner_states(const LatentTrial& trial) {
  const Layout& layout = trial.model.layout;
  std::vector<FeedForward> networks;
  for (const Operation& f : operations_of(trial.plan.graph))
    networks.push_back(trial.approximator(f));
  Word tokens = trial.given.input;
  tokens.resize(trial.prompt);
  const auto visit = [&](std::size_t pass, Position i, const Trace& trace) {
    if (pass == 1)
      expect_equal({"embedding", i, 0}, layout, trace.embedding, embedded(trial, i, tokens[i - 1]));
    if (!trial.is_looped() && i < trial.prompt) return;  // it cannot see all inputs yet
    expect_equal({"attention", i, 2}, layout, trace.layers[1].after_attention,
                 attended(trial, pass, i));
    expect_equal({"functions", i, 3}, layout, trace.layers[2].after_feed_forward,
                 applied(trial, networks, pass, i));
  };
  trial.run_on(tokens, {Engine::reference, visit});
}

const std::string statement =
    "The embedding, the head's output and each raw FF_f are exactly as designed.";

const Claim of_loops{theorem_3_6.library("looped.inner_states", {}, statement), latent_trials(),
                     on_trial(Latent::looped, check_inner_states)};

const Claim of_thoughts{theorem_3_6.library("coconut.inner_states", {}, statement), latent_trials(),
                        on_trial(Latent::coconut, check_inner_states)};

}  // namespace
}  // namespace lemmacheck::xu_sato
