#include "lib/number/real.hpp"

#include "lib/detail/refuse.hpp"
#include "lib/number/formula/node.hpp"
#include "lib/number/formula/spelling.hpp"

namespace lemmacheck {

using detail::RealNode;

void detail::allow_inspection(const Real& x, const char* what) {
  if (is_concrete(x)) return;
  const std::shared_ptr<Scope> scope = RealNode::of(x)->scope.lock();
  if (!RunContext::current().is_a_proof() && (!scope || scope->owner == nullptr)) return;
  refuse_symbolic(x, fmt::format("a proof cannot look inside a symbolic value, as {} does, since "
                                 "concrete inputs would give another answer. Compare it in a "
                                 "Formula, or write it to RC_LOG()",
                                 what));
}

void detail::allow_printing(const std::ostream& out, const Real& x) {
  if (is_concrete(x) || dynamic_cast<const LogStream*>(&out) != nullptr) return;
  if (dynamic_cast<const std::stringbuf*>(out.rdbuf()) != nullptr)
    allow_inspection(x, "printing it into a string");
}

std::string detail::text_of(const Real& x) {
  constexpr std::size_t longest_formula = 200;
  if (const Rational* fraction = as_fraction(x)) return fraction->to_string();
  return is_concrete(x) ? digits_of(x) : infix(x, {}, longest_formula);
}

Formula::Formula(const Real& indicator) : indicator_(indicator.value_) {
  if (detail::is_surely_a_truth(indicator)) return;
  if (detail::is_concrete(indicator))
    detail::refuse("only 0 and 1 stand for statements, so compare {} with something",
                   detail::text_of(indicator));
  const detail::SideCondition is_a_truth{indicator == 0 || indicator == 1,
                                         "a number that stands for a statement is neither 0 nor 1"};
  *this = detail::guarded(indicator, is_a_truth) == 1;
}

bool Formula::is_known() const { return Real(*this).is_known(); }

Formula Formula::combined_with(detail::Step step, const Formula& other) const {
  return Formula(detail::apply(step, *this, other));
}

bool Formula::refuse_to_guess() const {
  detail::refuse_symbolic(
      *this,
      "C++ cannot branch on an unknown, since a statement about it is neither true nor false yet. "
      "Use choose(condition, then, otherwise); before && or ||, put the statement first");
}

std::ostream& operator<<(std::ostream& out, const Formula& p) {
  if (!p.is_concrete()) return out << Real(p);
  return out << (p.is(true) ? "true" : "false");
}

Real::Real(RealNode* node) : value_(Rational::holding(node, Rational::formula)) {}

bool Real::is_constant_formula() const { return RealNode::of(*this)->is_concrete; }

Rational Real::proved_fraction() const {
  if (std::optional<Rational> fraction = to_rational()) return *fraction;
  throw std::domain_error(to_string() + " is no fraction, so exact arithmetic cannot hold it");
}

bool Real::is_known() const {
  detail::allow_inspection(*this, "is_known()");
  return detail::is_concrete(*this);
}

const Rational* Real::fraction() const {
  detail::allow_inspection(*this, "fraction()");
  return detail::as_fraction(*this);
}

std::string Real::to_string() const {
  detail::allow_inspection(*this, "to_string()");
  return detail::text_of(*this);
}

std::string Real::formula() const {
  detail::allow_inspection(*this, "formula()");
  return detail::postfix(*this);
}

Rational nearest_whole(const Real& x) {
  const Rational half(1, 2);
  const Interval around = x.bounds(32);
  const Rational above = floor(around.high + half);
  const Rational tie = above - half;
  return around.low >= tie || x >= tie ? above : above - 1;
}

}  // namespace lemmacheck
