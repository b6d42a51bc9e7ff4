// Theorem 3.5: width, steps, parameters and precision.

#include "properties/xu_sato/cot_trial.hpp"

namespace lemmacheck::xu_sato {
namespace {

auto graphs(const gen::GraphOptions& options = {}) { return for_all("graph", gen::graph(options)); }

const Claim width{
    theorem_3_5.repaired("cot.width", {36}, "The compiler's width is m + |F|·|Σ|."), graphs(),
    [](const Graph& graph) {
      const CotProgram program = compile_cot(graph);
      const Graph normal = normalise_for_cot(graph);
      expect_equal({"width"}, program.model.width(),
                   printed_m(normal, program.precision) + normal.functions.size() * graph.alphabet);
    }};

const Claim steps{
    theorem_3_5.repaired(
        "cot.steps",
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
    theorem_3_5.repaired("cot.parameters",
                         "Beside the approximators there are O(|F|·|Σ| + C_sum·|Σ| + C_max·s·|Σ|) "
                         "weights, and a table of Θ(N·C_max·s)."),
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
    theorem_3_5.reading("cot.parameters_without_table",
                        "At a fixed s, more gates of the same functions add no weight outside PE."),
    graphs(), is_unchanged_by_more_gates(false)};

const Claim with_table{
    theorem_3_5.reading(
        "cot.parameters_with_table_refuted",
        "At a fixed s, more gates of the same functions add no weight, PE included.",
        {.fails_at = {"parameters"}, .control = "cot.parameters_without_table"}),
    graphs(fair()), is_unchanged_by_more_gates(true)};

// s(n) = C·⌈log2 n⌉, and how little precision will do.

// Compiles the model at any s. A position of more than s bits loses its high bits.
void compile_at(Trial& trial, int s) {
  const Graph graph = trial.plan.graph;
  trial.plan = plan_cot(graph, s);
  CotPlan without_positions = trial.plan;  // the compiler would refuse a code that does not fit
  without_positions.graph = {.alphabet = graph.alphabet, .inputs = 1};
  trial.model = assemble_cot(without_positions, trial.approximator);

  const Block columns = trial.model.positional.columns();
  trial.model.positional = PositionalTable(graph.size() - 1, columns);
  for (Position i = 1; i < graph.size(); ++i) {
    trial.model.positional.set(i, columns, slice(trial.state(i, zeros(graph.alphabet)), columns));
  }
}

// The induction step at the precision that a rule picks, with exact lookup tables.
using PrecisionRule = std::function<int(const Graph& normalised)>;

auto at_precision(const PrecisionRule& rule) {
  return [=](const Computation& computation) {
    Trial trial(computation, NumberSystem::fixed(cot_precision(computation.graph)), {});
    const int s = std::max(rule(trial.plan.graph), 1);  // F_0 is {0}, which holds no e(x)
    trial.numbers = NumberSystem::fixed(s);
    trial.approximator = lookup_table;
    compile_at(trial, s);
    check_induction_step(trial);
  };
}

gen::GraphOptions with_inputs(gen::Range inputs = {1, 6}) {
  return {.inputs = inputs, .max_rows = 64};
}

const Spec in_f_s{.arithmetic = "fixed"};

// Few graphs lie just past a bound, so the search is longer. It stops at the first.
Spec past_bound_of(const std::string& control) {
  return {
      .fails_at = {"Eq. 52", "token"}, .control = control, .arithmetic = "fixed", .cases = 20'000};
}

int repaired_rule(const Graph& graph) { return std::max(2, ceil_log2(graph.size())); }

// The least C for which C·⌈log2 n⌉ reaches the repaired rule. At n = 1 no C does.
int printed_rule(const Graph& graph) {
  const int unit = ceil_log2(graph.inputs);
  return unit == 0 ? 0 : (repaired_rule(graph) + unit - 1) / unit * unit;
}

// C·⌈log2 n⌉ for the least C with s ≥ 2 and n^C above the number of steps.
int by_steps(const Graph& graph) {
  RC_PRE(graph.inputs >= 2U);
  int s = 0;
  for (std::size_t power = 1; s < 2 || power <= graph.gates.size(); power *= graph.inputs)
    s += ceil_log2(graph.inputs);
  return s;
}

const Claim repaired{
    theorem_3_5.repaired("cot.precision", {52},
                         "With lookup tables, (52) holds at s = max(2, ⌈log2 N⌉).", in_f_s),
    computations(with_inputs()), at_precision(repaired_rule)};

const Claim from_two{
    theorem_3_5.reading("cot.printed_precision_from_two", {52},
                        "For every n ≥ 2, (52) holds at s = C·⌈log2 n⌉ for some C.", in_f_s),
    computations(with_inputs({2, 6})), at_precision(printed_rule)};

// An asymptotic statement may leave out n = 1.
const Claim printed{
    theorem_3_5.reading("cot.printed_precision_refuted", {52},
                        "(52) holds at n = 1 too, if s = C·⌈log2 n⌉ = 0 is raised to one bit.",
                        past_bound_of("cot.printed_precision_from_two")),
    computations(fair(with_inputs({1, 1}))), at_precision(printed_rule)};

const Claim steps_only{
    theorem_3_5.reading("cot.precision_for_steps_refuted", {52},
                        "(52) holds at the least C with s ≥ 2 and n^C above the number of steps.",
                        past_bound_of("cot.printed_precision_from_two")),
    computations(fair(with_inputs({2, 6}), 0)), at_precision(by_steps)};

const Claim one_bit{theorem_3_5.repaired("cot.precision_one_refuted", {52},
                                         "(52) holds at s = ⌈log2 N⌉, even where that is 1.",
                                         past_bound_of("cot.precision")),
                    computations(fair(with_inputs())),
                    at_precision([](const Graph& graph) { return ceil_log2(graph.size()); })};

// Code 0 is free, so position 2^s can have it. After that two positions must share a code.
int with_code_zero(const Graph& graph) { return std::max(2, ceil_log2(graph.size() - 1)); }
// The least s ≥ 2 for which the graph has at most 2^s + 2 nodes.
int with_one_more(const Graph& graph) {
  return std::max(2, ceil_log2(std::max<std::size_t>(graph.size(), 3) - 2));
}

const Claim wrapped{
    theorem_3_5.repaired("cot.precision_with_code_zero", {52},
                         "(52) holds on 2^s + 1 nodes, if position 2^s takes the code of 0.",
                         in_f_s),
    computations(with_inputs()), at_precision(with_code_zero)};

const Claim one_past{theorem_3_5.repaired("cot.precision_one_more_node_refuted", {52},
                                          "(52) holds on 2^s + 2 nodes, if codes wrap round.",
                                          past_bound_of("cot.precision_with_code_zero")),
                     computations(fair(with_inputs(), 0)), at_precision(with_one_more)};

// A counting approximator needs more bits than the positions of a small graph do.
auto wide_parities() {
  return computations({.alphabet = {2, 2},
                       .inputs = {1, 2},
                       .nodes = {2, 4},
                       .max_arity = 12,
                       .max_rows = SIZE_MAX,
                       .functions = {function_of(Family::logical_xor)}});
}

auto with_own_approximators(const PrecisionRule& rule) {
  return [=](const Computation& computation) {
    Trial trial(computation, NumberSystem::fixed(cot_precision(computation.graph)), {});
    trial.recompile(Graph(trial.plan.graph), rule(trial.plan.graph));
    check_induction_step(trial);
  };
}

const Claim raised{
    theorem_3_5.library("cot.precision_raised", {52},
                        "(52) holds for wide parity gates at the compiler's precision.", in_f_s),
    wide_parities(), with_own_approximators(cot_precision)};

const Claim not_raised{
    theorem_3_5.library(
        "cot.precision_not_raised_refuted", {52},
        "(52) holds for wide parity gates at the precision that the positions need.",
        past_bound_of("cot.precision_raised")),
    wide_parities(), with_own_approximators(repaired_rule)};

}  // namespace
}  // namespace lemmacheck::xu_sato
