#include "lib/construct/cot_compiler.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "lib/construct/detail/cot_parts.hpp"
#include "lib/construct/gate.hpp"
#include "lib/construct/retrieval.hpp"
#include "lib/construct/selector.hpp"
#include "lib/construct/side_by_side.hpp"
#include "lib/detail/refuse.hpp"
#include "lib/graph/graph.hpp"

namespace lemmacheck {
namespace detail {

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

PositionalTable cot_positions(const CotPlan& plan) {
  constexpr Node padding = 1;
  const Graph& graph = plan.graph;
  const Gate no_gate;
  PositionalTable table(graph.size() == 0 ? 0 : graph.size() - 1,
                        plan.label.through(plan.predecessors));
  for (Position i = 1; i <= table.positions(); ++i) {
    const Gate& next = graph.is_input(i + 1) ? no_gate : graph.gate(i + 1);
    if (!graph.is_input(i + 1)) table.set(i, plan.label[next.function], 1);
    write_code(table, i, plan.position, i);
    for (std::size_t h = 0; h < plan.heads; ++h) {
      const Node predecessor = h < next.arguments.size() ? next.arguments[h] : padding;
      write_code(table, i, plan.predecessor(h), predecessor);
    }
  }
  return table;
}

std::vector<Head> fetch_predecessors(const CotPlan& plan, const Real& s) {
  std::vector<Head> heads;
  for (std::size_t h = 0; h < plan.heads; ++h) {
    const Retrieval blocks{.wanted = plan.predecessor(h),
                           .position = plan.position,
                           .unit = plan.token,
                           .source = plan.token,
                           .target = plan.slot(h)};
    heads.push_back(retrieval_head(plan.layout, blocks, s));
  }
  return heads;
}

FeedForward route_arguments(const CotPlan& plan) {
  const std::size_t symbols = plan.graph.alphabet;
  FeedForward layer = FeedForward::empty(plan.layout.width());
  for (std::size_t h = 0; h < plan.heads; ++h) {
    // Slot h moves to argument h of each function. It stays only if it is one of those.
    std::vector<Block> targets;
    for (std::size_t j = 0; j < plan.labels.size(); ++j) {
      if (h < plan.labels[j].arity) targets.push_back(plan.arguments_of[j].part(h, symbols));
    }
    if (targets == std::vector{plan.slot(h)}) continue;
    for (Symbol x = 0; x < symbols; ++x) {
      Terms writes{{plan.slot(h)[x], -1}};
      for (const Block& target : targets) writes.push_back({target[x], 1});
      layer.add_unit({{plan.slot(h)[x], 1}}, 0, writes);
    }
  }
  return layer;
}

FeedForward apply_functions(const CotPlan& plan, const Approximator& approximator) {
  std::vector<FeedForward> networks;
  for (const Operation& f : plan.labels) networks.push_back(approximator(f));
  return place_side_by_side(plan.layout, std::move(networks), plan.arguments, plan.values);
}

FeedForward gated_sum(const CotPlan& plan) {
  return gate(plan.layout, plan.values, plan.label, plan.token);
}

Transformer cot_layers(const CotPlan& plan, const Approximator& approximator, const Real& s) {
  Matrix token_rows(plan.token.size, plan.layout.width());  // [I 0] is both WE (38) and OUT (53)
  token_rows.add(0, plan.token.begin, Matrix::identity(plan.token.size));
  Transformer model{.layout = plan.layout, .word_embedding = token_rows, .output = token_rows};
  model.layers.push_back({fetch_predecessors(plan, s), route_arguments(plan)});
  model.layers.push_back(
      {{}, apply_functions(plan, approximator) + clear(plan.layout, plan.token)});
  model.layers.push_back({{}, gated_sum(plan)});
  return model;
}

Transformer assemble_cot(const CotPlan& plan, const Approximator& approximator) {
  Transformer model = cot_layers(plan, approximator, plan.precision);
  model.positional = cot_positions(plan);
  return model;
}

CotProgram compile_plan(const CotPlan& plan, std::size_t inputs, const Approximator& approximator) {
  return {.model = assemble_cot(plan, approximator),
          .precision = plan.precision,
          .inputs = inputs,
          .steps = plan.graph.gates.size(),
          .outputs = plan.graph.outputs.size()};
}

}  // namespace detail

int cot_precision(const Graph& graph) {
  return detail::least_precision(detail::normalise_for_cot(graph));
}

CotProgram compile_cot(const Graph& graph, const CompileOptions& options) {
  if (!options.approximator) detail::refuse("the approximator is an empty function");
  return detail::compile_plan(detail::plan_cot_compilation(graph, options.precision), graph.inputs,
                              options.approximator);
}

Word run(const CotProgram& program, const Word& input, const NumberSystem& numbers,
         const DecodeOptions& options) {
  if (input.size() != program.inputs)
    detail::refuse("the input has length {}, but the model takes {}", input.size(), program.inputs);
  if (numbers.is_fixed() && numbers.precision() != program.precision) {
    detail::refuse("the model was compiled for s = {}, not s = {}", program.precision,
                   numbers.precision());
  }
  const Word prompt = input.empty() ? Word{0} : input;
  const Word tokens = chain_of_thought(program.model, prompt, program.steps, numbers, options);
  return {tokens.end() - static_cast<std::ptrdiff_t>(program.outputs), tokens.end()};
}

}  // namespace lemmacheck
