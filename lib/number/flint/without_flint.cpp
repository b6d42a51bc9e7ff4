// The reals of a build without FLINT, which are fractions and formulas in unknowns.

#ifndef LEMMACHECK_HAS_FLINT

#include <cmath>

#include "lib/number/flint/bulk.hpp"
#include "lib/number/flint/enclosures.hpp"
#include "lib/number/formula/node.hpp"

namespace lemmacheck {
namespace {

constexpr std::pair<double, double> no_bounds{-HUGE_VAL, HUGE_VAL};

const Rational& held_fraction(const Real& x) {
  if (detail::as_fraction(x) == nullptr) detail::refuse_symbolic(x);
  return *detail::as_fraction(x);
}

}  // namespace

std::string detail::without_flint() { return "this build has no FLINT"; }

Real detail::irrational(Step /*step*/, const Real& /*x*/, const Real& /*y*/) {
  throw std::runtime_error("a number that may be no fraction needs FLINT, which this build lacks");
}
int detail::apparent_sign(const Real& x) { return held_fraction(x).sign(); }
detail::HelperThread::~HelperThread() = default;
std::pair<double, double> detail::doubles_around(const Real& /*x*/) { return no_bounds; }
std::pair<double, double> detail::doubles_around(Step /*function*/, double /*low*/,
                                                 double /*high*/) {
  return no_bounds;
}
std::string detail::digits_of(const Real& x) { return held_fraction(x).to_string(); }
Vector detail::minimal_polynomial_of(const Real& root) { return {-held_fraction(root), 1}; }

detail::List::List(RealVector /*items*/) : node(irrational(Step::list, 0, 0)) {}
Real detail::dot_in_one_step(const List& x, const List& y) {
  return irrational(Step::dot, x.node, y.node);
}
RealVector detail::attention_in_one_step(const List& query, std::span<const KeyAndValue> /*seen*/) {
  return {irrational(Step::attention, query.node, 0)};
}

Real Real::root_of(const Vector& /*coefficients*/, std::size_t /*index*/) {
  return detail::irrational(Step::root_of, 0, 0);
}
std::optional<Rational> Real::to_rational() const { return held_fraction(*this); }
Interval Real::bounds(int /*bits*/) const { return {held_fraction(*this), value_}; }
int Real::sign_of_formula() const { return held_fraction(*this).sign(); }
double Real::double_of_formula() const { return held_fraction(*this).to_double(); }

}  // namespace lemmacheck

#endif
