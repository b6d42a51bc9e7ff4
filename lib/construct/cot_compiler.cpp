#include "lib/construct/cot_compiler.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "lib/construct/detail/cot_parts.hpp"
#include "lib/construct/gate.hpp"
#include "lib/construct/retrieval.hpp"
#include "lib/construct/selector.hpp"
#include "lib/construct/side_by_side.hpp"
#include "lib/detail/refuse.hpp"
#include "lib/graph/graph.hpp"
#include "lib/transformer/codes.hpp"

namespace lemmacheck {

Graph normalise_for_cot(Graph graph) {
  validate(graph);
  return with_one_arity_per_function(with_outputs_last(with_an_input(std::move(graph))));
}

CotStream cot_stream(std::size_t symbols, const Word& arities, std::size_t code_size) {
  CotStream h;
  std::size_t slots = 0;  // C_sum
  for (const std::size_t arity : arities) {
    slots += arity;
    h.heads = std::max(h.heads, arity);
  }
  h.token = h.layout.add("token", symbols);
  h.label = h.layout.add("label", arities.size());
  h.position = h.layout.add("position", code_size);
  h.predecessors = h.layout.add_array("predecessor", h.heads, code_size);
  h.arguments = h.layout.add_array("argument", slots, symbols);
  h.values = h.layout.add_array("z", arities.size(), symbols);

  Coordinate next = h.arguments.begin;
  for (const std::size_t arity : arities)
    next = h.arguments_of.emplace_back(Block{next, arity * symbols}).end();
  return h;
}

std::vector<Coordinate> CotStream::codes() const {
  std::vector<Coordinate> all(position.size + predecessors.size);
  std::iota(all.begin(), all.end(), position.begin);
  return all;
}

namespace {

CotStream with_one_bit(const CotStream& stream) {
  Word arities;
  for (const Block& arguments : stream.arguments_of)
    arities.push_back(arguments.size / stream.token.size);
  return cot_stream(stream.token.size, arities, 1);
}

detail::Widening widening_to(const CotStream& stream, const CotStream& narrow) {
  return {narrow.layout.width(), narrow.codes(), stream.position.size};
}

}  // namespace

Transformer cot_model(const CotStream& stream, std::vector<FeedForward> networks, const Real& s) {
  // [I 0] is both WE (38) and OUT (53).
  Matrix token_rows(stream.token.size, stream.layout.width());
  token_rows.add(0, stream.token.begin, Matrix::identity(stream.token.size));
  Transformer model{.layout = stream.layout, .word_embedding = token_rows, .output = token_rows};
  model.layers.push_back({detail::fetch_predecessors(stream, s), route_arguments(stream)});
  model.layers.push_back({{},
                          detail::place_side_by_side(stream.layout, std::move(networks),
                                                     stream.arguments, stream.values) +
                              clear(stream.layout, stream.token)});
  model.layers.push_back({{}, gate(stream.layout, stream.values, stream.label, stream.token)});
  return model;
}

RealVector cot_position(const CotStream& stream, const Real& i, const Real& function,
                        const Real& arity, const RealVector& predecessors) {
  RealVector row;
  row.reserve(stream.label.size + 1 + stream.heads);
  for (std::size_t f = 0; f < stream.label.size; ++f) row.emplace_back(function == f);
  row.push_back(i);
  for (std::size_t h = 0; h < stream.heads; ++h)
    row.push_back(h < predecessors.size() ? choose(h < arity, predecessors[h], 1) : 1);
  return row;
}

PositionalTable cot_positions(const CotStream& stream, const Graph& graph) {
  if (graph.functions.size() > stream.label.size || max_fan_in(graph) > stream.heads)
    detail::refuse("the stream is not one for the functions of this graph");
  PositionalTable table(graph.size() == 0 ? 0 : graph.size() - 1,
                        stream.label.through(stream.predecessors));
  if (static_cast<std::size_t>(std::bit_width(table.positions())) > stream.position.size)
    detail::refuse("{} does not fit {} bits", table.positions(), stream.position.size);
  const detail::Widening widening = widening_to(stream, with_one_bit(stream));
  const Gate of_an_input{.function = stream.label.size};
  for (Position i = 1; i <= table.positions(); ++i) {
    const Gate& next = graph.is_input(i + 1) ? of_an_input : graph.gate(i + 1);
    widening.write_position(
        table, i, stream.label.begin,
        cot_position(stream, i, next.function, next.arguments.size(), next.arguments));
  }
  return table;
}

FeedForward route_arguments(const CotStream& stream) {
  const std::size_t symbols = stream.token.size;
  FeedForward layer = FeedForward::empty(stream.layout.width());
  for (std::size_t h = 0; h < stream.heads; ++h) {
    // Slot h moves to argument h of each function. It stays only if it is one of those.
    std::vector<Block> targets;
    for (const Block& arguments : stream.arguments_of) {
      if (h * symbols < arguments.size) targets.push_back(arguments.part(h, symbols));
    }
    if (targets == std::vector{stream.slot(h)}) continue;
    for (Symbol x = 0; x < symbols; ++x) {
      Terms writes{{stream.slot(h)[x], -1}};
      for (const Block& target : targets) writes.push_back({target[x], 1});
      layer.add_unit({{stream.slot(h)[x], 1}}, 0, writes);
    }
  }
  return layer;
}

namespace detail {

int least_precision(const Graph& normal) {
  // Positions run from 1 to N − 1: the last node is emitted, and never read.
  int s = std::max(gate_precision, static_cast<int>(std::bit_width(normal.size() - 1)));
  for (const Operation& f : operations_of(normal)) s = std::max(s, approximator_precision(f));
  return s;
}

CotPlan plan_cot_compilation(Graph graph, std::optional<int> precision) {
  Graph normal = normalise_for_cot(std::move(graph));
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
  std::vector<Operation> labels = operations_of(graph);
  Word arities;
  for (const Operation& f : labels) arities.push_back(f.arity);
  return {cot_stream(graph.alphabet, arities, code_size), std::move(graph), precision,
          std::move(labels)};
}

std::vector<Head> fetch_predecessors(const CotStream& stream, const Real& s) {
  std::vector<Head> heads;
  for (std::size_t h = 0; h < stream.heads; ++h) {
    const Retrieval blocks{.wanted = stream.predecessor(h),
                           .position = stream.position,
                           .unit = stream.token,
                           .source = stream.token,
                           .target = stream.slot(h)};
    heads.push_back(retrieval_head(stream.layout, blocks, s));
  }
  return heads;
}

std::vector<FeedForward> networks_of(const CotPlan& plan, const Approximator& approximator) {
  std::vector<FeedForward> networks;
  for (const Operation& f : plan.labels) networks.push_back(approximator(f));
  return networks;
}

Transformer assemble_cot(const CotPlan& plan, const Approximator& approximator) {
  const CotStream narrow = with_one_bit(plan);
  Transformer model =
      widening_to(plan, narrow)
          .weights(cot_model(narrow, networks_of(plan, approximator), plan.precision));
  model.positional = cot_positions(plan, plan.graph);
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

int cot_precision(const Graph& graph) { return detail::least_precision(normalise_for_cot(graph)); }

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
