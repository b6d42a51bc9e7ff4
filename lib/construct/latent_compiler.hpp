#pragma once

#include <cstddef>

#include "lib/construct/approximator.hpp"
#include "lib/graph/graph.hpp"
#include "lib/model/decoder.hpp"

// Theorem 3.6, repaired: five layers and one head that advance every node at once.
// The parts of its weights are described in detail/latent_parts.hpp.

namespace lemmacheck {

enum class Latent { looped, coconut };

/// The least s that compile_latent takes: 2 at any size, unless a wide parity, threshold or sum
/// needs more for its exact approximator.
int latent_precision(const Graph& graph);

/// A model, and how to run it. It holds no graph.
struct LatentProgram {
  Latent kind = Latent::looped;
  Transformer model;
  int precision = 0;
  std::size_t inputs = 0;
  std::size_t prompt = 0;  ///< the input is padded with symbol 0 to this length
  std::size_t passes = 0;
  std::size_t outputs = 0;
};

/// Throws std::invalid_argument if the graph is not valid or the precision is too low.
LatentProgram compile_latent(const Graph& graph, Latent kind, const CompileOptions& options = {});

/// The program's answer, decoded from its weights in the rationals or in F_s from its own s
/// upwards.
Word run(const LatentProgram& program, const Word& input, const NumberSystem& numbers,
         const LatentDecodeOptions& options = {});

}  // namespace lemmacheck
