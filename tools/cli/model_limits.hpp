#pragma once

#include <optional>

#include "lib/construct/detail/cot_parts.hpp"
#include "lib/construct/detail/latent_parts.hpp"

namespace lemmacheck::detail {

/// compile_cot, but a model past the stated limits is refused before anything large is allocated.
CotProgram compile_within_limits(const Graph& graph, std::optional<int> precision);

/// plan_latent, but the same, and a run that would take too long is refused too.
LatentPlan plan_within_limits(const Graph& graph, Latent kind, std::optional<int> precision);

}  // namespace lemmacheck::detail
