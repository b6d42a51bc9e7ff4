#pragma once

#include <functional>
#include <optional>

#include "lib/graph/function.hpp"
#include "lib/transformer/feed_forward.hpp"

// Definition B.4: networks from (e(x_1), …, e(x_l)) to a vector near e(f(x)).

namespace lemmacheck {

/// Supplies FF_f for each function that a compiler meets.
using Approximator = std::function<FeedForward(const Operation&)>;

/// One unit for each row of f's table. Gives exactly e(f(x)) at any precision.
FeedForward lookup_table(const Operation& f);
/// The same for the function that has these values, on the rows in the order of `all_words`. They
/// may be unknown tokens.
FeedForward lookup_table_of(std::size_t alphabet, std::size_t arity, const RealVector& values);

/// A small network that gives exactly e(f(x)): a lookup table, or units that count arguments
/// where f is a named family whose table would be large.
FeedForward exact_approximator(const Operation& f);

/// The s from which exact_approximator(f) is right in F_s: enough to hold its largest count.
int approximator_precision(const Operation& f);

/// For compile_cot and compile_latent.
struct CompileOptions {
  /// s. The default, and the least allowed, is cot_precision(graph) or latent_precision(graph).
  std::optional<int> precision;
  Approximator approximator = exact_approximator;
};

namespace detail {

/// ReLU(1 − penalty·mismatches) is 1 if the arguments are `row` and 0 otherwise, for a penalty of
/// 1 or more. These are the terms of that unit. Counting matches instead would saturate from
/// arity 2^s, whereas a sum of mismatches may saturate harmlessly.
Terms mismatch_terms(const Word& row, std::size_t alphabet, const Rational& penalty = 1);

/// A bound on the nonzero weights of exact_approximator(f), found without building it.
std::size_t approximator_size(const Operation& f);

}  // namespace detail
}  // namespace lemmacheck
