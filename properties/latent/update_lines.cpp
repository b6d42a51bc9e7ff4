// Theorem 3.6, (60) to (64): one parallel update, and reading an output from it.

#include "properties/latent/line.hpp"

namespace lemmacheck::paper {
namespace {

// (60): the right side, from slots that hold `z` and flags `t`.
Vector line_60(const PrintedModel& p, const Word& z, const Vector& t, bool keeps_sources) {
  std::vector<Vector> parts;
  for (Node node = 1; node <= p.graph.size(); ++node) {
    if (p.is_source(node)) {
      if (!keeps_sources)
        throw Mismatch({.step = "Eq. 60", .block = "flag[" + std::to_string(node) + "]"},
                       std::nullopt, "a mean", "0/0");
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
  return concatenate(parts);
}

void check_60(const PrintedModel& p, const NumberSystem& numbers, FlagRule rule, const Word& z,
              const Vector& t, bool keeps_sources) {
  std::vector<Vector> before;
  for (std::size_t i = 0; i < z.size(); ++i)
    before.insert(before.end(), {one_hot(z[i], p.graph.alphabet), {t[i]}});
  expect_equal({"Eq. 60"}, p.layout,
               apply_layers(p.update(rule), p.state(1, 0, concatenate(before)), numbers),
               p.state(1, 0, line_60(p, z, t, keeps_sources)));
}

// z and t are cut from words that are long enough for any generated graph.
Claim any_slots(const Spec& spec, bool keeps_sources) {
  constexpr std::size_t most_nodes = 16;
  return {spec, exact_cases().with("z", gen::word(12, most_nodes)).with("t", gen::mask(most_nodes)),
          [=](const Computation& c, const NumberSystem& numbers, const Distortion& distortion,
              Word z, const Vector& t) {
            const PrintedModel p(c, numbers, distortion);
            RC_PRE(z.size() >= p.graph.size() && t.size() >= p.graph.size() && is_mask(t));
            z.resize(p.graph.size());
            for (Symbol& symbol : z) symbol %= p.graph.alphabet;
            check_60(p, numbers, FlagRule::mean, z, t, keeps_sources);
          }};
}

const Claim update_exists = any_slots(
    theorem_3_6("loop_lines.line_60", {"Eq. 60"}, Subject::reading,
                "Two layers give (60) at every gate, and leave inputs and constants alone."),
    true);

const Claim sources = any_slots(
    refuted(theorem_3_6("loop_lines.line_60_sources_refuted", {"Eq. 60"}, Subject::printed,
                        "(60) is defined at every node, inputs included."),
            {"Eq. 60", "flag"}, "loop_lines.line_60"),
    false);

// With every flag 1, both rules should give 1.
Claim ready_flags(const Spec& spec, FlagRule rule) {
  return {spec, small_graphs().in_fixed_point(3, 24),
          [=](const Computation& c, const NumberSystem& numbers) {
            const PrintedModel p(c, numbers, {});
            check_60(p, numbers, rule, p.values, filled(p.values.size(), 1), true);
          }};
}

const Claim rounded_mean =
    ready_flags(refuted(theorem_3_6("loop_lines.rounded_mean_refuted", {"Eq. 60"}, Subject::reading,
                                    "A weight of 1/m turns m flags of 1 into 1."),
                        {"Eq. 60", "flag"}, "loop_lines.rounded_conjunction"),
                FlagRule::mean);

const Claim rounded_conjunction =
    ready_flags(theorem_3_6("loop_lines.rounded_conjunction", {"Eq. 60"}, Subject::repaired,
                            "ReLU(Σ t − (m − 1)) turns m < 2^s flags of 1 into 1."),
                FlagRule::conjunction);

void for_each_k(const PrintedModel& p, std::size_t first,
                const std::function<void(std::size_t)>& visit) {
  for (std::size_t k = first; k <= depth(p.graph) + 1; ++k) visit(k);
}

const Claim line_62 = line(
    theorem_3_6("loop_lines.line_62", {"Eq. 61", "Eq. 62"}, Subject::reading,
                "From h(k), the layers of (60) give each gate's true value times t, and the mean."),
    [](const PrintedModel& p, const NumberSystem& numbers) {
      const std::vector<FeedForward> layers = p.update(FlagRule::mean);
      for_each_k(p, 0, [&](std::size_t k) {
        Vector t;
        for (Node node = 1; node <= p.graph.size(); ++node) t.push_back(p.t(node, k));
        expect_equal({"Eq. 62"}, p.layout, apply_layers(layers, p.state(1, 0, p.h(k)), numbers),
                     p.state(1, 0, line_60(p, p.values, t, true)));
      });
    });

Check advances(FlagRule rule) {
  return [=](const PrintedModel& p, const NumberSystem& numbers) {
    const std::vector<FeedForward> layers = p.update(rule);
    for_each_k(p, 0, [&](std::size_t k) {
      expect_equal({"Eq. 63"}, p.layout, apply_layers(layers, p.state(1, 0, p.h(k)), numbers),
                   p.state(1, 0, p.h(k + 1)));
    });
  };
}

const Claim line_63 =
    line(refuted(theorem_3_6("loop_lines.line_63_refuted", {"Eq. 63"}, Subject::printed,
                             "The mean of the flags is t_(i,k+1), so h(k) becomes h(k + 1)."),
                 {"Eq. 63", "flag"}, "loop_lines.line_63"),
         advances(FlagRule::mean));

const Claim line_63_repaired =
    line(theorem_3_6("loop_lines.line_63", {"Eq. 63"}, Subject::repaired,
                     "With the conjunction of the flags, h(k) becomes h(k + 1)."),
         advances(FlagRule::conjunction));

// From h(k), the output block is to be t_(o,k−lag)·e(v_o(x)).
Check selects(FeedForward (PrintedModel::*layer)() const, std::size_t lag) {
  return [=](const PrintedModel& p, const NumberSystem& numbers) {
    const FeedForward selection = (p.*layer)();
    for_each_k(p, 1, [&](std::size_t k) {
      for (const Node o : p.graph.outputs) {
        expect_equal({.step = "Eq. 64", .block = "output"},
                     slice(apply_layer(selection, p.state(1, o, p.h(k)), numbers), p.output),
                     p.gated(o, k - lag));
      }
    });
  };
}

const Claim line_64 =
    line(refuted(theorem_3_6("loop_lines.line_64_refuted", {"Eq. 64"}, Subject::reading,
                             "Selecting slot o of h(k) gives t_(o,k)·e(v_o(x))."),
                 {"Eq. 64", "output"}, "loop_lines.line_64"),
         selects(&PrintedModel::select_by_copying, 0));

const Claim line_64_repaired =
    line(theorem_3_6("loop_lines.line_64", {"Eq. 64"}, Subject::repaired,
                     "ReLU(value + selector − 1) on h(k) gives t_(o,k−1)·e(v_o(x))."),
         selects(&PrintedModel::select_by_copying, 1));

const Claim by_masking =
    line(refuted(theorem_3_6("loop_lines.selector_outputs_refuted", {"Eq. 64"}, Subject::reading,
                             "Lemma B.6 brings the selected slot to the last block."),
                 {"Eq. 64", "output"}, "loop_lines.line_64"),
         selects(&PrintedModel::select_by_masking, 1));

}  // namespace
}  // namespace lemmacheck::paper
