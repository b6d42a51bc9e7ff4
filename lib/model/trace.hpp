#pragma once

#include <vector>

#include "lib/number/symbol.hpp"
#include "lib/number/vector.hpp"

namespace lemmacheck {

/// What one head computed at one position.
struct HeadTrace {
  Vector query;
  Vector key;
  Vector value;
  Vector attended;  ///< a of (1) or (2)

  friend bool operator==(const HeadTrace&, const HeadTrace&) = default;
};

struct LayerTrace {
  std::vector<HeadTrace> heads;
  Vector after_attention;     ///< h^(l − 0.5)
  Vector after_feed_forward;  ///< h^(l)

  friend bool operator==(const LayerTrace&, const LayerTrace&) = default;
};

/// Every vector of the forward pass at one position.
struct Trace {
  Vector embedding;  ///< h^(0)
  std::vector<LayerTrace> layers;
  Vector logits;
  Symbol decoded = 0;

  friend bool operator==(const Trace&, const Trace&) = default;
};

}  // namespace lemmacheck
