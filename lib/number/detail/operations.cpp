// What each operation on reals gives: a simpler formula if there is one, a number if its operands
// are known, and otherwise a new node.

#include "lib/detail/refuse.hpp"
#include "lib/number/detail/node.hpp"

namespace lemmacheck::detail {
namespace {

bool is_surely_a_fraction(const Real& x) {
  return x.fraction() != nullptr || RealNode::of(x)->is_fraction;
}

// Whether x is an element of the arithmetic of that many bits, by the way that it was made.
bool is_an_element(const Real& x, const Real& bits) {
  if (is_plainly(bits, 0)) return is_surely_a_fraction(x);
  const Step step = step_of(x);
  const bool names_bits =
      step == Step::unknown || step == Step::rounded || step == Step::rounded_exp;
  return is_statement(step) || (names_bits && is_same_formula(RealNode::of(x)->y, bits));
}

// A map's needs are worked out from its formula, so a part that may have no value must stay in it.
bool can_be_dropped(const Real& x) {
  return x.fraction() != nullptr || !RealNode::of(x)->may_lack_value;
}

bool are_one_droppable_formula(const Real& x, const Real& y) {
  return is_same_formula(x, y) && can_be_dropped(x);
}

std::optional<Real> simpler_quotient(const Real& x, const Real& y) {
  if (is_plainly(y, 1)) return x;
  const bool is_by_zero = y.is_known() && y == 0;
  if (has_argument(y) || (has_argument(x) && is_by_zero)) return {};
  if (is_by_zero) throw std::domain_error("division of " + x.to_string() + " by zero");
  if (is_plainly(x, 0)) return x;
  if (y.is_known() && is_same_formula(x, y)) return 1;
  return {};
}

std::optional<Real> by_an_identity(Step step, const Real& x, const Real& y, const Real& z) {
  switch (step) {
    case Step::add:
      if (is_plainly(x, 0)) return y;
      if (is_plainly(y, 0)) return x;
      break;
    case Step::subtract:
      if (are_one_droppable_formula(x, y)) return 0;
      if (is_plainly(y, 0)) return x;
      break;
    case Step::multiply:
      if ((is_plainly(x, 0) && can_be_dropped(y)) || is_plainly(y, 1)) return x;
      if ((is_plainly(y, 0) && can_be_dropped(x)) || is_plainly(x, 1)) return y;
      break;
    case Step::divide:
      return simpler_quotient(x, y);
    case Step::choice:
      if (x.is_known()) return Formula(x) ? y : z;
      if (is_same_formula(y, z) && can_be_dropped(x)) return y;
      break;
    case Step::rounded:
      if (is_an_element(x, y)) return x;
      break;
    case Step::floor:
      if (is_surely_whole(x)) return x;
      break;
    case Step::rounded_exp:
      if (is_plainly(x, 0)) return 1;
      break;
    case Step::at_most:
    case Step::equal:
      if (are_one_droppable_formula(x, y)) return 1;
      break;
    case Step::is_fraction:
      if (is_surely_a_fraction(x)) return 1;
      break;
    case Step::both:
      if (x.is_known()) return Formula(x) ? y : x;
      if (y.is_known() && can_be_dropped(x)) return Formula(y) ? x : y;
      break;
    case Step::negation:
      if (step_of(x) == Step::negation) return RealNode::of(x)->x;
      break;
    default:
      break;
  }
  return {};
}

NumberSystem with_bits(const Real& s) {
  const std::optional<std::int64_t> bits = Rational(s).to_integer();
  if (!bits || *bits < 0 || *bits > FixedPoint::max_precision)
    refuse("there is no F_s with s = {}", s.to_string());
  return bits == 0 ? NumberSystem::exact() : NumberSystem::fixed(static_cast<int>(*bits));
}

Real beyond_fractions(Step step, const Real& x, const Real& y) {
  std::optional<Real> surd = in_surds(step, x, y);
  return surd ? *std::move(surd) : irrational(step, x, y);
}

// It keeps to fractions wherever that is free.
Real value_of(Step step, const Real& x, const Real& y) {
  const Rational* left = x.fraction();
  const Rational* right = y.fraction();
  const bool are_fractions = left != nullptr && right != nullptr;
  switch (step) {
    case Step::add:
      return are_fractions ? *left + *right : beyond_fractions(step, x, y);
    case Step::subtract:
      return are_fractions ? *left - *right : beyond_fractions(step, x, y);
    case Step::multiply:
      return are_fractions ? *left * *right : beyond_fractions(step, x, y);
    case Step::divide:
      return are_fractions ? *left / *right : beyond_fractions(step, x, y);
    case Step::relu:
      return are_fractions ? relu(*left) : irrational(step, x, y);
    case Step::floor:
      return are_fractions ? floor(*left) : nearest_whole(x - Real(1, 2));
    case Step::sqrt:
      if (x < 0) throw std::domain_error("the square root of " + x.to_string());
      return x == 0 ? 0 : beyond_fractions(step, x, y);
    case Step::log:
      if (x <= 0) throw std::domain_error("the logarithm of " + x.to_string());
      return is_plainly(x, 1) ? 0 : irrational(step, x, y);
    case Step::exp:
    case Step::cos:
      return is_plainly(x, 0) ? 1 : irrational(step, x, y);
    case Step::sin:
    case Step::erf:
      return is_plainly(x, 0) ? 0 : irrational(step, x, y);
    case Step::largest:
      return with_bits(x).largest();
    case Step::grid_step:
      return with_bits(x).step();
    case Step::rounded:
      return with_bits(y).nearest(x);
    case Step::rounded_exp:
      return with_bits(y).fixed_point().exp(Rational(x));
    case Step::at_most:
      return std::is_lteq(x <=> y);
    case Step::equal:
      return std::is_eq(x <=> y);
    case Step::is_fraction:
      return x.to_rational().has_value();
    case Step::negation:
      return x.sign() == 0;
    default:
      return irrational(step, x, y);
  }
}

bool gives_a_whole_number(Step step, const Real& x, const Real& y, const Real& z) {
  switch (step) {
    case Step::add:
    case Step::subtract:
    case Step::multiply:
      return is_surely_whole(x) && is_surely_whole(y);
    case Step::relu:
    case Step::applied:
      return is_surely_whole(x);
    case Step::choice:
      return is_surely_whole(y) && is_surely_whole(z);
    default:
      return step == Step::floor || is_statement(step);
  }
}

Real formula_node(Step step, const Real& x, const Real& y, const Real& z) {
  auto node = std::make_unique<RealNode>();
  node->step = step;
  node->x = x;
  node->y = y;
  node->z = z;
  node->is_known = false;
  node->scope = scope_of(x, y, z);
  node->is_fraction = !is_function(step);
  for (const Real* operand : {&x, &y, &z}) {
    if (operand->fraction() != nullptr) continue;
    node->has_argument = node->has_argument || RealNode::of(*operand)->has_argument;
    node->is_fraction = node->is_fraction && RealNode::of(*operand)->is_fraction;
  }
  const bool is_partial = step == Step::sqrt || step == Step::log ||
                          (step == Step::divide && (!y.is_known() || y == 0)) ||
                          (step == Step::rounded && is_plainly(y, 0));
  node->may_lack_value = node->has_argument && (is_partial || !can_be_dropped(x) ||
                                                !can_be_dropped(y) || !can_be_dropped(z));
  if (node->has_argument && is_partial) ++Tracing::partial_operations;
  node->is_whole = gives_a_whole_number(step, x, y, z);
  if (node->is_whole || step >= Step::largest) node->is_fraction = true;
  return RealNode::shared(std::move(node));
}

}  // namespace

std::shared_ptr<Scope> scope_of(const Real& x, const Real& y, const Real& z) {
  std::shared_ptr<Scope> scope;
  for (const Real* operand : {&x, &y, &z}) {
    if (operand->is_known()) continue;
    const std::weak_ptr<Scope>& owner = RealNode::of(*operand)->scope;
    const std::shared_ptr<Scope> own = owner.lock();
    const bool never_had_one = !std::weak_ptr<Scope>().owner_before(owner);
    if (!own && !never_had_one) refuse("the unknowns of a Solver must not outlive it");
    if (scope && own && own != scope) refuse("these unknowns are not all from one Solver");
    if (own) scope = own;
  }
  return scope;
}

Real Scope::make(Step step, const Real& x, const Real& y, const Real& z) {
  return formula_node(step, x, y, z);
}

Real compute(Step step, const Real& x, const Real& y, const Real& z) {
  if (std::optional<Real> simpler = by_an_identity(step, x, y, z)) return *std::move(simpler);
  if (x.is_known() && y.is_known() && z.is_known()) return value_of(step, x, y);
  const std::shared_ptr<Scope> scope = scope_of(x, y, z);
  return scope ? scope->make(step, x, y, z) : formula_node(step, x, y, z);
}

// If the operand that matters is known, `compute` throws instead.
Need need_of(Step step, const Real& x, const Real& y) {
  if (step == Step::divide && !y.is_known()) return {y != 0, "a divisor is 0"};
  if (x.is_known()) return {};
  if (step == Step::sqrt) return {x >= 0, "a root is of a negative number"};
  if (step == Step::log) return {x > 0, "a logarithm is of a number that is not positive"};
  if (step == Step::rounded && is_plainly(y, 0))
    return {Formula(compute(Step::is_fraction, x)), "a number is no fraction"};
  return {};
}

// A map's own needs are worked out anew wherever it is applied.
void require(const Need& need) {
  if (need.condition.is_known()) {
    if (!need.condition) throw std::domain_error(need.lack);
    return;
  }
  if (has_argument(need.condition)) {
    ++Tracing::partial_operations;
  } else if (const std::shared_ptr<Scope> scope = scope_of(need.condition)) {
    scope->require(need.condition, need.lack);
  }
}

Real apply(Step step, const Real& x, const Real& y, const Real& z) {
  if (x.is_known() && y.is_known()) return compute(step, x, y, z);
  if (!has_argument(x) && !has_argument(y)) require(need_of(step, x, y));
  Real result = compute(step, x, y, z);
  if (!is_function(step) || result.is_known() || RealNode::of(result)->has_argument) return result;
  const std::shared_ptr<Scope> scope = scope_of(result);
  return scope && scope->is_rational ? apply(Step::rounded, result, 0) : result;
}

Real apply(Step step, const Real& x, const Real& y) { return apply(step, x, y, 0); }
Real apply(Step step, const Real& x) { return apply(step, x, 0, 0); }

}  // namespace lemmacheck::detail
