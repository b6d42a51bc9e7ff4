#pragma once

#include "prove/solver.hpp"
#include "python/core/rows.hpp"

// For a proof about floats. Each rounding is a new unknown, of which only a bound is known.

namespace lemmacheck::python {

/// x becomes x·(1 + δ) + η, where these bound |δ| and |η|.
struct ErrorBounds {
  double relative, absolute;
};

/// An infinity and an exact 0 stay as they are.
Flat with_errors(const Solver& solver, const Flat& x, ErrorBounds bounds);

/// As `affine_rows`. In a sum of n terms that are not 0, each term has a relative error of up to
/// n·per_term more than the bounds say, which covers any order of the additions.
Flat affine_with_errors(const Solver& solver, const Flat& x, const Flat& w, const Flat& bias,
                        const ProductShape& shape, double per_term, ErrorBounds bounds);

}  // namespace lemmacheck::python
