#include "lib/prove/detail/theory.hpp"

#include "lib/detail/refuse.hpp"

namespace lemmacheck::detail {
namespace {

TermId own_term(const Theory& theory, const Expression& expression) {
  if (expression.theory.get() != &theory) refuse("these unknowns are not all from one Solver");
  return expression.id;
}

}  // namespace

TermId Theory::term_of(const Symbolic& x) {
  return x.expression() ? own_term(*this, x.expression()) : terms.constant(*x.constant());
}

TermId Theory::term_of(const Formula& p) {
  return p.expression() ? own_term(*this, p.expression()) : terms.truth(p.is(true));
}

Expression Theory::make(SolverTerm::Kind kind, const SymbolicVector& operands) {
  std::vector<TermId> ids;
  for (const Symbolic& x : operands) ids.push_back(term_of(x));
  return expression(terms.make(kind, std::move(ids)));
}

void Theory::require(const Formula& condition, const char* lack) {
  needs.push_back({term_of(condition), lack});
  is_defined = terms.make(SolverTerm::both, {is_defined, needs.back().condition});
}

}  // namespace lemmacheck::detail
