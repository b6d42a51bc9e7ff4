// Theorem 3.5: layers, heads, width, steps and parameters.

#include "properties/cot/trial.hpp"
#include "properties/paper/specs.hpp"

namespace lemmacheck::paper {
namespace {

auto graphs() { return for_all("graph", gen::graph()); }

const Claim layers{
    theorem_3_5("cot.layers_and_heads", {}, Subject::printed,
                "There are three layers, with C_max, 0 and 0 heads."),
    graphs(), [](const Graph& graph) {
      Word heads;
      for (const Layer& layer : compile_cot(graph).model.layers)
        heads.push_back(layer.heads.size());
      expect_equal({"heads"}, heads, Word{max_fan_in(normalise_for_cot(graph)), 0, 0});
    }};

const Claim width{
    theorem_3_5("cot.width", {"Eq. 36"}, Subject::repaired, "The compiler's width is m + |F|·|Σ|."),
    graphs(), [](const Graph& graph) {
      const CotProgram program = compile_cot(graph);
      const Graph normal = normalise_for_cot(graph);
      expect_equal({"width"}, program.model.width(),
                   printed_m(normal, program.precision) + normal.functions.size() * graph.alphabet);
    }};

// (44) and (45), written out for the first step, end in `zero_slots` slots of zeros.
auto has_length_m(std::size_t (*zero_slots)(std::size_t c_sum, std::size_t c_max)) {
  return [=](const Computation& computation) {
    const Trial trial(computation, NumberSystem::exact(), {});
    const Graph& graph = trial.plan.graph;
    const Position i = graph.inputs;
    const int s = trial.plan.precision;
    std::vector<Vector> parts{trial.value(i), trial.label(i), sbin(s, i)};
    for (const Node node : trial.predecessors(i)) parts.push_back(sbin(s, node));
    for (const Node node : trial.predecessors(i)) parts.push_back(trial.value(node));
    parts.push_back(zeros(zero_slots(total_fan_in(graph), max_fan_in(graph)) * graph.alphabet));
    expect_equal({.step = "Eq. 45", .block = "length"}, concatenate(parts).size(),
                 printed_m(graph, s));
  };
}

const Claim too_long{
    refuted(theorem_3_5("cot.state_length_refuted", {"Eq. 45"}, Subject::printed,
                        "The state (45), which ends in C_sum·|Σ| zeros, has length m."),
            {"Eq. 45"}, "cot.state_length"),
    for_all("graph", gen::computation()),
    has_length_m([](std::size_t c_sum, std::size_t) { return c_sum; })};

const Claim right_length{
    theorem_3_5("cot.state_length", {"Eq. 45"}, Subject::repaired,
                "The state (45) has length m, if it ends in (C_sum − C_max)·|Σ| zeros."),
    for_all("graph", gen::computation()),
    has_length_m([](std::size_t c_sum, std::size_t c_max) { return c_sum - c_max; })};

const Claim steps{
    theorem_3_5(
        "cot.steps", {}, Subject::printed,
        "There is one step for each gate, and at most one more for each output that is not last."),
    graphs(), [](const Graph& graph) {
      const std::size_t gates = graph.gates.size();
      const std::size_t outputs = graph.outputs.size();
      const bool are_last =
          outputs <= gates &&
          graph.outputs == gen::every_natural(graph.size() - outputs + 1, graph.size());
      const std::size_t taken = compile_cot(graph).steps;
      expect_at_least({"steps"}, taken, gates);
      expect_at_most({"steps"}, taken, gates + (are_last ? 0 : outputs));
    }};

const Claim parameters{
    theorem_3_5(
        "cot.parameters", {}, Subject::repaired,
        "Beside the approximators there are O(|F|·|Σ| + C_sum·|Σ| + C_max·s·|Σ|) weights, and a "
        "table of Θ(N·C_max·s)."),
    graphs(), [](const Graph& graph) {
      const CotProgram program = compile_cot(graph);
      const ParameterCount count = count_parameters(program.model);
      const Graph normal = normalise_for_cot(graph);
      const std::size_t symbols = graph.alphabet;
      const std::size_t c_max = max_fan_in(normal);
      const auto s = static_cast<std::size_t>(program.precision);
      std::size_t approximators = 0;
      for (const Operation& f : plan_cot(normal, program.precision).labels)
        approximators += count_parameters(exact_approximator(f));

      expect_equal({"WE and OUT"}, count.embeddings, 2 * symbols);
      expect_equal({"Q, K, V and O"}, count.attention,
                   c_max * (2 * s * (1 + symbols) + 2 * symbols));
      expect_equal({"PE"}, count.positional,
                   (normal.size() - 1) * (1 + c_max) * s + normal.gates.size());
      const std::size_t gates_and_clearing = (7 * normal.functions.size() + 2) * symbols;
      const std::size_t routing = (2 * c_max + total_fan_in(normal)) * symbols;
      expect_at_least({"feed-forward"}, count.feed_forward, approximators + gates_and_clearing);
      expect_at_most({"feed-forward"}, count.feed_forward,
                     approximators + gates_and_clearing + routing);
    }};

// O(ff_param) does not mention N. So repeating every gate, at a fixed s, should add no weight.
auto is_unchanged_by_more_gates(bool with_table) {
  return [=](const Graph& graph) {
    const Graph normal = normalise_for_cot(graph);
    Graph longer = normal;
    longer.gates.insert(longer.gates.end(), normal.gates.begin(), normal.gates.end());
    for (Node& output : longer.outputs) output += normal.gates.size();
    const auto count = [&, s = cot_precision(longer)](const Graph& compiled) {
      const ParameterCount parts = count_parameters(compile_cot(compiled, {s}).model);
      return parts.total() - (with_table ? 0 : parts.positional);
    };
    expect_equal({"parameters"}, count(longer), count(normal));
  };
}

const Claim without_table{
    theorem_3_5("cot.parameters_without_table", {}, Subject::reading,
                "At a fixed s, more gates of the same functions add no weight outside PE."),
    graphs(), is_unchanged_by_more_gates(false)};

const Claim with_table{
    refuted(
        theorem_3_5("cot.parameters_with_table_refuted", {}, Subject::reading,
                    "At a fixed s, more gates of the same functions add no weight, PE included."),
        {"parameters"}, "cot.parameters_without_table"),
    graphs(), is_unchanged_by_more_gates(true)};

}  // namespace
}  // namespace lemmacheck::paper
