// What each operation on reals gives: a simpler formula if there is one, a number if its operands
// are concrete, and otherwise a new node.

#include <array>

#include "lib/detail/refuse.hpp"
#include "lib/number/formula/substitution.hpp"

namespace lemmacheck::detail {
namespace {

using Operand = const Real&;
using Simpler = std::optional<Real>;

// Values on concrete operands. They keep to fractions wherever that is free.

template <class Arithmetic>
Real arithmetic_value(Step step, Operand x, Operand y) {
  if (as_fraction(x) != nullptr && as_fraction(y) != nullptr)
    return Arithmetic()(*as_fraction(x), *as_fraction(y));
  Simpler surd = in_surds(step, x, y);
  return surd ? *std::move(surd) : irrational(step, x, y);
}

Real relu_value(Step step, Operand x, Operand y) {
  return as_fraction(x) != nullptr ? relu(*as_fraction(x)) : irrational(step, x, y);
}

Real floor_value(Step, Operand x, Operand) {
  return as_fraction(x) != nullptr ? floor(*as_fraction(x)) : nearest_whole(x - Real(1, 2));
}

Real root_value(Step step, Operand x, Operand y) {
  if (x < 0) throw std::domain_error("the square root of " + text_of(x));
  if (x == 0) return 0;
  Simpler surd = in_surds(step, x, y);
  return surd ? *std::move(surd) : irrational(step, x, y);
}

// For a function whose only fraction at a fraction is f(At) = Value.
template <int At, int Value>
Real function_value(Step step, Operand x, Operand y) {
  if (step == Step::log && x <= 0) throw std::domain_error("the logarithm of " + text_of(x));
  return is_literally(x, At) ? Value : irrational(step, x, y);
}

NumberSystem with_bits(Operand s) {
  const std::optional<std::int64_t> bits = Rational(s).to_integer();
  if (!bits || *bits < 0 || *bits > FixedPoint::max_precision)
    refuse("there is no F_s with s = {}", text_of(s));
  return bits == 0 ? NumberSystem::exact() : NumberSystem::fixed(static_cast<int>(*bits));
}

Real largest_value(Step, Operand s, Operand) { return with_bits(s).largest(); }
Real grid_step_value(Step, Operand s, Operand) { return with_bits(s).step(); }
Real rounded_value(Step, Operand x, Operand s) { return with_bits(s).nearest(x); }
Real rounded_exp_value(Step, Operand x, Operand s) {
  return with_bits(s).fixed_point().exp(Rational(x));
}

Real at_most_value(Step, Operand x, Operand y) { return std::is_lteq(x <=> y); }
Real equal_value(Step, Operand x, Operand y) { return std::is_eq(x <=> y); }
Real is_fraction_value(Step, Operand x, Operand) { return x.to_rational().has_value(); }
Real negation_value(Step, Operand x, Operand) { return x.sign() == 0; }

// Identities.

// A callback's side conditions come from its formula, so a part that may have no value must stay.
bool can_be_dropped(Operand x) {
  return as_fraction(x) != nullptr || !RealNode::of(x)->may_lack_value;
}

Simpler only_if(bool condition, Operand result) { return condition ? Simpler(result) : Simpler(); }

Simpler simpler_sum(Operand x, Operand y, Operand) {
  return is_literally(x, 0) ? y : only_if(is_literally(y, 0), x);
}

Simpler simpler_difference(Operand x, Operand y, Operand) {
  if (is_same_formula(x, y) && can_be_dropped(x)) return 0;
  return only_if(is_literally(y, 0), x);
}

Simpler simpler_product(Operand x, Operand y, Operand) {
  if ((is_literally(x, 0) && can_be_dropped(y)) || is_literally(y, 1)) return x;
  return only_if((is_literally(y, 0) && can_be_dropped(x)) || is_literally(x, 1), y);
}

Simpler simpler_quotient(Operand x, Operand y, Operand) {
  if (is_literally(y, 1)) return x;
  const bool is_by_zero = is_concrete(y) && y == 0;
  if (has_argument(y) || (has_argument(x) && is_by_zero)) return {};
  if (is_by_zero) throw std::domain_error("division of " + text_of(x) + " by zero");
  if (is_literally(x, 0)) return x;
  return only_if(is_concrete(y) && is_same_formula(x, y), 1);
}

Simpler simpler_floor(Operand x, Operand, Operand) { return only_if(is_surely_whole(x), x); }

Simpler simpler_choice(Operand condition, Operand then, Operand otherwise) {
  if (is_concrete(condition)) return Formula(condition) ? then : otherwise;
  if (step_of(then) == Step::choice && is_same_formula(RealNode::of(then)->x, condition))
    return compute(Step::choice, condition, RealNode::of(then)->y, otherwise);
  return only_if(is_same_formula(then, otherwise) && can_be_dropped(condition), then);
}

// x needs no rounding if it was made as an element of that arithmetic.
Simpler simpler_rounded(Operand x, Operand s, Operand) {
  if (is_literally(s, 0)) return only_if(is_surely_a_fraction(x), x);
  const Step step = step_of(x);
  const bool names_s = step == Step::unknown || step == Step::rounded || step == Step::rounded_exp;
  return only_if(is_statement(step) || (names_s && is_same_formula(RealNode::of(x)->y, s)), x);
}

Simpler simpler_rounded_exp(Operand x, Operand, Operand) { return only_if(is_literally(x, 0), 1); }

Simpler simpler_comparison(Operand x, Operand y, Operand) {
  return only_if(is_same_formula(x, y) && can_be_dropped(x), 1);
}

Simpler simpler_is_fraction(Operand x, Operand, Operand) {
  return only_if(is_surely_a_fraction(x), 1);
}

Simpler simpler_both(Operand p, Operand q, Operand) {
  if (is_concrete(p)) return Formula(p) ? q : p;
  if (is_concrete(q) && can_be_dropped(p)) return Formula(q) ? p : q;
  return {};
}

Simpler simpler_negation(Operand p, Operand, Operand) {
  if (step_of(p) != Step::negation) return {};
  return RealNode::of(p)->x;
}

Simpler simpler_application(Operand function, Operand position, Operand) {
  return evaluated_application(function, position);
}

using enum Operator::Wholeness;

constexpr std::array<Operator, 34> operators{{
    {Step::fraction},
    {Step::pi, 0, "pi", irrational},
    {Step::root_of},
    {Step::unknown},
    {Step::add, 2, "+", arithmetic_value<std::plus<>>, simpler_sum, whole_if_operands_are, " + ",
     binding_of_sum},
    {Step::subtract, 2, "-", arithmetic_value<std::minus<>>, simpler_difference,
     whole_if_operands_are, " - ", binding_of_sum},
    {Step::multiply, 2, "*", arithmetic_value<std::multiplies<>>, simpler_product,
     whole_if_operands_are, "·", binding_of_product},
    {Step::divide, 2, "/", arithmetic_value<std::divides<>>, simpler_quotient, not_whole, "/",
     binding_of_product},
    {Step::relu, 1, "relu", relu_value, nullptr, whole_if_operands_are},
    {Step::floor, 1, "floor", floor_value, simpler_floor, always_whole},
    {Step::sqrt, 1, "sqrt", root_value},
    {Step::exp, 1, "exp", function_value<0, 1>},
    {Step::log, 1, "log", function_value<1, 0>},
    {Step::sin, 1, "sin", function_value<0, 0>},
    {Step::cos, 1, "cos", function_value<0, 1>},
    {Step::erf, 1, "erf", function_value<0, 0>},
    {Step::choice, 3, "choose", nullptr, simpler_choice, whole_if_operands_are},
    {Step::bound, 1, "variable"},
    {Step::function, 2, "function", nullptr,
     [](Operand variable, Operand body, Operand) { return Simpler(function_of(variable, body)); }},
    {Step::applied, 2, "at", nullptr, simpler_application, whole_if_operands_are},
    {Step::scan, 3, "scan", nullptr, evaluated_scan, whole_if_operands_are},
    {Step::list},
    {Step::dot, 1},
    {Step::attention},
    {Step::item, 1},
    {Step::largest, 1, "B", largest_value},
    {Step::grid_step, 1, "step", grid_step_value},
    {Step::rounded, 2, "round", rounded_value, simpler_rounded},
    {Step::rounded_exp, 2, "round_exp", rounded_exp_value, simpler_rounded_exp},
    {Step::at_most, 2, "<=", at_most_value, simpler_comparison, always_whole, " ≤ ", 2},
    {Step::equal, 2, "=", equal_value, simpler_comparison, always_whole, " = ", 2},
    {Step::is_fraction, 1, "is_fraction", is_fraction_value, simpler_is_fraction, always_whole},
    {Step::both, 2, "and", nullptr, simpler_both, always_whole, " and ", 1},
    {Step::negation, 1, "not", negation_value, simpler_negation, always_whole},
}};

consteval bool is_in_the_order_of_the_steps() {
  for (std::size_t k = 0; k < operators.size(); ++k) {
    if (static_cast<std::size_t>(operators[k].step) != k) return false;
  }
  return operators.back().step == Step::negation;
}
static_assert(is_in_the_order_of_the_steps());

Real symbolic_node(Step step, Operand x, Operand y, Operand z) {
  auto node = std::make_unique<RealNode>();
  node->step = step;
  node->x = x;
  node->y = y;
  node->z = z;
  node->is_concrete = false;
  node->scope = scope_of(x, y, z);
  node->has_argument = has_argument(x) || has_argument(y) || has_argument(z);

  const auto operands_are = [&](const auto& property) {
    return property(x) && property(y) && property(z);
  };
  const Operator::Wholeness wholeness = operator_of(step).wholeness;
  node->is_whole = wholeness == always_whole ||
                   (wholeness == whole_if_operands_are && operands_are(is_surely_whole));
  node->is_fraction = node->is_whole || step >= Step::largest ||
                      (!is_function(step) && operands_are(is_surely_a_fraction));
  node->is_truth = is_statement(step) || (step == Step::choice && operands_are(is_surely_a_truth));
  node->may_lack_value =
      node->has_argument && (is_partial(step, y) || !operands_are(can_be_dropped));
  return RealNode::shared(std::move(node));
}

}  // namespace

std::span<const Operator> all_operators() { return operators; }

Real Scope::make(Step step, Operand x, Operand y, Operand z) {
  return symbolic_node(step, x, y, z);
}

Real compute(Step step, Operand x, Operand y, Operand z) {
  const Operator& operation = operator_of(step);
  if (operation.simplified != nullptr) {
    if (Simpler simpler = operation.simplified(x, y, z)) return *std::move(simpler);
  }
  if (is_concrete(x) && is_concrete(y) && is_concrete(z)) return operation.value(step, x, y);
  const std::shared_ptr<Scope> scope = scope_of(x, y, z);
  return scope ? scope->make(step, x, y, z) : symbolic_node(step, x, y, z);
}

Real apply(Step step, Operand x, Operand y, Operand z) {
  if (is_concrete(x) && is_concrete(y)) return compute(step, x, y, z);
  if (!has_argument(x) && !has_argument(y)) require(side_condition_of(step, x, y));
  Real result = compute(step, x, y, z);
  if (!is_function(step) || is_concrete(result) || has_argument(result)) return result;
  const std::shared_ptr<Scope> scope = scope_of(result);
  return scope && scope->is_rational ? apply(Step::rounded, result, 0) : result;
}

Real apply(Step step, Operand x, Operand y) { return apply(step, x, y, 0); }
Real apply(Step step, Operand x) { return apply(step, x, 0, 0); }

// Side conditions.

bool is_partial(Step step, Operand y) {
  return step == Step::sqrt || step == Step::log ||
         (step == Step::divide && (!is_concrete(y) || y == 0)) ||
         (step == Step::rounded && is_literally(y, 0));
}

// If the operand that matters is concrete, `compute` throws instead.
SideCondition side_condition_of(Step step, Operand x, Operand y) {
  if (step == Step::divide && !is_concrete(y)) return {y != 0, "a divisor is 0"};
  if (is_concrete(x)) return {};
  if (step == Step::sqrt) return {x >= 0, "a root is of a negative number"};
  if (step == Step::log) return {x > 0, "a logarithm is of a number that is not positive"};
  if (step == Step::rounded && is_literally(y, 0))
    return {Formula(compute(Step::is_fraction, x)), "a number is no fraction"};
  return {};
}

void require(const SideCondition& side_condition) {
  const Formula& condition = side_condition.condition;
  if (is_concrete(condition)) {
    if (!condition) throw std::domain_error(side_condition.fault);
  } else if (!has_argument(condition)) {
    const std::shared_ptr<Scope> scope = scope_of(condition);
    RunContext::current().on_side_condition(scope);
    scope->require(side_condition);
  }
}

// x/1 is x, and x/0 has no value. So the quotient carries the condition in a callback's formula.
Real guarded(Operand x, const SideCondition& side_condition) {
  require(side_condition);
  return has_argument(side_condition.condition) ? x / side_condition.condition : x;
}

void require_room_for_symbols(Operand x, std::size_t alphabet) {
  // An entry of an unknown word is choose(is inside, the word at j, 0).
  const bool is_an_entry =
      step_of(x) == Step::choice && step_of(RealNode::of(x)->y) == Step::applied;
  Operand unknown = is_an_entry ? RealNode::of(RealNode::of(x)->y)->x : x;
  if (step_of(unknown) != Step::unknown || is_literally(RealNode::of(unknown)->y, 0)) return;

  constexpr const char* fault =
      "an unknown of F_s is at most B, which leaves out some symbols of the alphabet. Ask for "
      "tokens, with with_tokens or solver.tokens";
  const Formula has_room = Real(alphabet) - 1 <= compute(Step::largest, RealNode::of(unknown)->y);
  if (is_concrete(has_room) && !has_room) refuse(fault);
  require({has_room, fault});
}

}  // namespace lemmacheck::detail
