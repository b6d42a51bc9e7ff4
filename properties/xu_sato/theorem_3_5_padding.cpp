// Theorem 3.5: nodes with fewer predecessors than there are heads, or than their function takes.

#include "properties/xu_sato/cot_trial.hpp"

namespace lemmacheck::xu_sato {
namespace {

// pred(v) = (j_1, …, j_d, 0), at the positions from `first` to `last`.
void pad_with_zeros(Trial& trial, Position first, Position last) {
  const Graph& graph = trial.plan.graph;
  for (Position i = first; i <= last; ++i) {
    const std::size_t arity = graph.is_input(i + 1) ? 0 : graph.gate(i + 1).arguments.size();
    for (std::size_t h = arity; h < trial.plan.heads; ++h)
      trial.model.positional.set(i, trial.plan.predecessor(h), sbin(trial.plan.precision, 0));
  }
}

// Only where a token is decoded, so the failure cannot be put down to an idle position. It is in
// the first softmax, whose q and k are printed, so none of our other weights has run.
const Claim zero_padding{
    theorem_3_5.printed("cot.zero_padding_refuted", {42},
                        "With predecessors padded by index 0, each head's softmax is defined.",
                        {.fails_at = {"Eq. 42", "softmax"},
                         .control = "cot.retrieval",
                         .domain = small_circuits_domain}),
    small_circuits().in_fixed_point(least_bits, 0).with("distortion", undistorted),
    on_trial([](Trial& trial) {
      pad_with_zeros(trial, trial.plan.graph.inputs, trial.plan.graph.size() - 1);
      trial.for_each_step([](Position, const Trace&) {});  // which expects every softmax defined
    })};

// The last node by (51), where f takes C_f arguments and the padding has this value.
Symbol padded_output(const Graph& graph, Word values, Symbol padding) {
  for (const Gate& gate : graph.gates) {
    const Operation f = operations_of(graph).at(gate.function);
    Word arguments;
    for (const Node node : gate.arguments) arguments.push_back(values.at(node - 1));
    arguments.resize(f.arity, padding);
    values.push_back(f(arguments));
  }
  return values.back();
}

std::vector<Graph> two_majorities() {
  Graph graph{.inputs = 5};
  const Node first = graph.add_gate(function_of(Family::majority), {1, 2, 3});
  graph.outputs = {graph.add_gate(function_of(Family::majority), {1, 2, 4, 5, first})};
  return {graph};
}

const Claim two_arities{
    theorem_3_5.printed(
        "cot.two_arities_refuted", {49, 51, 52},
        "With some symbol as padding, (51) gives the output on every input.",
        {.fails_at = {"Eq. 51"}, .control = "cot.line_51", .domain = "MAJORITY of 3 and of 5"}),
    for_all("graph", two_majorities), [](const Graph& graph) {
      const std::vector<Word> inputs = all_words(graph.alphabet, graph.inputs);
      std::string failures;
      for (Symbol c = 0; c < graph.alphabet; ++c) {
        const auto x = std::ranges::find_if(inputs, [&](const Word& w) {
          return padded_output(graph, w, c) != node_values(graph, w).back();
        });
        if (x == inputs.end()) return;
        failures += "\npadding " + std::to_string(c) + " fails at x = " + detail::notation(*x);
      }
      throw Mismatch({"Eq. 51"}, {}, "a symbol that works", "none", failures);
    }};

const Claim zero_padding_in_prompt{
    theorem_3_5.reading(
        "cot.zero_padding_in_prompt_refuted", {42},
        "Each softmax is defined if only the predecessors of inputs are padded by 0.",
        {.fails_at = {"Eq. 42", "softmax"}, .control = "cot.induction_step"}),
    fixed_point_trials(fair()), on_trial([](Trial& trial) {
      pad_with_zeros(trial, 1, trial.plan.graph.inputs - 1);
      check_induction_step(trial);
    })};

const Claim zero_padding_hardmax{
    theorem_3_5.reading("cot.zero_padding_exact", {42},
                        "Under hardmax, padding by 0 fetches a mixture that the gate discards."),
    computations().in_exact_arithmetic().with("distortion", gen::distortion()),
    on_trial([](Trial& trial) {
      pad_with_zeros(trial, 1, trial.plan.graph.size() - 1);
      check_induction_step(trial);
    })};

// (52), from an h^(0.5) that has a zero block for each missing predecessor.
void check_with_zero_blocks(const Trial& trial) {
  const Graph& graph = trial.plan.graph;
  for (Position i = graph.inputs; i < graph.size(); ++i) {
    const Word fetched = trial.arguments(i, graph.gate(i + 1).arguments.size());
    Vector state = trial.state(i, trial.value(i), one_hot(fetched, graph.alphabet));
    for (const Layer& layer : trial.model.layers)
      state = apply_layer(layer.feed_forward, state, trial.numbers);
    expect_equal({"Eq. 52", i, 3, "token"}, slice(state, trial.plan.token), trial.value(i + 1));
  }
}

const Claim zero_over_zero{
    theorem_3_5.reading("cot.zero_over_zero_as_zero", {52},
                        "(52) holds if a padded head gives 0, as it would with 0/0 defined as 0."),
    fixed_point_trials(), on_trial(check_with_zero_blocks)};

// One label for a function at all its arities, so that FF_j takes C_j arguments at every node.
Trial& with_shared_labels(Trial& trial) {
  trial.recompile(with_outputs_last(with_an_input(trial.given.graph)), trial.plan.precision);
  return trial;
}

const Claim padded_by_a_value{
    theorem_3_5.reading("cot.two_arities_padded_by_value_refuted", {49, 50, 52},
                        "(52) holds with one label per function, if a missing argument is v_1(x).",
                        {.fails_at = {"Eq. 52", "token"}, .control = "cot.induction_step"}),
    trials(fair({}, 0)),
    on_trial([](Trial& trial) { check_induction_step(with_shared_labels(trial)); })};

const Claim padded_by_zeros{
    theorem_3_5.reading(
        "cot.two_arities_padded_by_zeros_refuted", {49, 50, 52},
        "(52) holds with one label per function, if a missing argument is a vector of zeros.",
        {.fails_at = {"Eq. 52", "token"}, .control = "cot.zero_over_zero_as_zero"}),
    fixed_point_trials(fair({}, 0)),
    on_trial([](Trial& trial) { check_with_zero_blocks(with_shared_labels(trial)); })};

}  // namespace
}  // namespace lemmacheck::xu_sato
