#pragma once

#include <cstddef>
#include <vector>

#include <rapidcheck/Gen.h>

#include "generators/range.hpp"
#include "lib/graph/function.hpp"

namespace lemmacheck::gen {

struct OperationOptions {
  Range alphabet{1, 6};
  Range arity{0, 5};
  /// Arities stay low enough that |Σ|^arity is at most this, unless `arity.least` is higher.
  std::size_t max_rows = 216;
};

/// f: Σ^l → Σ from any family: random tables, the logical gates, parity, majority, thresholds,
/// sums and products modulo |Σ|, and products in S3.
/// Shrinks by lowering the arity, dropping a symbol and simplifying the function.
rc::Gen<Operation> operation(const OperationOptions& options = {});

/// Several on one alphabet.
rc::Gen<std::vector<Operation>> operations(Range count, const OperationOptions& options = {});

}  // namespace lemmacheck::gen
