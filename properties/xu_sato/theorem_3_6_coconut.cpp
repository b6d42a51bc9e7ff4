// Theorem 3.6 for Coconut: how many thoughts it needs, and (76) to (78).

#include "properties/xu_sato/paper_model.hpp"

namespace lemmacheck::xu_sato {
namespace {

// y_j = x_j XOR x_n for every j < n. The depth is 1, however many outputs there are.
std::vector<Computation> fans() {
  std::vector<Graph> graphs;
  for (const Node n : {4U, 5U, 6U}) {
    Graph& graph = graphs.emplace_back(Graph{.inputs = n});
    for (Node j = 1; j < n; ++j)
      graph.outputs.push_back(graph.add_gate(function_of(Family::logical_xor), {j, n}));
  }
  return on_every_input(graphs);
}

// Definition A.3 decodes the last J of n + T vectors. We let the prompt's pass through the layers
// first, which can only help. The weights are ours, but by the next claim any would fail on some x.
const Claim depth_thoughts{
    theorem_3_6.reading(
        "coconut.depth_thoughts_refuted",
        "With our weights and depth(G) thoughts, the first of the last J vectors decodes to y_1.",
        {.fails_at = {"Theorem 3.6, y_1"},
         .control = "coconut.answer",
         .domain = "y_j = x_j XOR x_n for 3 to 5 outputs, on all inputs"}),
    for_all("graph", fans).in_exact_arithmetic(),
    [](const Computation& c, const NumberSystem& numbers) {
      const std::size_t thoughts = depth(c.graph);
      const std::size_t outputs = c.graph.outputs.size();
      RC_PRE(0 < thoughts && thoughts < outputs && outputs <= c.input.size());
      const Position first = c.input.size() + thoughts - outputs + 1;
      const auto traces = coconut_traces(compile_latent(c.graph, Latent::coconut).model, c.input,
                                         thoughts, numbers);
      expect_equal({"Theorem 3.6, y_1", first}, traces.at(first - 1).decoded,
                   evaluate(c.graph, c.input).front());
    }};

const Claim blind{
    theorem_3_6.printed("coconut.blind_before_last_input",
                        "On arbitrary weights, no vector before position n depends on x_n."),
    random_models(in_exact_arithmetic(), {3, 6}),
    [](const NumberSystem& numbers, const Transformer& model, Word x) {
      RC_PRE(x.size() >= 3 && is_word(x, model.symbols(), model.positional.positions()));
      x.pop_back();  // its position is for a thought
      const std::vector<Trace> usual = coconut_traces(model, x, 2, numbers);
      for (x.back() = 0; x.back() < model.symbols(); ++x.back()) {
        const std::vector<Trace> other = coconut_traces(model, x, 2, numbers);
        RC_ASSERT(std::equal(usual.begin(), usual.begin() + std::ssize(x) - 1, other.begin()));
      }
    }};

// Before the outputs are due, e'_k is 0, however it is laid over the slots.
const Claim zero_mask{
    theorem_3_6.printed(
        "coconut.zero_mask_refuted", {76, 78},
        "For k < depth(G), the layer of Lemma B.6 with the mask e'_k keeps h_(k+1).",
        {.fails_at = {"Eq. 78, h_(k+1)"},
         .control = "loop_lines.line_78",
         .domain = small_circuits_domain}),
    small_circuits().in_exact_arithmetic(), [](const Computation& c, const NumberSystem& numbers) {
      for (std::size_t k = 1; k < depth(c.graph); ++k) {
        const Vector h = PaperModel(c, numbers, {}).h(k + 1);
        const Vector state = concatenate({h, zeros(h.size())});
        const Vector after = apply_layer(printed_selector(h.size(), largest(2)), state, numbers);
        if (after == state) continue;
        throw Mismatch({"Eq. 78, h_(k+1)"}, {}, to_string(h),
                       to_string(slice(after, {0, h.size()})),
                       "\nat k = " + std::to_string(k) + ", where e'_k = 0");
      }
    }};

// The last input position sees every input, so its first thought is a first loop's.
auto first_thought(bool also_updates) {
  return on_model([=](const PaperModel& p, const NumberSystem& numbers) {
    const Transformer model = p.with_layers(
        also_updates ? p.gathering_and(p.update(FlagRule::conjunction)) : p.gathering(true),
        [&](Position i) { return p.state(i, 0, p.embedded(i, false)); });
    const Trace last = coconut_traces(model, Word(p.graph.inputs, 0), 1, numbers).back();
    expect_equal({"Eq. 77"}, p.layout, last.layers.back().after_feed_forward,
                 p.state(p.graph.inputs, 0, p.h(1)));
  });
}

const Claim line_77{
    theorem_3_6.reading("loop_lines.line_77_refuted", {77},
                        "Gathering alone gives h_1, with its flags at depth 1.",
                        {.fails_at = {"Eq. 77", "flag"}, .control = "loop_lines.line_77"}),
    fair_cases(), first_thought(false)};

const Claim line_77_updated{
    theorem_3_6.reading("loop_lines.line_77", {77}, "Gathering and one update give h_1."),
    exact_cases(), first_thought(true)};

// (78) at k = depth(G) + i. (76) does not define k = depth(G), whose output is never decoded.
auto exposes(FeedForward (PaperModel::*layer)() const) {
  return on_model([=](const PaperModel& p, const NumberSystem& numbers) {
    std::vector<FeedForward> layers = p.update(FlagRule::conjunction);
    layers.push_back((p.*layer)());
    for (std::size_t k = 1; k <= depth(p.graph) + p.graph.outputs.size(); ++k) {
      const Node o = k > depth(p.graph) ? p.graph.outputs[k - depth(p.graph) - 1] : 0;
      const Vector shown = o == 0 ? Vector{} : one_hot(p.values[o - 1], p.graph.alphabet);
      expect_equal({"Eq. 78"}, p.layout, apply_layers(layers, p.state(1, o, p.h(k)), numbers),
                   p.state(1, o, p.h(k + 1), shown));
    }
  });
}

const Claim line_78{
    theorem_3_6.reading("loop_lines.line_78_refuted", {78},
                        "Lemma B.6, masking the nodes by e'_k, keeps h_(k+1) and shows the output.",
                        {.fails_at = {"Eq. 78"}, .control = "loop_lines.line_78"}),
    fair_cases(), exposes(&PaperModel::select_by_masking)};

const Claim line_78_repaired{
    theorem_3_6.repaired(
        "loop_lines.line_78", {76, 78},
        "A copy under e'_k keeps h_(k+1) and shows the output, if e'_depth(G) = 0."),
    exact_cases(), exposes(&PaperModel::select_by_copying)};

}  // namespace
}  // namespace lemmacheck::xu_sato
