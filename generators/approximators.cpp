#include "generators/approximators.hpp"

#include <stdexcept>

#include <rapidcheck/gen/Transform.h>

#include "generators/detail/number_range.hpp"
#include "generators/detail/shorter.hpp"
#include "generators/detail/smaller.hpp"
#include "generators/detail/structural.hpp"

namespace lemmacheck::gen {
namespace {

// Above B for every s up to 24. Larger precisions get values that are huge but do not saturate.
Rational huge() { return Rational::power_of_two(24); }

detail::NumberRange between(const Rational& low, const Rational& high) {
  return {NumberSystem::exact(), low, high};
}

// The output at a symbol other than f(x). The output at f(x) is 1 minus such a value.
Rational sample_error(detail::Dice& dice, const Rational& delta) {
  switch (dice.below(6)) {
    case 0:
    case 1:
      return delta;
    case 2:
      return -huge();
    case 3:
      return between(-huge(), delta).sample(dice);
    default:
      return between(-delta, delta).sample(dice);
  }
}

// The size of a penalty, a ballast or a junk weight.
Rational sample_extra(detail::Dice& dice) {
  if (dice.one_in(3)) return 0;
  return dice.one_in(2) ? huge() : between(0, 8).sample(dice);
}

Distortion sample(detail::Dice& dice, const Rational& delta) {
  if (delta < 0 || delta > Rational(1, 2)) {
    throw std::invalid_argument("δ must be from 0 to 1/2, not " + delta.to_string());
  }
  Distortion distortion;
  if (dice.one_in(20)) return distortion;
  distortion.right.resize(dice.between(1, 5));
  distortion.wrong.resize(dice.between(1, 5));
  for (Rational& value : distortion.right) value = 1 - sample_error(dice, delta);
  for (Rational& value : distortion.wrong) value = sample_error(dice, delta);
  distortion.penalty = 1 + sample_extra(dice);
  distortion.ballast = sample_extra(dice);
  distortion.junk = sample_extra(dice);
  return distortion;
}

std::vector<Distortion> shrink(const Distortion& distortion, const Rational& delta) {
  std::vector<Distortion> candidates(1);
  const auto next = [&]() -> Distortion& { return candidates.emplace_back(distortion); };
  const detail::NumberRange extras = between(0, huge());
  const detail::NumberRange errors = between(-huge(), delta);
  const detail::NumberRange excesses = between(-delta, huge());

  for (const auto list : {&Distortion::right, &Distortion::wrong}) {
    const Vector& values = distortion.*list;
    for (const Rational& value : values) next().*list = {value};
    for (const Vector& fewer : detail::without_an_item(values, 2)) next().*list = fewer;
  }
  for (const Rational& x : extras.shrink(distortion.junk)) next().junk = x;
  for (const Rational& x : extras.shrink(distortion.ballast)) next().ballast = x;
  for (const Rational& x : extras.shrink(distortion.penalty - 1)) next().penalty = 1 + x;
  for (std::size_t i = 0; i < distortion.right.size(); ++i) {
    for (const Rational& x : excesses.shrink(distortion.right[i] - 1)) next().right[i] = 1 + x;
  }
  for (std::size_t i = 0; i < distortion.wrong.size(); ++i) {
    for (const Rational& x : errors.shrink(distortion.wrong[i])) next().wrong[i] = x;
  }
  std::erase_if(candidates,
                [&](const Distortion& d) { return !detail::is_smaller(d, distortion); });
  return candidates;
}

}  // namespace

rc::Gen<Distortion> distortion(const Rational& delta) {
  return detail::structural<Distortion>([=](detail::Dice& dice) { return sample(dice, delta); },
                                        [=](const Distortion& d) { return shrink(d, delta); });
}

rc::Gen<FeedForward> approximator(const Operation& f, const NumberSystem& numbers,
                                  const Rational& delta) {
  return rc::gen::map(distortion(delta),
                      [=](const Distortion& d) { return distorted_table(f, d, numbers); });
}

}  // namespace lemmacheck::gen
