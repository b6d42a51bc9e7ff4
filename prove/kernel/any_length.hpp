#pragma once

#include "prove/kernel/hints.hpp"

namespace lemmacheck::detail {

/// The reference pass at position i of a word of any length, with a hint for each head in the order
/// of the layers. `tokens` is a function of the position. The trace is that of every concrete run,
/// provided that the obligations which this adds to the context are true.
///
/// Throws std::invalid_argument unless the model is valid, has no positional table, and runs in the
/// context's own arithmetic.
Trace pass_at_any_length(Context& context, const Transformer& model, const NumberSystem& numbers,
                         const Real& tokens, const Real& length, const Real& i,
                         std::span<const TracedHint> hints, const std::vector<Coordinate>& codes);

}  // namespace lemmacheck::detail
