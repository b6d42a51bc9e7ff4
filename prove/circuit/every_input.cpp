// The induction step as a proof. Each position emits a function of a few earlier tokens, so the
// weights are a circuit. If that is the graph's, gate for gate, nothing is left to show.

#include "prove/circuit/every_input.hpp"

#include <algorithm>
#include <random>

#include "lib/detail/refuse.hpp"
#include "lib/model/detail/pass.hpp"
#include "prove/circuit/circuit.hpp"
#include "prove/circuit/position_rule.hpp"

namespace lemmacheck {
namespace detail {
namespace {

constexpr std::size_t most_decoded_inputs = 4096;
constexpr std::size_t most_diagram_mebibytes = 640;
// Decoding this many positions takes less time than filling that many diagrams.
constexpr std::size_t few_positions = std::size_t{1} << 16U;
constexpr std::size_t few_diagram_mebibytes = 64;

// How many inputs the graph has, if they are few enough to decode them all.
std::optional<std::size_t> small_domain_size(const Graph& graph) {
  std::size_t count = 1;
  for (std::size_t i = 0; i < graph.inputs && count <= most_decoded_inputs; ++i)
    count *= graph.alphabet;
  return count <= most_decoded_inputs ? std::optional(count) : std::nullopt;
}

// Counts upwards, with the size of the alphabet as the base. Returns false after the last word.
bool advance_word(Word& word, std::size_t alphabet) {
  for (Symbol& symbol : word) {
    symbol = (symbol + 1) % alphabet;
    if (symbol != 0) return true;
  }
  return false;
}

std::string no_output_on(const Word& input, const Undefined& error) {
  return fmt::format("the model is never wrong, but it gives no output on the input {}: {}",
                     fmt::join(input, ","), error.what());
}

class Prover {
 public:
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a fixed seed makes a proof repeatable
  Prover(const CotProgram& program, const Graph& graph, const ProofOptions& options)
      : program_(program),
        graph_(graph),
        numbers_(NumberSystem::fixed(program.precision)),
        watch_(options) {}

  Proof run(bool tries_samples) && {
    const auto attempt = [&](const auto& step) {
      try {
        if (proof_.verdict == Proof::unknown) step();
      } catch (const GivenUp& cause) {
        if (proof_.reason.empty()) proof_.reason = cause.what();
      }
    };
    attempt([&] { sample(tries_samples ? 1 : 0); });
    attempt([&] { decide(); });
    attempt([&] { sample(tries_samples ? 64 : 0); });
    if (proof_.verdict != Proof::unknown) proof_.reason.clear();
    return proof_;
  }

 private:
  // Whether the decoder is right on this input. No other function may refute. Throws Undefined.
  bool decodes(const Word& input) {
    const auto watched = [&](Position i) { watch_.reach("decoding", i, positions()); };
    const Word output = lemmacheck::run(program_, input, numbers_, {.on_position = watched});
    const Word expected = evaluate(graph_, input);
    if (output == expected) return true;
    std::tie(proof_.input, proof_.output, proof_.expected) = std::tie(input, output, expected);
    proof_.verdict = Proof::refuted;
    return false;
  }

  void sample(int count) {
    for (Word input(graph_.inputs); count-- > 0;) {
      for (Symbol& symbol : input) symbol = random_() % graph_.alphabet;
      try {
        if (!decodes(input)) return;
      } catch (const Undefined&) {  // NOLINT(bugprone-empty-catch): no output is not a wrong output
      }
    }
  }

  std::size_t prompt() const { return std::max<std::size_t>(graph_.inputs, 1); }
  std::size_t positions() const { return program_.steps == 0 ? 0 : prompt() + program_.steps - 1; }

  // Decoding never overrules the comparison, so a fault in the comparison cannot hide behind it.
  void decide() {
    try {
      compare();
    } catch (const PastSizeLimit&) {
      if (!small_domain_size(graph_)) throw;
      decode_every_input();
    }
  }

