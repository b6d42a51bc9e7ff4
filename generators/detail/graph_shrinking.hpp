#pragma once

#include "generators/computation.hpp"
#include "generators/graph_options.hpp"
#include "generators/shrinking.hpp"

namespace lemmacheck::gen::detail {

/// Smaller computations within the options, most drastic first. They are made on demand, since a
/// large graph has very many.
Candidates<Computation> shrink_computation(const Computation& computation,
                                           const GraphOptions& options);

}  // namespace lemmacheck::gen::detail
