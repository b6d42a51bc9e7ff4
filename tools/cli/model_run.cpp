#include <algorithm>

#include "formats/text.hpp"
#include "lib/detail/names.hpp"
#include "tools/cli/commands.hpp"
#include "tools/text/terminal.hpp"

namespace lemmacheck::detail {
namespace {

// The blocks in which the two vectors differ, as they are afterwards.
std::string changes(const Layout& layout, const Vector& before, const Vector& after) {
  std::string text;
  for (const auto& [name, block] : layout.blocks()) {
    const Vector part = slice(after, block);
    if (part != slice(before, block)) text += fmt::format("  {} {}", name, to_string(part));
  }
  return text;
}

std::string position_text(const CotProgram& program, Position position, const Trace& trace) {
  const Layout& layout = program.model.layout;
  std::string text =
      position >= program.inputs
          ? fmt::format("position {} emits v{} = {}\n", position, position + 1, trace.decoded)
          : fmt::format("position {} is in the prompt\n", position);
  Vector state = zeros(layout.width());
  const auto add_stage = [&](const std::string& stage, const Vector& next) {
    if (next != state) text += fmt::format("  {:<14}{}\n", stage, changes(layout, state, next));
    state = next;
  };
  add_stage("embedding", trace.embedding);
  for (std::size_t l = 0; l < trace.layers.size(); ++l) {
    add_stage(fmt::format("attention {}", l + 1), trace.layers[l].after_attention);
    add_stage(fmt::format("feed-forward {}", l + 1), trace.layers[l].after_feed_forward);
  }
  return text;
}

// Reads the model's own flags and slots, and lists the nodes that were not ready before.
std::string readiness_text(const LatentPlan& plan, const RealVector& state,
                           std::vector<bool>& was_ready) {
  std::string fresh;
  for (std::size_t i = 0; i < plan.waiting.size; ++i) {
    if (was_ready[i] || state[plan.waiting[i]] != 0) continue;
    was_ready[i] = true;
    fresh += fmt::format("{} v{} = {}", fresh.empty() ? "; new:" : ",", i + 1,
                         index_of_largest(slice(state, plan.value(i + 1))));
  }
  return fmt::format("{} of {} nodes are ready{}\n", std::ranges::count(was_ready, true),
                     was_ready.size(), fresh);
}

NumberSystem numbers_for(const ModelOptions& options, int precision) {
  return options.exact ? NumberSystem::exact() : NumberSystem::fixed(precision);
}

// The decoding counts `iterations` as it runs.
template <class Program, class Decoding>
ModelRun decode(const Program& program, const Word& input, const NumberSystem& numbers,
                const Decoding& decoding, const std::size_t& iterations) {
  return {run(program, input, numbers, decoding), iterations, program.precision,
          program.model.width(), count_parameters(program.model).total()};
}

ModelRun run_latent(const Graph& graph, const Word& input, const ModelOptions& options) {
  const Latent kind = options.kind == ModelKind::looped ? Latent::looped : Latent::coconut;
  const LatentPlan plan = plan_within_limits(graph, kind, options);
  std::size_t passes = 0;
  ProgressLine line;
  std::vector<bool> was_ready(graph.size());
  LatentDecodeOptions decoding{options.engine.value_or(Engine::fast)};
  decoding.on_pass = [&](std::size_t pass, const RealVector& state) {
    ++passes;
    const std::string label = fmt::format("{} {}", iteration_of(options.kind), pass);
    if (options.trace) options.trace(label + ": " + readiness_text(plan, state, was_ready));
    if (!options.trace && line.is_due()) line.show(fmt::format("{} of {}", label, plan.passes));
  };
  return decode(compile_plan(plan), input, numbers_for(options, plan.precision), decoding, passes);
}

}  // namespace

std::string_view name_of(ModelKind kind) {
  constexpr Names<ModelKind, 3> names{
      {{ModelKind::cot, "cot"}, {ModelKind::looped, "looped"}, {ModelKind::coconut, "coconut"}}};
  return name_in(names, kind);
}

std::string iteration_of(ModelKind kind) {
  constexpr Names<ModelKind, 3> names{
      {{ModelKind::cot, "step"}, {ModelKind::looped, "loop"}, {ModelKind::coconut, "thought"}}};
  return std::string(name_in(names, kind));
}

ModelRun run_chain(const CotProgram& program, const Word& input, const NumberSystem& numbers,
                   const ModelOptions& options) {
  std::size_t steps = 0;
  ProgressLine line;
  DecodeOptions decoding{options.engine.value_or(Engine::fast)};
  if (options.trace) {
    decoding.on_trace = [&](Position position, const Trace& trace) {
      options.trace(position_text(program, position, trace));
    };
  }
  decoding.on_position = [&](Position position) {
    if (position >= program.inputs) ++steps;
    if (!options.trace && line.is_due())
      line.show(fmt::format("position {} of {}", position, program.model.positional.positions()));
  };
  return decode(program, input, numbers, decoding, steps);
}

ModelRun run_model(Graph graph, const Word& input, const ModelOptions& options) {
  if (options.kind != ModelKind::cot) return run_latent(graph, input, options);
  const CotProgram program = compile_within_limits(std::move(graph), options);
  return run_chain(program, input, numbers_for(options, program.precision), options);
}

}  // namespace lemmacheck::detail
