#pragma once

#include <rapidcheck/Gen.h>

#include "generators/distortion.hpp"
#include "lib/transformer/feed_forward.hpp"

namespace lemmacheck::gen {

/// A distortion within δ, for 0 ≤ δ ≤ 1/2: errors of exactly δ and less, huge right values, hugely
/// negative wrong ones, ballast and junk. Shrinks towards the exact lookup table.
rc::Gen<Distortion> distortion(const Rational& delta = {1, 3});

/// A network that satisfies (12) for f with this δ, once its weights are rounded into `numbers`.
rc::Gen<FeedForward> approximator(const Operation& f, const NumberSystem& numbers,
                                  const Rational& delta = {1, 3});

}  // namespace lemmacheck::gen
