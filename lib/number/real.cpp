#include "lib/number/real.hpp"

#include "lib/number/detail/node.hpp"
#include "lib/number/detail/spelling.hpp"

namespace lemmacheck {

using detail::RealNode;

Formula::Formula(const Real& indicator) : indicator_(indicator.value_) {
  if (indicator.is_known() && !detail::is_plainly(indicator, 1) &&
      !detail::is_plainly(indicator, 0))
    throw std::invalid_argument("only 0 and 1 stand for statements, so compare " +
                                indicator.to_string() + " with something");
}

Formula Formula::joined(detail::Step step, const Formula& other) const {
  return Formula(detail::apply(step, *this, other));
}

bool Formula::refuse_to_guess() {
  ++detail::guesses_refused;
  throw detail::NeedsNumber(
      "C++ cannot branch on an unknown, since a statement about it is neither true nor false yet. "
      "Use choose(condition, then, otherwise); before && or ||, put the statement first");
}

std::ostream& operator<<(std::ostream& out, const Formula& p) {
  if (!p.is_known()) return out << Real(p);
  return out << (p.is(true) ? "true" : "false");
}

Real::Real(RealNode* node) : value_(Rational::holding(node, Rational::formula)) {}

bool Real::is_constant_formula() const { return RealNode::of(*this)->is_known; }

Rational Real::proved_fraction() const {
  if (std::optional<Rational> fraction = to_rational()) return *fraction;
  throw std::domain_error(to_string() + " is no fraction, so exact arithmetic cannot hold it");
}

std::string Real::to_string() const {
  constexpr std::size_t longest_formula = 200;
  if (fraction() != nullptr) return value_.to_string();
  return is_known() ? detail::digits_of(*this) : detail::infix(*this, {}, longest_formula);
}

std::string Real::formula() const { return detail::postfix(*this); }

Rational nearest_whole(const Real& x) {
  const Rational half(1, 2);
  const Interval around = x.bounds(32);
  const Rational above = floor(around.high + half);
  const Rational tie = above - half;
  return around.low >= tie || x >= tie ? above : above - 1;
}

}  // namespace lemmacheck
