// The gadgets of the repaired Theorem 3.6 in F_s, for every s at once, by Z3. Each runs a layer of
// the compiled model on any state that its part of the invariant allows.

#include "lib/construct/detail/latent_parts.hpp"
#include "properties/xu_sato/notation.hpp"

namespace lemmacheck::xu_sato {
namespace {

// Two inputs, `fan_in` NOT gates on them, and one more gate that reads all of those.
struct Compiled {
  detail::LatentPlan plan;
  Transformer model;

  explicit Compiled(std::size_t fan_in, Latent kind = Latent::looped) {
    Graph graph{.inputs = 2};
    std::vector<Node> arguments;
    while (arguments.size() < fan_in)
      arguments.push_back(
          graph.add_gate(function_of(Family::logical_not), {1 + arguments.size() % 2}));
    graph.outputs = {graph.add_gate(function_of(Family::logical_or), arguments), 1};
    plan = detail::plan_latent(graph, kind);
    model = detail::assemble_latent(plan);
  }

  void expect_layer(const NumberSystem& numbers, const std::string& step, const FeedForward& layer,
                    const RealVector& state, const RealVector& expected) const {
    expect_equal({step}, plan.layout, apply_layer(layer, state, numbers), expected);
  }
};

auto states(int least, const std::vector<std::size_t>& fan_ins = {1}) {
  return for_all("fan-in", fan_ins)
      .proved_in(Solver::every_precision(least))
      .with_unknowns("state", [](std::size_t m) { return Compiled(m).model.width(); });
}

Spec proved_on(const std::string& rest) {
  return {.domain = "s and the whole state symbolic; " + rest};
}
constexpr const char* one_graph =
    "a graph of 2 inputs and 2 gates, on 2 symbols. Each coordinate has its own units, so a larger "
    "one adds nothing";

const Claim masks_inputs{
    theorem_3_6.repaired(
        "looped.mask_every_precision", {66},
        "For every s ≥ 1, the layer of (66) keeps exactly the inputs that its mask names.",
        proved_on(one_graph)),
    states(1), [](std::size_t m, const NumberSystem& numbers, const RealVector& x) {
      const Compiled c(m);
      const Block inputs = c.plan.input_values();
      RC_PRE(are_bits(slice(x, inputs)) && are_bits(slice(x, c.plan.keep)));
      RealVector y = x;
      for (std::size_t i = 0; i < inputs.size; ++i)
        y[inputs[i]] = choose(x[c.plan.keep[i / 2]] == 1, x[inputs[i]], 0);
      c.expect_layer(numbers, "Eq. 66", c.model.layers[0].feed_forward, x, y);
    }};

const Claim head_gathers_enough{
    theorem_3_6.repaired(
        "gather.every_precision", {57, 59},
        "For every s ≥ 2, the head with q = k = 0 and v scaled by 2n gives at least 1 where one "
        "position holds a 1, and 0 where none does.",
        {.domain =
             "s and one coordinate of the last input symbolic; n from 1 to 6, with 1/n rounded as "
             "F_s may round it"}),
    for_all("P", gen::every_natural(1, 6))
        .proved_in(Solver::every_precision(2))
        .with_unknowns("slot"),
    [](std::size_t p, const NumberSystem& numbers, const RealVector& slot) {
      const detail::LatentPlan plan =
          detail::plan_latent({.inputs = p, .outputs = {1}}, Latent::looped);
      const Transformer model{.layout = plan.layout,
                              .layers = {{.heads = {detail::gather_inputs(plan)}}}};
      RC_PRE(are_bits(slot));
      std::vector<RealVector> words(p, RealVector(model.width()));
      words.back()[plan.value(p)[0]] = slot[0];
      const Real gathered = encode_vectors(model, words, numbers)[0].hidden()[plan.value(p)[0]];
      expect_true({"Eq. 59"}, (slot[0] == 0 && gathered == 0) || (slot[0] == 1 && gathered >= 1));
    }};

const Claim clamps_and_refills{
    theorem_3_6.repaired("looped.refill_every_precision", {67, 69},
                         "For every s ≥ 1, the layer after the head turns each gathered coordinate "
                         "that is 0 or at least 1 into 0 or 1, and copies "
                         "each node's value to the nodes that read it.",
                         proved_on(one_graph)),
    states(1), [](std::size_t m, const NumberSystem& numbers, const RealVector& x) {
      const Compiled c(m);
      RC_PRE(are_bits(slice(x, c.plan.gate_values())) && are_bits(slice(x, c.plan.arguments)));
      RealVector y = x;
      for (Coordinate i = c.plan.values.begin; i < c.plan.input_values().end(); ++i) {
        RC_PRE(x[i] == 0 || x[i] >= 1);
        y[i] = choose(x[i] == 0, 0, 1);
      }
      for (Coordinate next = c.plan.arguments.begin; const Gate& gate : c.plan.graph.gates) {
        for (const Node node : gate.arguments) {
          for (const Real& value : slice(y, c.plan.value(node))) y[next++] = value;
        }
      }
      c.expect_layer(numbers, "Eq. 67", c.model.layers[1].feed_forward, x, y);
    }};

const Claim flags{
    theorem_3_6.repaired("looped.flags_every_precision", {60, 63},
                         "For every s ≥ 1, w_i = 1 − t_i becomes 0 if each predecessor's w is 0, "
                         "and otherwise stays.",
                         proved_on("fan-ins 1 to 6, which saturate the sum at s = 1 and 2")),
    states(1, {1, 2, 3, 4, 5, 6}),
    [](std::size_t m, const NumberSystem& numbers, const RealVector& x) {
      const Compiled c(m);
      const RealVector waits = slice(x, c.plan.waiting);
      RC_PRE(are_bits(waits));
      RealVector y = x;
      for (std::size_t i = 0; i < m; ++i) y[c.plan.waiting[2 + i]] = 0;
      y[c.plan.waiting[2 + m]] =
          choose(are_equal(slice(waits, {2, m}), RealVector(m)), 0, waits.back());
      c.expect_layer(numbers, "Eq. 63", detail::update_flags(c.plan), x, y);
    }};

void check_settling(std::size_t m, const NumberSystem& numbers, const RealVector& x) {
  const Compiled c(m);
  RealVector y = x;
  for (Node node = 3; node <= c.plan.graph.size(); ++node) {
    const Real& waits = x[c.plan.waiting[node - 1]];
    for (Coordinate i = c.plan.value(node).begin; i < c.plan.value(node).end(); ++i) {
      RC_PRE(waits == 1 || (waits == 0 && (3 * x[i] <= 1 || 3 * x[i] >= 2)));
      y[i] = choose(waits == 0 && 3 * x[i] >= 2, 1, 0);
    }
  }
  c.expect_layer(numbers, "Eq. 63", c.model.layers[3].feed_forward, x, y);
}

const Claim settles{
    theorem_3_6.repaired("looped.settle_every_precision", {63, 70},
                         "For every s ≥ 2, the gate rounds a node's value that is within "
                         "1/3 to 0 or 1, and gives 0 where t_i = 0.",
                         proved_on(one_graph)),
    states(2), check_settling};

const Claim settling_needs_two_bits{
    theorem_3_6.repaired("looped.settle_one_bit_refuted", {63},
                         "The gate of (63) rounds each node's value at s = 1 too.",
                         {.fails_at = {"Eq. 63", "value"},
                          .control = "looped.settle_every_precision",
                          .domain = "s and the whole state symbolic"}),
    states(1), check_settling};

const Claim shows{
    theorem_3_6.repaired("latent.output_every_precision", {71, 78},
                         "For every s ≥ 2, one layer clears the old output and copies the selected "
                         "one by ReLU(value + selector − 1), and in Coconut also clears e'_k.",
                         proved_on("both models, on a graph of 2 outputs and 2 symbols. Outputs "
                                   "that are not selected add zeros")),
    states(2).with("is Coconut", std::vector{false, true}),
    [](std::size_t m, const NumberSystem& numbers, const RealVector& x, bool is_coconut) {
      const Compiled c(m, is_coconut ? Latent::coconut : Latent::looped);
      const RealVector select = slice(x, c.plan.select);
      RC_PRE(are_bits(joined({select, slice(x, c.plan.values), slice(x, c.plan.output)})) &&
             select[0] + select[1] <= 1);
      RealVector y = x;
      for (std::size_t i = 0; i < 2; ++i) {
        const auto shown = [&](std::size_t j) {
          return choose(select[j] == 1, x[c.plan.value(c.plan.graph.outputs[j])[i]], 0);
        };
        y[c.plan.output[i]] = shown(0) + shown(1);
        if (is_coconut) y[c.plan.select[i]] = 0;
      }
      c.expect_layer(numbers, "Eq. 71", c.model.layers[4].feed_forward, x, y);
    }};

}  // namespace
}  // namespace lemmacheck::xu_sato
