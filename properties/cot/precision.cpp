// Theorem 3.5: s(n) = C·⌈log2 n⌉, and how little precision will do.

#include <bit>

#include "properties/cot/variant.hpp"
#include "properties/paper/specs.hpp"

namespace lemmacheck::paper {
namespace {

int ceil_log2(std::size_t x) { return static_cast<int>(std::bit_width(x - 1)); }

// The model at any s. A position of more than s bits loses its high ones.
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
using Rule = std::function<int(const Graph& normalised)>;

auto at_precision(const Rule& rule) {
  return [=](const Computation& computation) {
    Trial trial(computation, NumberSystem::fixed(cot_precision(computation.graph)), {});
    const int s = rule(trial.plan.graph);
    expect_at_least({.step = "s(n)", .block = "bits"}, s, 1);  // F_0 is {0}, which holds no e(x)
    trial.numbers = NumberSystem::fixed(s);
    trial.approximator = lookup_table;
    compile_at(trial, s);
    check_induction_step(trial);
  };
}

auto graphs(gen::Range inputs = {1, 6}) {
  return for_all("graph", gen::computation({.inputs = inputs, .max_rows = 64}));
}

Spec holds(const std::string& id, Subject subject, const std::string& statement) {
  Spec spec = theorem_3_5(id, {"Eq. 52"}, subject, statement);
  spec.arithmetic = "fixed";
  return spec;
}

// Few graphs lie just past a bound, and the search stops at the first.
Spec fails(const std::string& id, Subject subject, const std::string& statement,
           const FailurePlace& place, const std::string& control = "cot.precision") {
  return refuted(holds(id, subject, statement), place, control, 20'000);
}

int repaired_rule(const Graph& graph) { return std::max(2, ceil_log2(graph.size())); }

// The least C for which C·⌈log2 n⌉ reaches the repaired rule. At n = 1 no C does.
int printed_rule(const Graph& graph) {
  const int unit = ceil_log2(graph.inputs);
  return unit == 0 ? 0 : (repaired_rule(graph) + unit - 1) / unit * unit;
}

int by_steps(const Graph& graph) {
  RC_PRE(graph.inputs >= 2U);
  int s = 0;
  for (std::size_t power = 1; s < 2 || power <= graph.gates.size(); power *= graph.inputs)
    s += ceil_log2(graph.inputs);
  return s;
}

const Claim repaired{holds("cot.precision", Subject::repaired,
                           "With lookup tables, s = max(2, ⌈log2 N⌉) is enough."),
                     graphs(), at_precision(repaired_rule)};

const Claim printed{fails("cot.printed_precision_refuted", Subject::reading,
                          "For every n ≥ 1, some C makes s = C·⌈log2 n⌉ enough.", {"s(n)", "bits"}),
                    graphs(), at_precision(printed_rule)};

const Claim from_two{holds("cot.printed_precision_from_two", Subject::reading,
                           "For every n ≥ 2, some C makes s = C·⌈log2 n⌉ enough."),
                     graphs({2, 6}), at_precision(printed_rule)};

const Claim steps_only{
    fails("cot.precision_for_steps_refuted", Subject::reading,
          "For n ≥ 2, the least C with s ≥ 2 and n^C above the number of steps is enough.",
          {"Eq. 52", "token"}, "cot.printed_precision_from_two"),
    graphs({2, 6}), at_precision(by_steps)};

const Claim one_bit{
    fails("cot.precision_one_refuted", Subject::repaired,
          "The precision s = ⌈log2 N⌉ is enough, even where that is 1.", {"Eq. 52", "token"}),
    graphs(), at_precision([](const Graph& graph) { return ceil_log2(graph.size()); })};

// Code 0 is free, so position 2^s can have it. After that two positions must share a code.
const Claim wrapped{holds("cot.precision_with_code_zero", Subject::repaired,
                          "N = 2^s + 1 nodes fit, if position 2^s takes the code of 0."),
                    graphs(), at_precision([](const Graph& graph) {
                      return std::max(2, ceil_log2(graph.size() - 1));
                    })};

const Claim one_past{fails("cot.precision_one_more_node_refuted", Subject::repaired,
                           "N = 2^s + 2 nodes fit, if codes wrap round.", {"Eq. 52", "token"},
                           "cot.precision_with_code_zero"),
                     graphs(), at_precision([](const Graph& graph) {
                       return std::max(2, ceil_log2(std::max<std::size_t>(graph.size(), 3) - 2));
                     })};

// A counting approximator needs more bits than the positions of a small graph do.
auto wide_parities() {
  return for_all("graph", gen::computation({.alphabet = {2, 2},
                                            .inputs = {1, 2},
                                            .nodes = {2, 4},
                                            .max_arity = 12,
                                            .max_rows = SIZE_MAX,
                                            .functions = {function_of(Family::logical_xor)}}));
}

auto with_own_approximators(const Rule& rule) {
  return [=](const Computation& computation) {
    Trial trial(computation, NumberSystem::fixed(cot_precision(computation.graph)), {});
    trial.recompile(Graph(trial.plan.graph), rule(trial.plan.graph));
    check_induction_step(trial);
  };
}

const Claim raised{holds("cot.precision_raised", Subject::library,
                         "The compiler's precision is enough for wide parity gates."),
                   wide_parities(), with_own_approximators(cot_precision)};

const Claim not_raised{
    fails("cot.precision_not_raised_refuted", Subject::library,
          "The precision that the positions need is enough for wide parity gates.",
          {"Eq. 52", "token"}, "cot.precision_raised"),
    wide_parities(), with_own_approximators(repaired_rule)};

}  // namespace
}  // namespace lemmacheck::paper
