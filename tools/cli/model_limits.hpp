#pragma once

#include <optional>

#include "lib/construct/cot_compiler.hpp"
#include "lib/construct/latent_compiler.hpp"

namespace lemmacheck::detail {

/// compile_cot, but a model past the stated limits is refused before anything large is allocated.
CotProgram compile_within_limits(const Graph& graph, std::optional<int> precision);

/// plan_latent, but the same, and a run that would take too long is refused too.
LatentPlan plan_within_limits(const Graph& graph, Latent kind, std::optional<int> precision);

}  // namespace lemmacheck::detail
