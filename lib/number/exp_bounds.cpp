#include "lib/number/exp_bounds.hpp"

namespace lemmacheck {
namespace {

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
