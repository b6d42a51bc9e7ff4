#pragma once

#include <cstdint>
#include <optional>

#include "ctest/shrinking/graph_claim.hpp"

namespace lemmacheck::shrinking {

/// A graph of the least size_of on which the claim fails at `site`, by trying every smaller one
/// than `known`, on which it does. Nothing, if that takes more than `budget` evaluations.
/// It uses no shrinker.
///
/// A gate's function is any family, threshold, or table of up to 4 rows. The arithmetic is one of
/// the claim's lowest three, and a distortion is none or one that does everything.
std::optional<Computation> smallest_failing(const GraphClaim& claim, const std::string& site,
                                            const Computation& known, std::uint64_t budget);

}  // namespace lemmacheck::shrinking
