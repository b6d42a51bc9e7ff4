// Theorem 3.6: our model needs each of its repairs. A claim takes one out and leaves the rest in,
// so its refutation says nothing against the paper. Wrong logits may still decode rightly.

#include "properties/xu_sato/latent_trial.hpp"

namespace lemmacheck::xu_sato {
namespace {

auto fair_trials() { return latent_trials(fair(latent_graphs())); }

auto fair_fixed_point_trials() {
  return computations(fair(latent_graphs(), 0))
      .in_fixed_point(2, 16)
      .with("distortion", gen::distortion());
}

auto outputs_after(Latent kind, void (*change)(LatentTrial&)) {
  return on_trial(kind, [=](LatentTrial& trial) {
    change(trial);
    check_outputs(trial);
  });
}

const Spec not_gathered{.fails_at = {"gathering"}, .control = "looped.gathering", .cases = 5000};
const Spec wrong_thought{.fails_at = {"output"}, .control = "coconut.answer", .cases = 5000};
const Spec wrong_loop{.fails_at = {"output"}, .control = "looped.answer", .cases = 5000};

// Every position then has the same code. It gets the last one's, so that something is shown.
const Claim no_positions{
    theorem_3_6.repaired("looped.no_positions_refuted", {65},
                         "Without PE, our model's logits are the one-hot outputs.", wrong_loop),
    fair_trials(), outputs_after(Latent::looped, [](LatentTrial& trial) {
      PositionalTable& table = trial.model.positional;
      for (Position i = 1; i < table.positions(); ++i) {
        for (Coordinate c = table.columns().begin; c < table.columns().end(); ++c)
          table.set(i, c, Rational(table.at(table.positions(), c)));
      }
    })};

const Claim outputs_first{
    theorem_3_6.reading("looped.outputs_first_refuted", {74},
                        "With output i at position i, the last logits are the one-hot outputs.",
                        wrong_loop),
    fair_trials(), outputs_after(Latent::looped, [](LatentTrial& trial) {
      const Block& select = trial.plan.select;
      for (Position i = 1; i <= trial.prompt; ++i) {
        trial.model.positional.set(
            i, select, i <= select.size ? one_hot(i - 1, select.size) : zeros(select.size));
      }
    })};

const Claim scaled_by_n{
    theorem_3_6.repaired("looped.values_scaled_by_n_refuted", {57},
                         "Our head gathers the inputs with v scaled by n and not 2n.",
                         not_gathered),
    fair_fixed_point_trials(), on_trial(Latent::looped, [](LatentTrial& trial) {
      Matrix& value = trial.model.layers[1].heads[0].value;
      value = Rational(1, 2) * value;
      check_gathering(trial);
    })};

const Claim no_clamp{
    theorem_3_6.repaired("looped.no_clamp_refuted", {67},
                         "Our head gathers the inputs without a clamp.", not_gathered),
    fair_trials(), on_trial(Latent::looped, [](LatentTrial& trial) {
      trial.model.layers[1].feed_forward = refill_arguments(trial.plan);
      check_gathering(trial);
    })};

// Reading the values directly reorders the columns of FF_f, and in F_s that changes its sums.
const Claim direct_wiring{
    theorem_3_6.repaired(
        "looped.direct_wiring_refuted", {60},
        "Our invariant holds if each FF_f reads its predecessors' values directly.",
        {.fails_at = {"invariant"}, .control = "looped.invariant", .cases = 5000}),
    fair_fixed_point_trials(), on_trial(Latent::looped, [](LatentTrial& trial) {
      const LatentPlan& plan = trial.plan;
      std::vector<Node> edges;
      for (const Gate& gate : plan.graph.gates)
        std::ranges::copy(gate.arguments, std::back_inserter(edges));
      FeedForward gates = apply_gates(plan, trial.approximator);
      gates.w1 = rewired(gates.w1, gates.inputs(), [&](Coordinate c) {
        const std::size_t offset = c - plan.arguments.begin;
        return plan.value(edges.at(offset / plan.graph.alphabet))[offset % plan.graph.alphabet];
      });
      trial.model.layers[2].feed_forward = gates + update_flags(trial.plan);
      check_invariant(trial);
    })};

// Our model adds to a slot, where (60) overwrites it. loop_lines.mean_decodes_exact runs (60).
const Claim mean_of_flags{
    theorem_3_6.repaired("looped.mean_of_flags_refuted", {70},
                         "With a mean of flags in our model, its logits are exactly one-hot.",
                         wrong_loop),
    fair_trials(), outputs_after(Latent::looped, [](LatentTrial& trial) {
      const LatentPlan& plan = trial.plan;
      FeedForward& layer = trial.model.layers[2].feed_forward =
          apply_gates(plan, trial.approximator);
      for (Node node = 1; node <= plan.graph.size(); ++node) {  // mean(w) = 1 − mean(t)
        if (plan.is_source(node)) continue;
        const Coordinate own = plan.waiting[node - 1];
        const std::vector<Node>& arguments = plan.graph.gate(node).arguments;
        layer.add_unit({{own, 1}}, 0, {{own, -1}});
        for (const Node argument : arguments)
          layer.add_unit({{plan.waiting[argument - 1], 1}}, 0, {{own, {1, arguments.size()}}});
      }
    })};

const Claim output_kept{
    theorem_3_6.repaired("looped.output_not_cleared_refuted", {71},
                         "Our logits are exactly one-hot if no loop clears the old output.",
                         wrong_loop),
    fair_trials(), outputs_after(Latent::looped, [](LatentTrial& trial) {
      trial.model.layers[4].feed_forward = show_output(trial.plan);
    })};

const Claim one_loop_fewer{
    theorem_3_6.repaired("looped.one_loop_fewer_refuted", {72},
                         "For D ≥ 2, our logits are the one-hot outputs after D − 1 loops.",
                         wrong_loop),
    fair_trials(), outputs_after(Latent::looped, [](LatentTrial& trial) {
      trial.passes = std::max<std::size_t>(trial.passes, 2) - 1;
    })};

const Claim thought_output_kept{
    theorem_3_6.repaired("coconut.output_not_cleared_refuted", {78},
                         "Our logits are exactly one-hot if no thought clears the old output.",
                         wrong_thought),
    fair_trials(), outputs_after(Latent::coconut, [](LatentTrial& trial) {
      trial.model.layers[4].feed_forward =
          show_output(trial.plan) + clear(trial.plan.layout, trial.plan.select);
    })};

const Claim selector_kept{
    theorem_3_6.repaired(
        "coconut.selector_not_cleared_refuted", {76},
        "Our logits are exactly one-hot if each thought inherits the last selector.",
        wrong_thought),
    fair_trials(), outputs_after(Latent::coconut, [](LatentTrial& trial) {
      trial.model.layers[4].feed_forward =
          clear(trial.plan.layout, trial.plan.output) + show_output(trial.plan);
    })};

const Claim thoughts_masked{
    theorem_3_6.repaired(
        "coconut.thoughts_masked_refuted", {77},
        "Our logits are the one-hot outputs if a thought is masked like the last input.",
        wrong_thought),
    latent_trials(fair(latent_graphs(), 0)), outputs_after(Latent::coconut, [](LatentTrial& trial) {
      for (Position i = trial.prompt + 1; i <= trial.plan.positions; ++i)
        trial.model.positional.set(i, trial.plan.keep, zeros(trial.plan.keep.size));
    })};

const Claim one_thought_fewer{
    theorem_3_6.repaired("coconut.one_thought_fewer_refuted", {76},
                         "For D ≥ 2, our logits are the one-hot outputs after D + J − 2 thoughts.",
                         wrong_thought),
    fair_trials(), outputs_after(Latent::coconut, [](LatentTrial& trial) {
      if (trial.deepest >= 2) {
        --trial.passes;
        --trial.plan.positions;  // which shows every output one thought earlier
        trial.model = assemble_latent(trial.plan, trial.approximator);
      }
    })};

}  // namespace
}  // namespace lemmacheck::xu_sato
