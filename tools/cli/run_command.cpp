#include "tools/cli/run_command.hpp"

#include <algorithm>
#include <iostream>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "ctest/harness/codec.hpp"
#include "lib/construct/cot_compiler.hpp"
#include "tools/cli/arguments.hpp"
#include "tools/cli/model_limits.hpp"
#include "tools/cli/terminal.hpp"
#include "tools/formats/files.hpp"
#include "tools/formats/input_error.hpp"
#include "tools/formats/read_graph.hpp"
#include "tools/formats/safetensors.hpp"
#include "tools/formats/text.hpp"

namespace lemmacheck::detail {
namespace {

Word input_for(const Graph& graph, const RunOptions& options) {
  const auto parse = [&](std::string_view text) {
    Word input = parse_symbols(text, graph.alphabet, graph.inputs);
    validate_input(graph, input);
    return input;
  };
  if (const auto& file = options.input_file) {
    return naming_file(*file, [&] { return parse(normalised_text(read_file(*file))); });
  }
  if (!options.input && graph.inputs > 0) {
    throw std::invalid_argument(fmt::format(
        "the graph has {} inputs; give them with --input or --input-file", graph.inputs));
  }
  return parse(options.input.value_or(""));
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
  const CotProgram program = compile_within_limits(graph, options.precision);
  const NumberSystem numbers =
      options.exact ? NumberSystem::exact() : NumberSystem::fixed(program.precision);

  DecodeOptions decoding{options.engine};
  ProgressLine line;
  if (options.trace) {
    decoding.on_trace = [&](Position position, const Trace& trace) {
      (options.json ? std::cerr : std::cout) << trace_text(program, position, trace);
    };
  } else {
    decoding.on_position = [&](Position position) {
      if (line.is_due())
        line.show(fmt::format("position {} of {}", position, program.model.positional.positions()));
    };
  }
  const Word output = run(program, input, numbers, decoding);
  line.clear();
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

int export_command(const std::string& graph, const std::string& output,
                   std::optional<int> precision) {
  std::error_code no_such_file;
  if (std::filesystem::equivalent(graph, output, no_such_file))
    throw std::invalid_argument(output + " is the graph itself");
  export_weights(compile_within_limits(read_graph(graph), precision), output);
  return 0;
}

}  // namespace lemmacheck::detail
