#pragma once

#include "generators/computation.hpp"
#include "generators/detail/dice.hpp"
#include "generators/graph_options.hpp"

namespace lemmacheck::gen::detail {

/// The options must be valid.
Computation sample_computation(Dice& dice, const GraphOptions& options);

}  // namespace lemmacheck::gen::detail
