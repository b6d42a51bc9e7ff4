#pragma once

#include "lib/model/matrix.hpp"
#include "lib/number/detail/node.hpp"

namespace lemmacheck::detail {

/// The operations of Definitions B.2 and B.3. Each rounds its exact result once, and a sum folds
/// from the left. The operands are elements of the arithmetic already, unless they are weights.
struct Rounding {
  const NumberSystem& numbers;

  Real round(Real x) const {
    const bool is_element = is_plainly(x, 0) || (x.fraction() != nullptr && numbers.is_exact());
    return is_element ? std::move(x) : numbers.nearest(x);
  }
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
  RealVector add_products(RealVector sums, const Matrix& w, const RealVector& x) const;
  RealVector times(const Matrix& w, const RealVector& x) const {
    return add_products(RealVector(w.rows()), w, x);
  }
};

}  // namespace lemmacheck::detail
