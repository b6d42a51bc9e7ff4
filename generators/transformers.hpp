#pragma once

#include <rapidcheck/Gen.h>

#include "generators/range.hpp"
#include "lib/transformer/transformer.hpp"

namespace lemmacheck::gen {

/// A model with arbitrary weights, some at the edges of `numbers` and some outside it.
///
/// Its weights and positional rows come from small pools, so that it meets saturation, tied scores,
/// equal keys, several surviving keys and softmaxes of 0/0. Shrinks by dropping layers, heads and
/// positions, and by zeroing weights.
rc::Gen<Transformer> transformer(const NumberSystem& numbers, Range positions = {1, 16});

}  // namespace lemmacheck::gen
