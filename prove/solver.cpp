#include "prove/solver.hpp"

#include "lib/detail/refuse.hpp"
#include "prove/detail/theory.hpp"

namespace lemmacheck {

Real Counterexample::at(const Real& x) const { return of({x}).front(); }

RealVector Counterexample::of(const RealVector& x) const {
  detail::Substitution here = detail::substitution_at(*this, detail::parts_of(x));
  RealVector result;
  for (const Real& each : x) result.push_back(here(each));
  return result;
}

Solver::Solver(const NumberSystem& numbers)
    : NumberSystem(numbers), theory_(std::make_shared<detail::Theory>(numbers)) {
  if (is_float()) detail::refuse("the solver takes no float, such as {}", name());
  if (is_fixed() && !detail::is_concrete(bits()))
    detail::refuse("the s of {} is another Solver's unknown", name());
}

Solver Solver::every_precision(int least) {
  Solver solver(fixed(least));
  solver.theory_->bits =
      detail::new_unknown("s", solver.theory_, detail::Sort::real, 0, detail::index_of_precision);
  static_cast<NumberSystem&>(solver) = solver.and_above(solver.theory_->bits);
  return solver;
}

RealVector Solver::unknowns(std::size_t count) const {
  RealVector x;
  while (x.size() < count) x.push_back(theory_->next_unknown());
  return x;
}

void Solver::assume(const Formula& hypothesis) const { theory_->assume(hypothesis); }

Answer Solver::prove(const Formula& conclusion, unsigned effort) const {
  return theory_->prove(conclusion, effort);
}

std::optional<Counterexample> Solver::counterexample(const Formula& conclusion) const {
  Answer answer = prove(conclusion);
  if (answer.verdict == Answer::unknown) throw std::runtime_error("not settled: " + answer.reason);
  return std::move(answer.counterexample);
}

}  // namespace lemmacheck
