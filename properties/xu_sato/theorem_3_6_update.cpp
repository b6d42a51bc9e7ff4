// Theorem 3.6, (60) to (64): one parallel update, and reading an output from it.

#include "properties/xu_sato/paper_model.hpp"

namespace lemmacheck::xu_sato {
namespace {

// (60) itself, on slots that hold `z` and flags `t`. Inputs and constants have no mean, and stay.
Vector line_60(const PaperModel& p, const Word& z, const Vector& t) {
  std::vector<Vector> parts;
  for (Node node = 1; node <= p.graph.size(); ++node) {
    if (p.is_source(node)) {
      parts.insert(parts.end(), {one_hot(z[node - 1], p.graph.alphabet), {t[node - 1]}});
      continue;
    }
    const Gate& gate = p.graph.gate(node);
    Word arguments;
    Rational sum;
    for (const Node argument : gate.arguments) {
      arguments.push_back(z[argument - 1]);
      sum += t[argument - 1];
    }
    const Symbol result = evaluate(p.graph.functions[gate.function], arguments, p.graph.alphabet);
    parts.insert(parts.end(),
                 {t[node - 1] * one_hot(result, p.graph.alphabet), {sum / arguments.size()}});
  }
  return p.state(1, 0, concatenate(parts));
}

// (62), which is (60) on h(k).
Vector line_62(const PaperModel& p, std::size_t k) {
  Vector t;
  for (Node node = 1; node <= p.graph.size(); ++node) t.push_back(p.t(node, k));
  return line_60(p, p.values, t);
}

// Only the equation runs here, and no weights of ours.
const Claim line_63{
    theorem_3_6.printed("loop_lines.line_63_refuted", {60, 63},
                        "The mean of the flags is t_(i,k+1), so (60) turns h(k) into h(k + 1).",
                        {.fails_at = {"Eq. 63, flags"},
                         .control = "loop_lines.line_63",
                         .domain = small_circuits_domain}),
    small_circuits().in_exact_arithmetic().with("distortion", undistorted),
    on_model([](const PaperModel& p, const NumberSystem&) {
      for (std::size_t k = 0; k <= depth(p.graph); ++k) {
        const Vector next = line_62(p, k);
        for (Node i = 1; i <= p.graph.size(); ++i) {
          if (next[p.flag(i)] == p.t(i, k + 1)) continue;
          throw Mismatch({"Eq. 63, flags"}, {}, "t_(i,k+1) = " + p.t(i, k + 1).to_string(),
                         next[p.flag(i)].to_string(),
                         "\nat i = " + std::to_string(i) + " and k = " + std::to_string(k));
        }
        expect_equal({"Eq. 63"}, p.layout, next, p.state(1, 0, p.h(k + 1)));
      }
    })};

// From here on the weights are ours.

// From every h(k), the two layers give `next`.
auto advances(const std::string& step, FlagRule rule,
              Vector (*next)(const PaperModel&, std::size_t)) {
  return on_model([=](const PaperModel& p, const NumberSystem& numbers) {
    const std::vector<FeedForward> layers = p.update(rule);
    for (std::size_t k = 0; k <= depth(p.graph) + 1; ++k)
      expect_equal({step}, p.layout, apply_layers(layers, p.state(1, 0, p.h(k)), numbers),
                   next(p, k));
  });
}

const Claim gives_62{
    theorem_3_6.reading(
        "loop_lines.line_62", {61, 62},
        "From h(k), the layers of (60) give each gate's true value times t, and the mean."),
    exact_cases(), advances("Eq. 62", FlagRule::mean, line_62)};

const Claim line_63_repaired{
    theorem_3_6.repaired("loop_lines.line_63", {63},
                         "With the conjunction of the flags, h(k) becomes h(k + 1)."),
    exact_cases(),
    advances("Eq. 63", FlagRule::conjunction,
             [](const PaperModel& p, std::size_t k) { return p.state(1, 0, p.h(k + 1)); })};

// (63) is false, but is the answer? Each update overwrites a slot, so a value that is computed too
// early does no harm.
auto decodes(FlagRule rule) {
  return on_model([=](const PaperModel& p, const NumberSystem& numbers) {
    const std::vector<FeedForward> layers = p.update(rule);
    Vector state = p.state(1, 0, p.h(0));
    for (std::size_t k = 0; k <= depth(p.graph); ++k) state = apply_layers(layers, state, numbers);
    for (const Node o : p.graph.outputs) {
      const Vector slot = slice(state, p.value(o));
      expect_equal({.step = "answer", .block = "symbol"},
                   std::ranges::max_element(slot) - slot.begin(), p.values[o - 1]);
    }
  });
}

// Each gate is the AND of the three nodes before it.
auto chains() {
  std::vector<Graph> graphs(1, Graph{.inputs = 3});
  for (Node v = 3; v <= 8; ++v) {
    Graph& graph = graphs.emplace_back(graphs.back());
    graph.outputs = {graph.add_gate(function_of(Family::logical_and), {v - 2, v - 1, v})};
  }
  return for_all("graph", [=] { return on_every_input(graphs); })
      .in_fixed_point(2, 2)
      .with("distortion", undistorted);
}

const Claim mean_exact{
    theorem_3_6.reading(
        "loop_lines.mean_decodes_exact", {60, 74},
        "With the mean (60), every output decodes rightly after depth(G) + 1 updates."),
    exact_cases(), decodes(FlagRule::mean)};

const Claim mean_rounded{
    theorem_3_6.reading("loop_lines.mean_decodes_refuted", {60, 74},
                        "With the mean (60) by weights [1/m] in F_2, every output decodes rightly.",
                        {.fails_at = {"answer", "symbol"},
                         .control = "loop_lines.conjunction_decodes",
                         .domain = "chains of AND gates"}),
    chains(), decodes(FlagRule::mean)};

const Claim conjunction_rounded{
    theorem_3_6.repaired("loop_lines.conjunction_decodes", {60, 74},
                         "With the conjunction of the flags in F_2, every output decodes rightly.",
                         {.domain = "chains of AND gates"}),
    chains(), decodes(FlagRule::conjunction)};

void check_60(const PaperModel& p, const std::vector<FeedForward>& layers, const Word& z,
              const Vector& t, const NumberSystem& numbers) {
  std::vector<Vector> before;
  for (std::size_t i = 0; i < z.size(); ++i)
    before.insert(before.end(), {one_hot(z[i], p.graph.alphabet), {t[i]}});
  expect_equal({"Eq. 60"}, p.layout,
               apply_layers(layers, p.state(1, 0, concatenate(before)), numbers), line_60(p, z, t));
}

// z and t are cut from words of 16 entries, which is enough for any generated graph. The entries of
// z are below 12, which each size of alphabet divides.
auto on_any_slots(bool at_sources_too) {
  return [=](const Computation& c, const NumberSystem& numbers, const Distortion& distortion,
             Word z, const Vector& t) {
    const PaperModel p(c, numbers, distortion);
    RC_PRE(z.size() >= p.graph.size() && t.size() >= p.graph.size() && are_bits(t));
    z.resize(p.graph.size());
    for (Symbol& symbol : z) symbol %= p.graph.alphabet;
    std::vector<FeedForward> layers = p.update(FlagRule::mean);
    for (Node node = 1; node <= p.graph.inputs && at_sources_too; ++node)
      layers[1] +=
          gate_in_place(p.layout, p.value(node), p.flag(node)) + clear(p.layout, {p.flag(node), 1});
    check_60(p, layers, z, t, numbers);
  };
}

const Claim update_exists{
    theorem_3_6.reading(
        "loop_lines.line_60", {60},
        "Two layers give (60) at every gate, and leave inputs and constants alone."),
    exact_cases().with("z", gen::word(12, 16)).with("t", gen::mask(16)), on_any_slots(false)};

const Claim sources{
    theorem_3_6.reading(
        "loop_lines.line_60_sources_refuted", {60},
        "Inputs keep their values if (60) applies to them too, with an empty mean of 0.",
        {.fails_at = {"Eq. 60"}, .control = "loop_lines.line_60"}),
    fair_cases().with("z", gen::word(12, 16)).with("t", std::vector<Vector>{filled(16, 1)}),
    on_any_slots(true)};

// With every flag 1, both rules should give 1.
auto keeps_ready(FlagRule rule) {
  return [=](const Computation& c, const NumberSystem& numbers) {
    const PaperModel p(c, numbers, {});
    check_60(p, p.update(rule), p.values, filled(p.values.size(), 1), numbers);
  };
}

const Claim rounded_mean{
    theorem_3_6.reading(
        "loop_lines.rounded_mean_refuted", {60}, "A weight of 1/m turns m flags of 1 into 1.",
        {.fails_at = {"Eq. 60", "flag"}, .control = "loop_lines.rounded_conjunction"}),
    computations(fair(small_graphs())).in_fixed_point(3, 24), keeps_ready(FlagRule::mean)};

const Claim rounded_conjunction{
    theorem_3_6.repaired("loop_lines.rounded_conjunction", {60},
                         "ReLU(Σ t − (m − 1)) turns m < 2^s flags of 1 into 1."),
    computations(small_graphs()).in_fixed_point(3, 24), keeps_ready(FlagRule::conjunction)};

// From h(k), the output block is to be t_(o,k−lag)·e(v_o(x)).
auto selects(FeedForward (PaperModel::*layer)() const, std::size_t lag) {
  return on_model([=](const PaperModel& p, const NumberSystem& numbers) {
    const FeedForward selection = (p.*layer)();
    for (std::size_t k = 1; k <= depth(p.graph) + 1; ++k) {
      for (const Node o : p.graph.outputs) {
        expect_equal({.step = "Eq. 64", .block = "output"},
                     slice(apply_layer(selection, p.state(1, o, p.h(k)), numbers), p.output),
                     p.gated(o, k - lag));
      }
    }
  });
}

const Claim line_64{
    theorem_3_6.reading("loop_lines.line_64_refuted", {64},
                        "Selecting node o of h(k) gives t_(o,k)·e(v_o(x)).",
                        {.fails_at = {"Eq. 64", "output"}, .control = "loop_lines.line_64"}),
    fair_cases(), selects(&PaperModel::select_by_copying, 0)};

const Claim line_64_repaired{
    theorem_3_6.repaired("loop_lines.line_64", {64},
                         "ReLU(value + selector − 1) on h(k) gives t_(o,k−1)·e(v_o(x))."),
    exact_cases(), selects(&PaperModel::select_by_copying, 1)};

const Claim by_masking{
    theorem_3_6.reading("loop_lines.selector_outputs_refuted", {64},
                        "Lemma B.6 brings the selected value to the last |Σ| coordinates.",
                        {.fails_at = {"Eq. 64", "output"}, .control = "loop_lines.line_64"}),
    fair_cases(), selects(&PaperModel::select_by_masking, 1)};

}  // namespace
}  // namespace lemmacheck::xu_sato
