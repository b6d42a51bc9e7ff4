#include <nlohmann/json.hpp>

#include "formats/circuits.hpp"
#include "formats/text.hpp"
#include "lib/detail/names.hpp"
#include "prove/circuit/every_input.hpp"
#include "tools/cli/commands.hpp"
#include "tools/text/terminal.hpp"

namespace lemmacheck::detail {
namespace {

std::string proof_json(const Proof& proof, int precision) {
  constexpr Names<Proof::Verdict, 3> verdicts{
      {{Proof::proved, "proved"}, {Proof::refuted, "refuted"}, {Proof::unknown, "unknown"}}};
  Json document{{"format", "lemmacheck-proof/1"}, {"verdict", name_in(verdicts, proof.verdict)}};
  if (proof.verdict == Proof::refuted)
    document.update(
        {{"input", proof.input}, {"output", proof.output}, {"expected", proof.expected}});
  if (proof.verdict == Proof::unknown) document["reason"] = proof.reason;
  if (precision > 0) document["precision"] = precision;
  if (proof.verdict == Proof::proved)
    document.update({{"positions", proof.positions},
                     {"kinds_of_position", proof.kinds_of_position},
                     {"compared_circuits", proof.compared_circuits}});
  return json_text(document);
}

std::string method_text(const Proof& proof) {
  if (proof.positions > 0 && proof.kinds_of_position == 0)
    return "The weights are too large as a circuit, so each input was decoded.";
  return fmt::format("{} of {}. {}", counted(proof.positions, "position"),
                     counted(proof.kinds_of_position, "kind"),
                     proof.compared_circuits
                         ? "The weights compute another circuit, which is equivalent."
                         : "The weights follow the graph gate for gate.");
}

std::string proof_text(const Proof& proof, const Graph& graph, int precision) {
  if (proof.verdict == Proof::unknown)
    return coloured(Colour::yellow, "Unknown") + ": " + proof.reason + ".\n";
  if (proof.verdict == Proof::refuted) {
    return fmt::format(
        "{}: in F_{}, the model decodes a wrong output.\ninput     {}\noutput    {}\nexpected  "
        "{}\n",
        coloured(Colour::red, "REFUTED"), precision, symbols_text(proof.input, graph.alphabet),
        symbols_text(proof.output, graph.alphabet), symbols_text(proof.expected, graph.alphabet));
  }
  return fmt::format(
      "{}: in F_{}, the model decodes the graph's outputs on all {}^{} inputs.\n{}\n",
      coloured(Colour::green, "Proved"), precision, graph.alphabet, graph.inputs,
      method_text(proof));
}

CotProgram program_to_prove(const Call& call, const Graph& graph) {
  if (!call.weights)
    return compile_within_limits(graph, {.precision = call.model.precision, .limits_work = false});
  Weights weights = read_weights(*call.weights, call.config);
  if (weights.leaves_scale_open) refuse_open_scale(*call.weights);
  const int precision =
      call.model.precision.value_or(static_cast<int>(weights.precision.value_or(0)));
  return program_for(graph, std::move(weights), precision);
}

}  // namespace

int prove_command(const Call& call) {
  const auto start = std::chrono::steady_clock::now();
  const Graph graph = read_graph(call.name);
  const CotProgram program = program_to_prove(call, graph);
  ProofOptions options;
  if (const auto time = call.settings.search.milliseconds)
    options.time = std::chrono::milliseconds(*time);
  options.time -=
      std::chrono::floor<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start);
  ProgressLine line;
  options.on_progress = [&](std::string_view stage, std::size_t done, std::size_t total) {
    if (line.is_due())
      line.show(total == 0 ? std::string(stage) : fmt::format("{}: {} of {}", stage, done, total));
  };
  Proof proof;
  proof.reason = "a proof is in F_s, and these weights do not state their s; give --precision";
  if (program.precision > 0) proof = prove(program, graph, options);
  line.clear();
  print(call.json ? proof_json(proof, program.precision)
                  : proof_text(proof, graph, program.precision));
  if (proof.verdict == Proof::unknown) return 3;
  return proof.verdict == Proof::proved ? 0 : 1;
}

}  // namespace lemmacheck::detail
