#pragma once

#include <optional>

#include "lib/construct/approximator.hpp"

namespace lemmacheck {

/// For compile_cot and compile_latent.
struct CompileOptions {
  /// s. The default, and the least allowed, is cot_precision(graph) or latent_precision(graph).
  std::optional<int> precision;
  Approximator approximator = exact_approximator;
};

}  // namespace lemmacheck
