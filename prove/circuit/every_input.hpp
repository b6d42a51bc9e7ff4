#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "lib/construct/cot_compiler.hpp"

namespace lemmacheck {

struct ProofOptions {
  std::chrono::milliseconds time = std::chrono::minutes(10);
  /// If set, is called often with the name of a stage, and how far that has come.
  std::function<void(std::string_view stage, std::size_t done, std::size_t total)> on_progress{};
  /// Whether to decode random inputs too: one first, and more if the proof cannot tell.
  bool tries_samples = true;
};

struct Proof {
  enum Verdict { proved, refuted, unknown };
  Verdict verdict = unknown;
  /// If it is refuted, the decoder gave `output` on `input`, and the graph gives `expected`.
  Word input{}, output{}, expected{};
  /// Why it is unknown.
  std::string reason{};
  /// How many positions there are, and how many kinds. Positions of one kind are analysed once.
  /// There are no kinds if the proof decoded every input instead.
  std::size_t positions = 0, kinds_of_position = 0;
  /// Whether the weights compute another circuit than the graph, so that the two were compared.
  bool compared_circuits = false;
};

/// Whether the program, in F_s at its own s, decodes the graph's outputs on every input. It reads
/// only the weights and the graph. Throws std::invalid_argument if they do not fit each other.
Proof prove(const CotProgram& program, const Graph& graph, const ProofOptions& options = {});

/// Throws std::invalid_argument unless their symbols, inputs and outputs are as many, and the
/// program has the steps and the positions for them.
void require_fit(const CotProgram& program, const Graph& graph);

}  // namespace lemmacheck
