// The report's figures. Every number in them comes from running weights.

#include "properties/xu_sato/cases.hpp"
#include "tools/report/figure.hpp"

namespace lemmacheck::xu_sato {
namespace {

using detail::Curve;
using detail::Figure;

// Steps of 1/12 meet every corner of both gates.
Curve response(const std::string& name, const FeedForward& layer, int t) {
  Curve curve{name};
  for (Rational z = -1; z <= 2; z += Rational(1, 12))
    curve.points.emplace_back(z, apply_layer(layer, {z, t}, NumberSystem::exact()).front());
  return curve;
}

std::string gates_at(int t) {
  const GateStream stream{1, 0};
  const std::string wanted = "what Lemma B.8 asks for, at δ = 1/3";
  return detail::plot_svg(
      {.title = "The gate's output at t = " + std::to_string(t),
       .x_name = "z",
       .curves = {response("printed: (30) with M = 2", printed_gate(1, 0, 2), t),
                  response("repaired: ReLU(3z − 1) − ReLU(3z − t − 1)",
                           gate_in_place(stream.layout, stream.z, stream.t[0]), t)},
       .wanted = {{wanted, {{-1, 0}, {{1, 3}, 0}}}, {wanted, {{{2, 3}, t}, {2, t}}}}});
}

const Figure gates{"xu-sato.gate", "The gate of Lemma B.8",
                   "The gate should round z to 0 or 1 if t = 1, and give 0 if t = 0. Each curve is "
                   "a layer's output on (z, t), in exact arithmetic. A larger M moves the printed "
                   "drop at t = 0 to the right, and changes nothing at t = 1.",
                   [] {
                     return std::vector{gates_at(1), gates_at(0)};
                   }};

std::string one_step() {
  Graph graph{.inputs = 2};
  const Node negated = graph.add_gate(function_of(Family::logical_not), {1});
  graph.outputs = {graph.add_gate(function_of(Family::logical_and), {negated, 2})};
  const CotProgram program = compile_cot(graph);
  Trace last;
  run(program, {0, 0}, NumberSystem::fixed(program.precision),
      {.on_trace = [&](Position, const Trace& trace) { last = trace; }});

  std::vector<detail::Stage> stages{{"embedding", last.embedding},
                                    {"attention", last.layers[0].after_attention}};
  for (std::size_t l = 0; l < last.layers.size(); ++l)
    stages.push_back({"FF " + std::to_string(l + 1), last.layers[l].after_feed_forward});
  return detail::residual_svg(program.model.layout, stages);
}

const Figure residuals{
    "cot.induction_step", "One decoding step of Theorem 3.5, repaired",
    "Position 3 computes v4 = and(v3, v2), where v3 = not(v1) and x = (0, 0). Attention fetches "
    "the predecessors, FF 1 routes them to every function, FF 2 applies the functions and clears "
    "the token, and FF 3 gates the labelled result into it. A frame marks what a stage changed.",
    [] { return std::vector{one_step()}; }};

}  // namespace
}  // namespace lemmacheck::xu_sato
