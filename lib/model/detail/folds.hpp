#pragma once

#include "lib/detail/refuse.hpp"
#include "lib/model/matrix.hpp"

namespace lemmacheck::detail {

/// An arithmetic's operations on vectors. A sum folds from the left, as in (9) to (11). Arguments
/// are in the arithmetic already, unless they are weights. Rounding shows what Scalars must have.
template <class Scalars>
struct Folds : Scalars {
  using Value = typename Scalars::Value;
  using Values = std::vector<Value>;
  using Scalars::add, Scalars::constant, Scalars::is_zero, Scalars::multiply, Scalars::round;

  /// sum ← sum + x·y.
  void add_product(Value& sum, const Value& x, const Value& y) const {
    if (!is_zero(x) && !is_zero(y)) sum = add(sum, multiply(x, y));
  }

  Values round(Values x) const {
    for (Value& value : x) {
      if (!is_zero(value)) value = round(value);
    }
    return x;
  }
  template <class Number>
  Values constants(const std::vector<Number>& x) const {
    Values result;
    result.reserve(x.size());
    for (const Number& value : x) result.push_back(constant(value));
    return result;
  }

  /// An empty y is none.
  Values add(Values x, const Values& y) const {
    if (!y.empty()) require_size("a vector that is added", y.size(), x.size());
    for (std::size_t i = 0; i < y.size(); ++i) {
      if (!is_zero(y[i])) x[i] = add(x[i], y[i]);
    }
    return x;
  }
  Values add_bias(Values x, const Vector& bias) const { return add(std::move(x), constants(bias)); }

  Value dot(const Values& x, const Values& y) const {
    require_size("a key", y.size(), x.size());
    Value sum;
    for (std::size_t i = 0; i < x.size(); ++i) add_product(sum, x[i], y[i]);
    return sum;
  }
  /// Folds the products of W·x into `sums`.
  Values times(const Matrix& w, const Values& x, Values sums = {}) const {
    if (w.rows() > 0) require_size("the vector", x.size(), w.columns());
    sums.resize(std::max(sums.size(), w.rows()));
    for (std::size_t i = 0; i < w.rows(); ++i) {
      for (const auto& [j, weight] : w.row(i)) {
        if (!is_zero(x[j])) add_product(sums[i], constant(weight), x[j]);
      }
    }
    return sums;
  }
};

}  // namespace lemmacheck::detail
