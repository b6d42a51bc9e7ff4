// Theorem 3.6: each repair is needed. A claim takes one out of the repaired model, and leaves the
// rest in.

#include "properties/latent/trial.hpp"
#include "properties/paper/specs.hpp"

namespace lemmacheck::paper {
namespace {

struct Control {
  Latent kind;
  const char* id;
  const char* step;
  void (*check)(const LatentTrial&);
};

constexpr Control gathering{Latent::looped, "looped.gathering", "gathering", check_gathering};
constexpr Control invariant{Latent::looped, "looped.invariant", "invariant", check_invariant};
constexpr Control answer{Latent::looped, "looped.answer", "answer", check_answer};
constexpr Control coconut_answer{Latent::coconut, "coconut.answer", "answer", check_answer};

// It is expected to be refuted, at the control's step, if its id says so.
Claim variant(const std::string& id, const std::string& equation, Subject subject,
              const std::string& statement, const LatentCases& cases, const Control& control,
              const std::function<void(LatentTrial&)>& change) {
  Spec spec = theorem_3_6(id, {equation}, subject, statement);
  if (id.ends_with("_refuted")) spec = refuted(spec, {control.step}, control.id, 5000);
  return {spec, cases, on_latent_trial(control.kind, [=](LatentTrial& trial) {
            change(trial);
            control.check(trial);
          })};
}

const Claim no_positions =
    variant("looped.no_positions_refuted", "Eq. 65", Subject::reading,
            "Without PE, as in Definition A.4, the answer is right.", latent_trials(), answer,
            [](LatentTrial& trial) {
              // Every position then has the same code. It gets the last one's, so that something is
              // shown.
              PositionalTable& table = trial.model.positional;
              for (Position i = 1; i < table.positions(); ++i) {
                for (Coordinate c = table.columns().begin; c < table.columns().end(); ++c)
                  table.set(i, c, Rational(table.at(table.positions(), c)));
              }
            });

const Claim outputs_first =
    variant("looped.outputs_first_refuted", "Eq. 74", Subject::reading,
            "With output i at position i, the last positions decode to the outputs.",
            latent_trials(), answer, [](LatentTrial& trial) {
              const Block& select = trial.plan.select;
              for (Position i = 1; i <= trial.prompt; ++i) {
                trial.model.positional.set(
                    i, select, i <= select.size ? one_hot(i - 1, select.size) : zeros(select.size));
              }
            });

const Claim scaled_by_n = variant("looped.values_scaled_by_n_refuted", "Eq. 57", Subject::reading,
                                  "With the clamp, v may be scaled by n and not 2n.",
                                  fixed_point_latent_trials(), gathering, [](LatentTrial& trial) {
                                    Matrix& value = trial.model.layers[1].heads[0].value;
                                    value = Rational(1, 2) * value;
                                  });

const Claim no_clamp = variant(
    "looped.no_clamp_refuted", "Eq. 67", Subject::reading, "The gathered inputs need no clamp.",
    latent_trials(), gathering,
    [](LatentTrial& trial) { trial.model.layers[1].feed_forward = refill_arguments(trial.plan); });

const Claim direct_wiring = variant(
    "looped.direct_wiring_refuted", "Eq. 60", Subject::reading,
    "Each FF_f may read its predecessors' slots directly.", fixed_point_latent_trials(), invariant,
    [](LatentTrial& trial) {
      std::vector<Coordinate> source;
      for (const Gate& gate : trial.plan.graph.gates) {
        for (const Node node : gate.arguments) {
          for (Symbol x = 0; x < trial.plan.graph.alphabet; ++x)
            source.push_back(trial.plan.value(node)[x]);
        }
      }
      FeedForward gates = apply_gates(trial.plan, trial.approximator);
      Matrix rewired(gates.units(), gates.inputs());
      for (std::size_t unit = 0; unit < gates.units(); ++unit) {
        for (const Term& term : gates.w1.row(unit))
          rewired.add(unit, source.at(term.index - trial.plan.arguments.begin), term.weight);
      }
      gates.w1 = rewired;
      trial.model.layers[2].feed_forward = gates + update_flags(trial.plan);
    });

const Claim mean_of_flags = variant(
    "looped.mean_of_flags_refuted", "Eq. 70", Subject::printed,
    "With each flag the mean of its predecessors' flags, the answer is right.", latent_trials(),
    answer, [](LatentTrial& trial) {
      const LatentPlan& plan = trial.plan;
      FeedForward& layer = trial.model.layers[2].feed_forward =
          apply_gates(plan, trial.approximator);
      for (Node node = 1; node <= plan.graph.size();
           ++node) {  // the mean of the w is 1 − the mean of the t
        if (plan.is_source(node)) continue;
        const Coordinate own = plan.waiting[node - 1];
        const std::vector<Node>& arguments = plan.graph.gate(node).arguments;
        layer.add_unit({{own, 1}}, 0, {{own, -1}});
        for (const Node argument : arguments)
          layer.add_unit({{plan.waiting[argument - 1], 1}}, 0, {{own, {1, arguments.size()}}});
      }
    });

const Claim output_kept = variant(
    "looped.output_not_cleared_refuted", "Eq. 71", Subject::reading,
    "The output block need not be cleared between loops.", latent_trials(), answer,
    [](LatentTrial& trial) { trial.model.layers[4].feed_forward = show_output(trial.plan); });

const Claim one_loop_fewer =
    variant("looped.one_loop_fewer_refuted", "Eq. 72", Subject::repaired,
            "D − 1 loops are enough, for D ≥ 2.", latent_trials(), answer,
            [](LatentTrial& trial) { trial.passes = std::max<std::size_t>(trial.passes, 2) - 1; });

const Claim thought_output_kept =
    variant("coconut.output_not_cleared_refuted", "Eq. 78", Subject::reading,
            "The output block need not be cleared between thoughts.", latent_trials(),
            coconut_answer, [](LatentTrial& trial) {
              trial.model.layers[4].feed_forward =
                  show_output(trial.plan) + clear(trial.plan.layout, trial.plan.select);
            });

const Claim selector_kept =
    variant("coconut.selector_not_cleared_refuted", "Eq. 76", Subject::reading,
            "PE alone can set the selector, although each thought inherits the last.",
            latent_trials(), coconut_answer, [](LatentTrial& trial) {
              trial.model.layers[4].feed_forward =
                  clear(trial.plan.layout, trial.plan.output) + show_output(trial.plan);
            });

const Claim thoughts_masked =
    variant("coconut.thoughts_masked_refuted", "Eq. 77", Subject::reading,
            "A thought may be masked like the last input, and gather the others again.",
            latent_trials(), coconut_answer, [](LatentTrial& trial) {
              for (Position i = trial.prompt + 1; i <= trial.plan.positions; ++i) {
                trial.model.positional.set(i, trial.plan.keep, zeros(trial.plan.keep.size));
              }
            });

const Claim one_thought_fewer =
    variant("coconut.one_thought_fewer_refuted", "Eq. 76", Subject::repaired,
            "D + J − 2 thoughts are enough, for D ≥ 2.", latent_trials(), coconut_answer,
            [](LatentTrial& trial) {
              if (trial.deepest < 2) return;
              --trial.passes;
              --trial.plan.positions;  // which shows every output one thought earlier
              trial.model = assemble_latent(trial.plan, trial.approximator);
            });

}  // namespace
}  // namespace lemmacheck::paper
