#include "lib/prove/symbolic.hpp"

#include "lib/detail/refuse.hpp"
#include "lib/prove/detail/theory.hpp"

namespace lemmacheck {

using detail::Expression;
using detail::Theory;

namespace {

std::shared_ptr<Theory> theory_of(const detail::SharedExpression& x,
                                  const detail::SharedExpression& y = {}) {
  std::shared_ptr<Theory> theory = (x ? x : y)->theory.lock();
  if (!theory || (y && y->theory.lock() != theory))
    detail::refuse("these unknowns are not all from one Solver that still exists");
  return theory;
}

std::shared_ptr<Theory> theory_of(const Symbolic& x, const Symbolic& y = {}) {
  return theory_of(x.expression(), y.expression());
}

const Rational* fraction_of(const Symbolic& x) {
  return x.constant() != nullptr ? x.constant()->fraction() : nullptr;
}
bool is_exactly(const Symbolic& x, int n) {
  return fraction_of(x) != nullptr && *fraction_of(x) == n;
}
bool is_integer(const Symbolic& x) {
  return fraction_of(x) != nullptr && fraction_of(x)->denominator() == 1;
}

Formula connect(Expression::Kind kind, std::vector<detail::SharedExpression> operands) {
  const auto theory = theory_of(operands.front(), operands.back());
  return Formula(std::make_shared<Expression>(Expression{kind, theory, std::move(operands)}));
}

}  // namespace

Symbolic Theory::fresh(bool is_on_grid) { return make(Expression::unknown, {}, is_on_grid); }

Symbolic Theory::make(Expression::Kind kind, const SymbolicVector& operands, bool is_on_grid) {
  const auto made =
      std::make_shared<Expression>(Expression{kind, weak_from_this(), {}, is_on_grid});
  for (Symbolic x : operands) {
    if (const Rational* value = fraction_of(x)) {
      x = Symbolic(
          std::make_shared<Expression>(Expression{Expression::constant, {}, {}, {}, *value}));
    } else if (x.constant() != nullptr) {  // an irrational is some number in a narrow interval
      const auto [low, high] = x.constant()->bounds(64);
      x = fresh(false);
      argument.definitions.push_back(are_within({x}, low, high));
    }
    made->operands.push_back(x.expression());
  }
  return Symbolic(made);
}

bool Theory::is_on_grid(const Symbolic& x) const {
  if (x.expression()) return x.expression()->is_on_grid;
  return numbers.is_fixed() && is_integer(x * Rational::power_of_two(numbers.precision()));
}

std::optional<detail::Assignment> Theory::solve(const Formula& p, unsigned effort) {
  Formula goal =
      Formula(make(Expression::at_most, {0, 0}).expression()) && p;  // never a plain truth
  for (const auto* list : {&ranges, &argument.hypotheses, &argument.definitions}) {
    for (const Formula& each : *list) goal = goal && each;
  }
  if (goal.is(false)) return {};
  return ask_z3(argument.terms, goal.expression(), unknowns, effort);
}

bool Theory::soon_implies(const Formula& p) {
  try {
    return !solve(!p, 10'000'000);
  } catch (const std::runtime_error&) {
    return false;
  }
}

Formula operator!(const Formula& p) {
  return p.expression_ ? connect(Expression::negation, {p.expression_}) : !p.truth_;
}

Formula operator&&(const Formula& p, const Formula& q) {
  if (!p.expression_) return p.truth_ ? q : p;
  if (!q.expression_) return q.truth_ ? p : q;
  return connect(Expression::both, {p.expression_, q.expression_});
}

Formula operator<=(const Symbolic& x, const Symbolic& y) {
  if (!x.expression_ && !y.expression_) return x.constant_ <= y.constant_;
  return Formula(theory_of(x, y)->make(Expression::at_most, {x, y}).expression_);
}

Formula operator==(const Symbolic& x, const Symbolic& y) {
  if (x.expression_ == y.expression_) return x.constant_ == y.constant_;
  return Formula(theory_of(x, y)->make(Expression::equal, {x, y}).expression_);
}

Symbolic choose(const Formula& condition, const Symbolic& then, const Symbolic& otherwise) {
  if (!condition.expression()) return condition.is(true) ? then : otherwise;
  const auto theory = theory_of(condition.expression(), then.expression());
  return theory->make(Expression::choice, {Symbolic(condition.expression()), then, otherwise},
                      theory->is_on_grid(then) && theory->is_on_grid(otherwise));
}

Symbolic operator+(const Symbolic& x, const Symbolic& y) {
  if (!x.expression_ && !y.expression_) return x.constant_ + y.constant_;
  if (is_exactly(x, 0) || is_exactly(y, 0)) return x.expression_ ? x : y;
  const auto theory = theory_of(x, y);
  return theory->make(Expression::sum, {x, y}, theory->is_on_grid(x) && theory->is_on_grid(y));
}

// A product stays linear, and on the grid, only if a factor is shown to be an integer.
Symbolic operator*(const Symbolic& x, const Symbolic& y) {
  if (!y.expression_) return x.expression_ ? y * x : x.constant_ * y.constant_;
  if (is_exactly(x, 0) || is_exactly(x, 1)) return is_exactly(x, 0) ? x : y;
  const auto theory = theory_of(x, y);
  if (is_integer(x) || (!x.expression_ && !theory->numbers.is_fixed()))
    return theory->make(Expression::product, {x, y}, theory->is_on_grid(y));
  for (const auto& [sign, other] : {std::pair(x, y), std::pair(y, x)}) {
    if (sign.expression_ && theory->soon_implies(sign == 0 || sign == 1 || sign == -1))
      return choose(sign == 0, 0, choose(sign == 1, other, -other));
  }
  return theory->make(Expression::product, {x, y});
}

Symbolic operator/(const Symbolic& x, const Symbolic& y) {
  if (!y.expression_) return x.expression_ ? x * (1 / y.constant_) : x.constant_ / y.constant_;
  const auto theory = theory_of(x, y);
  if (theory->soon_implies(y == 1)) return x;
  const auto [entry, is_new] = theory->argument.reciprocals.try_emplace(y.expression_);
  Symbolic& reciprocal = entry->second;
  if (is_new) {
    reciprocal = theory->fresh(false);
    theory->argument.definitions.push_back(y == 0 ||
                                           theory->make(Expression::product, {reciprocal, y}) == 1);
    theory->argument.is_defined = theory->argument.is_defined && y != 0;
  }
  return theory->make(Expression::product, {x, reciprocal});
}

Symbolic sqrt(const Symbolic& x) {
  if (!x.expression_) return sqrt(x.constant_);
  const auto theory = theory_of(x);
  Symbolic root = theory->fresh(false);
  theory->argument.definitions.push_back(
      root >= 0 && (x < 0 || theory->make(Expression::product, {root, root}) == x));
  theory->argument.is_defined = theory->argument.is_defined && x >= 0;
  return root;
}

Symbolic relu(const Symbolic& x) { return choose(x <= 0, 0, x); }

Formula are_bits(const SymbolicVector& x) {
  Formula all = true;
  for (const Symbolic& value : x) all = all && (value == 0 || value == 1);
  return all;
}

Formula are_within(const SymbolicVector& x, const Symbolic& low, const Symbolic& high) {
  Formula all = true;
  for (const Symbolic& value : x) all = all && low <= value && value <= high;
  return all;
}

Formula are_equal(const SymbolicVector& x, const SymbolicVector& y) {
  detail::require_size("the vector", x.size(), y.size());
  Formula all = true;
  for (std::size_t i = 0; i < x.size(); ++i) all = all && x[i] == y[i];
  return all;
}

SymbolicVector joined(const std::vector<SymbolicVector>& parts) {
  SymbolicVector whole;
  for (const SymbolicVector& part : parts) whole.insert(whole.end(), part.begin(), part.end());
  return whole;
}

}  // namespace lemmacheck
