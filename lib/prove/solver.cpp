#include "lib/prove/solver.hpp"

#include "lib/detail/refuse.hpp"
#include "lib/prove/detail/find_case.hpp"
#include "lib/prove/detail/obligations.hpp"

namespace lemmacheck {
namespace {

using detail::Search;
using detail::SolverTerm;
using detail::TermId;
using detail::Theory;

Real value_at(const Counterexample& point, const Theory& theory, TermId id) {
  const detail::Assignment assignment{point.numbers, point.values};
  const detail::TermValues values = evaluate(theory.terms, theory.terms.parts_of({id}), assignment);
  if (!values.contains(id)) detail::refuse("this unknown is not one of the counterexample's");
  return values.at(id);
}

Answer refuted_by(const detail::Assignment& assignment, const Theory& theory) {
  const Counterexample found{assignment.numbers, assignment.values};
  for (const Theory::Need& need : theory.needs) {
    if (value_at(found, theory, need.condition) == 0) return {Answer::refuted, found, need.lack};
  }
  return {Answer::refuted, found};
}

// Hypotheses that nothing meets would prove anything.
Answer proved_unless_vacuous(Theory& theory, unsigned effort) {
  if (theory.witness) return {Answer::proved};
  const Search search = find_case(theory, theory.terms.truth(true), effort);
  if (search.result == Search::none)
    return {.reason = "the hypotheses can never be met, so they would prove anything"};
  if (search.result == Search::unknown)
    return {.reason = "no concrete case could be found to meet the hypotheses: " + search.reason};
  theory.witness = search.assignment;
  return {Answer::proved};
}

Answer answer_to(const Formula& conclusion, Theory& theory, unsigned effort) {
  const TermId goal =
      theory.terms.make(SolverTerm::both, {theory.is_defined, theory.term_of(conclusion)});
  const Search search = find_case(theory, theory.terms.make(SolverTerm::negation, {goal}), effort);
  if (search.result == Search::found) return refuted_by(search.assignment, theory);
  if (search.result == Search::unknown) return {.reason = search.reason};
  // Later hypotheses only take cases away, so these values need no second proof.
  theory.needs.clear();
  theory.is_defined = theory.terms.truth(true);
  return proved_unless_vacuous(theory, effort);
}

}  // namespace

Real Counterexample::at(const Symbolic& x) const {
  return x.expression() ? value_at(*this, *x.expression().theory, x.expression().id)
                        : *x.constant();
}

Vector Counterexample::of(const SymbolicVector& x) const {
  Vector result;
  for (const Symbolic& each : x)
    result.push_back(*NumberSystem::exact().nearest(at(each)).fraction());
  return result;
}

Solver::Solver(const NumberSystem& numbers) : theory_(std::make_shared<Theory>(numbers)) {
  if (numbers.is_float()) detail::refuse("the solver takes no float, such as {}", numbers.name());
}

Solver Solver::every_precision(int least) {
  Solver solver(NumberSystem::fixed(least));
  solver.theory_->is_every_precision = true;
  return solver;
}

const NumberSystem& Solver::numbers() const {
  if (is_every_precision()) {
    detail::refuse(
        "a solver for every precision has no one arithmetic, and no one s: use solver.largest() "
        "and solver.round(), or list the precisions");
  }
  return theory_->numbers;
}

bool Solver::is_every_precision() const { return theory_->is_every_precision; }
bool Solver::is_concrete() const { return !is_every_precision() && theory_->terms.unknowns() == 0; }

Symbolic Solver::largest() const {
  if (is_every_precision()) return Symbolic(theory_->make(SolverTerm::largest, {}));
  return theory_->numbers.fixed_point().largest();
}

Symbolic Solver::round(const Symbolic& x) const {
  const NumberSystem& least = theory_->numbers;
  if (const Real* value = x.constant()) {
    if (!is_every_precision()) return least.nearest(*value);
    // An element of the least F_s is an element of all.
    if (value->fraction() != nullptr && least.contains(*value->fraction())) return x;
  }
  const SolverTerm& term = theory_->terms[theory_->term_of(x)];
  if (least.is_exact() && !term.is_on_grid)
    theory_->require(Formula(theory_->make(SolverTerm::is_fraction, {x})),
                     "a number is no fraction");
  const bool is_element = term.kind == SolverTerm::unknown || term.kind == SolverTerm::rounded;
  if (is_element || !least.is_fixed()) return x;
  return Symbolic(theory_->make(SolverTerm::rounded, {x}));
}

SymbolicVector Solver::unknowns(std::size_t count) const {
  SymbolicVector x;
  std::optional<std::deque<Real>>& given = theory_->given;
  while (!given && x.size() < count) x.emplace_back(theory_->expression(theory_->terms.unknown()));
  for (; given && !given->empty() && x.size() < count; given->pop_front())
    x.emplace_back(given->front());
  x.resize(count);
  theory_->witness.reset();
  return x;
}

void Solver::assume(const Formula& hypothesis) const {
  if (!hypothesis.expression() && hypothesis.is(true)) return;
  if (!hypothesis.expression() && is_concrete()) throw detail::UnmetHypothesis();
  detail::SolverTerms& terms = theory_->terms;
  TermId binding = theory_->term_of(hypothesis);
  if (!theory_->needs.empty())
    binding = terms.either(terms.make(SolverTerm::negation, {theory_->is_defined}), binding);
  theory_->hypotheses.push_back(binding);
  theory_->witness.reset();
}

Answer Solver::prove(const Formula& conclusion, unsigned effort) const {
  ++detail::obligations.asked;
  ++theory_->questions;
  Answer answer{Answer::proved};
  if (!is_concrete() || conclusion.expression()) {
    answer = answer_to(conclusion, *theory_, effort);
  } else if (conclusion.is(false)) {
    answer = {Answer::refuted, Counterexample{theory_->numbers, {}}};
  }
  if (answer.verdict == Answer::proved) {
    ++detail::obligations.proved;
  } else if (!theory_->unproved) {
    theory_->unproved = answer;
  }
  return answer;
}

std::optional<Counterexample> Solver::counterexample(const Formula& conclusion) const {
  Answer answer = prove(conclusion);
  if (answer.verdict == Answer::unknown) throw std::runtime_error("not settled: " + answer.reason);
  return std::move(answer.counterexample);
}

}  // namespace lemmacheck
