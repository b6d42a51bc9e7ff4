// Theorem 3.5, beyond theorem_3_5_induction_step.cpp: the compiler gives the weights of that file,
// and free decoding ends with the outputs.

#include "lib/transformer/codes.hpp"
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

const Claim layers{
    theorem_3_5.repaired("cot.layers_and_heads",
                         "The compiler gives the three layers of the induction step, with C_max, 0 "
                         "and 0 heads."),
    for_all("graph", gen::graph()), [](const Graph& graph) {
      const CotPlan plan = detail::plan_cot_compilation(graph);
      Transformer model =
          repaired_model(plan, networks_of(plan, exact_approximator), plan.precision);
      model.positional = cot_positions(plan, plan.graph);
      for (Head& head : model.layers[0].heads) {  // so that their last zero columns are printed too
        for (Matrix* w : {&head.query, &head.key}) {
          Matrix padded(w->rows(), model.width());
          padded.add(0, 0, *w);
          *w = padded;
        }
      }
      RC_ASSERT(detail::notation(compile_cot(graph).model) == detail::notation(model));
    }};

// Each row of each matrix, and each vector. The zero columns of an open matrix do not count.
std::vector<Terms> nonzero_weights(const Transformer& model) {
  std::vector<Terms> rows;
  for_each_tensor(model, [&]<class Tensor>(const TensorPlace& place, const Tensor& tensor) {
    if constexpr (std::is_same_v<Tensor, Matrix>) {
      for (std::size_t i = 0; i < place.rows; ++i) rows.push_back(tensor.row(i));
    } else {
      for (const Real& weight : tensor) rows.push_back({{0, weight}});
    }
  });
  return rows;
}

const Claim one_bit_stands_for_all{
    theorem_3_5.library("cot.codes_repeat_one_bit",
                        "The layers for codes of s bits are those for codes of one bit, with that "
                        "bit repeated s times.",
                        {.cases = 200}),
    fixed_point_trials(), on_trial([](const Trial& trial) {
      const int s = trial.plan.precision;
      const CotPlan narrow = plan_cot(trial.plan.graph, 1);
      const Transformer repeated =
          detail::Widening(narrow.layout.width(), narrow.codes(), trial.plan.position.size)
              .weights(repaired_model(narrow, networks_of(narrow, trial.approximator), s));
      const Transformer direct =
          repaired_model(trial.plan, networks_of(trial.plan, trial.approximator), s);
      expect_true({"Eq. 39"}, nonzero_weights(repeated) == nonzero_weights(direct));
    })};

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
