// Theorem 3.6 with every repair, for the looped model and for Coconut.

#include "properties/latent/trial.hpp"
#include "properties/paper/specs.hpp"

namespace lemmacheck::paper {
namespace {

Claim repaired(Latent kind, const std::string& id, const std::vector<std::string>& equations,
               const std::string& statement, const std::function<void(LatentTrial&)>& check) {
  return {covering(theorem_3_6(id, equations, Subject::repaired, statement), hard_trials()),
          latent_trials(), on_latent_trial(kind, check)};
}

// Each position at which a pass is checked.
void for_each_place(const LatentTrial& trial,
                    const std::function<void(std::size_t pass, Position)>& visit) {
  for (std::size_t pass = 1; pass <= trial.passes; ++pass)
    visit(pass, trial.is_looped() ? 1 + pass % trial.prompt : trial.prompt + pass - 1);
}

// From the correct state, whatever the other layers do.
void check_update(const LatentTrial& trial) {
  for_each_place(trial, [&](std::size_t pass, Position i) {
    Vector state = trial.state(pass, i, 2);
    for (const std::size_t l : {2U, 3U})
      state = apply_layer(trial.model.layers[l].feed_forward, state, trial.numbers);
    expect_equal({"update", i, 4}, trial.model.layout, state, trial.state(pass, i, 4));
  });
}

void check_selection(const LatentTrial& trial) {
  for_each_place(trial, [&](std::size_t pass, Position i) {
    expect_equal(
        {"selection", i, 5}, trial.model.layout,
        apply_layer(trial.model.layers[4].feed_forward, trial.state(pass, i, 4), trial.numbers),
        trial.state(pass, i, 5));
  });
}

const Claim looped_gathering = repaired(
    Latent::looped, "looped.gathering", {"Eq. 67", "Eq. 69"},
    "In every loop, layers 1 and 2 give each position all inputs and leave the gates alone.",
    check_gathering);
const Claim looped_update =
    repaired(Latent::looped, "looped.update", {"Eq. 63", "Eq. 70"},
             "Layers 3 and 4 make exactly the nodes of the next depth ready.", check_update);
const Claim looped_selection =
    repaired(Latent::looped, "looped.selection", {"Eq. 71"},
             "Layer 5 replaces the output block by the selected node's slot.", check_selection);
const Claim looped_invariant = repaired(
    Latent::looped, "looped.invariant", {"Eq. 61", "Eq. 71"},
    "After loop k, slot i holds t·e(v_i(x)) and the flag 1 − t, for t = 1[depth(v_i) ≤ k].",
    check_invariant);
const Claim looped_answer =
    repaired(Latent::looped, "looped.answer", {"Eq. 72", "Eq. 73", "Eq. 74"},
             "After D loops, the last J positions hold exactly the outputs.", check_answer);

const Claim coconut_gathering =
    repaired(Latent::coconut, "coconut.gathering", {"Eq. 77"},
             "For every thought, layers 1 and 2 give it all inputs and leave the gates alone.",
             check_gathering);
const Claim coconut_update =
    repaired(Latent::coconut, "coconut.update", {"Eq. 78"},
             "Layers 3 and 4 make exactly the nodes of the next depth ready.", check_update);
const Claim coconut_selection = repaired(
    Latent::coconut, "coconut.selection", {"Eq. 78"},
    "Layer 5 replaces the output block by the selected node's slot, and clears the selector.",
    check_selection);
const Claim coconut_invariant = repaired(
    Latent::coconut, "coconut.invariant", {"Eq. 76", "Eq. 78"},
    "In thought k, slot i holds t·e(v_i(x)) and the flag 1 − t, for t = 1[depth(v_i) ≤ k].",
    check_invariant);
const Claim coconut_answer =
    repaired(Latent::coconut, "coconut.answer", {"Eq. 79"},
             "Of D + J − 1 thoughts, the last J hold exactly the outputs.", check_answer);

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

const Claim more_loops =
    repaired(Latent::looped, "looped.more_loops", {"Eq. 72"},
             "Loops after the D-th change no output, and no slot of depth at most D.",
             [](LatentTrial& trial) { check_settled(trial, trial.deepest); });

const Claim unused_nodes{
    {.id = "looped.more_loops_any_node_refuted",
     .refs = {"Theorem 3.6"},
     .subject = Subject::library,
     .statement =
         "Loops after the D-th change no slot, even of an unused node deeper than every output.",
     .expected = Verdict::refuted,
     .fails_at = {"more loops"},
     .control = "looped.more_loops"},
    latent_trials(),
    on_latent_trial(Latent::looped, [](LatentTrial& trial) { check_settled(trial, SIZE_MAX); })};

// The compilers' front doors, with their own approximators.
const Claim agree{
    {.id = "latent.all_models_agree",
     .refs = {"Theorem 3.6"},
     .subject = Subject::repaired,
     .statement =
         "Chain of thought, the looped model, Coconut and direct evaluation give the same answer.",
     .covers = hard_graphs()},
    for_all("graph", gen::computation({.nodes = {1, 34}, .outputs = {0, 8}, .max_rows = 64}))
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
    {.id = "latent.two_bits_at_any_size",
     .refs = {"Theorem 3.6"},
     .subject = Subject::repaired,
     .statement =
         "At s = 2, both models are right on graphs of up to 300 nodes, 40 inputs and 40 outputs.",
     .cases = 100},
    for_all("graph", gen::computation({.alphabet = {2, 3},
                                       .inputs = {0, 40},
                                       .nodes = {50, 300},
                                       .outputs = {1, 40},
                                       .max_rows = 16}))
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

}  // namespace
}  // namespace lemmacheck::paper
