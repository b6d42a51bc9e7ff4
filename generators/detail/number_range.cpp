#include "generators/detail/number_range.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "generators/detail/smaller.hpp"

namespace lemmacheck::gen::detail {
namespace {

// Uniform in [0, 1): with every bit for F_s, with small denominators where nothing is rounded, and
// either way for a float.
Rational unit_fraction(Dice& dice, const NumberSystem& numbers) {
  if (!numbers.is_fixed() && (!numbers.is_float() || dice.one_in(2))) {
    const std::size_t denominator = dice.between(1, dice.one_in(4) ? 1000 : 12);
    return {dice.below(denominator), denominator};
  }
  constexpr int chunk = 16;
  Rational fraction;
  for (int bits = 0; bits <= (numbers.is_fixed() ? 2 * numbers.precision() : 53); bits += chunk) {
    fraction = (fraction + dice.below(1U << chunk)) * Rational::power_of_two(-chunk);
  }
  return fraction;
}

// The least float at or above x.
Rational float_above(const Rational& x, const NumberSystem& numbers) {
  const FloatFormat format = numbers.float_format();
  if (abs(x) > format.largest()) return x < 0 ? -format.largest() : x;
  Rational above = numbers.round(x);
  for (Rational gap = x - above; above < x; gap *= 2)
    above = numbers.round(std::min(x + gap, format.largest()));
  return above;
}

Rational truncated(const Rational& x) { return x.sign() * floor(abs(x)); }

}  // namespace

NumberRange::NumberRange(const NumberSystem& numbers, const Rational& low, const Rational& high)
    : numbers_(numbers), low_(low), high_(high) {
  if (numbers.is_fixed()) {
    const Rational& largest = numbers.fixed_point().largest();
    low_ = std::max(round_up(low, numbers.precision()), -largest);
    high_ = std::min(round_down(high, numbers.precision()), largest);
  } else if (numbers.is_float()) {
    low_ = float_above(low, numbers);
    high_ = -float_above(-high, numbers);
  }
  if (low_ > high_) {
    throw std::invalid_argument(fmt::format("{} has no element from {} to {}",
                                            numbers.is_exact() ? "Q" : numbers.name(),
                                            low.to_string(), high.to_string()));
  }
}

Rational NumberRange::unclamped_sample(Dice& dice) const {
  Rational step(1, 1000);
  if (numbers_.is_fixed()) step = Rational::power_of_two(-numbers_.precision());
  if (numbers_.is_float()) step = Rational::power_of_two(numbers_.float_format().least_exponent());
  const Rational sign = dice.one_in(2) ? 1 : -1;
  switch (dice.below(8)) {
    case 0:
      return sign > 0 ? high_ : low_;
    case 1:
      return (sign > 0 ? high_ : low_) - sign * step * dice.between(1, 3);
    case 2:
      return sign * dice.pick<Rational>({0, 1, 2, 3, {1, 2}, {1, 3}, {2, 3}, {1, 4}, {3, 4}, step});
    case 3:
    case 4:
      return sign * 2 * unit_fraction(dice, numbers_);
    case 5: {  // any order of magnitude
      const Rational scale = Rational::power_of_two(-static_cast<int>(dice.below(24)));
      return (sign > 0 ? high_ : low_) * scale * unit_fraction(dice, numbers_);
    }
    default:
      return low_ + (high_ - low_) * unit_fraction(dice, numbers_);
  }
}

Rational NumberRange::sample(Dice& dice) const {
  Rational x = unclamped_sample(dice);
  if (x < low_ || x > high_) x = -x;
  if (x < low_ || x > high_) x = low_ + (high_ - low_) * unit_fraction(dice, numbers_);
  return numbers_.round(x);
}

Vector NumberRange::shrink(const Rational& x) const {
  Vector candidates{0, 1, -1, 2, -2, -x, ceil(low_), floor(high_), low_, high_};
  for (const int denominator : {1, 2, 3, 4, 8, 16, 256}) {
    candidates.push_back(floor(x * denominator) / denominator);
    candidates.push_back(ceil(x * denominator) / denominator);
  }
  for (Rational gap = truncated(x); gap != 0; gap = truncated(gap / 2))
    candidates.push_back(x - gap);
  candidates.push_back(x - x.sign() / x.denominator());
  candidates.push_back(x - 2 * x.sign() / x.denominator());

  std::erase_if(candidates, [&](const Rational& y) {
    return y < low_ || y > high_ || !numbers_.contains(y) || !is_smaller(y, x);
  });
  std::ranges::sort(candidates,
                    [](const Rational& a, const Rational& b) { return is_smaller(a, b); });
  candidates.erase(std::unique(candidates.begin(), candidates.end()), candidates.end());
  return candidates;
}

}  // namespace lemmacheck::gen::detail
