#include "lib/prove/detail/diagram_scope.hpp"

namespace lemmacheck::detail {

Real DiagramScope::as_real(Diagram x) {
  if (diagrams_.top(x) == 0) return diagrams_.value(x);
  return new_unknown("", shared_from_this(), 0, x.id);
}

Diagram DiagramScope::as_diagram(const Real& x) {
  return x.is_known() ? diagrams_.leaf(x) : Diagram{static_cast<char32_t>(index_of(x))};
}

void DiagramScope::require(const Formula& condition, const char* /*lack*/) {
  is_undefined = Formula(is_undefined) || !condition;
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
  if (step != Step::choice) return as_real(on_each(step, as_diagram(x), as_diagram(y)));
  const Diagram is_then = as_diagram(x);
  const Diagram then = on_each(Step::multiply, is_then, as_diagram(y));
  const Diagram otherwise =
      on_each(Step::multiply, on_each(Step::negation, is_then, {}), as_diagram(z));
  return as_real(on_each(Step::add, then, otherwise));
}

}  // namespace lemmacheck::detail