  void decode_every_input() {
    proof_ = {.positions = positions()};
    std::string first_gap;
    Word input(graph_.inputs);
    do {
      try {
        if (!decodes(input)) return;
      } catch (const Undefined& error) {
        if (first_gap.empty()) first_gap = no_output_on(input, error);
      }
    } while (advance_word(input, graph_.alphabet));
    if (!first_gap.empty()) throw GivenUp(first_gap);
    proof_.verdict = Proof::proved;
  }

  void compare() {
    const std::optional<std::size_t> inputs = small_domain_size(graph_);
    const bool is_quick_to_decode = inputs && *inputs * positions() <= few_positions;
    Diagrams diagrams(graph_.alphabet, numbers_, watch_,
                      is_quick_to_decode ? few_diagram_mebibytes : most_diagram_mebibytes);
    PositionRules rules(program_.model, numbers_, diagrams);
    Circuit circuit(graph_.inputs, diagrams);
    const Wire zero = circuit.add(Diagram(), {});
    std::vector<Wire> tokens(prompt(), zero);
    for (Wire i = 0; i < graph_.inputs; ++i) tokens[i] = i;

    Circuit::Pairs undefined;
    TargetTables tables;
    std::vector<Wire> wires;
    find_targets(program_.model, numbers_.fixed_point(), positions(), tables,
                 [&](Position i, const Sight& sight) {
                   watch_.reach("following the positions", i, positions());
                   const PositionRule rule = rules.at(i, sight, tables);
                   wires.assign(1, tokens[i - 1]);
                   for (const Position j : sight.positions) wires.push_back(tokens[j - 1]);
                   if (rule.is_undefined != Diagram())
                     undefined.emplace_back(circuit.add(rule.is_undefined, wires), zero);
                   if (i >= prompt()) tokens.push_back(circuit.add(rule.symbol, wires));
                 });
    proof_.positions = positions();
    proof_.kinds_of_position = rules.kinds();

    Circuit::Pairs differing;
    auto emitted = tokens.end() - static_cast<std::ptrdiff_t>(program_.outputs);
    for (const Wire wanted : circuit.add(graph_)) {
      if (const Wire given = *emitted++; given != wanted) differing.emplace_back(given, wanted);
    }
    proof_.compared_circuits = !differing.empty();
    std::optional<Word> input;
    if (!differing.empty()) input = circuit.find_input(differing, undefined, watch_);
    if (!input && !undefined.empty()) input = circuit.find_input(undefined, {}, watch_);
    if (input) return confirm(*input);
    proof_.verdict = Proof::proved;
  }

  void confirm(const Word& input) {
    try {
      if (decodes(input))
        throw GivenUp(
            fmt::format("the input {} should fail but does not, which is a fault in lemmacheck",
                        fmt::join(input, ",")));
    } catch (const Undefined& error) {
      throw GivenUp(no_output_on(input, error));
    }
  }

  const CotProgram& program_;
  const Graph& graph_;
  NumberSystem numbers_;
  Watch watch_;
  std::mt19937_64 random_;
  Proof proof_;
};

}  // namespace
}  // namespace detail

void require_fit(const CotProgram& program, const Graph& graph) {
  validate(graph);
  validate(program.model);
  const auto require_same = [](const char* what, std::size_t of_weights, std::size_t of_graph) {
    if (of_weights != of_graph)
      detail::refuse("the weights have {} {}{}, but the graph has {}", of_weights, what,
                     of_weights == 1 ? "" : "s", of_graph);
  };
  require_same("symbol", program.model.symbols(), graph.alphabet);
  require_same("logit", program.model.output.rows(), graph.alphabet);
  require_same("input", program.inputs, graph.inputs);
  require_same("output", program.outputs, graph.outputs.size());
  if (program.steps < program.outputs)
    detail::refuse("the weights take {} step{}, too few for their outputs", program.steps,
                   program.steps == 1 ? "" : "s");
  detail::require_fit(program.model, {},
                      std::max<std::size_t>(graph.inputs, 1) + program.steps - 1);
}

Proof prove(const CotProgram& program, const Graph& graph, const ProofOptions& options) {
  require_fit(program, graph);
  return detail::Prover(program, graph, options).run(options.tries_samples);
}

}  // namespace lemmacheck
