// Theorem 3.5, (36) to (46): padding, labels, and the way from the heads to the functions.

#include "properties/cot/variant.hpp"

namespace lemmacheck::paper {
namespace {

// pred(v) = (j_1, …, j_d, 0), at the positions from `first` to `last`.
void pad_with_zeros(Trial& trial, Position first, Position last) {
  const Graph& graph = trial.plan.graph;
  for (Position i = first; i <= last; ++i) {
    const std::size_t arity = graph.is_input(i + 1) ? 0 : graph.gate(i + 1).arguments.size();
    for (std::size_t h = arity; h < trial.plan.heads; ++h) {
      trial.model.positional.set(i, trial.plan.predecessor(h), sbin(trial.plan.precision, 0));
    }
  }
}

// Only where a token is decoded, so the failure cannot be put down to an idle position.
const Claim zero_padding = variant(
    {.id = "cot.zero_padding_refuted",
     .refs = {"Eq. 42"},
     .statement = "With predecessors padded by index 0, the induction step holds.",
     .fails_at = {"Eq. 42", "softmax"}},
    fixed_point_trials(),
    [](Trial& trial) {
      pad_with_zeros(trial, trial.plan.graph.inputs, trial.plan.graph.size() - 1);
    },
    induction_step);

const Claim zero_padding_in_prompt = variant(
    {.id = "cot.zero_padding_in_prompt_refuted",
     .refs = {"Eq. 42"},
     .subject = Subject::reading,
     .statement =
         "The induction step holds if only the predecessors of input nodes are padded by 0.",
     .fails_at = {"Eq. 42", "softmax"}},
    fixed_point_trials(),
    [](Trial& trial) { pad_with_zeros(trial, 1, trial.plan.graph.inputs - 1); }, induction_step);

const Claim zero_padding_hardmax = variant(
    {.id = "cot.zero_padding_exact",
     .refs = {"Eq. 42"},
     .subject = Subject::reading,
     .statement = "Under hardmax, padding by 0 fetches a mixture that the gate discards."},
    exact_trials(), [](Trial& trial) { pad_with_zeros(trial, 1, trial.plan.graph.size() - 1); },
    induction_step);

const Claim zero_over_zero{
    {.id = "cot.zero_over_zero_as_zero",
     .refs = {"Theorem 3.5", "Eq. 52"},
     .subject = Subject::reading,
     .statement =
         "The induction step holds if a padded head gives 0, as it would with 0/0 defined as 0."},
    fixed_point_trials(),
    on_trial(check_with_zero_blocks)};

// cot.embedding is the other reading, in which their label is zero.
const Claim input_labels = variant(
    {.id = "cot.inputs_with_labels",
     .refs = {"Eq. 36", "Eq. 38"},
     .subject = Subject::reading,
     .statement = "Input nodes may carry any function's label: no token is decoded there."},
    trials(),
    [](Trial& trial) {
      const Block& label = trial.plan.label;
      for (Position i = 1; i < trial.plan.graph.inputs && label.size > 0; ++i) {
        trial.model.positional.set(i, label[i % label.size], 1);
      }
    },
    induction_step);

const Claim no_constant = variant(
    {.id = "cot.no_constant_refuted",
     .refs = {"Eq. 39", "Eq. 40"},
     .subject = Subject::reading,
     .statement = "Q and K, which have no bias, can do without the constant half of q and k.",
     .fails_at = {"Eq. 42"}},
    fixed_point_trials(),
    [](Trial& trial) {
      const CotPlan& plan = trial.plan;
      for (std::size_t h = 0; h < plan.heads; ++h) {
        trial.model.layers[0].heads[h] = retrieval_head(
            plan.layout, {plan.predecessor(h), plan.position, Block{}, plan.token, plan.slot(h)},
            plan.precision);
      }
    },
    retrieval);

// Three readings of (46). cot.routing is the fourth, which subtracts what it moves.

// Calls `copy` with each slot that attention fills and each argument that it is meant for.
void for_each_route(const CotPlan& plan,
                    const std::function<void(std::size_t h, const Block& argument)>& copy) {
  for (std::size_t j = 0; j < plan.labels.size(); ++j) {
    for (std::size_t h = 0; h < plan.labels[j].arity; ++h)
      copy(h, plan.arguments_of[j].part(h, plan.graph.alphabet));
  }
}

const Claim residual_copy = variant(
    {.id = "cot.residual_copy_refuted",
     .refs = {"Eq. 46"},
     .subject = Subject::reading,
     .statement = "A layer that adds each fetched value to its places gives (46).",
     .fails_at = {"Eq. 46", "argument"}},
    trials(),
    [](Trial& trial) {
      const CotPlan& plan = trial.plan;
      FeedForward& layer = trial.model.layers[0].feed_forward =
          FeedForward::empty(plan.layout.width());
      for_each_route(plan, [&](std::size_t h, const Block& argument) {
        for (Symbol x = 0; x < argument.size; ++x)
          layer.add_unit({{plan.slot(h)[x], 1}}, 0, {{argument[x], 1}});
      });
    },
    routing);

const Claim selector_only = variant(
    {.id = "cot.selector_routes_refuted",
     .refs = {"Eq. 46"},
     .subject = Subject::reading,
     .statement = "Lemma B.6 with a mask of ones gives (46).",
     .fails_at = {"Eq. 46", "argument"}},
    trials(),
    [](Trial& trial) {
      // The mask is the constant 1, so −B·mask is a bias.
      const CotPlan& plan = trial.plan;
      FeedForward mask_of_ones = clear(plan.layout, plan.arguments);
      mask_of_ones.bias = filled(mask_of_ones.units(), -largest(plan.precision));
      trial.model.layers[0].feed_forward = mask_of_ones;
    },
    routing);

const Claim projection_routes = variant(
    {.id = "cot.projection_routes",
     .refs = {"Eq. 46"},
     .subject = Subject::reading,
     .statement = "O can write each fetched value straight to its places, which gives (46)."},
    trials(),
    [](Trial& trial) {
      const CotPlan& plan = trial.plan;
      Layer& layer = trial.model.layers[0];
      layer.feed_forward = FeedForward::empty(plan.layout.width());
      for (Head& head : layer.heads) head.output = zero(plan.layout.width(), plan.token.size);
      for_each_route(plan, [&](std::size_t h, const Block& argument) {
        layer.heads[h].output.add(argument.begin, 0, identity(argument.size));
      });
    },
    routing);

}  // namespace
}  // namespace lemmacheck::paper
