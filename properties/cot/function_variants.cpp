// Theorem 3.5, (47) to (54): from the arguments to the token.

#include "properties/cot/variant.hpp"
#include "properties/gate/printed.hpp"

namespace lemmacheck::paper {
namespace {

// (47) is derived from Lemma B.8. Each of these three is one reason why it does not follow.

const Claim printed_gate_back = variant(
    {.id = "cot.printed_gate_refuted",
     .refs = {"Eq. 47", "Eq. 52"},
     .statement = "With the gate (30), at M = 2, the induction step holds.",
     .fails_at = {"Eq. 52", "token"}},
    trials(),
    [](Trial& trial) {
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
    },
    induction_step);

const Claim token_kept = variant(
    {.id = "cot.token_not_cleared_refuted",
     .refs = {"Eq. 47", "Eq. 52"},
     .statement =
         "The induction step holds with Lemma B.8 writing to a first block that is not cleared.",
     .fails_at = {"Eq. 52", "token"}},
    trials(),
    [](Trial& trial) {
      trial.model.layers[1].feed_forward = apply_functions(trial.plan, trial.approximator);
    },
    induction_step);

const Claim shared_z = variant(
    {.id = "cot.shared_z_refuted",
     .refs = {"Eq. 47", "Eq. 52"},
     .subject = Subject::reading,
     .statement = "The induction step holds if all functions write z to one block.",
     .fails_at = {"Eq. 52", "token"}},
    trials(),
    [](Trial& trial) {
      const CotPlan& plan = trial.plan;
      FeedForward& functions = trial.model.layers[1].feed_forward = clear(plan.layout, plan.token);
      FeedForward& gates = trial.model.layers[2].feed_forward =
          FeedForward::empty(plan.layout.width());
      for (std::size_t j = 0; j < plan.labels.size(); ++j) {
        functions += place(plan.layout, trial.approximator(plan.labels[j]), plan.arguments_of[j],
                           plan.value_of(0));
        gates += gate(plan.layout, plan.value_of(0), plan.label[j], plan.token);
      }
    },
    induction_step);

// One label for a function at all its arities, so that FF_j takes C_j arguments at every node.

void share_labels(Trial& trial) {
  trial.recompile(with_outputs_last(with_an_input(trial.given.graph)), trial.plan.precision);
}

const Claim padded_by_a_value = variant(
    {.id = "cot.two_arities_padded_by_value_refuted",
     .refs = {"Eq. 49", "Eq. 50", "Eq. 52"},
     .subject = Subject::reading,
     .statement = "One label per function is enough, if a missing argument is the value of v_1.",
     .fails_at = {"Eq. 52", "token"}},
    trials(), share_labels, induction_step);

const Claim padded_by_zeros{
    {.id = "cot.two_arities_padded_by_zeros_refuted",
     .refs = {"Theorem 3.5", "Eq. 49", "Eq. 50", "Eq. 52"},
     .subject = Subject::reading,
     .statement = "One label per function is enough, if a missing argument is a zero block.",
     .expected = Verdict::refuted,
     .fails_at = {"Eq. 52", "token"},
     .control = "cot.zero_over_zero_as_zero"},
    fixed_point_trials(),
    on_trial([](Trial& trial) {
      share_labels(trial);
      check_with_zero_blocks(trial);
    })};

const Claim unused_functions = variant(
    {.id = "cot.unused_functions",
     .refs = {"Eq. 47", "Eq. 52"},
     .subject = Subject::reading,
     .statement = "A function that no node uses may keep its label and its slots."},
    trials(),
    [](Trial& trial) {
      Graph graph = trial.plan.graph;
      graph.functions.push_back(
          {"idle", Table{2, Word(graph.alphabet * graph.alphabet, graph.alphabet - 1)}});
      trial.recompile(graph, trial.plan.precision);
    },
    induction_step);

const Claim outputs_anywhere = variant(
    {.id = "cot.outputs_anywhere_refuted",
     .refs = {"Eq. 54"},
     .subject = Subject::reading,
     .statement = "The last tokens are the answer even if the outputs are not the last nodes.",
     .fails_at = {"Theorem 3.5", "answer"}},
    trials(),
    [](Trial& trial) {
      trial.recompile(with_one_arity_per_function(with_an_input(trial.given.graph)),
                      trial.plan.precision);
    },
    whole_decode);

// The printed width m: z_j replaces the first argument of f_j, and a constant comes from its label.
const Claim printed_width = variant(
    {.id = "cot.printed_width",
     .refs = {"Eq. 36", "Eq. 52"},
     .subject = Subject::repaired,
     .statement = "The printed width m is enough, if z overwrites each function's first argument."},
    trials(),
    [](Trial& trial) {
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
      const Layer first{fetch_predecessors(plan), route_arguments(plan)};
      trial.model = {narrow,
                     token_rows,
                     cot_positions(plan),
                     {first, {{}, functions}, {{}, gates}},
                     token_rows};
    },
    induction_step);

}  // namespace
}  // namespace lemmacheck::paper
