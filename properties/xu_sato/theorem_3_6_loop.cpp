// Theorem 3.6, (65) to (72): the looped model, put together.

#include "properties/xu_sato/paper_model.hpp"

namespace lemmacheck::xu_sato {
namespace {

// Loops the layers from (e_i, e_(o_i), `slots(i)`, 0), and visits the result at each position.
void run_loops(const PaperModel& p, const std::vector<Layer>& layers,
               const std::function<Vector(Position)>& slots, std::size_t loops,
               const std::function<void(Position, const Vector&)>& visit) {
  const auto start = [&](Position i) { return p.state(i, p.output_at(i), slots(i)); };
  looped(p.with_layers(layers, start), Word(p.graph.inputs, 0), loops, NumberSystem::exact(),
         {Engine::reference, [&](std::size_t pass, Position i, const Trace& trace) {
            if (pass == loops) visit(i, trace.layers.back().after_feed_forward);
          }});
}

// The mask and the head give `wanted`. The first loop starts from (65), and a later one from
// `wanted` itself.
void check_gathered(const PaperModel& p, const std::string& step, bool is_first, bool is_clamped,
                    const Vector& wanted) {
  const auto slots = [&](Position i) { return is_first ? p.embedded(i, false) : wanted; };
  run_loops(p, p.gathering(is_clamped), slots, 1, [&](Position i, const Vector& state) {
    expect_equal({step, i, 2}, p.layout, state, p.state(i, p.output_at(i), wanted));
  });
}

auto gathers(const std::string& step, std::size_t k, bool is_clamped) {
  return on_model([=](const PaperModel& p, const NumberSystem&) {
    check_gathered(p, step, k == 0, is_clamped, p.h(k));
  });
}

// O is left to the reader, but none would do. Uniform attention adds one vector at every position,
// and from two inputs on, the slots of (66) differ between positions while those of (67) do not.
const Claim line_67{theorem_3_6.printed("loop_lines.line_67_refuted", {67},
                                        "The head (57), added to (66), gives (67).",
                                        {.fails_at = {"Eq. 67", "value"},
                                         .control = "loop_lines.line_67",
                                         .domain = "the circuits of 2 inputs and up to 2 gates"}),
                    small_circuits(2).in_exact_arithmetic().with("distortion", undistorted),
                    gathers("Eq. 67", 0, false)};

const Claim line_67_repaired{
    theorem_3_6.repaired(
        "loop_lines.line_67", {67, 68},
        "With a clamp at 1 the head gives (67), which is h(0) if t_(i,−1) means t_(i,0)."),
    exact_cases(), gathers("Eq. 67", 0, true)};

const Claim line_68{
    theorem_3_6.reading("loop_lines.line_68_refuted", {68},
                        "(67) is h(0) if t_(i,−1) is 0, as depth ≤ −1 would say.",
                        {.fails_at = {"Eq. 68", "value"}, .control = "loop_lines.line_67"}),
    fair_cases(), on_model([](const PaperModel& p, const NumberSystem&) {
      std::vector<Vector> h_0;
      for (Node node = 1; node <= p.graph.size(); ++node)
        h_0.insert(h_0.end(), {zeros(p.graph.alphabet), {p.t(node, 0)}});
      check_gathered(p, "Eq. 68", true, true, concatenate(h_0));
    })};

const Claim line_69{
    theorem_3_6.reading("loop_lines.line_69_refuted", {69},
                        "In a later loop, the mask and the head leave h(k) as it is.",
                        {.fails_at = {"Eq. 69"}, .control = "loop_lines.line_69"}),
    fair_cases(), gathers("Eq. 69", 1, false)};

const Claim line_69_repaired{
    theorem_3_6.repaired("loop_lines.line_69", {69},
                         "With a clamp at 1, the mask and the head leave h(k) as it is."),
    exact_cases(), gathers("Eq. 69", 1, true)};

// A selector e_(o_i) of N coordinates, or only the first n of them, shows each output.
auto shows_outputs(bool has_only_n) {
  return on_model([=](const PaperModel& p, const NumberSystem& numbers) {
    for (const Node o : p.graph.outputs) {
      const Node named = has_only_n && o > p.graph.inputs ? 0 : o;
      const Vector state = p.state(1, named, p.h(depth(p.graph) + 1));
      expect_equal({.step = "Eq. 65", .block = "output"},
                   slice(apply_layer(p.select_by_copying(), state, numbers), p.output),
                   one_hot(p.values[o - 1], p.graph.alphabet));
    }
  });
}

const Claim line_65{
    theorem_3_6.reading("loop_lines.line_65_refuted", {65},
                        "An e_(o_i) of n coordinates selects node o_i by its index.",
                        {.fails_at = {"Eq. 65", "output"}, .control = "loop_lines.line_65"}),
    fair_cases(), shows_outputs(true)};

const Claim line_65_repaired{
    theorem_3_6.reading("loop_lines.line_65", {65},
                        "An e_(o_i) of N coordinates selects node o_i by its index."),
    exact_cases(), shows_outputs(false)};

const Claim line_66{
    theorem_3_6.reading("loop_lines.line_66", {65, 66},
                        "Lemma B.6, with a mask for each input, turns (65) into (66)."),
    computations(small_graphs()).in_both_arithmetics(),
    [](const Computation& c, const NumberSystem& numbers) {
      const PaperModel p(c, numbers, {});
      for (Position i = 1; i <= p.graph.inputs; ++i) {
        const Vector start = p.state(i, p.output_at(i), p.embedded(i, false));
        expect_equal({"Eq. 66", i}, p.layout, apply_layer(p.mask(), start, numbers),
                     p.state(i, p.output_at(i), p.embedded(i, true)));
      }
    }};

// The whole model with the other repairs in, for depth(G) + `extra` loops.
auto gives_72_after(std::size_t extra) {
  return on_model([=](const PaperModel& p, const NumberSystem&) {
    std::vector<Layer> layers = p.gathering_and(p.update(FlagRule::conjunction));
    layers.push_back({{}, clear(p.layout, p.output) + p.select_by_copying()});
    const auto slots = [&](Position i) { return p.embedded(i, false); };
    const std::size_t loops = std::max<std::size_t>(depth(p.graph) + extra, 1);
    run_loops(p, layers, slots, loops, [&](Position i, const Vector& state) {
      if (const Node o = p.output_at(i); o != 0) {
        expect_equal({"Eq. 72", i, {}, "output"}, slice(state, p.output),
                     one_hot(p.values[o - 1], p.graph.alphabet));
      }
    });
  });
}

const Claim line_72{
    theorem_3_6.reading("loop_lines.line_72_refuted", {72},
                        "With the paper's timing, loops 1 to depth(G) give (72).",
                        {.fails_at = {"Eq. 72", "output"}, .control = "loop_lines.line_72"}),
    fair_cases(), gives_72_after(0)};

const Claim line_72_from_zero{
    theorem_3_6.reading("loop_lines.line_72", {71, 72},
                        "With the paper's timing, loops 0 to depth(G) give (72)."),
    exact_cases(), gives_72_after(1)};

}  // namespace
}  // namespace lemmacheck::xu_sato
