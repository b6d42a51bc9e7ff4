#pragma once

#include "lib/transformer/feed_forward.hpp"
#include "lib/transformer/layout.hpp"

// Lemma B.8, repaired: round an approximator's output z to 0 or 1, and gate it by t ∈ {0, 1}.
//
//   gate(z, t) = ReLU(3z − 1) − ReLU(3z − t − 1)
//
// At t = 1 it is 0 for z ≤ 1/3 and 1 for z ≥ 2/3. At t = 0 it is 0 for every z. Both hold in the
// rationals and in F_s for s ≥ 2: if 3z saturates, it does so in both terms alike.

namespace lemmacheck {

/// Adds gate(z, t) to `target`. The two units of a coordinate are adjacent, so the fold cancels
/// them before a later pair can saturate it.
FeedForward gate(const Layout& layout, const Block& z, Coordinate t, const Block& target);

/// The same for several z side by side, each with its own coordinate of t. If `target` is the size
/// of one z, it gets their sum.
FeedForward gate(const Layout& layout, const Block& z, const Block& t, const Block& target);

/// Replaces z by gate(z, t), in place of the printed layer (30).
FeedForward gate_in_place(const Layout& layout, const Block& z, Coordinate t);

/// The two layers of (24), which map (0, u, t) to (t·e(f(x)), u, t).
struct GatedFunction {
  Layout layout;
  Block z;
  Block u;
  Block t;
  FeedForward first;   ///< writes z = FF_f(u), as (26) does
  FeedForward second;  ///< the gate
};
GatedFunction gated_function(const FeedForward& approximator);

namespace detail {

/// The least s for which F_s holds the gate's weight 3.
constexpr int gate_precision = 2;

}  // namespace detail
}  // namespace lemmacheck
