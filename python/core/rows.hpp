#pragma once

#include <span>

#include "lib/transformer/transformer.hpp"
#include "python/core/extended.hpp"

// The library's tensor operations, on each row of a tensor. Rows have `size` elements of the
// arithmetic each, and stand one after another.

namespace lemmacheck::python {

Flat rounded_each(const NumberSystem& numbers, const Flat& x);

struct ProductShape {
  std::size_t batches, rows, size, outputs;
};
/// W·x + b for each row x. Each batch has its own W, of `outputs` rows. An empty b is none.
Flat affine_rows(const NumberSystem& numbers, const Flat& x, const Flat& w, const Flat& bias,
                 const ProductShape& shape);

/// A score of −∞ is hidden. A row that hides all gives zeros if `may_hide_all`, and else is 0/0.
Flat softmax_rows(const NumberSystem& numbers, const Flat& x, std::size_t size, bool may_hide_all);

struct AttentionInputs {
  const Flat &queries, &keys, &values;
  Real temperature;
  /// For each query, the first key of its batch that it sees, and then the one after the last.
  std::span<const std::size_t> seen;
};
/// softmax(⟨q, k_j⟩ / temperature)·v_j for each query q. Each batch has `rows` queries, and its own
/// keys and values. A value has `outputs` elements.
Flat attention_rows(const NumberSystem& numbers, const AttentionInputs& inputs,
                    const ProductShape& shape);

Flat normalised_rows(const NumberSystem& numbers, const Flat& x, std::size_t size,
                     const Norm& norm);
Flat gelu_of_each(const NumberSystem& numbers, const Flat& x);

/// The largest of each row, and its index, which is the lowest on a tie.
std::pair<Flat, Flat> largest_of_rows(const Flat& x, std::size_t size);

RealVector finite_parts(const Flat& x);

}  // namespace lemmacheck::python
