#pragma once

#include "generators/computation.hpp"
#include "generators/distortion.hpp"
#include "lib/graph/function.hpp"
#include "lib/number/vector.hpp"
#include "lib/transformer/transformer.hpp"

// What "smaller" means for each generated type. Every order is well-founded, and a shrinker offers
// only smaller values, so shrinking ends.

namespace lemmacheck::gen::detail {

/// By denominator, then by magnitude, with the positive one first: 0, 1, −1, 2, …, 1/2, −1/2, …
bool is_smaller(const Rational& a, const Rational& b);
/// By length, then coordinate by coordinate.
bool is_smaller(const Vector& a, const Vector& b);
/// By length, then symbol by symbol.
bool is_smaller(const Word& a, const Word& b);
/// By precision, between two fixed-point systems.
bool is_smaller(const NumberSystem& a, const NumberSystem& b);
/// By arity, alphabet, and then the function: families, thresholds, tables with low entries.
bool is_smaller(const Operation& a, const Operation& b);
/// By count, then function by function.
bool is_smaller(const std::vector<Operation>& a, const std::vector<Operation>& b);
/// By layers + heads + hidden units + positions + nonzero weights.
bool is_smaller(const Transformer& a, const Transformer& b);

/// Nodes + edges + outputs + symbols.
std::size_t size_of(const Graph& graph);
/// By that size. Ties go by nodes, gates, edges, alphabet, outputs, functions, and low indices.
bool is_smaller(const Computation& a, const Computation& b);
/// By the number of values, then by their distance from an exact lookup table's.
bool is_smaller(const Distortion& a, const Distortion& b);

}  // namespace lemmacheck::gen::detail
