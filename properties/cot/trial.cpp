#include "properties/cot/trial.hpp"

#include <numeric>

#include "properties/paper/under_test.hpp"

namespace lemmacheck::paper {
namespace {

// Numbers past 63 bits are slow, so the highest precisions are left to one claim.
constexpr int most_bits = 24;

int least_precision(const Computation& computation) { return cot_precision(computation.graph); }

auto computations(const gen::GraphOptions& options) {
  return for_all("graph", gen::computation(options));
}

}  // namespace

TrialCases trials(const gen::GraphOptions& options) {
  return computations(options)
      .in_both_arithmetics(least_precision, most_bits)
      .with("distortion", gen::distortion());
}

TrialCases fixed_point_trials(const gen::GraphOptions& options) {
  return computations(options)
      .in_fixed_point(least_precision, most_bits)
      .with("distortion", gen::distortion());
}

TrialCases exact_trials(const gen::GraphOptions& options) {
  return computations(options).in_exact_arithmetic().with("distortion", gen::distortion());
}

Trial::Trial(const Computation& computation, const NumberSystem& arithmetic,
             const Distortion& distortion)
    : given(computation),
      numbers(arithmetic),
      approximator(distortion == Distortion{} ? exact_approximator
                                              : distorted(distortion, arithmetic)) {
  RC_PRE(is_within(distortion, {1, 3}));
  recompile(normalise_for_cot(given.graph),
            numbers.is_exact() ? least_precision(given) : numbers.precision());
}

void Trial::recompile(const Graph& graph, int s) {
  if (!numbers.is_exact()) numbers = NumberSystem::fixed(s);
  plan = plan_cot(graph, s);
  model = under_test(assemble_cot(plan, approximator));
  values = node_values(graph, given.input.empty() ? Word{0} : given.input);
}

void Trial::feed(Position first, const std::function<void(Position, const Trace&)>& visit) const {
  if (given.graph.inputs == 0) RC_LOG("a dummy input comes first, so node numbers are one higher");
  if (plan.graph.gates.size() > given.graph.gates.size())
    RC_LOG("identity gates are appended, to put the outputs last");
  Decoder decoder(model, numbers, Engine::reference);
  for (Position i = 1; i < values.size(); ++i) {
    const Trace trace =
        expect_defined("Eq. 42", [&] { return decoder.feed_traced(values[i - 1]); });
    if (i >= first) visit(i, trace);
  }
}

Vector Trial::label(Position i) const {
  const Graph& graph = plan.graph;
  if (graph.is_input(i + 1)) return zeros(graph.functions.size());
  return one_hot(graph.gate(i + 1).function, graph.functions.size());
}

std::vector<Node> Trial::predecessors(Position i) const {
  std::vector<Node> nodes;
  if (!plan.graph.is_input(i + 1)) nodes = plan.graph.gate(i + 1).arguments;
  nodes.resize(max_fan_in(plan.graph), 1);
  return nodes;
}

Word Trial::arguments(Position i, std::size_t count) const {
  Word word;
  for (const Node node : predecessors(i)) word.push_back(values.at(node - 1));
  word.resize(count);
  return word;
}

Vector Trial::state(Position i, const Vector& token, const Vector& rest) const {
  std::vector<Vector> parts{token, label(i), sbin(plan.precision, i)};
  for (const Node node : predecessors(i)) parts.push_back(sbin(plan.precision, node));  // (37)
  parts.push_back(rest);
  Vector whole = concatenate(parts);
  whole.resize(std::max(whole.size(), model.width()));
  return whole;
}

Vector Trial::routed(Position i) const {
  std::vector<Vector> parts;
  for (const Operation& f : plan.labels)
    parts.push_back(one_hot(arguments(i, f.arity), f.alphabet));
  return concatenate(parts);
}

std::size_t total_fan_in(const Graph& graph) {
  std::vector<std::size_t> most(graph.functions.size());
  for (const Gate& gate : graph.gates)
    most[gate.function] = std::max(most[gate.function], gate.arguments.size());
  return std::accumulate(most.begin(), most.end(), std::size_t{0});
}

std::size_t printed_m(const Graph& graph, int s) {
  return graph.alphabet + graph.functions.size() +
         (1 + max_fan_in(graph)) * static_cast<std::size_t>(s) +
         graph.alphabet * total_fan_in(graph);
}

std::function<void(const Computation&, const NumberSystem&, const Distortion&)> on_trial(
    const std::function<void(Trial&)>& check) {
  return [=](const Computation& computation, const NumberSystem& numbers,
             const Distortion& distortion) {
    Trial trial(computation, numbers, distortion);
    check(trial);
  };
}

void check_retrieval(const Trial& trial) {
  trial.for_each_step([&](Position i, const Trace& trace) {
    std::vector<Vector> fetched;
    for (const Node node : trial.predecessors(i)) {
      expect_equal({"Eq. 42", i, 1, "head[" + std::to_string(fetched.size() + 1) + "]"},
                   trace.layers[0].heads.at(fetched.size()).attended, trial.value(node));
      fetched.push_back(trial.value(node));
    }
    expect_equal({"Eq. 45", i, 1}, trial.model.layout, trace.layers[0].after_attention,
                 trial.state(i, trial.value(i), concatenate(fetched)));
  });
}

void check_routing(const Trial& trial) {
  trial.for_each_step([&](Position i, const Trace& trace) {
    expect_equal({"Eq. 46", i, 1}, trial.model.layout, trace.layers[0].after_feed_forward,
                 trial.state(i, trial.value(i), trial.routed(i)));
  });
}

void check_induction_step(const Trial& trial) {
  trial.for_each_step([&](Position i, const Trace& trace) {
    expect_equal({"Eq. 52", i, 3, "token"},
                 slice(trace.layers.back().after_feed_forward, {0, trial.plan.graph.alphabet}),
                 trial.value(i + 1));
  });
}

void check_with_zero_blocks(const Trial& trial) {
  const Graph& graph = trial.plan.graph;
  for (Position i = graph.inputs; i < graph.size(); ++i) {
    const Word fetched = trial.arguments(i, graph.gate(i + 1).arguments.size());
    Vector state = trial.state(i, trial.value(i), one_hot(fetched, graph.alphabet));
    for (const Layer& layer : trial.model.layers)
      state = apply_layer(layer.feed_forward, state, trial.numbers);
    expect_equal({"Eq. 52", i, 3, "token"}, slice(state, {0, graph.alphabet}), trial.value(i + 1));
  }
}

void check_decode(const Trial& trial) {
  const Graph& graph = trial.plan.graph;
  Word tokens(trial.values.begin(),
              trial.values.begin() + static_cast<std::ptrdiff_t>(graph.inputs));
  const auto check_logits = [&](Position i, const Trace& trace) {
    if (i >= graph.inputs)
      expect_equal({"Eq. 53", i, 3, "logits"}, trace.logits, trial.value(i + 1));
  };
  const Word generated = expect_defined("Eq. 42", [&] {
    return chain_of_thought(trial.model, tokens, graph.gates.size(), trial.numbers,
                            {Engine::reference, check_logits});
  });
  tokens.insert(tokens.end(), generated.begin(), generated.end());
  expect_equal({.step = "Eq. 54", .block = "tokens"}, tokens, trial.values);

  const Word expected = evaluate(trial.given.graph, trial.given.input);
  tokens.erase(tokens.begin(), tokens.end() - std::min(std::ssize(tokens), std::ssize(expected)));
  expect_equal({.step = "Theorem 3.5", .block = "answer"}, tokens, expected);
}

}  // namespace lemmacheck::paper
