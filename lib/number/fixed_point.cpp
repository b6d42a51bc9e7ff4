#include "lib/number/fixed_point.hpp"

#include "lib/detail/refuse.hpp"
#include "lib/detail/run_context.hpp"

namespace lemmacheck {
namespace {

Rational saturated(const Rational& end) {
  ++detail::RunContext::current().statistics.saturations;
  return end;
}

// exp(x) for 0 ≤ x ≤ 1/2, with every step rounded outwards to a multiple of 2^-bits.
Interval taylor_bounds(const Rational& x, int bits) {
  const Rational unit = Rational::power_of_two(-bits);
  Interval term{1, 1};
  Interval sum{1, 1};
  for (int k = 1; term.high > unit; ++k) {
    term = {round_down(term.low * x / k, bits), round_up(term.high * x / k, bits)};
    sum = {sum.low + term.low, sum.high + term.high};
  }
  // Each later term is at most half the one before, so together they are at most the last.
  return {sum.low, sum.high + term.high};
}

}  // namespace

FixedPoint::FixedPoint(int s) : precision_(s) {
  if (s < 1 || s > max_precision)
    detail::refuse("the precision s must be from 1 to {}, not {}", max_precision, s);
  largest_ = Rational::power_of_two(s) - Rational::power_of_two(-s);
  lowest_ = -largest_;
}

Rational FixedPoint::round_non_element(const Rational& x) const {
  if (x >= largest_) return saturated(largest_);
  if (x <= lowest_) return saturated(lowest_);
  const Rational half_step = Rational::power_of_two(-precision_ - 1);
  return x.sign() * round_up(abs(x) - half_step, precision_);
}

Rational FixedPoint::exp(const Rational& x) const {
  if (x == 0) return 1;
  if (x >= precision_) return saturated(largest_);  // exp(s) > 2^s
  if (x <= -precision_ - 1) return 0;               // exp(−s − 1) < 2^-s / 2
  // exp of a nonzero rational is irrational, so it is no tie and narrow enough bounds agree.
  for (int bits = 2 * precision_ + 4;; bits *= 2) {
    const Interval bounds = exp_bounds(x, bits);
    if (Rational low = round(bounds.low); low == round(bounds.high)) return low;
  }
}

Interval exp_bounds(const Rational& x, int bits) {
  if (x < 0) {
    const Interval inverse = exp_bounds(-x, bits);
    return {1 / inverse.high, 1 / inverse.low};
  }
  // exp(x) = exp(x / 2^h)^(2^h). Each squaring doubles the relative error.
  int halvings = 0;
  while (x > Rational::power_of_two(halvings - 1)) ++halvings;
  const int working_bits = bits + halvings + 8;
  Interval bounds = taylor_bounds(x / Rational::power_of_two(halvings), working_bits);
  for (int i = 0; i < halvings; ++i) {
    bounds = {round_down(bounds.low * bounds.low, working_bits),
              round_up(bounds.high * bounds.high, working_bits)};
  }
  return bounds;
}

}  // namespace lemmacheck
