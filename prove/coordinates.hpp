#pragma once

#include "lib/transformer/feed_forward.hpp"
#include "lib/transformer/layout.hpp"

namespace lemmacheck::detail {

/// Whether a network is one copy of the same units for each index of some blocks.
struct AreCoordinatesAlone {
  Formula statement;
  std::string fault{};  ///< if the statement is false
};

/// Throws std::invalid_argument unless the blocks have one size, and no coordinate in common.
AreCoordinatesAlone are_coordinates_alone(const FeedForward& network,
                                          const std::vector<Block>& blocks);

}  // namespace lemmacheck::detail
