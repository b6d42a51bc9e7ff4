#pragma once

#include "lib/number/formula/node.hpp"
#include "lib/transformer/matrix.hpp"

namespace lemmacheck::detail {

/// The operations of Definitions B.2 and B.3. Each rounds its exact result once, and a sum folds
/// from the left. The operands are elements of the arithmetic already, unless they are weights.
struct Rounding {
  const NumberSystem& numbers;
  /// Null unless it is one known F_s.
  const FixedPoint* fixed =
      numbers.is_fixed() && is_concrete(numbers.bits()) ? &numbers.fixed_point() : nullptr;

  /// A quick test that x needs no rounding. Most numbers pass it.
  bool is_element(const Real& x) const {
    if (as_fraction(x) == nullptr) return false;
    return fixed != nullptr ? fixed->contains(*as_fraction(x))
                            : numbers.is_exact() || is_literally(x, 0);
  }
  Real round(Real x) const { return is_element(x) ? std::move(x) : numbers.nearest(x); }
  Real add(const Real& x, const Real& y) const;
  Real multiply(const Real& x, const Real& y) const;
  Real divide(const Real& x, const Real& y) const;
  /// sum ← sum + x·y.
  void add_product(Real& sum, const Real& x, const Real& y) const;

  RealVector round(RealVector x) const;
  /// An empty y is none.
  RealVector add(RealVector x, const RealVector& y) const;
  RealVector add_weights(RealVector x, const RealVector& weights) const {
    return add(std::move(x), round(weights));
  }
  Real sum(const RealVector& x) const;
  Real dot(const RealVector& x, const RealVector& y) const;
  /// Folds the products of W·x into `sums`, which has a coordinate for each row that is not zero.
  void add_products(RealVector& sums, const Matrix& w, const RealVector& x) const;
};

}  // namespace lemmacheck::detail
