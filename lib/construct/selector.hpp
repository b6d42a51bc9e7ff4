#pragma once

#include "lib/transformer/feed_forward.hpp"
#include "lib/transformer/layout.hpp"

// Lemma B.6: a residual layer that masks a block in place. It deletes, and never copies.
//
//   x − ReLU(x − B·mask) = x ⊙ mask        for 0 ≤ x ≤ B and a mask of zeros and ones

namespace lemmacheck {

/// (14), (17). `bound` is B. If x is k times as long as the mask, each mask coordinate covers k
/// adjacent coordinates of x.
FeedForward selector(const Layout& layout, const Block& x, const Block& mask, const Real& bound);

/// The selector with a mask of zeros: x ← 0, for x ≥ 0.
FeedForward clear(const Layout& layout, const Block& x);

/// x ← min(x, 1), as x − ReLU(x − 1).
FeedForward clamp_to_one(const Layout& layout, const Block& x);

namespace detail {

/// x ← 0 whatever its sign, as x − ReLU(x) + ReLU(−x).
FeedForward cancel(const Layout& layout, const Block& x);

}  // namespace detail
}  // namespace lemmacheck
