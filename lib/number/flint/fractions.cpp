// Whether a real is a fraction. "Yes" and "no" each need a proof.

#ifdef LEMMACHECK_HAS_FLINT

#include <map>

#include "lib/number/formula/node.hpp"

// It comes last, because of its macros.
#include "lib/number/flint/constant.hpp"

namespace lemmacheck {
namespace {

using detail::ConstantNode;
using detail::Step;
using detail::flint::calcium;
using detail::flint::Fraction;

// Take a formula in + − × ÷ of algebraic numbers and of one family of transcendental ones: π, or
// one logarithm, or any exponentials, sines and cosines of algebraic numbers. By Lindemann and
// Weierstrass, its value is algebraic only if it does not depend on that family. Then its twin has
// the same value: the formula with π or the logarithm halved, or else with each exponent and angle
// halved. So a formula that differs from its twin is transcendental.
struct Twin {
  Real value;
  const void* family = nullptr;  // null if it is algebraic
};

// Nothing if the formula is not of that kind.
std::optional<Twin> twin_of(ConstantNode& node, const Twin& x, const Twin& y) {
  static const char exponentials = 0;
  const Real itself = ConstantNode::held(&node);
  switch (node.step) {
    case Step::add:
    case Step::subtract:
    case Step::multiply:
    case Step::divide:
      if (x.family != nullptr && y.family != nullptr && x.family != y.family) return {};
      return Twin{ConstantNode::make(node.step, x.value, y.value),
                  x.family != nullptr ? x.family : y.family};
    case Step::sin:
    case Step::cos:
      if (detail::as_fraction(node.x) == nullptr && ConstantNode::of(node.x)->is_angle)
        return Twin{itself};
      [[fallthrough]];
    case Step::exp:
      if (x.family != nullptr) return {};
      return Twin{ConstantNode::make(node.step, node.x / 2, 0), &exponentials};
    case Step::pi:
    case Step::log:  // log 1 is algebraic, but it is 0, which halving leaves alone
      if (x.family != nullptr) return {};
      return Twin{itself / 2, &node};
    case Step::root_of:
    case Step::sqrt:
    case Step::relu:
      if (x.family != nullptr) return {};
      return Twin{itself};
    default:
      return {};
  }
}

bool is_shown_transcendental(ConstantNode* formula) {
  constexpr slong bits = 256;
  while (formula->step == Step::sqrt && detail::as_fraction(formula->x) == nullptr)
    formula = ConstantNode::of(formula->x);
  std::map<ConstantNode*, std::optional<Twin>> twins;
  const auto known = [&](const Real& z) {
    return detail::as_fraction(z) != nullptr ? Twin{z} : twins.at(ConstantNode::of(z));
  };
  formula->complete([&](ConstantNode& node) { return twins.contains(&node); },
                    [&](ConstantNode& node) {
                      const std::optional<Twin> x = known(node.x);
                      const std::optional<Twin> y = known(node.y);
                      twins[&node] = x && y ? twin_of(node, *x, *y) : std::nullopt;
                    });
  const std::optional<Twin>& twin = twins.at(formula);
  if (!twin) return false;
  const Real gap = ConstantNode::make(Step::subtract, ConstantNode::held(formula), twin->value);
  return arb_sgn_nonzero(ConstantNode::of(gap)->enclosed(bits)) != 0;
}

bool is_algebraic_irrational(ca_struct* x) {
  detail::flint::Algebraic value;
  return ca_get_qqbar(value, x, calcium()) != 0 && qqbar_degree(value) > 1;
}

// The one fraction with a denominator below 2^960 that x may be. Any interval of this width holds
// a fraction with a denominator near 2^1024, so a larger one is no sign of anything.
std::optional<Rational> likely_fraction(const Real& x) {
  const Interval around = x.bounds(2048);
  Fraction simplest;
  fmpq_simplest_between(simplest, Fraction(around.low), Fraction(around.high));
  if (fmpz_bits(&simplest.value.den) > 960) return {};
  return simplest.get();
}

}  // namespace

std::optional<Rational> Real::to_rational() const {
  ConstantNode* formula = ConstantNode::of(*this);
  if (formula == nullptr) return value_;
  if (is_shown_transcendental(formula)) return {};
  if (std::optional<Rational> value = detail::fraction_by_identities(*this)) return value;
  if (Fraction value;
      formula->is_quick() && ca_get_fmpq(value, formula->expressed(), calcium()) != 0)
    return value.get();
  if (auto likely = likely_fraction(*this); likely && *this == *likely) return likely;
  if (formula->is_shown(is_algebraic_irrational)) return {};
  throw Undecided("undecided: whether " + to_string() + " is a fraction");
}

}  // namespace lemmacheck

#endif
