#pragma once

#include <functional>
#include <string>
#include <vector>

#include "ctest/mutants/weights.hpp"
#include "harness/detail/field.hpp"
#include "lib/graph/graph.hpp"
#include "lib/transformer/trace.hpp"

namespace lemmacheck::mutants {

/// One input of an instance.
struct Input {
  detail::Values values;  ///< as the claims' bodies take them
  /// Every residual vector that these weights give on it. It uses no claim.
  std::function<std::vector<Vector>(const Weights&)> vectors;
};

/// Fixed weights, and all of their inputs.
struct Instance {
  std::string name;
  std::vector<Input> inputs;
};

/// A gadget or a compiler.
struct Construction {
  std::string name;
  /// Each takes the values of an input. In exact arithmetic their twins have the same bodies.
  std::vector<std::string> claims;
  std::vector<Instance> instances;
  /// If not empty, only weights whose place starts like this are the construction's own.
  std::string part;
};

std::vector<Construction> gadgets();
std::vector<Construction> compilers();
/// The graphs of the compilers' instances.
std::vector<Graph> example_graphs();

/// Prints a line, and returns whether `prove` was right on every mutant.
bool study_prover();
/// Prints a row for each proof for every length, and returns whether no wrong mutant was proved.
bool study_every_length();
bool study_every_step();

/// The states after the embedding and each half layer, and the logits.
void append_vectors(std::vector<Vector>& vectors, const Trace& trace);

}  // namespace lemmacheck::mutants
