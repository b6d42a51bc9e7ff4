// Theorem 3.5, (36) to (46): the embedding, the heads, and the way from them to the functions.

#include "properties/xu_sato/cot_trial.hpp"

namespace lemmacheck::xu_sato {
namespace {

const Claim embedding{
    theorem_3_5.repaired(
        "cot.embedding", {36, 37, 38},
        "WE + PE is (36) at every position, with predecessors padded by position 1."),
    trials(), on_trial([](const Trial& trial) {
      trial.feed(1, [&](Position i, const Trace& trace) {
        expect_equal({"Eq. 36", i, 0}, trial.model.layout, trace.embedding,
                     trial.state(i, trial.value(i)));
      });
    })};

// Above, the label of an input is zero. The paper could also mean any label.
const Claim input_labels{
    theorem_3_5.reading("cot.inputs_with_labels", {36, 38},
                        "Input nodes may carry any function's label: no token is decoded there."),
    trials(), on_trial([](Trial& trial) {
      const Block& label = trial.plan.label;
      for (Position i = 1; i < trial.plan.graph.inputs && label.size > 0; ++i)
        trial.model.positional.set(i, label[i % label.size], 1);
      check_induction_step(trial);
    })};

const Claim head_vectors{
    theorem_3_5.reading(
        "cot.head_vectors", {39, 40, 41},
        "Q, K and V give the printed vectors, with their 1 taken from the token's one-hot."),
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

Vector fetched_at(const Trial& trial, Position i) {
  return one_hot(trial.arguments(i, max_fan_in(trial.plan.graph)), trial.plan.graph.alphabet);
}

void check_retrieval(const Trial& trial) {
  trial.for_each_step([&](Position i, const Trace& trace) {
    for (std::size_t h = 0; const Node node : trial.predecessors(i)) {
      const Vector& attended = trace.layers[0].heads.at(h++).attended;
      expect_equal({"Eq. 42", i, 1, "head[" + std::to_string(h) + "]"}, attended,
                   trial.value(node));
    }
    expect_equal({"Eq. 45", i, 1}, trial.model.layout, trace.layers[0].after_attention,
                 trial.state(i, trial.value(i), fetched_at(trial, i)));
  });
}

const Claim retrieval{
    theorem_3_5.repaired("cot.retrieval", {42, 43, 44, 45},
                         "Head h fetches the value of predecessor h, and changes nothing else."),
    trials(), on_trial(check_retrieval)};

const Claim no_constant{
    theorem_3_5.repaired(
        "cot.no_constant_refuted", {39, 40},
        "Q and K, which have no bias, can do without the constant half of q and k.",
        {.fails_at = {"Eq. 42"}, .control = "cot.retrieval"}),
    fixed_point_trials(fair()), on_trial([](Trial& trial) {
      const CotPlan& plan = trial.plan;
      for (std::size_t h = 0; h < plan.heads; ++h) {
        const Retrieval blocks{plan.predecessor(h), plan.position, {}, plan.token, plan.slot(h)};
        trial.model.layers[0].heads[h] = retrieval_head(plan.layout, blocks, plan.precision);
      }
      check_retrieval(trial);
    })};

// The first m coordinates that attention leaves are (45). That ends in C_sum slots of zeros as
// printed, or in C_sum − C_max if the fetched values take the place of some.
auto ends_in_zeros(bool fetched_take_slots) {
  return [=](const Computation& computation) {
    const Trial trial(computation, NumberSystem::exact(), {});
    const Graph& graph = trial.plan.graph;
    const std::size_t slots = total_fan_in(graph) - (fetched_take_slots ? max_fan_in(graph) : 0);
    trial.for_each_step([&](Position i, const Trace& trace) {
      const Vector front = slice(trial.state(i, trial.value(i)), {0, trial.plan.arguments.begin});
      expect_equal(
          {"Eq. 45", i, 1},
          slice(trace.layers[0].after_attention, {0, printed_m(graph, trial.plan.precision)}),
          concatenate({front, fetched_at(trial, i), zeros(slots * graph.alphabet)}));
    });
  };
}

const Claim too_long{
    theorem_3_5.reading("cot.state_length_refuted", {45},
                        "Attention leaves (45), with all of its C_sum·|Σ| zeros, in m coordinates.",
                        {.fails_at = {"Eq. 45"}, .control = "cot.state_length"}),
    computations(fair()), ends_in_zeros(/*fetched_take_slots=*/false)};

const Claim right_length{
    theorem_3_5.reading("cot.state_length", {45},
                        "Attention leaves (45), with (C_sum − C_max)·|Σ| zeros, in m coordinates."),
    computations(), ends_in_zeros(/*fetched_take_slots=*/true)};

// Four readings of (46). (49) restates it and the label block, which this compares too.
void check_routing(const Trial& trial) {
  trial.for_each_step([&](Position i, const Trace& trace) {
    expect_equal({"Eq. 46", i, 1}, trial.model.layout, trace.layers[0].after_feed_forward,
                 trial.state(i, trial.value(i), trial.routed(i)));
  });
}

const Claim routing_layer{
    theorem_3_5.reading(
        "cot.routing", {46, 49},
        "Layer 1 can give each function its arguments and keep the first r coordinates."),
    trials(), on_trial(check_routing)};

// Empties FF_1, and calls `copy` with each head h and each block that takes its fetched value.
void reroute(Trial& trial, const std::function<void(std::size_t h, const Block& argument)>& copy) {
  const CotPlan& plan = trial.plan;
  trial.model.layers[0].feed_forward = FeedForward::empty(plan.layout.width());
  for (std::size_t j = 0; j < plan.labels.size(); ++j) {
    for (std::size_t h = 0; h < plan.labels[j].arity; ++h)
      copy(h, plan.arguments_of[j].part(h, plan.graph.alphabet));
  }
}

const Claim projection_routes{
    theorem_3_5.reading("cot.projection_routes", {46},
                        "O can write each fetched value straight to its places, which gives (46)."),
    trials(), on_trial([](Trial& trial) {
      std::vector<Head>& heads = trial.model.layers[0].heads;
      for (Head& head : heads) head.output = zero(trial.model.width(), trial.plan.token.size);
      reroute(trial, [&](std::size_t h, const Block& argument) {
        heads[h].output.add(argument.begin, 0, identity(argument.size));
      });
      check_routing(trial);
    })};

const Claim residual_copy{
    theorem_3_5.reading("cot.residual_copy_refuted", {46},
                        "A layer that adds each fetched value to its places gives (46).",
                        {.fails_at = {"Eq. 46", "argument"}, .control = "cot.routing"}),
    trials(fair()), on_trial([](Trial& trial) {
      FeedForward& layer = trial.model.layers[0].feed_forward;
      reroute(trial, [&](std::size_t h, const Block& argument) {
        for (Symbol x = 0; x < argument.size; ++x)
          layer.add_unit({{trial.plan.slot(h)[x], 1}}, 0, {{argument[x], 1}});
      });
      check_routing(trial);
    })};

const Claim selector_only{
    theorem_3_5.reading("cot.selector_routes_refuted", {46},
                        "Lemma B.6 with a mask of ones gives (46).",
                        {.fails_at = {"Eq. 46", "argument"}, .control = "cot.routing"}),
    trials(fair()), on_trial([](Trial& trial) {
      FeedForward& layer = trial.model.layers[0].feed_forward;
      layer = clear(trial.plan.layout, trial.plan.arguments);
      layer.bias = filled(layer.units(), -largest(trial.plan.precision));  // −B·mask
      check_routing(trial);
    })};

}  // namespace
}  // namespace lemmacheck::xu_sato
