#pragma once

#include "generators/computation.hpp"
#include "generators/distortion.hpp"
#include "lib/graph/function.hpp"
#include "lib/number/vector.hpp"

// What "smaller" means for each generated type. Every order is well-founded, and a shrinker offers
// only smaller values, so shrinking ends.

namespace lemmacheck {

/// By denominator, then by magnitude, with the positive one first: 0, 1, −1, 2, …, 1/2, −1/2, …
bool is_smaller(const Rational& a, const Rational& b);
/// By length, then coordinate by coordinate.
bool is_smaller(const Vector& a, const Vector& b);
/// By arity, alphabet, and then the function: families, thresholds, tables with low entries.
bool is_smaller(const Operation& a, const Operation& b);
/// By nodes, gates, edges, alphabet, outputs, functions, then low indices and symbols.
bool is_smaller(const Computation& a, const Computation& b);
/// By the number of values, then by their distance from an exact lookup table's.
bool is_smaller(const Distortion& a, const Distortion& b);

}  // namespace lemmacheck
