#include "lib/transformer/rounding.hpp"

#include "lib/detail/refuse.hpp"

namespace lemmacheck::detail {

// Most operands are 0 or 1, and then there is nothing to round.

Real Rounding::add(const Real& x, const Real& y) const {
  if (is_literally(x, 0)) return y;
  if (is_literally(y, 0)) return x;
  return round(x + y);
}

Real Rounding::multiply(const Real& x, const Real& y) const {
  if (is_literally(x, 1)) return y;
  if (is_literally(y, 1)) return x;
  return round(x * y);
}

Real Rounding::divide(const Real& x, const Real& y) const {
  return is_literally(y, 1) ? x : round(x / y);
}

void Rounding::add_product(Real& sum, const Real& x, const Real& y) const {
  if (is_literally(x, 0) || is_literally(y, 0)) return;
  sum = is_literally(sum, 0) ? multiply(x, y) : round(sum + multiply(x, y));
}

// A pass spends its time in loops, so `flatten` compiles the operations above into them.

[[gnu::flatten]] RealVector Rounding::round(RealVector x) const {
  for (Real& value : x) {
    if (!is_literally(value, 0) && !is_element(value)) value = numbers.nearest(value);
  }
  return x;
}

RealVector Rounding::add(RealVector x, const RealVector& y) const {
  if (!y.empty()) require_size("a vector that is added", y.size(), x.size());
  for (std::size_t i = 0; i < y.size(); ++i) {
    if (!is_literally(y[i], 0)) x[i] = add(x[i], y[i]);
  }
  return x;
}

Real Rounding::sum(const RealVector& x) const {
  Real total;
  for (const Real& value : x) total = add(total, value);
  return total;
}

[[gnu::flatten]] Real Rounding::dot(const RealVector& x, const RealVector& y) const {
  require_size("the second vector", y.size(), x.size());
  Real total;
  for (std::size_t i = 0; i < x.size(); ++i) add_product(total, x[i], y[i]);
  return total;
}

[[gnu::flatten]] void Rounding::add_products(RealVector& sums, const Matrix& w,
                                             const RealVector& x) const {
  const auto [first, rows] = Sparse(w).stored_rows();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (const auto& [j, weight] : rows[i]) {
      if (is_literally(x[j], 0)) continue;
      Real& sum = sums.at(first + i);
      try {
        add_product(sum, round(weight), x[j]);
      } catch (const std::domain_error&) {
        if (is_concrete(x[j])) throw;
        // A concrete run passes over the weight where x is 0, so only there it has a value.
        sum = guarded(sum, {x[j] == 0, "a weight is no number of the arithmetic"});
      }
    }
  }
}

}  // namespace lemmacheck::detail
