#include "lib/construct/latent_compiler.hpp"

#include <algorithm>
#include <set>

#include "lib/construct/detail/latent_parts.hpp"
#include "lib/construct/gate.hpp"
#include "lib/construct/selector.hpp"
#include "lib/construct/side_by_side.hpp"
#include "lib/detail/refuse.hpp"
#include "lib/graph/graph.hpp"

namespace lemmacheck {
namespace detail {

LatentPlan plan_latent(const Graph& graph, Latent kind, std::optional<int> precision) {
  const int least = latent_precision(graph);
  if (precision.value_or(least) < least)
    refuse("precision {} is too low: the gates of this graph need s ≥ {}", *precision, least);
  LatentPlan plan{kind, with_one_arity_per_function(graph), precision.value_or(least)};
  const std::size_t outputs = graph.outputs.size();
  const std::vector<std::size_t> depths = node_depths(graph);
  std::size_t deepest = 1;
  for (const Node node : graph.outputs) deepest = std::max(deepest, depths[node - 1]);

  const bool is_looped = kind == Latent::looped;
  plan.prompt = std::max({std::size_t{1}, graph.inputs, is_looped ? outputs : 0});
  plan.passes = is_looped ? deepest : deepest + outputs - 1;
  plan.positions = plan.prompt + (is_looped ? 0 : std::max<std::size_t>(plan.passes, 1) - 1);

  std::size_t edges = 0;
  for (const Gate& gate : graph.gates) edges += gate.arguments.size();
  plan.keep = plan.layout.add("keep", graph.inputs);
  plan.select = plan.layout.add("select", outputs);
  plan.values = plan.layout.add_array("value", graph.size(), graph.alphabet);
  plan.waiting = plan.layout.add("waiting", graph.size());
  plan.arguments = plan.layout.add_array("argument", edges, graph.alphabet);
  plan.output = plan.layout.add("output", graph.alphabet);
  return plan;
}

Matrix latent_words(const LatentPlan& plan) {
  const Graph& graph = plan.graph;
  Matrix words(graph.alphabet, plan.layout.width());
  for (Symbol token = 0; token < graph.alphabet; ++token) {
    for (Node node = 1; node <= graph.size(); ++node) {
      if (!plan.is_source(node)) continue;
      const Symbol symbol =
          graph.is_input(node)
              ? token
              : evaluate(graph.functions[graph.gate(node).function], {}, graph.alphabet);
      words.add(token, plan.value(node)[symbol], 1);
    }
    for (Node node = 1; node <= graph.size(); ++node) {
      if (!plan.is_source(node)) words.add(token, plan.waiting[node - 1], 1);
    }
  }
  return words;
}

PositionalTable latent_positions(const LatentPlan& plan) {
  PositionalTable table(plan.positions, plan.keep.through(plan.select));
  for (Position i = 1; i <= plan.graph.inputs; ++i) table.set(i, plan.keep[i - 1], 1);
  for (Position i = plan.prompt + 1; i <= plan.positions; ++i)
    table.set(i, plan.keep, filled(plan.keep.size, 1));
  for (std::size_t j = 0; j < plan.select.size; ++j)
    table.set(plan.position_of_output(j), plan.select[j], 1);
  return table;
}

Head gather_inputs(const LatentPlan& plan) {
  const std::size_t width = plan.layout.width();
  const Block inputs = plan.input_values();
  Head head{Matrix(0, width), Matrix(0, width), Matrix(inputs.size, width),
            Matrix(width, inputs.size)};
  head.value.add(0, inputs.begin, Rational(2 * plan.prompt) * Matrix::identity(inputs.size));
  head.output.add(inputs.begin, 0, Matrix::identity(inputs.size));
  return head;
}

FeedForward refill_arguments(const LatentPlan& plan) {
  const Graph& graph = plan.graph;
  std::vector<std::vector<Block>> readers(graph.size());
  std::size_t edge = 0;
  for (const Gate& gate : graph.gates) {
    for (const Node node : gate.arguments)
      readers[node - 1].push_back(plan.arguments.part(edge++, graph.alphabet));
  }
  FeedForward layer = clear(plan.layout, plan.arguments);
  for (Node node = 1; node <= graph.size(); ++node) {
    for (Symbol x = 0; x < graph.alphabet && !readers[node - 1].empty(); ++x) {
      const auto to_readers = [&](int sign) {
        Terms writes;
        for (const Block& reader : readers[node - 1]) writes.push_back({reader[x], sign});
        return writes;
      };
      layer.add_unit({{plan.value(node)[x], 1}}, 0, to_readers(1));
      if (graph.is_input(node))
        layer.add_unit({{plan.value(node)[x], 1}}, -1, to_readers(-1));  // not yet clamped
    }
  }
  return layer;
}

FeedForward apply_gates(const LatentPlan& plan, const Approximator& approximator) {
  std::vector<FeedForward> by_function;
  for (const Operation& f : operations_of(plan.graph)) {
    by_function.push_back(f.arity == 0 ? FeedForward::empty(0, f.alphabet) : approximator(f));
  }
  std::vector<std::size_t> uses(by_function.size());
  for (const Gate& gate : plan.graph.gates) ++uses[gate.function];
  std::vector<FeedForward> by_gate;
  for (const Gate& gate : plan.graph.gates) {
    FeedForward& network = by_function[gate.function];
    by_gate.push_back(--uses[gate.function] == 0 ? std::move(network) : FeedForward(network));
  }
  return place_side_by_side(plan.layout, std::move(by_gate), plan.arguments, plan.gate_values());
}

FeedForward update_flags(const LatentPlan& plan) {
  FeedForward layer = FeedForward::empty(plan.layout.width());
  for (Node node = 1; node <= plan.graph.size(); ++node) {
    if (plan.is_source(node)) continue;
    const std::vector<Node>& arguments = plan.graph.gate(node).arguments;
    Terms reads{{plan.waiting[node - 1], 1}};
    for (const Node argument : std::set(arguments.begin(), arguments.end())) {
      if (!plan.is_source(argument)) reads.push_back({plan.waiting[argument - 1], -1});
    }
    layer.add_unit(reads, 0, {{plan.waiting[node - 1], -1}});
  }
  return layer;
}

FeedForward settle_gates(const LatentPlan& plan) {
  FeedForward layer = FeedForward::empty(plan.layout.width());
  for (Node node = 1; node <= plan.graph.size(); ++node) {
    for (Symbol x = 0; x < plan.graph.alphabet && !plan.is_source(node); ++x) {
      const Coordinate z = plan.value(node)[x];
      layer.add_unit({{z, 3}, {plan.waiting[node - 1], -1}}, -1, {{z, 1}});
      layer.add_unit({{z, 3}}, -2, {{z, -1}});
      for (const int sign : {1, -1})
        layer.add_unit({{z, sign}}, 0, {{z, -sign}});  // cancels the residual
    }
  }
  return layer;
}

FeedForward show_output(const LatentPlan& plan) {
  FeedForward layer = FeedForward::empty(plan.layout.width());
  for (std::size_t j = 0; j < plan.select.size; ++j) {
    for (Symbol x = 0; x < plan.output.size; ++x) {
      layer.add_unit({{plan.select[j], 1}, {plan.value(plan.graph.outputs[j])[x], 1}}, -1,
                     {{plan.output[x], 1}});
    }
  }
  return layer;
}

Transformer assemble_latent(const LatentPlan& plan, const Approximator& approximator) {
  Transformer model{plan.layout,
                    latent_words(plan),
                    latent_positions(plan),
                    {},
                    Matrix(plan.output.size, plan.layout.width())};
  model.output.add(0, plan.output.begin, Matrix::identity(plan.output.size));  // (73), (79)
  FeedForward last = clear(plan.layout, plan.output) + show_output(plan);
  if (plan.kind == Latent::coconut)
    last += clear(plan.layout, plan.select);  // or the next thought would inherit it

  model.layers.push_back({{}, selector(plan.layout, plan.input_values(), plan.keep, 1)});
  model.layers.push_back({{gather_inputs(plan)},
                          clamp_to_one(plan.layout, plan.input_values()) + refill_arguments(plan)});
  model.layers.push_back({{}, apply_gates(plan, approximator) + update_flags(plan)});
  model.layers.push_back({{}, settle_gates(plan)});
  model.layers.push_back({{}, std::move(last)});
  return model;
}

LatentProgram compile_plan(const LatentPlan& plan, const Approximator& approximator) {
  return {.kind = plan.kind,
          .model = assemble_latent(plan, approximator),
          .precision = plan.precision,
          .inputs = plan.graph.inputs,
          .prompt = plan.prompt,
          .passes = plan.passes,
          .outputs = plan.graph.outputs.size()};
}

}  // namespace detail

int latent_precision(const Graph& graph) {
  validate(graph);
  int s = detail::gate_precision;
  for (const Operation& f : operations_of(with_one_arity_per_function(graph)))
    s = std::max(s, approximator_precision(f));
  return s;
}

LatentProgram compile_latent(const Graph& graph, Latent kind, const CompileOptions& options) {
  if (!options.approximator) detail::refuse("the approximator is an empty function");
  return detail::compile_plan(detail::plan_latent(graph, kind, options.precision),
                              options.approximator);
}

Word run(const LatentProgram& program, const Word& input, const NumberSystem& numbers,
         const LatentDecodeOptions& options) {
  if (input.size() != program.inputs)
    detail::refuse("the input has length {}, but the model takes {}", input.size(), program.inputs);
  if (numbers.is_fixed() && numbers.precision() < program.precision) {
    detail::refuse("the model was compiled for s = {}, above s = {}", program.precision,
                   numbers.precision());
  }
  Word prompt = input;
  prompt.resize(program.prompt);
  const auto decode = program.kind == Latent::looped ? looped : continuous_thought;
  const Word symbols = decode(program.model, prompt, program.passes, numbers, options);
  return {symbols.end() - static_cast<std::ptrdiff_t>(program.outputs), symbols.end()};
}

}  // namespace lemmacheck
