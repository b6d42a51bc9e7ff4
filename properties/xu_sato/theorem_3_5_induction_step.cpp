// Theorem 3.5, the induction step. After the values of v_1, …, v_(n+k), three layers give
// e(v_(n+k+1)(x)). So chain of thought evaluates a graph in one step for each gate.

#include "properties/xu_sato/cot_trial.hpp"

namespace lemmacheck::xu_sato {

void check_induction_step(const Trial& trial) {
  trial.log_rewrites();
  Decoder decoder(trial.model, trial.numbers);  // cot.decode runs the reference engine instead
  for (Position i = 1; i < trial.values.size(); ++i) {
    expect_defined("Eq. 42", [&] { return decoder.feed(trial.values[i - 1]); });
    if (i >= trial.plan.graph.inputs)
      expect_equal({"Eq. 52", i, 3, "token"}, slice(decoder.hidden(), trial.plan.token),
                   trial.value(i + 1));
  }
}

namespace {

const Claim induction_step{
    theorem_3_5.repaired(
        "cot.induction_step", {52},
        "After any correct prefix, the first |Σ| coordinates are exactly e(v_(n+k+1)(x)).",
        hard_trials),
    trials(), on_trial(check_induction_step)};

// The weights, with every repair, on the blocks of (36). The next claim holds the compiler to them.
std::vector<Layer> three_layers(const CotPlan& h, const Approximator& ff) {
  std::vector<Head> heads;  // (39)-(43), by Lemma B.5
  for (std::size_t i = 0; i < max_fan_in(h.graph); ++i) {
    const Retrieval blocks{h.predecessor(i), h.position, h.token, h.token, h.slot(i)};
    heads.push_back(retrieval_head(h.layout, blocks, h.precision));
  }
  std::vector<FeedForward> networks;
  std::ranges::transform(h.labels, std::back_inserter(networks), ff);
  const FeedForward functions = place(h.layout, side_by_side(networks), h.arguments, h.values);
  return {Layer{heads, route_arguments(h)},                        // (46)
          Layer{{}, functions + clear(h.layout, h.token)},         // (47), by Lemma B.7
          Layer{{}, gate(h.layout, h.values, h.label, h.token)}};  // (47), by Lemma B.8
}

const Claim layers{
    theorem_3_5.repaired("cot.layers_and_heads",
                         "The compiler gives these three layers, with C_max, 0 and 0 heads."),
    for_all("graph", gen::graph()), [](const Graph& graph) {
      Transformer model = compile_cot(graph).model;
      const std::string compiled = detail::notation(model);
      model.layers = three_layers(detail::plan_cot_compilation(graph), exact_approximator);
      RC_ASSERT(compiled == detail::notation(model));
    }};

// Decodes freely. Every token is its node's value, and the last tokens are the given outputs.
void check_decode(const Trial& trial) {
  const Graph& graph = trial.plan.graph;
  Word tokens = trial.values;
  tokens.resize(graph.inputs);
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

const Claim decode{
    theorem_3_5.repaired("cot.decode", {54},
                         "Decoding emits every node's value in turn, and ends with the outputs.",
                         hard_trials),
    trials(), on_trial(check_decode)};

// The paper puts its outputs last, so only circuits of other kinds need our identity gates.
const Claim outputs_anywhere{
    theorem_3_5.repaired(
        "cot.outputs_anywhere_refuted", {54},
        "The last tokens are the answer even if the outputs are not the last nodes.",
        {.fails_at = {"Theorem 3.5", "answer"}, .control = "cot.decode"}),
    trials(fair({}, 0)), on_trial([](Trial& trial) {
      trial.recompile(with_one_arity_per_function(with_an_input(trial.given.graph)),
                      trial.plan.precision);
      check_decode(trial);
    })};

std::vector<Computation> every_small_computation() {
  const std::vector<Operation> gates{{function_of(Family::logical_not), 1, 2},
                                     {function_of(Family::logical_and), 2, 2},
                                     {function_of(Family::logical_or), 2, 2}};
  return on_every_input(gen::every_graph(gates, {1, 2}, {0, 3}));
}

const Claim small_graphs{
    theorem_3_5.repaired("cot.all_small_graphs", {52, 54},
                         "The induction step and the answer are right on every small circuit.",
                         {.domain = "all graphs of 1 or 2 inputs and up to 3 gates NOT, AND and "
                                    "OR, with all inputs, at the least s"}),
    for_all("graph", every_small_computation).in_both_arithmetics(least_bits, 0), check_compiled};

}  // namespace
}  // namespace lemmacheck::xu_sato
