#pragma once

#include <vector>

#include "lib/number/symbol.hpp"
#include "lib/number/vector.hpp"

namespace lemmacheck {

/// What one head computed at one position.
template <class Values>
struct BasicHeadTrace {
  Values query;
  Values key;
  Values value;
  Values attended;  ///< a of (1) or (2)

  friend bool operator==(const BasicHeadTrace&, const BasicHeadTrace&) = default;
};

template <class Values>
struct BasicLayerTrace {
  std::vector<BasicHeadTrace<Values>> heads;
  Values after_attention;     ///< h^(l − 0.5)
  Values after_feed_forward;  ///< h^(l)

  friend bool operator==(const BasicLayerTrace&, const BasicLayerTrace&) = default;
};

/// Every vector of the forward pass at one position.
template <class Values, class Decoded = Symbol>
struct BasicTrace {
  Values embedding;  ///< h^(0)
  std::vector<BasicLayerTrace<Values>> layers;
  Values logits;
  Decoded decoded = 0;  ///< the index of the largest logit, the lowest on a tie

  /// The vector after the last layer.
  const Values& hidden() const {
    return layers.empty() ? embedding : layers.back().after_feed_forward;
  }

  friend bool operator==(const BasicTrace&, const BasicTrace&) = default;
};

using HeadTrace = BasicHeadTrace<Vector>;
using LayerTrace = BasicLayerTrace<Vector>;
using Trace = BasicTrace<Vector>;
using RealTrace = BasicTrace<RealVector>;

}  // namespace lemmacheck
