#include "prove/circuit/diagram_scope.hpp"

namespace lemmacheck::detail {

Real DiagramScope::as_real(Diagram x, bool is_truth) {
  if (diagrams_.top(x) == 0) return diagrams_.value(x);
  const Real unknown = new_unknown("", shared_from_this(), Sort::real, 0, x.id);
  RealNode::of(unknown)->is_truth = is_truth;
  return unknown;
}

Diagram DiagramScope::as_diagram(const Real& x) {
  return is_concrete(x) ? diagrams_.leaf(x) : Diagram{static_cast<char32_t>(index_of(x))};
}

void DiagramScope::require(const SideCondition& side_condition) {
  is_undefined = Formula(is_undefined) || !side_condition.condition;
}

Diagram DiagramScope::on_each(Step step, Diagram x, Diagram y) {
  const auto [entry, is_new] = operators_.try_emplace(step);
  if (is_new) {
    entry->second.zero_is_neutral = step == Step::add;
    entry->second.zero_absorbs = step == Step::multiply || step == Step::both;
    entry->second.on_leaves = [step](const Real& u, const Real& v) {
      // Where there is no value, `is_undefined` is 1 and any number will do.
      try {
        return compute(step, u, v);
      } catch (const std::domain_error&) {
        return Real(0);
      }
    };
  }
  return diagrams_.apply(entry->second, x, y);
}

Real DiagramScope::make(Step step, const Real& x, const Real& y, const Real& z) {
  if (step == Step::rounded && diagrams_.is_rounded(as_diagram(x))) return x;
  if (step != Step::choice)
    return as_real(on_each(step, as_diagram(x), as_diagram(y)), is_statement(step));
  const Diagram is_then = as_diagram(x);
  const Diagram then = on_each(Step::multiply, is_then, as_diagram(y));
  const Diagram otherwise =
      on_each(Step::multiply, on_each(Step::negation, is_then, {}), as_diagram(z));
  return as_real(on_each(Step::add, then, otherwise), is_surely_a_truth(y) && is_surely_a_truth(z));
}

}  // namespace lemmacheck::detail
