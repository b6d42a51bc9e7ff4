// Theorem 3.5, (48) to (53): from the arguments to the token.

#include "properties/xu_sato/cot_trial.hpp"

namespace lemmacheck::xu_sato {
namespace {

const Claim line_48{
    theorem_3_5.repaired("cot.line_48", {48},
                         "Layers 2 and 3 are their feed-forward parts and nothing more."),
    trials(), on_trial([](const Trial& trial) {
      trial.for_each_step([&](Position i, const Trace& trace) {
        Vector h = trace.layers[0].after_feed_forward;
        for (const std::size_t l : {1U, 2U}) {
          const FeedForward& layer = trial.model.layers.at(l).feed_forward;
          h = rounded(h + feed_forward(layer, h, trial.numbers), trial.numbers);
          expect_equal({"Eq. 48", i, l + 1}, trial.model.layout,
                       trace.layers.at(l).after_feed_forward, h);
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

const Claim line_50{
    theorem_3_5.repaired("cot.line_50", {50},
                         "The first |Σ| coordinates end as Σ_j e(v)_j·e(f_j(its arguments))."),
    trials(), final_state("Eq. 50", [](const Trial& trial, Position i) {
      Vector sum = zeros(trial.plan.graph.alphabet);
      for (std::size_t j = 0; j < trial.plan.labels.size(); ++j)
        sum = sum + trial.label(i)[j] * result_of(trial, i, j);
      return sum;
    })};

const Claim line_51{
    theorem_3_5.repaired("cot.line_51", {51},
                         "With a label for each function and arity, only f_l's term remains."),
    trials(), final_state("Eq. 51", [](const Trial& trial, Position i) {
      return result_of(trial, i, trial.plan.graph.gate(i + 1).function);
    })};

const Claim output_layer{
    theorem_3_5.repaired("cot.output_layer", {53},
                         "OUT is [I 0], so the logits are e(v_(n+k+1)(x))."),
    trials(), on_trial([](const Trial& trial) {
      const std::size_t symbols = trial.plan.graph.alphabet;
      RC_ASSERT(trial.model.output ==
                block_matrix({{identity(symbols), zero(symbols, trial.model.width() - symbols)}}));
      trial.for_each_step([&](Position i, const Trace& trace) {
        expect_equal({"Eq. 53", i, 3, "logits"}, trace.logits, trial.value(i + 1));
      });
    })};

// z_j replaces the first argument of f_j, and a constant comes from its label.
const Claim printed_width{
    theorem_3_5.repaired(
        "cot.printed_width", {36, 52},
        "The printed width m is enough, if z overwrites each function's first argument."),
    trials(), on_trial([](Trial& trial) {
      CotPlan& plan = trial.plan;
      Layout narrow;
      for (const auto& [name, block] : plan.layout.blocks()) {
        if (block.begin < plan.values.begin) narrow.add(name, block.size);
      }
      expect_equal({"Eq. 36"}, narrow.width(), printed_m(plan.graph, plan.precision));
      plan.layout = narrow;
      const std::size_t symbols = plan.token.size;
      const Matrix token_rows =
          block_matrix({{identity(symbols), zero(symbols, narrow.width() - symbols)}});
      FeedForward functions = clear(narrow, plan.token);
      FeedForward gates = FeedForward::empty(narrow.width());
      for (std::size_t j = 0; j < plan.labels.size(); ++j) {
        const Operation& f = plan.labels[j];
        if (f.arity == 0) {
          functions.add_unit({{plan.label[j], 1}}, 0, {{plan.token[f({})], 1}});
          continue;
        }
        const Block z = plan.arguments_of[j].part(0, symbols);
        functions +=
            place(narrow, trial.approximator(f), plan.arguments_of[j], z) + clear(narrow, z);
        gates += gate(narrow, z, plan.label[j], plan.token);
      }
      const Layer first{fetch_predecessors(plan, plan.precision), route_arguments(plan)};
      trial.model = {narrow, token_rows, cot_positions(plan, plan.graph), {}, token_rows};
      trial.model.layers = {first, {{}, functions}, {{}, gates}};
      check_induction_step(trial);
    })};

// The paper prints no weights for these layers. Each claim puts one reading of them into our model.

const Spec wrong_token{.fails_at = {"Eq. 52", "token"}, .control = "cot.induction_step"};

const Claim printed_gate_back{
    theorem_3_5.reading("cot.printed_gate_refuted", {47, 52},
                        "(52) holds with the gate (30), at M = 2.", wrong_token),
    trials(fair()), on_trial([](Trial& trial) {
      // (id + FF_2)(z, t) is added to the token: z itself, by ReLU(z) − ReLU(−z), and then FF_2.
      const CotPlan& plan = trial.plan;
      const FeedForward printed = printed_gate(1, 0, 2);
      FeedForward& layer = trial.model.layers[2].feed_forward =
          FeedForward::empty(plan.layout.width());
      for (std::size_t j = 0; j < plan.labels.size(); ++j) {
        for (Symbol x = 0; x < plan.token.size; ++x) {
          const Coordinate z = plan.value_of(j)[x];
          for (const int sign : {1, -1}) layer.add_unit({{z, sign}}, 0, {{plan.token[x], sign}});
          for (std::size_t unit = 0; unit < printed.units(); ++unit) {
            layer.add_unit({{z, printed.w1.at(unit, 0)}, {plan.label[j], printed.w1.at(unit, 1)}},
                           printed.bias[unit], {{plan.token[x], printed.w2.at(0, unit)}});
          }
        }
      }
      check_induction_step(trial);
    })};

const Claim token_kept{
    theorem_3_5.reading("cot.token_not_cleared_refuted", {47, 52},
                        "(52) holds if the gates add to first coordinates that are not cleared.",
                        wrong_token),
    trials(fair()), on_trial([](Trial& trial) {
      trial.model.layers[1].feed_forward =
          place(trial.plan.layout, side_by_side(networks_of(trial.plan, trial.approximator)),
                trial.plan.arguments, trial.plan.values);
      check_induction_step(trial);
    })};

const Claim shared_z{
    theorem_3_5.reading("cot.shared_z_refuted", {47, 52},
                        "(52) holds if all functions write z to the same coordinates.",
                        {.fails_at = {"Eq. 52", "token"}, .control = "cot.printed_width"}),
    trials(fair()), on_trial([](Trial& trial) {
      const CotPlan& plan = trial.plan;
      FeedForward& functions = trial.model.layers[1].feed_forward = clear(plan.layout, plan.token);
      FeedForward& gates = trial.model.layers[2].feed_forward =
          FeedForward::empty(plan.layout.width());
      for (std::size_t j = 0; j < plan.labels.size(); ++j) {
        functions += place(plan.layout, trial.approximator(plan.labels[j]), plan.arguments_of[j],
                           plan.value_of(0));
        gates += gate(plan.layout, plan.value_of(0), plan.label[j], plan.token);
      }
      check_induction_step(trial);
    })};

const Claim unused_functions{
    theorem_3_5.reading("cot.unused_functions", {47, 52},
                        "A function that no node uses may keep its label and its coordinates."),
    trials(), on_trial([](Trial& trial) {
      Graph graph = trial.plan.graph;
      graph.functions.push_back(
          {"idle", Table{2, Word(graph.alphabet * graph.alphabet, graph.alphabet - 1)}});
      trial.recompile(graph, trial.plan.precision);
      check_induction_step(trial);
    })};

}  // namespace
}  // namespace lemmacheck::xu_sato
