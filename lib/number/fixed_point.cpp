#include "lib/number/fixed_point.hpp"

#include "lib/detail/refuse.hpp"
#include "lib/number/detail/saturations.hpp"
#include "lib/number/exp_bounds.hpp"

namespace lemmacheck {
namespace {

Rational saturated(const Rational& end) {
  ++detail::saturations.count;
  return end;
}

}  // namespace

FixedPoint::FixedPoint(int s) : precision_(s) {
  if (s < 1 || s > max_precision)
    detail::refuse("the precision s must be from 1 to {}, not {}", max_precision, s);
  largest_ = Rational::power_of_two(s) - Rational::power_of_two(-s);
  lowest_ = -largest_;
}

Rational FixedPoint::round_other(const Rational& x) const {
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

}  // namespace lemmacheck
