#pragma once

#include "lib/construct/detail/latent_parts.hpp"
#include "properties/paper/notation.hpp"

// What the claims about the repaired Theorem 3.6 share: a compiled model, and the vector that each
// of its layers should leave.

namespace lemmacheck::paper {

using detail::LatentPlan;

using LatentCases = Cases<Computation, NumberSystem, Distortion>;
/// Graphs with awkward approximators, from s = 2 whatever their size.
LatentCases latent_trials();
LatentCases fixed_point_latent_trials();

struct LatentTrial {
  Computation given;
  NumberSystem numbers;
  Approximator approximator;
  LatentPlan plan;
  Transformer model;
  Word values;                      ///< v_i(x), by direct evaluation
  std::vector<std::size_t> depths;  ///< of each node
  std::size_t deepest = 1;          ///< D
  std::size_t prompt = 0;           ///< P
  std::size_t passes = 0;           ///< D or D + J − 1, worked out here and not by the plan

  LatentTrial(Latent kind, const Computation& computation, const NumberSystem& arithmetic,
              const Distortion& distortion);

  bool is_looped() const { return plan.kind == Latent::looped; }

  /// Decodes, and visits each position of each loop, or each thought. Returns the decoded symbols.
  Word run(const std::function<void(std::size_t pass, Position, const Trace&)>& visit,
           Engine engine = Engine::reference) const;

  /// t_(i,k)·e(v_i(x)).
  Vector slot(Node node, std::size_t pass) const;
  /// Σ_j select_j·slot(o_j, pass).
  Vector shown(const Vector& select, std::size_t pass) const;
  Vector select(Position position) const;
  /// The state after layer 1, 2, 4 or 5 of a pass. Layer 3 leaves raw outputs of approximators.
  Vector state(std::size_t pass, Position position, std::size_t layer) const;
};

std::function<void(const Computation&, const NumberSystem&, const Distortion&)> on_latent_trial(
    Latent kind, const std::function<void(LatentTrial&)>& check);

/// Layers 1 and 2 leave every input in its slot, once, and the other slots as they were.
void check_gathering(const LatentTrial& trial);
/// After every pass the whole hidden vector is the invariant's.
void check_invariant(const LatentTrial& trial);
/// The last J logits are exactly e(v_(o_j)(x)), and the decoded symbols are the outputs.
void check_answer(const LatentTrial& trial);

}  // namespace lemmacheck::paper
