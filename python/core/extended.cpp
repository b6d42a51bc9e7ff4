#include "python/core/extended.hpp"

#include <cmath>

#include "lib/detail/run_context.hpp"
#include "lib/number/formula/node.hpp"
#include "python/core/ties.hpp"

namespace lemmacheck::python {
namespace {

bool are_plainly_finite(const Extended& x, const Extended& y) {
  return x.is_literally_finite() && y.is_literally_finite();
}

Extended unless_infinite(const Real& finite, const Real& infinity) {
  return {choose(infinity == 0, finite, 0), infinity};
}

Real sign_of(const Extended& x) { return x.infinity + (x.finite > 0) - (x.finite < 0); }

bool is_unwritten(const Extended& x) { return known(x).infinity == Extended::unwritten().infinity; }

Real whole_power(Real base, std::int64_t exponent) {
  Real result = 1;
  for (std::int64_t rest = std::abs(exponent); rest > 0; rest /= 2) {
    detail::allow_interruption();
    if (rest % 2 == 1) result *= base;
    if (rest > 1) base *= base;
  }
  return exponent < 0 ? 1 / result : result;
}

}  // namespace

Extended from_double(double x) {
  if (std::isnan(x)) throw std::domain_error("NaN is no number");
  return std::isinf(x) ? Extended{0, x < 0 ? -1 : 1} : Extended{detail::exactly(x)};
}

Extended known(const Extended& x) {
  if (!x.is_known()) detail::refuse_symbolic(x.finite + x.infinity);
  return x;
}

double to_double(const Extended& x) {
  if (is_unwritten(x)) return std::nan("");
  return x.infinity != 0 ? x.infinity.sign() * HUGE_VAL : x.finite.to_double();
}

Real known_finite(const Extended& x) { return finite_part(known(x)); }

std::string to_string(const Extended& x) {
  if (is_unwritten(x)) return "uninitialised";
  if (x.is_literally_finite()) return x.finite.to_string();
  return x.infinity < 0 ? "-inf" : "inf";
}

const Real& finite_part(const Extended& x) {
  if (!x.is_literally_finite())
    detail::require({x.infinity == 0, "an infinity stands where only a finite number can"});
  return x.finite;
}

void require_written(const Extended& x) {
  if (!x.is_literally_finite())
    detail::require(
        {x.infinity <= 1, "it reads uninitialised memory, such as that of torch.empty"});
}

Extended sum(const Extended& x, const Extended& y) {
  if (are_plainly_finite(x, y)) return {x.finite + y.finite};
  detail::require({x.infinity == 0 || x.infinity != -y.infinity, "∞ − ∞ has no value"});
  return unless_infinite(x.finite + y.finite, choose(x.infinity != 0, x.infinity, y.infinity));
}

Extended difference(const Extended& x, const Extended& y) {
  if (are_plainly_finite(x, y)) return {x.finite - y.finite};
  return sum(x, {-y.finite, -y.infinity});
}

Extended product(const Extended& x, const Extended& y) {
  if (are_plainly_finite(x, y)) return {x.finite * y.finite};
  const Formula are_finite = x.infinity == 0 && y.infinity == 0;
  const Real sign = sign_of(x) * sign_of(y);
  detail::require({are_finite || sign != 0, "0·∞ has no value"});
  return {x.finite * y.finite, choose(are_finite, 0, sign)};
}

Extended quotient(const Extended& x, const Extended& y) {
  if (are_plainly_finite(x, y)) return {x.finite / y.finite};
  const Formula is_by_infinity = y.infinity != 0;
  return product(x, {choose(is_by_infinity, 0, 1 / choose(is_by_infinity, 1, y.finite))});
}

Extended floor_quotient(const Extended& x, const Extended& y) {
  const Real whole = floor_behind_a_mask(finite_part(quotient(x, y)));
  return {y.is_literally_finite() ? whole : whole - (x.finite * y.infinity < 0)};
}

// A root of a small power of two is taken as such, so that 4^(1/2) is the fraction 2.
Extended power(const Extended& x, const Extended& y) {
  constexpr int most_square_roots = 4;
  Real base = finite_part(x);
  const Real& exponent = finite_part(y);
  const Rational* fraction = detail::as_fraction(exponent);
  for (int roots = 0; fraction != nullptr && roots <= most_square_roots; ++roots) {
    const std::optional<std::int64_t> whole =
        (*fraction * Rational::power_of_two(roots)).to_integer();
    if (!whole) continue;
    for (int k = 0; k < roots; ++k) base = sqrt(base);
    return {whole_power(base, *whole)};
  }
  if (detail::is_literally(base, 0) && detail::is_concrete(exponent) && exponent > 0) return {0};
  return {exp(exponent * log(base))};
}

Extended exponential(const Extended& x) {
  return {choose(x.infinity == 0, exp(x.finite), 0), relu(x.infinity)};
}

Extended logarithm(const Extended& x) {
  const Formula is_zero = finite_part(x) == 0;
  return {log(choose(is_zero, 1, x.finite)), -Real(is_zero)};
}

Formula is_at_most(const Extended& x, const Extended& y) {
  if (are_plainly_finite(x, y)) {
    const std::optional<int> order = order_behind_a_mask(x.finite, y.finite);
    return order ? Formula(*order <= 0) : x.finite <= y.finite;
  }
  return x.infinity < y.infinity || (x.infinity == y.infinity && x.finite <= y.finite);
}

Formula is_equal(const Extended& x, const Extended& y) {
  if (const std::optional<int> order = order_behind_a_mask(x.finite, y.finite))
    return x.infinity == y.infinity && *order == 0;
  return x.infinity == y.infinity && x.finite == y.finite;
}

Extended chosen(const Formula& condition, const Extended& then, const Extended& otherwise) {
  if (detail::is_concrete(condition)) return condition ? then : otherwise;
  return {choose(condition, then.finite, otherwise.finite),
          choose(condition, then.infinity, otherwise.infinity)};
}

}  // namespace lemmacheck::python
