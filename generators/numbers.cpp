#include "generators/numbers.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>
#include <rapidcheck/gen/Transform.h>

#include "generators/detail/number_range.hpp"
#include "generators/detail/require_range.hpp"
#include "generators/detail/shorter.hpp"
#include "generators/detail/structural.hpp"
#include "generators/integers.hpp"

namespace lemmacheck::gen {

rc::Gen<NumberSystem> fixed_point(int least, int most) {
  const auto span = static_cast<std::size_t>(most - least);
  return detail::structural<NumberSystem>(
      [=](detail::Dice& dice) {
        if (least < 1 || least > most || most > FixedPoint::max_precision) {
          throw std::invalid_argument(
              fmt::format("the precisions {} to {} are not a range within 1 to {}", least, most,
                          FixedPoint::max_precision));
        }
        const std::size_t roll = dice.below(100);
        std::size_t limit = 0;
        if (roll >= 40) limit = 3;
        if (roll >= 85) limit = 12;
        if (roll >= 97) limit = span;
        const std::size_t extra = roll == 99 ? span : dice.between(0, std::min(limit, span));
        return NumberSystem::fixed(least + static_cast<int>(extra));
      },
      [=](const NumberSystem& numbers) {
        std::vector<NumberSystem> lower;
        for (int s = least; s < numbers.precision(); ++s) lower.push_back(NumberSystem::fixed(s));
        return lower;
      });
}

Rational reach(const NumberSystem& numbers) {
  if (numbers.is_float()) return numbers.float_format().largest();
  return numbers.is_fixed() ? numbers.fixed_point().largest() : Rational::power_of_two(20);
}

rc::Gen<Rational> number(const NumberSystem& numbers, const Rational& low, const Rational& high) {
  const auto range = [=] { return detail::NumberRange(numbers, low, high); };
  return detail::structural<Rational>([=](detail::Dice& dice) { return range().sample(dice); },
                                      [=](const Rational& x) { return range().shrink(x); });
}

rc::Gen<Rational> number(const NumberSystem& numbers) {
  return number(numbers, -reach(numbers), reach(numbers));
}

rc::Gen<Real> real(const Rational& low, const Rational& high) {
  const auto range = [=] { return detail::NumberRange(NumberSystem::real(), low, high); };
  return detail::structural<Real>(
      [=](detail::Dice& dice) {
        const Rational from = range().sample(dice);
        if (dice.one_in(3)) return Real(from);
        const Real n = dice.between(2, 7);
        const Real share =
            dice.pick<Real>({1 / sqrt(n), exp(-1 / n), log(n) / 2, sin(1 / n), Real::pi() / 4});
        return from + share * (range().sample(dice) - from);
      },
      [=](const Real& x) {
        const Rational near = std::clamp(x.bounds(40).low, low, high);
        RealVector simpler = range().shrink(near);
        if (x.fraction() == nullptr) simpler.emplace_back(near);
        return simpler;
      });
}

rc::Gen<Vector> vector(const NumberSystem& numbers, Range length, const Rational& low,
                       const Rational& high) {
  const auto range = [=] { return detail::NumberRange(numbers, low, high); };
  return detail::structural<Vector>(
      [=](detail::Dice& dice) {
        detail::require_range(length, "lengths");
        const detail::NumberRange values = range();
        Vector x(dice.sized(length.least, length.most));
        for (Rational& value : x) value = values.sample(dice);
        return x;
      },
      [=](const Vector& x) {
        std::vector<Vector> candidates = detail::without_an_item(x, length.least);
        for (std::size_t i = 0; i < x.size(); ++i) {
          for (const Rational& value : range().shrink(x[i])) candidates.emplace_back(x)[i] = value;
        }
        return candidates;
      });
}

rc::Gen<Vector> vector(const NumberSystem& numbers, Range length) {
  return vector(numbers, length, -reach(numbers), reach(numbers));
}

rc::Gen<Vector> one_hot(std::size_t length) {
  return rc::gen::map(natural(1, length),
                      [=](std::size_t i) { return lemmacheck::one_hot(i - 1, length); });
}

rc::Gen<Vector> mask(std::size_t length) {
  return rc::gen::map(word(2, length),
                      [](const Word& bits) { return Vector(bits.begin(), bits.end()); });
}

Vector every_number(const NumberSystem& numbers, const Rational& low, const Rational& high) {
  const int s = numbers.precision();
  const Rational step = Rational::power_of_two(-s);
  const Rational first = std::max(round_up(low, s), -reach(numbers));
  const Rational last = std::min(high, reach(numbers));
  if ((last - first) / step > Rational::power_of_two(24)) {
    throw std::invalid_argument(fmt::format("F_{} has over 2^24 elements to list", s));
  }
  Vector all;
  for (Rational x = first; x <= last; x += step) all.push_back(x);
  return all;
}

Vector every_number(const NumberSystem& numbers) {
  return every_number(numbers, -reach(numbers), reach(numbers));
}

std::vector<std::size_t> every_natural(std::size_t least, std::size_t most) {
  std::vector<std::size_t> all;
  for (std::size_t i = least; i <= most; ++i) all.push_back(i);
  return all;
}

}  // namespace lemmacheck::gen
