// The prover's verdict on each mutant of the chain-of-thought weights, beside running every input.

#include <iostream>
#include <set>

#include <fmt/format.h>

#include "ctest/mutants/instances.hpp"
#include "prove/circuit/every_input.hpp"

namespace lemmacheck::mutants {
namespace {

Proof::Verdict by_every_input(const CotProgram& program, const Graph& graph) {
  Proof::Verdict verdict = Proof::proved;
  for (const Word& x : all_words(graph.alphabet, graph.inputs)) {
    try {
      if (run(program, x, NumberSystem::fixed(program.precision), {Engine::reference}) !=
          evaluate(graph, x))
        return Proof::refuted;
    } catch (const Undefined&) {
      verdict = Proof::unknown;
    }
  }
  return verdict;
}

}  // namespace

bool study_prover() {
  std::array<std::size_t, 3> verdicts{};
  std::size_t disagreements = 0;
  for (const Graph& graph : example_graphs()) {
    CotProgram program = compile_cot(graph);
    Weights weights = program.model;
    for (std::size_t i = 0; i < nonzero_weights(weights).size(); ++i) {
      const Rational value = nonzero_weights(weights)[i].value;
      for (const Rational& changed : std::set<Rational>{0, -value, value - 1, value + 1}) {
        Weights mutant = weights;
        nonzero_weights(mutant)[i].set(changed);
        program.model = std::get<Transformer>(mutant);
        const Proof::Verdict verdict = prove(program, graph, {.tries_samples = false}).verdict;
        ++verdicts.at(verdict);
        disagreements += verdict == by_every_input(program, graph) ? 0U : 1U;
      }
    }
  }
  std::cout << fmt::format(
      "\nprove: {} mutants proved, {} refuted and {} unknown; {} differ from running every input\n",
      verdicts[0], verdicts[1], verdicts[2], disagreements);
  return disagreements == 0;
}

}  // namespace lemmacheck::mutants
