// Theorem 3.5, line by line, on the model with every repair.

#include "properties/cot/trial.hpp"
#include "properties/paper/specs.hpp"

namespace lemmacheck::paper {
namespace {

const Claim embedding{
    theorem_3_5("cot.embedding", {"Eq. 36", "Eq. 37", "Eq. 38"}, Subject::repaired,
                "WE + PE is (36) at every position, with predecessors padded by position 1."),
    trials(), on_trial([](const Trial& trial) {
      trial.feed(1, [&](Position i, const Trace& trace) {
        expect_equal({"Eq. 36", i, 0}, trial.model.layout, trace.embedding,
                     trial.state(i, trial.value(i)));
      });
    })};

const Claim head_vectors{
    theorem_3_5(
        "cot.head_vectors", {"Eq. 39", "Eq. 40", "Eq. 41"}, Subject::reading,
        "Q, K and V give the printed vectors, with their constant 1 taken from the token block."),
    trials(), on_trial([](const Trial& trial) {
      const int s = trial.plan.precision;
      trial.feed(1, [&](Position i, const Trace& trace) {
        const Vector key =
            rounded(Rational::power_of_two(s + 1) * interleave(sbin(s, i), -1), trial.numbers);
        const std::vector<Node> predecessors = trial.predecessors(i);
        for (std::size_t h = 0; h < predecessors.size(); ++h) {
          const HeadTrace& head = trace.layers[0].heads.at(h);
          expect_equal({"Eq. 39", i, 1, "query"}, head.query,
                       interleave(sbin(s, predecessors[h]), 1));
          expect_equal({"Eq. 40", i, 1, "key"}, head.key, key);
          expect_equal({"Eq. 41", i, 1, "value"}, head.value, trial.value(i));
        }
      });
    })};

const Claim retrieval{
    theorem_3_5("cot.retrieval", {"Eq. 42", "Eq. 43", "Eq. 44", "Eq. 45"}, Subject::repaired,
                "Head h fetches the value of predecessor h into slot h, and changes nothing else."),
    trials(), on_trial(check_retrieval)};

// (49) restates (46) and the label block, which this compares too.
const Claim routing{
    theorem_3_5("cot.routing", {"Eq. 46", "Eq. 49"}, Subject::reading,
                "Layer 1 can give each function its arguments and keep the first r coordinates."),
    trials(), on_trial(check_routing)};

const Claim line_48{
    theorem_3_5("cot.line_48", {"Eq. 48"}, Subject::printed,
                "Layers 2 and 3 are their feed-forward parts and nothing more."),
    trials(), on_trial([](const Trial& trial) {
      trial.for_each_step([&](Position i, const Trace& trace) {
        Vector state = trace.layers[0].after_feed_forward;
        for (const std::size_t l : {1U, 2U}) {
          state = rounded(
              state + feed_forward(trial.model.layers.at(l).feed_forward, state, trial.numbers),
              trial.numbers);
          expect_equal({"Eq. 48", i, l + 1}, trial.model.layout,
                       trace.layers.at(l).after_feed_forward, state);
        }
      });
    })};

// The whole last hidden vector, whose token block is to be `token`.
auto final_state(const std::string& equation, Vector (*token)(const Trial&, Position)) {
  return on_trial([=](const Trial& trial) {
    std::vector<FeedForward> networks;
    for (const Operation& f : trial.plan.labels) networks.push_back(trial.approximator(f));
    trial.for_each_step([&](Position i, const Trace& trace) {
      std::vector<Vector> rest{trial.routed(i)};
      for (std::size_t j = 0; j < networks.size(); ++j) {
        const Operation& f = trial.plan.labels[j];
        rest.push_back(feed_forward(networks[j], one_hot(trial.arguments(i, f.arity), f.alphabet),
                                    trial.numbers));
      }
      expect_equal({equation, i, 3}, trial.model.layout, trace.layers.at(2).after_feed_forward,
                   trial.state(i, token(trial, i), concatenate(rest)));
    });
  });
}

// e(f_j(the first C_j predecessors)).
Vector result_of(const Trial& trial, Position i, std::size_t j) {
  const Operation& f = trial.plan.labels.at(j);
  return one_hot(f(trial.arguments(i, f.arity)), f.alphabet);
}

const Claim line_50{theorem_3_5("cot.line_50", {"Eq. 50"}, Subject::repaired,
                                "The token block ends as Σ_j e(v)_j·e(f_j(its arguments))."),
                    trials(), final_state("Eq. 50", [](const Trial& trial, Position i) {
                      Vector sum = zeros(trial.plan.graph.alphabet);
                      for (std::size_t j = 0; j < trial.plan.labels.size(); ++j) {
                        sum = sum + trial.label(i)[j] * result_of(trial, i, j);
                      }
                      return sum;
                    })};

const Claim line_51{theorem_3_5("cot.line_51", {"Eq. 51"}, Subject::repaired,
                                "Only the term of the node's own function f_l remains."),
                    trials(), final_state("Eq. 51", [](const Trial& trial, Position i) {
                      return result_of(trial, i, trial.plan.graph.gate(i + 1).function);
                    })};

const Claim induction_step{
    covering(theorem_3_5("cot.induction_step", {"Eq. 52"}, Subject::repaired,
                         "After any correct prefix, the token block is exactly e(v_(n+k+1)(x))."),
             hard_trials()),
    trials(), on_trial(check_induction_step)};

const Claim output_layer{
    theorem_3_5("cot.output_layer", {"Eq. 53"}, Subject::printed,
                "OUT is [I 0], so the logits are e(v_(n+k+1)(x))."),
    trials(), on_trial([](const Trial& trial) {
      const std::size_t symbols = trial.plan.graph.alphabet;
      RC_ASSERT(trial.model.output ==
                block_matrix({{identity(symbols), zero(symbols, trial.model.width() - symbols)}}));
      trial.for_each_step([&](Position i, const Trace& trace) {
        expect_equal({"Eq. 53", i, 3, "logits"}, trace.logits, trial.value(i + 1));
      });
    })};

const Claim decode{
    covering(theorem_3_5("cot.decode", {"Eq. 54"}, Subject::repaired,
                         "Decoding emits every node's value in turn, and ends with the outputs."),
             hard_trials()),
    trials(), on_trial(check_decode)};

// The same checks through the compiler's front door, with its own approximators.
void check_compiled(const Computation& computation, const NumberSystem& numbers) {
  Trial trial(computation, numbers, {});
  const CotProgram program = compile_cot(computation.graph, {trial.plan.precision});
  trial.model = program.model;
  check_induction_step(trial);
  expect_equal({.step = "Theorem 3.5", .block = "answer"}, run(program, computation.input, numbers),
               evaluate(computation.graph, computation.input));
}

const Claim wide{
    theorem_3_5("cot.wide_gates", {"Eq. 52"}, Subject::library,
                "The compiler is right for fan-ins up to 12 and s up to 64."),
    for_all("graph",
            gen::computation(
                {.alphabet = {2, 3}, .nodes = {1, 12}, .max_arity = 12, .max_rows = SIZE_MAX}))
        .in_both_arithmetics([](const Computation& c) { return cot_precision(c.graph); }),
    check_compiled};

std::vector<Computation> every_small_computation() {
  const std::vector<Operation> gates{{function_of(Family::logical_not), 1, 2},
                                     {function_of(Family::logical_and), 2, 2},
                                     {function_of(Family::logical_or), 2, 2}};
  std::vector<Computation> all;
  for (const Graph& graph : gen::every_graph(gates, {1, 2}, {0, 3})) {
    for (const Word& input : all_words(2, graph.inputs)) all.push_back({graph, input});
  }
  return all;
}

const Claim small_graphs{
    {.id = "cot.all_small_graphs",
     .refs = {"Theorem 3.5", "Eq. 52", "Eq. 54"},
     .subject = Subject::repaired,
     .statement = "The induction step and the answer are right on every small circuit.",
     .evidence = Evidence::exhaustive,
     .domain = "all graphs of 1 or 2 inputs and up to 3 gates NOT, AND and OR, with all inputs, at "
               "the least s"},
    for_all("graph", every_small_computation)
        .in_both_arithmetics([](const Computation& c) { return cot_precision(c.graph); }, 0),
    check_compiled};

}  // namespace
}  // namespace lemmacheck::paper
