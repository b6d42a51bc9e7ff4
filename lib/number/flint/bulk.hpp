#pragma once

#include <span>

#include "lib/number/vector.hpp"

// Many operations on known reals as one step. A node for each product and each sum is slow and
// large, and Arb encloses a whole sum of products at once. The step's formula is written out term
// by term only if it is printed, or if a tie needs it.

namespace lemmacheck::detail {

/// Known reals that are one operand. Steps that read the same numbers share it.
struct List {
  explicit List(RealVector items);
  Real node;
};

/// Σ x_k·y_k, for lists of one size.
Real dot_in_one_step(const List& x, const List& y);

/// A position that a query sees.
struct KeyAndValue {
  List key;
  List value;
};

/// Σ_j exp⟨query, key_j⟩·value_j / Σ_j exp⟨query, key_j⟩, over at least one position.
RealVector attention_in_one_step(const List& query, std::span<const KeyAndValue> seen);

}  // namespace lemmacheck::detail
