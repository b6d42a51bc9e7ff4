// The numbers q·√m, for a fraction q and a whole m with no square factor. Norms make them all the
// time. Each has one formula, so their ties are seen at once, and products that are fractions are
// held as fractions.

#include <numeric>

#include "lib/number/formula/node.hpp"

namespace lemmacheck::detail {
namespace {

// Trial division is quick below this. Larger roots stay as they were written.
constexpr std::int64_t largest_radicand = std::int64_t{1} << 20;

struct Surd {
  Rational factor;
  std::int64_t radicand = 1;
};

std::optional<std::int64_t> small_radicand(const Rational& x) {
  const std::optional<std::int64_t> whole = x.to_integer();
  return whole && *whole < largest_radicand ? whole : std::nullopt;
}

// √(k²·m) = k·√m.
Surd without_squares(Surd x) {
  for (std::int64_t k = 2; k * k <= x.radicand; ++k) {
    while (x.radicand % (k * k) == 0) {
      x.radicand /= k * k;
      x.factor *= k;
    }
  }
  return x;
}

std::optional<Surd> as_surd(const Real& x) {
  if (as_fraction(x) != nullptr) return Surd{*as_fraction(x)};
  const RealNode& node = *RealNode::of(x);
  const bool has_factor = node.step == Step::multiply && as_fraction(node.x) != nullptr;
  const Real& root = has_factor ? node.y : x;
  if (step_of(root) != Step::sqrt || as_fraction(RealNode::of(root)->x) == nullptr) return {};
  const std::optional<std::int64_t> radicand = small_radicand(*as_fraction(RealNode::of(root)->x));
  if (!radicand) return {};
  return Surd{has_factor ? *as_fraction(node.x) : 1, *radicand};
}

// √a·√b = g·√(ab/g²), where g is their greatest common divisor.
Surd product_of(const Surd& x, const Surd& y) {
  const std::int64_t common = std::gcd(x.radicand, y.radicand);
  return {x.factor * y.factor * common, (x.radicand / common) * (y.radicand / common)};
}

std::optional<Surd> root_of_fraction(const Rational& x) {
  const std::optional<std::int64_t> top = small_radicand(x.numerator());
  const std::optional<std::int64_t> bottom = small_radicand(x.denominator());
  if (!top || !bottom) return {};
  return product_of(without_squares({1, *top}), without_squares({1 / x.denominator(), *bottom}));
}

std::optional<Surd> sum_of(const Surd& x, const Surd& y) {
  if (x.factor == 0) return y;
  if (x.radicand != y.radicand) return {};
  return Surd{x.factor + y.factor, x.radicand};
}

std::optional<Surd> result_of(Step step, const Surd& x, const Surd& y) {
  switch (step) {
    case Step::add:
      return sum_of(x, y);
    case Step::subtract:
      return sum_of(x, {-y.factor, y.radicand});
    case Step::multiply:
      return product_of(x, y);
    case Step::divide:
      return product_of(x, {1 / (y.factor * y.radicand), y.radicand});
    case Step::sqrt:
      return x.radicand == 1 ? root_of_fraction(x.factor) : std::nullopt;
    default:
      return {};
  }
}

}  // namespace

std::optional<Real> in_surds(Step step, const Real& x, const Real& y) {
  const std::optional<Surd> left = as_surd(x);
  const std::optional<Surd> right = left ? as_surd(y) : std::nullopt;
  const std::optional<Surd> result = right ? result_of(step, *left, *right) : std::nullopt;
  if (!result || result->radicand >= largest_radicand) return {};
  if (result->radicand == 1 || result->factor == 0) return result->factor;
  const Real root = irrational(Step::sqrt, result->radicand, 0);
  return result->factor == 1 ? root : irrational(Step::multiply, result->factor, root);
}

bool is_surd(const Real& x) { return is_concrete(x) && as_surd(x).has_value(); }

std::string surd_text(const Real& x) {
  const std::optional<Surd> surd = is_concrete(x) ? as_surd(x) : std::nullopt;
  if (!surd || surd->radicand == 1) return text_of(x);
  const Rational top = abs(surd->factor.numerator());
  const Rational bottom = surd->factor.denominator();
  std::string text = surd->factor < 0 ? "-" : "";
  if (top != 1) text += top.to_string();
  text += "√" + std::to_string(surd->radicand);
  return bottom == 1 ? text : text + '/' + bottom.to_string();
}

}  // namespace lemmacheck::detail
