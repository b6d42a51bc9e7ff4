#pragma once

namespace lemmacheck {

/// How the forward pass is computed. On any weights, both give exactly the same vectors and errors.
enum class Engine {
  /// F_s in machine integers up to s = 31, and an index that skips keys of weight 0.
  fast,
  /// Fractions throughout, and every key scored.
  reference,
};

}  // namespace lemmacheck
