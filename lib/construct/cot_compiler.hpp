#pragma once

#include <cstddef>
#include <optional>

#include "lib/construct/approximator.hpp"
#include "lib/construct/cot_plan.hpp"
#include "lib/model/decoder.hpp"
#include "lib/model/transformer.hpp"

// Theorem 3.5, repaired: a three-layer model that emits v_(i+1)(x) at position i.
//
//   layer 1   C_max heads fetch the predecessors (42); route them (46)
//   layer 2   z_j = FF_j(arguments of j), for all functions side by side; clear the token
//   layer 3   token = Σ_j gate(z_j, label_j) (47)

namespace lemmacheck {

/// PE of (38), for positions 1 to N − 1. An input node has a zero label. A missing predecessor is
/// position 1, which every position can see.
PositionalTable cot_positions(const CotPlan& plan);

/// (39)-(43): head h adds the token of predecessor h to slot h.
std::vector<Head> fetch_predecessors(const CotPlan& plan);

/// (46): afterwards argument h of every function holds what slot h held before.
FeedForward route_arguments(const CotPlan& plan);

/// The first layer of (47), by Lemma B.7.
FeedForward apply_functions(const CotPlan& plan, const Approximator& approximator);

/// The second layer of (47), by Lemma B.8. Needs a zero token block and a one-hot or zero label.
FeedForward gated_sum(const CotPlan& plan);

/// The whole model, from the parts above.
Transformer assemble_cot(const CotPlan& plan,
                         const Approximator& approximator = exact_approximator);

/// A model, and how to run it. It holds no graph.
struct CotProgram {
  Transformer model;
  int precision = 0;
  std::size_t inputs = 0;   ///< n; if it is 0, the prompt is the one dummy symbol 0
  std::size_t steps = 0;    ///< how many tokens to generate
  std::size_t outputs = 0;  ///< how many final tokens are the answer
};

struct CotOptions {
  /// s. The default, and the least allowed, is cot_precision(graph).
  std::optional<int> precision;
  Approximator approximator = exact_approximator;
};

/// Throws std::invalid_argument if the graph is not valid or the precision is too low.
CotProgram compile_cot(const Graph& graph, const CotOptions& options = {});

/// The program's answer, decoded from its weights in the rationals or in F_s at its own s.
Word run(const CotProgram& program, const Word& input, const NumberSystem& numbers,
         const DecodeOptions& options = {});

namespace detail {

/// The second half of compile_cot, for a caller who sees the plan first. `inputs` is the graph's n.
CotProgram compile_plan(const CotPlan& plan, std::size_t inputs,
                        const Approximator& approximator = exact_approximator);

}  // namespace detail
}  // namespace lemmacheck
