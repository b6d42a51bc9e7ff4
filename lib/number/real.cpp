#include "lib/number/real.hpp"

#include <algorithm>
#include <numeric>

#include "lib/detail/refuse.hpp"

namespace lemmacheck {

// Keeps to fractions wherever that is free, and refuses what is undefined.
Real Real::apply(Step step, const Real& x, const Real& y) {
  const auto is = [](const Real& z, int n) { return !z.node_ && z.fraction_ == n; };
  const bool are_fractions = !x.node_ && !y.node_;
  switch (step) {
    case Step::add:
      if (are_fractions) return x.fraction_ + y.fraction_;
      return is(x, 0) ? y : is(y, 0) ? x : irrational(step, x, y);
    case Step::subtract:
      if (x.node_ == y.node_) return x.fraction_ - y.fraction_;
      return is(y, 0) ? x : irrational(step, x, y);
    case Step::multiply:
      if (are_fractions || is(x, 0) || is(y, 0)) return x.fraction_ * y.fraction_;
      return is(x, 1) ? y : is(y, 1) ? x : irrational(step, x, y);
    case Step::divide:
      if (y == 0) throw std::domain_error("division of " + x.to_string() + " by zero");
      if (x.node_ == y.node_) return are_fractions ? x.fraction_ / y.fraction_ : 1;
      return is(x, 0) || is(y, 1) ? x : irrational(step, x, y);
    case Step::relu:
      return are_fractions ? lemmacheck::relu(x.fraction_) : irrational(step, x, y);
    case Step::sqrt:
      if (x < 0) throw std::domain_error("the square root of " + x.to_string());
      return x == 0 ? 0 : irrational(step, x, y);
    case Step::log:
      if (x <= 0) throw std::domain_error("the logarithm of " + x.to_string());
      return is(x, 1) ? 0 : irrational(step, x, y);
    default:
      if (step == Step::pi || !is(x, 0)) return irrational(step, x, y);
      return step == Step::exp || step == Step::cos ? 1 : 0;
  }
}

double Real::to_double() const {
  for (int bits = 128; bits <= 2048; bits *= 4) {
    const auto [low, high] = bounds(bits);
    if (lemmacheck::abs(low) >= (high - low) * Rational::power_of_two(60)) return low.to_double();
  }
  return 0;
}

std::string Real::to_string() const {
  return node_ ? fmt::format("≈{:.12g}", to_double()) : fraction_.to_string();
}

Real dot(const RealVector& x, const RealVector& y) {
  detail::require_size("the second vector", y.size(), x.size());
  return std::inner_product(x.begin(), x.end(), y.begin(), Real());
}

std::size_t index_of_largest(const RealVector& x) {
  return static_cast<std::size_t>(std::ranges::max_element(x) - x.begin());
}

Rational nearest_whole(const Real& x) { return floor(x.bounds(32).low + Rational(1, 2)); }

#ifndef LEMMACHECK_HAS_FLINT
std::string detail::without_flint() { return "this build has no FLINT"; }
Real Real::irrational(Step /*step*/, const Real& /*x*/, const Real& /*y*/) {
  throw std::runtime_error("a number that may be no fraction needs FLINT, which this build lacks");
}
std::optional<Rational> Real::to_rational() const { return fraction_; }
Interval Real::bounds(int /*bits*/) const { return {fraction_, fraction_}; }
int Real::sign() const { return fraction_.sign(); }
std::string Real::formula() const { return fraction_.to_string(); }
#endif

}  // namespace lemmacheck
