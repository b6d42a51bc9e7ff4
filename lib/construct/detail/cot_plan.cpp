#include "lib/construct/detail/cot_plan.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "lib/construct/approximator.hpp"
#include "lib/construct/gate.hpp"
#include "lib/detail/refuse.hpp"
#include "lib/graph/rewrite.hpp"

namespace lemmacheck::detail {

int least_precision(const Graph& normal) {
  // Positions run from 1 to N − 1: the last node is emitted, and never read.
  int s = std::max(gate_precision, static_cast<int>(std::bit_width(normal.size() - 1)));
  for (const Operation& f : operations_of(normal)) s = std::max(s, approximator_precision(f));
  return s;
}

Graph normalise_for_cot(const Graph& graph) {
  validate(graph);
  Graph copy;
  copy.gates.reserve(graph.gates.size() + graph.outputs.size());  // so that it moves only once
  copy = graph;
  return with_one_arity_per_function(with_outputs_last(with_an_input(std::move(copy))));
}

CotPlan plan_cot_compilation(const Graph& graph, std::optional<int> precision) {
  Graph normal = normalise_for_cot(graph);
  const int least = least_precision(normal);
  if (precision.value_or(least) < least) {
    refuse("precision {} is too low: the positions and gates of this graph need s ≥ {}", *precision,
           least);
  }
  return plan_cot(std::move(normal), precision.value_or(least));
}

CotPlan plan_cot(Graph graph, int precision) {
  // FixedPoint refuses an s outside its range.
  const auto code_size = static_cast<std::size_t>(FixedPoint(precision).precision());
  const std::size_t symbols = graph.alphabet;
  CotPlan plan{std::move(graph), precision};
  plan.labels = operations_of(plan.graph);
  plan.heads = max_fan_in(plan.graph);

  std::size_t slots = 0;  // C_sum
  for (const Operation& f : plan.labels) slots += f.arity;
  plan.token = plan.layout.add("token", symbols);
  plan.label = plan.layout.add("label", plan.labels.size());
  plan.position = plan.layout.add("position", code_size);
  plan.predecessors = plan.layout.add_array("predecessor", plan.heads, code_size);
  plan.arguments = plan.layout.add_array("argument", slots, symbols);
  plan.values = plan.layout.add_array("z", plan.labels.size(), symbols);

  Coordinate next = plan.arguments.begin;
  for (const Operation& f : plan.labels) {
    next = plan.arguments_of.emplace_back(Block{next, f.arity * symbols}).end();
  }
  return plan;
}

}  // namespace lemmacheck::detail
