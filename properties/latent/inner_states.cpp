// Theorem 3.6, repaired: the states that a later layer evens out. A wrong weight that the clamp or
// the gate would hide shows here.

#include "properties/latent/trial.hpp"
#include "properties/paper/notation.hpp"
#include "properties/paper/specs.hpp"

namespace lemmacheck::paper {
namespace {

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

// Each position that holds an input adds [1/visible]·2P of it: its own, and every thought.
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
  (trial.is_looped() ? looped : continuous_thought)(trial.model, tokens, trial.passes,
                                                    trial.numbers, {Engine::reference, visit});
}

Claim inner_states(const std::string& id, Latent kind) {
  return {
      theorem_3_6(id, {}, Subject::library,
                  "The embedding, the head's output and each raw FF_f are exactly as designed."),
      latent_trials(), on_latent_trial(kind, check_inner_states)};
}

const Claim of_loops = inner_states("looped.inner_states", Latent::looped);
const Claim of_thoughts = inner_states("coconut.inner_states", Latent::coconut);

}  // namespace
}  // namespace lemmacheck::paper
