#include "prove/detail/rewrites.hpp"

namespace lemmacheck::detail {
namespace {

// cos kπ = (−1)^k and sin kπ = 0, for a whole k.
std::optional<Real> at_a_multiple_of_pi(Step step, const Real& angle) {
  if (step_of(angle) != Step::multiply) return {};
  const RealNode& product = *RealNode::of(angle);
  const bool is_pi_first = step_of(product.x) == Step::pi;
  const Real& k = is_pi_first ? product.y : product.x;
  if (step_of(is_pi_first ? product.x : product.y) != Step::pi || !is_surely_whole(k)) return {};
  return step == Step::sin ? 0 : choose(2 * floor(k / 2) == k, 1, -1);
}

// Two numbers over one unknown denominator that is positive. Either may be 0.
struct Fractions {
  Real first, second, denominator;
};

std::optional<Fractions> over_one_denominator(Theory& theory, const Real& x, const Real& y) {
  const Real& quotient = is_literally(x, 0) ? y : x;
  if (step_of(quotient) != Step::divide) return {};
  const Real& denominator = RealNode::of(quotient)->y;
  const auto numerator_of = [&](const Real& z) -> std::optional<Real> {
    if (is_literally(z, 0)) return z;
    if (step_of(z) != Step::divide || !is_same_formula(RealNode::of(z)->y, denominator)) return {};
    return RealNode::of(z)->x;
  };
  const std::optional<Real> first = numerator_of(x);
  const std::optional<Real> second = numerator_of(y);
  if (!first || !second || is_concrete(denominator) || !theory.is_positive(denominator)) return {};
  return Fractions{*first, *second, denominator};
}

// A mean over n positions divides everything by n. With that division put last, as in
// ReLU(k/n − i/n) = ReLU(k − i)/n, the rest is linear.
std::optional<Real> with_the_division_last(Theory& theory, Step step, const Real& x, const Real& y,
                                           const Real& z) {
  const auto over = [](const Real& numerator, const Fractions& both) {
    return compute(Step::divide, numerator, both.denominator);
  };
  switch (step) {
    case Step::add:
    case Step::subtract:
    case Step::relu:
      if (const auto both = over_one_denominator(theory, x, y))
        return over(compute(step, both->first, both->second), *both);
      break;
    case Step::at_most:
    case Step::equal:
      if (const auto both = over_one_denominator(theory, x, y))
        return compute(step, both->first, both->second);
      break;
    case Step::choice:
      if (const auto both = over_one_denominator(theory, y, z))
        return over(compute(step, x, both->first, both->second), *both);
      break;
    case Step::multiply:
      if (const auto both = over_one_denominator(theory, x, 0)) return over(both->first * y, *both);
      if (const auto both = over_one_denominator(theory, y, 0)) return over(x * both->first, *both);
      break;
    default:
      break;
  }
  return {};
}

}  // namespace

std::optional<Real> rewritten(Theory& theory, Step step, const Real& x, const Real& y,
                              const Real& z) {
  if (step == Step::cos || step == Step::sin) return at_a_multiple_of_pi(step, x);
  if (!theory.length || !theory.splits_into_cases || has_argument(x) || has_argument(y) ||
      has_argument(z))
    return {};
  return with_the_division_last(theory, step, x, y, z);
}

}  // namespace lemmacheck::detail
