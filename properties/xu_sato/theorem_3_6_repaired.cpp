// Theorem 3.6 with every repair, for the looped model and for Coconut.

#include "properties/xu_sato/latent_trial.hpp"

namespace lemmacheck::xu_sato {
namespace {

// Each position at which a pass is checked.
void for_each_place(const LatentTrial& trial,
                    const std::function<void(std::size_t pass, Position)>& visit) {
  for (std::size_t pass = 1; pass <= trial.passes; ++pass)
    visit(pass, trial.is_looped() ? 1 + pass % trial.prompt : trial.prompt + pass - 1);
}

// Layers 3 and 4 start from the correct state, so this does not depend on the other layers.
void check_update(const LatentTrial& trial) {
  for_each_place(trial, [&](std::size_t pass, Position i) {
    Vector state = trial.state(pass, i, 2);
    for (const std::size_t l : {2U, 3U})
      state = apply_layer(trial.model.layers[l].feed_forward, state, trial.numbers);
    expect_equal({"update", i, 4}, trial.model.layout, state, trial.state(pass, i, 4));
  });
}

void check_last_layer(const LatentTrial& trial) {
  for_each_place(trial, [&](std::size_t pass, Position i) {
    expect_equal(
        {"selection", i, 5}, trial.model.layout,
        apply_layer(trial.model.layers[4].feed_forward, trial.state(pass, i, 4), trial.numbers),
        trial.state(pass, i, 5));
  });
}

const Claim looped_gathering{
    theorem_3_6.repaired("looped.gathering", {67, 69},
                         "In every loop, the mask and the head give each position all inputs and "
                         "leave the other nodes alone.",
                         hard_trials),
    latent_trials(), on_trial(Latent::looped, check_gathering)};

const Claim looped_update{
    theorem_3_6.repaired("looped.update", {63, 70},
                         "The two layers of (60) compute exactly the nodes of the next depth.",
                         hard_trials),
    latent_trials(), on_trial(Latent::looped, check_update)};

const Claim looped_selection{
    theorem_3_6.repaired("looped.selection", {71},
                         "The last layer replaces the old output by the selected node's value.",
                         hard_trials),
    latent_trials(), on_trial(Latent::looped, check_last_layer)};

const Claim looped_invariant{
    theorem_3_6.repaired(
        "looped.invariant", {61, 71},
        "After loop k, node i has t·e(v_i(x)) and the flag 1 − t, for t = 1[depth(v_i) ≤ k].",
        hard_trials),
    latent_trials(), on_trial(Latent::looped, check_invariant)};

const Claim looped_answer{
    theorem_3_6.repaired("looped.answer", {72, 73, 74},
                         "After D loops, the last J positions hold exactly the outputs.",
                         hard_trials),
    latent_trials(), on_trial(Latent::looped, check_outputs)};

const Claim coconut_gathering{theorem_3_6.repaired("coconut.gathering", {77},
                                                   "For every thought, the mask and the head give "
                                                   "it all inputs and leave the other nodes alone.",
                                                   hard_trials),
                              latent_trials(), on_trial(Latent::coconut, check_gathering)};

const Claim coconut_update{
    theorem_3_6.repaired("coconut.update", {78},
                         "The two layers of (60) compute exactly the nodes of the next depth.",
                         hard_trials),
    latent_trials(), on_trial(Latent::coconut, check_update)};

const Claim coconut_selection{
    theorem_3_6.repaired(
        "coconut.selection", {78},
        "The last layer replaces the old output by the selected node's value, and clears e'_k.",
        hard_trials),
    latent_trials(), on_trial(Latent::coconut, check_last_layer)};

const Claim coconut_invariant{
    theorem_3_6.repaired(
        "coconut.invariant", {76, 78},
        "In thought k, node i has t·e(v_i(x)) and the flag 1 − t, for t = 1[depth(v_i) ≤ k].",
        hard_trials),
    latent_trials(), on_trial(Latent::coconut, check_invariant)};

const Claim coconut_answer{
    theorem_3_6.repaired("coconut.answer", {79},
                         "Of D + J − 1 thoughts, the last J hold exactly the outputs.",
                         hard_trials),
    latent_trials(), on_trial(Latent::coconut, check_outputs)};

// Runs past depth(G), and compares the slots of the nodes up to `depth_limit`, and the output, with
// loop D.
void check_settled(LatentTrial& trial, std::size_t depth_limit) {
  trial.passes = std::max(trial.deepest, depth(trial.given.graph)) + 2;
  std::vector<Vector> settled(trial.prompt);
  trial.run([&](std::size_t pass, Position i, const Trace& trace) {
    const Vector& state = trace.layers.back().after_feed_forward;
    std::vector<Vector> parts{slice(state, trial.plan.output)};
    for (Node node = 1; node <= trial.values.size(); ++node) {
      if (trial.depths[node - 1] > depth_limit) continue;
      parts.insert(parts.end(),
                   {slice(state, trial.plan.value(node)), {state[trial.plan.waiting[node - 1]]}});
    }
    if (pass == trial.deepest) settled[i - 1] = concatenate(parts);
    if (pass > trial.deepest)
      expect_equal({"more loops", i, 5}, concatenate(parts), settled[i - 1]);
  });
}

const Claim more_loops{
    theorem_3_6.repaired("looped.more_loops", {72},
                         "Loops after the D-th change no output, and no node of depth at most D.",
                         hard_trials),
    latent_trials(),
    on_trial(Latent::looped, [](LatentTrial& trial) { check_settled(trial, trial.deepest); })};

const Claim unused_nodes{
    theorem_3_6.library(
        "looped.more_loops_any_node_refuted",
        "Loops after the D-th change no node, even an unused one deeper than every output.",
        {.fails_at = {"more loops"}, .control = "looped.more_loops"}),
    latent_trials(fair(latent_graphs(), 0)),
    on_trial(Latent::looped, [](LatentTrial& trial) { check_settled(trial, SIZE_MAX); })};

// This runs `compile_cot` and `compile_latent` as a user would, with their default approximators.
const Claim agree{
    theorem_3_6.repaired(
        "latent.all_models_agree",
        "Chain of thought, the looped model, Coconut and direct evaluation give the same answer.",
        hard_graphs),
    computations({.nodes = {1, 34}, .outputs = {0, 8}, .max_rows = 64})
        .in_both_arithmetics([](const Computation& c) { return latent_precision(c.graph); }, 16),
    [](const Computation& c, const NumberSystem& numbers) {
      const Word expected = evaluate(c.graph, c.input);
      const CotProgram cot = compile_cot(c.graph);
      expect_equal(
          {"cot"},
          run(cot, c.input, numbers.is_exact() ? numbers : NumberSystem::fixed(cot.precision)),
          expected);
      expect_equal({"looped"}, run(compile_latent(c.graph, Latent::looped), c.input, numbers),
                   expected);
      expect_equal({"coconut"}, run(compile_latent(c.graph, Latent::coconut), c.input, numbers),
                   expected);
    }};

const Claim two_bits{
    theorem_3_6.repaired(
        "latent.two_bits_at_any_size",
        "At s = 2, both models are right on graphs of up to 300 nodes, 40 inputs and 40 outputs.",
        {.cases = 100}),
    computations({.alphabet = {2, 3},
                  .inputs = {0, 40},
                  .nodes = {50, 300},
                  .outputs = {1, 40},
                  .max_rows = 16})
        .in_fixed_point(2, 2)
        .with("distortion", gen::distortion()),
    [](const Computation& c, const NumberSystem& numbers, const Distortion& distortion) {
      RC_PRE(is_within(distortion, {1, 3}));
      for (const Latent kind : {Latent::looped, Latent::coconut}) {
        const LatentProgram program =
            compile_latent(c.graph, kind, {.approximator = distorted(distortion, numbers)});
        expect_equal({kind == Latent::looped ? "looped" : "coconut"},
                     run(program, c.input, numbers), evaluate(c.graph, c.input));
      }
    }};

// Let ff be at least |Σ|, and at least the number of inputs of each FF_f. Then an input takes at
// most 12·ff nonzero weights, a gate 20·ff and an output 6·ff. As for Theorem 3.5, PE is not
// counted.
const Claim parameters{
    theorem_3_6.repaired(
        "latent.parameters",
        "Outside PE, both models have at most 20·ff_param·(N + J) nonzero weights.",
        {.cases = 300}),
    for_all("graph", gen::graph({.inputs = {0, 40}, .nodes = {1, 300}, .outputs = {1, 40}})),
    [](const Graph& graph) {
      std::size_t ff = graph.alphabet;
      for (const Operation& f : operations_of(with_one_arity_per_function(graph)))
        ff = std::max({ff, count_parameters(exact_approximator(f)), f.arity * f.alphabet});
      for (const Latent kind : {Latent::looped, Latent::coconut}) {
        const ParameterCount count = count_parameters(compile_latent(graph, kind).model);
        expect_at_most({"parameters"}, count.total() - count.positional,
                       20 * ff * (graph.size() + graph.outputs.size()));
      }
    }};

}  // namespace
}  // namespace lemmacheck::xu_sato
