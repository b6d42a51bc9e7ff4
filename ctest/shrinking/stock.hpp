#pragma once

#include "ctest/shrinking/graph_claim.hpp"

namespace lemmacheck::shrinking {

/// The same claim with its graph from RapidCheck's stock combinators, which also shrink it.
/// The graphs are within the same limits, and have at most 16 nodes.
detail::RegisteredClaim with_stock_generator(const GraphClaim& claim);

}  // namespace lemmacheck::shrinking
