#pragma once

#include "lib/transformer/feed_forward.hpp"
#include "lib/transformer/layout.hpp"

namespace lemmacheck::detail {

/// Nothing if the network is one copy of the same units for each index of these blocks. Throws
/// std::invalid_argument unless they have one size.
std::optional<std::string> why_not_alone(const FeedForward& network,
                                         const std::vector<Block>& blocks);

}  // namespace lemmacheck::detail
