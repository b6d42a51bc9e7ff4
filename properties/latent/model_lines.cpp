// Theorem 3.6, (65) to (78): the looped model and Coconut, put together.

#include "properties/latent/line.hpp"

namespace lemmacheck::paper {
namespace {

// (65) has the printed width only if `selector_size` coordinates can name every output.
Check has_room(std::size_t (*selector_size)(const Graph&)) {
  return [=](const PrintedModel& p, const NumberSystem&) {
    const Node last = p.graph.outputs.empty() ? 0 : std::ranges::max(p.graph.outputs);
    expect_at_most({.step = "Eq. 65", .block = "select"}, last, selector_size(p.graph));
    const Vector state =
        p.state(p.graph.inputs, p.output_at(p.graph.inputs), p.embedded(p.graph.inputs, false));
    expect_equal({.step = "Eq. 65", .block = "length"}, state.size() - p.select.size,
                 p.graph.inputs + (1 + p.graph.alphabet) * p.graph.size() + p.graph.alphabet);
  };
}

const Claim line_65 =
    line(refuted(theorem_3_6("loop_lines.line_65_refuted", {"Eq. 65"}, Subject::reading,
                             "n coordinates hold e_(o_i), where o_i is a node's index."),
                 {"Eq. 65", "select"}, "loop_lines.line_65"),
         has_room([](const Graph& graph) { return graph.inputs; }));

const Claim line_65_repaired =
    line(theorem_3_6("loop_lines.line_65", {"Eq. 65"}, Subject::repaired,
                     "N coordinates hold e_(o_i), and the other blocks have the printed sizes."),
         has_room([](const Graph& graph) { return graph.size(); }));

const Claim line_66{
    theorem_3_6("loop_lines.line_66", {"Eq. 65", "Eq. 66"}, Subject::reading,
                "Lemma B.6, with a mask for each whole slot, turns (65) into (66)."),
    small_graphs().in_both_arithmetics(), [](const Computation& c, const NumberSystem& numbers) {
      const PrintedModel p(c, numbers, {});
      for (Position i = 1; i <= p.graph.inputs; ++i) {
        expect_equal(
            {"Eq. 66", i}, p.layout,
            apply_layer(p.mask(), p.state(i, p.output_at(i), p.embedded(i, false)), numbers),
            p.state(i, p.output_at(i), p.embedded(i, true)));
      }
    }};

// Loops the layers from the states `start`, and visits the result at each position.
void run_loops(const PrintedModel& p, const std::vector<Layer>& layers,
               const std::function<Vector(Position)>& start, std::size_t loops,
               const std::function<void(Position, const Vector&)>& visit) {
  looped(p.with_layers(layers, start), Word(p.graph.inputs, 0), loops, NumberSystem::exact(),
         {Engine::reference, [&](std::size_t pass, Position i, const Trace& trace) {
            if (pass == loops) visit(i, trace.layers.back().after_feed_forward);
          }});
}

std::vector<Layer> first_two_layers(const PrintedModel& p, bool is_clamped) {
  return {{{}, p.mask()},
          {{p.gather()},
           is_clamped ? clamp_to_one(p.layout, p.input_slots())
                      : FeedForward::empty(p.layout.width())}};
}

// The first loop starts from (65), and a later one from h(k).
Check gathers(const std::string& step, bool is_first_loop, bool is_clamped) {
  return [=](const PrintedModel& p, const NumberSystem&) {
    const std::size_t k = is_first_loop ? 0 : 1;
    run_loops(
        p, first_two_layers(p, is_clamped),
        [&](Position i) {
          return p.state(i, p.output_at(i), is_first_loop ? p.embedded(i, false) : p.h(k));
        },
        1,
        [&](Position i, const Vector& state) {
          expect_equal({step, i, 2}, p.layout, state, p.state(i, p.output_at(i), p.h(k)));
        });
  };
}

const Claim line_67 =
    line(refuted(theorem_3_6("loop_lines.line_67_refuted", {"Eq. 67"}, Subject::reading,
                             "The head (57), added to (66), gives (67)."),
                 {"Eq. 67", "value"}, "loop_lines.line_67"),
         gathers("Eq. 67", true, false));

const Claim line_67_repaired = line(
    theorem_3_6("loop_lines.line_67", {"Eq. 67", "Eq. 68"}, Subject::repaired,
                "With a clamp at 1 the head gives (67), which is h(0) if t_(i,−1) means t_(i,0)."),
    gathers("Eq. 67", true, true));

const Claim line_68 =
    line(refuted(theorem_3_6("loop_lines.line_68_refuted", {"Eq. 68"}, Subject::reading,
                             "(67) is h(0) if t_(i,−1) is 0, as depth ≤ −1 would say."),
                 {"Eq. 68", "value"}, "loop_lines.line_67"),
         [](const PrintedModel& p, const NumberSystem&) {
           std::vector<Vector> h_0;
           for (Node node = 1; node <= p.graph.size(); ++node)
             h_0.insert(h_0.end(), {zeros(p.graph.alphabet), {p.t(node, 0)}});
           run_loops(
               p, first_two_layers(p, true),
               [&](Position i) { return p.state(i, 0, p.embedded(i, false)); }, 1,
               [&](Position i, const Vector& state) {
                 expect_equal({"Eq. 68", i, 2}, p.layout, state, p.state(i, 0, concatenate(h_0)));
               });
         });

const Claim line_69 =
    line(refuted(theorem_3_6("loop_lines.line_69_refuted", {"Eq. 69"}, Subject::reading,
                             "In a later loop, the mask and the head leave h(k) as it is."),
                 {"Eq. 69"}, "loop_lines.line_69"),
         gathers("Eq. 69", false, false));

const Claim line_69_repaired =
    line(theorem_3_6("loop_lines.line_69", {"Eq. 69"}, Subject::repaired,
                     "With a clamp at 1, the mask and the head leave h(k) as it is."),
         gathers("Eq. 69", false, true));

// The whole model with the other repairs in, for depth(G) + `extra` loops.
Check answers_after(std::size_t extra) {
  return [=](const PrintedModel& p, const NumberSystem&) {
    std::vector<Layer> layers = first_two_layers(p, true);
    for (const FeedForward& layer : p.update(FlagRule::conjunction)) layers.push_back({{}, layer});
    layers.push_back({{}, clear(p.layout, p.output) + p.select_by_copying()});
    run_loops(
        p, layers, [&](Position i) { return p.state(i, p.output_at(i), p.embedded(i, false)); },
        std::max<std::size_t>(depth(p.graph) + extra, 1),
        [&](Position i, const Vector& state) {
          if (const Node o = p.output_at(i); o != 0) {
            expect_equal({"Eq. 72", i, 5, "output"}, slice(state, p.output),
                         one_hot(p.values[o - 1], p.graph.alphabet));
          }
        });
  };
}

const Claim line_72 =
    line(refuted(theorem_3_6("loop_lines.line_72_refuted", {"Eq. 72"}, Subject::reading,
                             "With the paper's timing, depth(G) loops give the outputs."),
                 {"Eq. 72", "output"}, "loop_lines.line_72"),
         answers_after(0));

const Claim line_72_from_zero =
    line(theorem_3_6("loop_lines.line_72", {"Eq. 71", "Eq. 72"}, Subject::reading,
                     "With the paper's timing, loops 0 to depth(G) give the outputs."),
         answers_after(1));

// Coconut. The last input position sees every input, so its first thought is a first loop's.
Check first_thought(bool also_updates) {
  return [=](const PrintedModel& p, const NumberSystem& numbers) {
    std::vector<Layer> layers = first_two_layers(p, true);
    for (const FeedForward& layer :
         also_updates ? p.update(FlagRule::conjunction) : std::vector<FeedForward>{})
      layers.push_back({{}, layer});
    const Transformer model =
        p.with_layers(layers, [&](Position i) { return p.state(i, 0, p.embedded(i, false)); });
    continuous_thought(
        model, Word(p.graph.inputs, 0), 1, numbers,
        {.engine = Engine::reference, .on_pass = [&](std::size_t, const Vector& state) {
           expect_equal({"Eq. 77"}, p.layout, state, p.state(p.graph.inputs, 0, p.h(1)));
         }});
  };
}

const Claim line_77 =
    line(refuted(theorem_3_6("loop_lines.line_77_refuted", {"Eq. 77"}, Subject::reading,
                             "Gathering alone gives h_1, with its flags at depth 1."),
                 {"Eq. 77", "flag"}, "loop_lines.line_77"),
         first_thought(false));

const Claim line_77_repaired = line(theorem_3_6("loop_lines.line_77", {"Eq. 77"}, Subject::repaired,
                                                "Gathering and one update give h_1."),
                                    first_thought(true));

// (78) at k = depth(G) + i. (76) does not define k = depth(G), whose output is never decoded.
Check exposes(FeedForward (PrintedModel::*layer)() const) {
  return [=](const PrintedModel& p, const NumberSystem& numbers) {
    std::vector<FeedForward> layers = p.update(FlagRule::conjunction);
    layers.push_back((p.*layer)());
    for (std::size_t k = 1; k <= depth(p.graph) + p.graph.outputs.size(); ++k) {
      const Node o = k > depth(p.graph) ? p.graph.outputs[k - depth(p.graph) - 1] : 0;
      expect_equal({"Eq. 78"}, p.layout, apply_layers(layers, p.state(1, o, p.h(k)), numbers),
                   p.state(1, o, p.h(k + 1),
                           o == 0 ? Vector{} : one_hot(p.values[o - 1], p.graph.alphabet)));
    }
  };
}

const Claim line_78 =
    line(refuted(theorem_3_6("loop_lines.line_78_refuted", {"Eq. 78"}, Subject::printed,
                             "Lemma B.6 with the mask e'_k keeps h_(k+1) and shows the output."),
                 {"Eq. 78"}, "loop_lines.line_78"),
         exposes(&PrintedModel::select_by_masking));

const Claim line_78_repaired = line(
    theorem_3_6(
        "loop_lines.line_78", {"Eq. 76", "Eq. 78"}, Subject::repaired,
        "A copy under e'_k keeps h_(k+1) and shows the output, with e'_k = 0 at k = depth(G)."),
    exposes(&PrintedModel::select_by_copying));

}  // namespace
}  // namespace lemmacheck::paper
