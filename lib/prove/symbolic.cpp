#include "lib/prove/symbolic.hpp"

#include "lib/detail/refuse.hpp"
#include "lib/prove/detail/find_case.hpp"

namespace lemmacheck {

using detail::SolverTerm;
using detail::Theory;

namespace {

// One of the two has an unknown.
template <class Part>
Theory& theory_of(const Part& x, const Part& y) {
  return *(x.expression() ? x : y).expression().theory;
}

bool is_exactly(const Symbolic& x, int n) {
  const Rational* fraction = x.constant() != nullptr ? x.constant()->fraction() : nullptr;
  return fraction != nullptr && *fraction == n;
}

// As a balanced tree, since Z3 recurses along a long chain.
Formula all_of(std::vector<Formula> parts) {
  for (std::size_t gap = 1; gap < parts.size(); gap *= 2) {
    for (std::size_t i = 0; i + gap < parts.size(); i += 2 * gap)
      parts[i] = parts[i] && parts[i + gap];
  }
  return parts.empty() ? true : parts.front();
}

}  // namespace

bool Formula::is(bool truth) const {
  if (expression_) {
    detail::refuse(
        "a statement about unknowns is neither true nor false yet: make it an obligation with "
        "expect_true, or branch on it with choose");
  }
  return truth_ == truth;
}

Formula operator!(const Formula& p) {
  if (!p.expression_) return !p.truth_;
  Theory& theory = *p.expression_.theory;
  return Formula(theory.expression(theory.terms.make(SolverTerm::negation, {p.expression_.id})));
}

Formula operator&&(const Formula& p, const Formula& q) {
  if (!p.expression_) return p.truth_ ? q : p;
  if (!q.expression_) return q.truth_ ? p : q;
  Theory& theory = theory_of(p, q);
  return Formula(theory.expression(
      theory.terms.make(SolverTerm::both, {theory.term_of(p), theory.term_of(q)})));
}

Formula operator<=(const Symbolic& x, const Symbolic& y) {
  if (!x.expression_ && !y.expression_) return x.constant_ <= y.constant_;
  return Formula(theory_of(x, y).make(SolverTerm::at_most, {x, y}));
}

Formula operator==(const Symbolic& x, const Symbolic& y) {
  if (!x.expression_ && !y.expression_) return x.constant_ == y.constant_;
  if (x.expression_ == y.expression_) return true;
  return Formula(theory_of(x, y).make(SolverTerm::equal, {x, y}));
}

Symbolic choose(const Formula& condition, const Symbolic& then, const Symbolic& otherwise) {
  if (!condition.expression()) return condition.is(true) ? then : otherwise;
  Theory& theory = *condition.expression().theory;
  return Symbolic(theory.expression(theory.terms.make(
      SolverTerm::choice,
      {theory.term_of(condition), theory.term_of(then), theory.term_of(otherwise)})));
}

Symbolic operator+(const Symbolic& x, const Symbolic& y) {
  if (!x.expression_ && !y.expression_) return x.constant_ + y.constant_;
  if (is_exactly(x, 0)) return y;
  if (is_exactly(y, 0)) return x;
  return Symbolic(theory_of(x, y).make(SolverTerm::sum, {x, y}));
}

Symbolic operator*(const Symbolic& x, const Symbolic& y) {
  if (!x.expression_ && !y.expression_) return x.constant_ * y.constant_;
  if (is_exactly(x, 0) || is_exactly(y, 1)) return x;
  if (is_exactly(y, 0) || is_exactly(x, 1)) return y;
  Theory& theory = theory_of(x, y);
  Symbolic product(theory.make(SolverTerm::product, {x, y}));
  const bool is_linear = !x.expression_ || !y.expression_;
  const bool is_on_grid = theory.terms[product.expression_.id].is_on_grid;
  if (is_linear && (is_on_grid || !theory.numbers.is_fixed())) return product;

  // A factor that can only be −1, 0 or 1 keeps the product linear, and on the grid.
  for (const auto& [sign, other] : {std::pair(x, y), std::pair(y, x)}) {
    if (sign.expression_ && soon_implies(theory, sign == 0 || sign == 1 || sign == -1))
      return choose(sign == 0, 0, choose(sign == 1, other, -other));
  }
  return product;
}

Symbolic operator/(const Symbolic& x, const Symbolic& y) {
  if (!y.expression_) return x.expression_ ? x * (1 / y.constant_) : x.constant_ / y.constant_;
  Theory& theory = *y.expression_.theory;
  theory.require(y != 0, "a divisor is 0");
  if (is_exactly(x, 0) || soon_implies(theory, y == 1)) return x;
  return Symbolic(
      theory.make(SolverTerm::product, {x, Symbolic(theory.make(SolverTerm::reciprocal, {y}))}));
}

Symbolic sqrt(const Symbolic& x) {
  if (!x.expression_) return sqrt(x.constant_);
  Theory& theory = *x.expression_.theory;
  theory.require(x >= 0, "a root is of a negative number");
  Symbolic root(theory.make(SolverTerm::root, {x}));
  if (theory.numbers.is_exact())
    theory.require(Formula(theory.make(SolverTerm::is_fraction, {root})), "a root is no fraction");
  return root;
}

Symbolic relu(const Symbolic& x) { return choose(x <= 0, 0, x); }

Formula are_bits(const SymbolicVector& x) {
  std::vector<Formula> each;
  for (const Symbolic& value : x) each.push_back(value == 0 || value == 1);
  return all_of(std::move(each));
}

Formula are_within(const SymbolicVector& x, const Symbolic& low, const Symbolic& high) {
  std::vector<Formula> each;
  for (const Symbolic& value : x) each.push_back(low <= value && value <= high);
  return all_of(std::move(each));
}

Formula are_equal(const SymbolicVector& x, const SymbolicVector& y) {
  detail::require_size("the vector", x.size(), y.size());
  std::vector<Formula> each;
  for (std::size_t i = 0; i < x.size(); ++i) each.push_back(x[i] == y[i]);
  return all_of(std::move(each));
}

SymbolicVector joined(const std::vector<SymbolicVector>& parts) {
  SymbolicVector whole;
  for (const SymbolicVector& part : parts) whole.insert(whole.end(), part.begin(), part.end());
  return whole;
}

}  // namespace lemmacheck
