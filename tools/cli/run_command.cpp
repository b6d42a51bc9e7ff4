#include "tools/cli/run_command.hpp"

#include <algorithm>
#include <iostream>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "ctest/harness/codec.hpp"
#include "lib/construct/cot_compiler.hpp"
#include "tools/cli/arguments.hpp"
#include "tools/cli/terminal.hpp"
#include "tools/formats/read_graph.hpp"

namespace lemmacheck::detail {
namespace {

Word input_for(const Graph& graph, const RunOptions& options) {
  if (!options.input && graph.inputs > 0) {
    throw std::invalid_argument(
        fmt::format("the graph has {} inputs; give them with --input", graph.inputs));
  }
  Word input = parse_symbols(options.input.value_or(""), graph.alphabet, graph.inputs);
  validate_input(graph, input);
  return input;
}

// The blocks in which the two vectors differ, as they are afterwards.
std::string changes(const Layout& layout, const Vector& before, const Vector& after) {
  std::string text;
  for (const auto& [name, block] : layout.blocks()) {
    const Vector part = slice(after, block);
    if (part != slice(before, block)) text += fmt::format("  {} {}", name, to_string(part));
  }
  return text;
}

std::string trace_text(const CotProgram& program, Position position, const Trace& trace) {
  const Layout& layout = program.model.layout;
  const bool is_emitted = position >= program.inputs;
  std::string text = is_emitted ? fmt::format("position {} emits v{} = {}\n", position,
                                              position + 1, trace.decoded)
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

}  // namespace

int run_command(const RunOptions& options) {
  const Graph graph = read_graph(options.graph);
  const Word input = input_for(graph, options);
  const CotProgram program = compile_cot(graph, {.precision = options.precision});
  const NumberSystem numbers =
      options.exact ? NumberSystem::exact() : NumberSystem::fixed(program.precision);

  DecodeOptions decoding;
  if (options.trace) {
    decoding.on_trace = [&](Position position, const Trace& trace) {
      (options.json ? std::cerr : std::cout) << trace_text(program, position, trace);
    };
  }
  const Word output = run(program, input, numbers, decoding);
  const Word expected = evaluate(graph, input);

  const std::size_t parameters = count_parameters(program.model).total();
  if (options.json) {
    print(json_text({{"format", "lemmacheck-run/1"},
                     {"output", output},
                     {"expected", expected},
                     {"agrees", output == expected},
                     {"model", "cot"},
                     {"arithmetic", options.exact ? "exact" : "fixed"},
                     {"iterations", program.steps},
                     {"precision", program.precision},
                     {"width", program.model.width()},
                     {"nonzero_parameters", parameters},
                     {"size", graph.size()},
                     {"depth", depth(graph)}}));
  } else {
    print(fmt::format("output    {}\nexpected  {}\n", symbols_text(output, graph.alphabet),
                      symbols_text(expected, graph.alphabet)));
    print(output == expected
              ? coloured(Colour::green, "The model agrees with direct evaluation.")
              : coloured(Colour::red, "The model DISAGREES with direct evaluation."));
    print(fmt::format(
        "\ngraph     size {}, depth {}\nmodel     cot in {}, {} steps, width {}, {} nonzero "
        "parameters\n",
        graph.size(), depth(graph), options.exact ? "exact arithmetic" : notation(numbers),
        program.steps, program.model.width(), parameters));
  }
  return output == expected ? 0 : 1;
}

}  // namespace lemmacheck::detail
