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

// The parts of that model. `compile_cot` is `cot_model` and `cot_position` for codes of one bit,
// after which each code is widened to s bits. So a proof about those two, with the codes of
// `CotStream::codes`, is about what the compiler gives.

/// The graph that the model computes. It has an input, its outputs are its last nodes, and each of
/// its functions is used, at one arity.
Graph normalise_for_cot(Graph graph);

/// The blocks of the residual stream at position i: those of (36), and then a z for each function.
struct CotStream {
  Layout layout;
  std::size_t heads = 0;            ///< C_max, the largest arity
  Block token;                      ///< e(v_i(x))
  Block label;                      ///< which function v_(i+1) computes, one-hot
  Block position;                   ///< sbin(i)
  Block predecessors;               ///< the codes of the C_max predecessors of v_(i+1)
  Block arguments;                  ///< C_sum slots of size |Σ|; attention fills the first C_max
  Block values;                     ///< z_j = FF_j(its arguments), for each function
  std::vector<Block> arguments_of;  ///< the slots of each function

  /// Here h, i and j count from 0.
  Block predecessor(std::size_t h) const { return predecessors.part(h, position.size); }
  Block slot(std::size_t i) const { return arguments.part(i, token.size); }
  Block value_of(std::size_t j) const { return values.part(j, token.size); }
  /// The coordinates of `position` and `predecessors`.
  std::vector<Coordinate> codes() const;
};
/// For functions of these arities, and codes of that many bits.
CotStream cot_stream(std::size_t symbols, const Word& arities, std::size_t code_size);

/// All the weights but PE, in F_s. `networks` has an approximator FF_f for each function.
Transformer cot_model(const CotStream& stream, std::vector<FeedForward> networks, const Real& s);

/// PE(i) of (38) from `label` to `predecessors`, with a number in place of each code. v_(i+1)
/// applies that function to the first `arity` of those nodes. For an input node the arity is 0, and
/// the function is the number of functions. A missing predecessor is position 1, which all can see.
RealVector cot_position(const CotStream& stream, const Real& i, const Real& function,
                        const Real& arity, const RealVector& predecessors);
/// Those for positions 1 to N − 1, with the codes in binary.
PositionalTable cot_positions(const CotStream& stream, const Graph& graph);

/// (46): afterwards argument h of every function holds what slot h held before.
FeedForward route_arguments(const CotStream& stream);

}  // namespace lemmacheck
