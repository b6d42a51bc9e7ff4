#pragma once

#include <vector>

#include "lib/transformer/feed_forward.hpp"
#include "lib/transformer/layout.hpp"

// Lemma B.7: one layer runs several networks. Each keeps the order of its own columns and units,
// so it rounds exactly as it would alone.

namespace lemmacheck {

/// (21): block-diagonal W1 and W2 with stacked biases, mapping (u_1, …, u_N) to
/// (FF_1(u_1), …, FF_N(u_N)).
FeedForward side_by_side(const std::vector<FeedForward>& networks);

/// The residual layer that adds network(from) to the block `to`.
FeedForward place(const Layout& layout, const FeedForward& network, const Block& from,
                  const Block& to);

namespace detail {
/// `place(side_by_side(networks))`, without copying a weight.
FeedForward place_side_by_side(const Layout& layout, std::vector<FeedForward> networks,
                               const Block& from, const Block& to);
}  // namespace detail

}  // namespace lemmacheck
