#pragma once

#include <cstddef>

#include "lib/construct/approximator.hpp"
#include "lib/graph/graph.hpp"
#include "lib/model/decoder.hpp"
#include "lib/transformer/transformer.hpp"

// Theorem 3.5, repaired: a three-layer model that emits v_(i+1)(x) at position i.
// The parts of its weights are described in detail/cot_parts.hpp.

namespace lemmacheck {

/// The least s that compile_cot takes: max(2, ⌈log2 N⌉), raised as far as the exact approximators
/// need. N counts the nodes once the graph has an input and its outputs are last.
int cot_precision(const Graph& graph);

/// A model, and how to run it. It holds no graph.
struct CotProgram {
  Transformer model;
  int precision = 0;
  std::size_t inputs = 0;   ///< n; if it is 0, the prompt is the one dummy symbol 0
  std::size_t steps = 0;    ///< how many tokens to generate
  std::size_t outputs = 0;  ///< how many final tokens are the answer
};

/// Throws std::invalid_argument if the graph is not valid or the precision is too low.
CotProgram compile_cot(const Graph& graph, const CompileOptions& options = {});

/// The program's answer, decoded from its weights in the rationals or in F_s at its own s.
/// No other s will do, since the keys of Lemma B.5 depend on it.
Word run(const CotProgram& program, const Word& input, const NumberSystem& numbers,
         const DecodeOptions& options = {});

}  // namespace lemmacheck
