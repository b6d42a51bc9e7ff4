#pragma once

#include "lib/model/detail/pass.hpp"
#include "prove/kernel/hints.hpp"

namespace lemmacheck::detail {

/// A model, with what a proof for every length needs to run it.
struct HintedModel {
  const Transformer& model;
  const NumberSystem& numbers;
  /// One for each head, in the order of the layers.
  std::span<const TracedHint> hints;
  const std::vector<Coordinate>& codes;
};

/// A vector at each position from 1 to the length.
struct AnySequence {
  Real length;
  std::function<RealVector(const Real& j)> at;
};

/// Throws std::invalid_argument unless the model is valid, and runs in the context's own
/// arithmetic.
void require_own_model(const Context& context, const HintedModel& hinted);

/// The reference pass at position i of a sequence of any length, from the vectors of its words. The
/// trace is that of every concrete run, provided that the obligations which this adds to the
/// context are true. Of the extent, only the usual mask, the layers and `is_embedded` count.
///
/// Throws std::invalid_argument if the model has a positional table.
Trace pass_at_any_length(Context& context, const HintedModel& hinted, const AnySequence& words,
                         const Real& i, const Extent& extent = {});

}  // namespace lemmacheck::detail
