#include <iostream>

#include <nlohmann/json.hpp>
#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#endif

#include "formats/circuits.hpp"
#include "formats/files.hpp"
#include "formats/text.hpp"
#include "lib/graph/graph.hpp"
#include "lib/model/detail/engines.hpp"
#include "prove/circuit/every_input.hpp"
#include "tools/cli/commands.hpp"
#include "tools/text/terminal.hpp"

namespace lemmacheck::detail {
namespace {

constexpr std::size_t most_input_bytes = 16 * max_nodes;

// A large circuit would spend a fifth of its time on page faults and on misses of the TLB.
void use_large_pages() {
#ifdef __GLIBC__
  constexpr int step = 16 << 20;
  mallopt(M_MMAP_THRESHOLD, step);
  mallopt(M_TOP_PAD, step);
  std::vector<char> first;
  first.reserve(step / 2);  // grows the heap, and is free again for what follows
  madvise(first.data() - reinterpret_cast<std::uintptr_t>(first.data()) % 4096, step + step / 2,
          MADV_HUGEPAGE);
#endif
}

Word input_for(const Graph& graph, const Call& call) {
  if (!call.input && !call.input_file && graph.inputs > 0)
    refuse("the graph has {} inputs; give them with --input or --input-file", graph.inputs);
  std::error_code no_size;
  const std::uintmax_t bytes = std::filesystem::file_size(call.input_file.value_or(""), no_size);
  if (!no_size && bytes > most_input_bytes) {
    refuse(
        "{}: the input is too long: the file has {} MiB, past the limit of {}, and the graph has "
        "{}",
        *call.input_file, bytes >> 20U, most_input_bytes >> 20U, counted(graph.inputs, "input"));
  }
  const Word input = symbols_of(call, graph.alphabet, graph.inputs);
  const auto check = [&] { validate_input(graph, input); };
  if (call.input_file) {
    naming_file(*call.input_file, check);
  } else {
    check();
  }
  return input;
}

ModelRun run_program(const CotProgram& program, const Word& input, const NumberSystem& numbers,
                     const ModelOptions& options) {
  require_little_work(program.model, std::max<std::size_t>(input.size(), 1) + program.steps,
                      numbers, options, true);
  return run_chain(program, input, numbers, options);
}

// The output with every score divided by √(head size), if there is one.
std::optional<Word> output_when_scaled(CotProgram program, const Word& input,
                                       const NumberSystem& numbers, bool limits_work) {
  try {
    for (Layer& layer : program.model.layers) {
      for (Head& head : layer.heads) head.temperature = sqrt(Real(head.query.rows()));
    }
    return run_program(program, input, numbers, {.limits_work = limits_work}).output;
  } catch (const std::exception&) {  // it has no value, or it cannot be computed
    return {};
  }
}

ModelRun run_weights(const Call& call, const Graph& graph, const Word& input, Weights weights,
                     const NumberSystem& numbers, const ModelOptions& options) {
  const bool leaves_scale_open = weights.leaves_scale_open;
  const CotProgram program =
      program_for(graph, std::move(weights), numbers.is_fixed() ? numbers.precision() : 0);
  if (options.engine == Engine::fast && !suits_fast_engine(program.model, numbers, Mask::causal)) {
    refuse("--engine fast cannot run these weights in {}; leave it out, or give --engine reference",
           numbers.name());
  }
  ModelRun run = run_program(program, input, numbers, options);
  // Only the output is judged, so the scale may stay open if both readings give the same one.
  if (leaves_scale_open &&
      output_when_scaled(program, input, numbers, options.limits_work) != run.output)
    refuse_open_scale(*call.weights);
  return run;
}

}  // namespace

CotProgram program_for(const Graph& graph, Weights weights, int precision) {
  // A graph without inputs has a prompt of one dummy symbol.
  const std::size_t inputs =
      graph.inputs == 0 && weights.inputs == 1 ? 0 : weights.inputs.value_or(graph.inputs);
  const std::size_t steps =
      weights.steps ? *weights.steps : with_outputs_last(with_an_input(graph)).gates.size();
  CotProgram program{std::move(weights.model), precision, inputs, steps,
                     weights.outputs.value_or(graph.outputs.size())};
  require_fit(program, graph);
  return program;
}

Word symbols_of(const Call& call, std::size_t alphabet, std::size_t inputs) {
  const auto& file = call.input_file;
  if (!file) return parse_symbols(call.input.value_or(""), alphabet, inputs);
  return naming_file(*file, [&] {
    return parse_symbols(normalised_text(read_file(*file, most_input_bytes)), alphabet, inputs);
  });
}

int run_command(const Call& call) {
  use_large_pages();
  Graph graph = read_graph(call.name);
  const Word input = input_for(graph, call);
  // The compiler takes the graph, to save a copy.
  const Word expected = evaluate(graph, input);
  const std::size_t alphabet = graph.alphabet;
  const std::size_t size = graph.size();
  const std::size_t levels = depth(graph);
  ModelOptions model = call.model;
  if (call.trace && call.json) model.trace = [](const std::string& text) { std::cerr << text; };
  if (call.trace && !call.json) model.trace = [](const std::string& text) { print(text); };
  std::string arithmetic = call.arithmetic.value_or("fixed");
  model.exact = arithmetic == "exact";
  ModelRun run;
  if (call.weights) {
    if (model.kind != ModelKind::cot)
      refuse("--weights decodes by chain of thought, so it excludes --model");
    Weights weights = read_weights(*call.weights, call.config);
    const NumberSystem numbers = arithmetic_for(call, weights);
    if (call.trace && numbers.is_real())
      refuse("--trace shows fractions; for the reals, use forward --trace");
    arithmetic = numbers.is_fixed() ? "fixed" : numbers.name();
    run = run_weights(call, graph, input, std::move(weights), numbers, model);
  } else if (arithmetic != "fixed" && !model.exact) {
    refuse("--arithmetic {} needs --weights; a compiled graph runs in fixed or exact", arithmetic);
  } else {
    run = run_model(std::move(graph), input, model);
  }
  const bool agrees = run.output == expected;

  if (call.json) {
    print(json_text({{"format", "lemmacheck-run/1"},
                     {"output", run.output},
                     {"expected", expected},
                     {"agrees", agrees},
                     {"model", name_of(model.kind)},
                     {"arithmetic", arithmetic},
                     {"iterations", run.iterations},
                     {"precision", run.precision},
                     {"width", run.width},
                     {"nonzero_parameters", run.nonzero_parameters},
                     {"size", size},
                     {"depth", levels}}));
  } else {
    print(fmt::format("output    {}\nexpected  {}\n", symbols_text(run.output, alphabet),
                      symbols_text(expected, alphabet)));
    print(agrees ? coloured(Colour::green, "The model agrees with direct evaluation.")
                 : coloured(Colour::red, "The model DISAGREES with direct evaluation."));
    print(fmt::format(
        "\ngraph     size {}, depth {}\nmodel     {} in {}, {}, width {}, {} nonzero parameters\n",
        size, levels, name_of(model.kind),
        arithmetic == "fixed" ? fmt::format("F_{}", run.precision) : arithmetic + " arithmetic",
        counted(run.iterations, iteration_of(model.kind)), run.width, run.nonzero_parameters));
  }
  return agrees ? 0 : 1;
}

}  // namespace lemmacheck::detail
