#pragma once

#include <cstdint>
#include <optional>

#include "ctest/shrinking/graph_claim.hpp"

namespace lemmacheck::shrinking {

/// The least size_of a graph on which the claim fails at `site`, by trying every smaller one than
/// `known`, the size of a graph that does. Nothing, if that takes more than `budget` evaluations.
/// It uses no shrinker.
///
/// A gate's function is any family, threshold, or table of up to 4 rows. The arithmetic is one of
/// the claim's lowest three, and a distortion is none or one that does everything.
std::optional<std::size_t> least_failing_size(const GraphClaim& claim, const std::string& site,
                                              std::size_t known, std::uint64_t budget);

}  // namespace lemmacheck::shrinking
