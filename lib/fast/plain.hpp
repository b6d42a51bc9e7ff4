#pragma once

#include "lib/model/detail/engine.hpp"

// Which models the fast engine takes, and what it may leave out of them.

namespace lemmacheck::detail {

/// Whether it is a head of Definition A.1, under this rule and this mask.
bool is_plain(const Head& head, Rule rule, Mask mask);
bool has_only_fractions(const Matrix& matrix);

/// The coordinates of the embedding that a network, a map, a norm or OUT reads. No other can reach
/// the logits but through a head.
std::vector<Coordinate> read_after_attention(const Transformer& model);

}  // namespace lemmacheck::detail
