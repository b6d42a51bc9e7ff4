// Each part of a formula is split into its limit, in which every vanishing exponential is 0, and
// what it has beyond that. The second is written so that nothing cancels in it, and so an interval
// gives its sign however small it is.

#include "python/core/ties.hpp"

#include <cmath>
#include <map>

#include "lib/number/flint/enclosures.hpp"
#include "lib/number/formula/node.hpp"

namespace lemmacheck::python {
namespace {

using detail::Step;

// These only choose how a formula is split. Every choice gives true bounds.
constexpr double vanishing_exponent = -1000;
constexpr int bits_of_a_near_tie = 128;

// The number is within `error` of limit + excess.
struct Split {
  Real limit;
  Real excess{};
  Real error{};

  bool is_at_its_limit() const {
    return detail::is_literally(excess, 0) && detail::is_literally(error, 0);
  }
  Real reach() const { return abs(excess) + error; }
};

bool vanishes(const Real& part) {
  const Step step = detail::step_of(part);
  if (step == Step::exp) return detail::RealNode::of(part)->x.to_double() < vanishing_exponent;
  return step == Step::divide && std::isinf(detail::RealNode::of(part)->y.to_double()) &&
         part.to_double() == 0;
}

// A gap of second order, such as one that is left when the excess cancels, may stay undecided.
int sign_of(const Real& whole, const Split& x) {
  if (x.is_at_its_limit() || x.limit != 0) return whole.sign();
  if (detail::fraction_by_identities(whole) == 0) return 0;
  return abs(x.excess) > x.error ? x.excess.sign() : whole.sign();
}

// By Taylor's theorem, for a function whose second derivative is at most 2·curvature in size.
Split smooth(const Real& limit, const Real& slope, const Real& curvature, const Split& x) {
  return {limit, slope * x.excess, abs(slope) * x.error + curvature * x.reach() * x.reach()};
}

Split split_function(const Real& part, const Real& operand, const Split& x) {
  const Real& at = x.limit;
  switch (detail::step_of(part)) {
    case Step::relu:
      return sign_of(operand, x) > 0 ? x : Split{0};
    case Step::sqrt:
      if (at <= 0) return {0, part};
      return {sqrt(at), x.excess / (part + sqrt(at)), x.error / (part + sqrt(at))};
    case Step::exp:
      return 2 * x.reach() < 1 ? smooth(exp(at), exp(at), exp(at), x) : Split{part};
    case Step::log:
      return 2 * x.reach() < at ? smooth(log(at), 1 / at, 2 / (at * at), x) : Split{part};
    case Step::sin:
      return smooth(sin(at), cos(at), 1, x);
    case Step::cos:
      return smooth(cos(at), -sin(at), 1, x);
    case Step::erf:
      return smooth(erf(at), 2 * exp(-at * at) / sqrt(Real::pi()), 1, x);
    case Step::dot:
    case Step::item:
      return x;
    default:
      return {part};
  }
}

Split split_operator(const Real& part, const Real& right, const Split& x, const Split& y) {
  switch (detail::step_of(part)) {
    case Step::add:
      return {x.limit + y.limit, x.excess + y.excess, x.error + y.error};
    case Step::subtract:
      return {x.limit - y.limit, x.excess - y.excess, x.error + y.error};
    case Step::multiply:
      return {x.limit * y.limit, x.limit * y.excess + x.excess * right,
              abs(x.limit) * y.error + x.error * abs(right)};
    case Step::divide: {
      if (y.limit == 0) return {part};
      const Real limit = x.limit / y.limit;
      return {limit, (x.excess - limit * y.excess) / right,
              (x.error + abs(limit) * y.error) / abs(right)};
    }
    default:
      return {part};
  }
}

Split split(const Real& whole) {
  std::map<Real, Split, detail::ByFormula> splits;
  for (const Real& part : detail::parts_of({whole}, vanishes)) {
    detail::allow_interruption();
    const RealVector operands = detail::operands_of(part);
    Split& result = splits[part] = {part};
    if (vanishes(part)) {
      result = {0, part};
    } else if (operands.size() == 1 && !splits.at(operands[0]).is_at_its_limit()) {
      result = split_function(part, operands[0], splits.at(operands[0]));
    } else if (operands.size() == 2) {
      const Split& x = splits.at(operands[0]);
      const Split& y = splits.at(operands[1]);
      if (!x.is_at_its_limit() || !y.is_at_its_limit())
        result = split_operator(part, operands[1], x, y);
    }
  }
  return splits.at(whole);
}

bool is_irrational_formula(const Real& x) {
  return detail::as_fraction(x) == nullptr && detail::is_concrete(x);
}

}  // namespace

std::optional<int> order_behind_a_mask(const Real& x, const Real& y) {
  if (!detail::is_concrete(x) || !detail::is_concrete(y)) return {};
  const bool are_fractions = !is_irrational_formula(x) && !is_irrational_formula(y);
  if (are_fractions || detail::is_same_formula(x, y)) return {};
  const Real gap = x - y;
  try {
    if (const int sign = detail::apparent_sign(gap)) return sign;
    const Split parts = split(gap);
    if (parts.is_at_its_limit()) return {};
    return sign_of(gap, parts);
  } catch (const Undecided&) {
    return {};
  }
}

Real floor_behind_a_mask(const Real& x) {
  if (!is_irrational_formula(x)) return floor(x);
  const Real above = floor(x.bounds(bits_of_a_near_tie).high);
  const std::optional<int> order = order_behind_a_mask(x, above);
  if (!order) return floor(x);
  return *order < 0 ? above - 1 : above;
}

}  // namespace lemmacheck::python
