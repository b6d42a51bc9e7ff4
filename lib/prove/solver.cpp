// F_s for every s at once. B is a real unknown, and each operation is clamped to ±B. A result that
// is surely a multiple of 2^-s needs no other rounding, and any other becomes a new unknown near
// it. So every run in every F_s is a solution, and having no solution is a proof. A solution is a
// counterexample only once it is found again on the grid of one s.

#include "lib/prove/solver.hpp"

#include "lib/detail/refuse.hpp"
#include "lib/prove/detail/obligations.hpp"
#include "lib/prove/detail/theory.hpp"

namespace lemmacheck {
namespace {

Formula is_in(const FixedPoint& fixed, detail::Theory& theory) {
  Formula all = theory.largest == fixed.largest();
  if (theory.argument.step)
    all = all && *theory.argument.step == Rational::power_of_two(-fixed.precision());
  for (const Symbolic& x : joined({theory.unknowns, theory.argument.rounded})) {
    const Symbolic units = x * Rational::power_of_two(fixed.precision());
    all = all && Formula(theory.make(detail::Expression::is_integer, {units}).expression());
  }
  return all;
}

std::optional<Counterexample> example_of(const Formula& p, detail::Theory& theory,
                                         unsigned effort) {
  std::exception_ptr trouble = std::make_exception_ptr(
      std::runtime_error("not settled: the solver's values are in no F_s that it tried"));
  try {
    const auto anywhere = theory.solve(p, effort);
    if (!anywhere) return {};
    if (!theory.numbers.is_fixed()) return Counterexample{theory.numbers, *anywhere};
  } catch (const std::runtime_error&) {  // one s may still be easy
    if (!theory.numbers.is_fixed()) throw;
    trouble = std::current_exception();
  }
  for (int more = 0; more <= 64; more += more < 4 ? 1 : more) {
    const int s = std::min(theory.numbers.precision() + more, FixedPoint::max_precision);
    if (const auto values = theory.solve(p && is_in(FixedPoint(s), theory), effort))
      return Counterexample{NumberSystem::fixed(s), *values};
    if (!theory.is_every_precision) return {};
  }
  std::rethrow_exception(trouble);
}

// Within half a step of x, and no nearer than a step to −1, 0 or 1 unless it is that.
Symbolic grid_point_near(const Symbolic& x, detail::Theory& theory) {
  std::vector<Formula>& definitions = theory.argument.definitions;
  std::optional<Symbolic>& step = theory.argument.step;
  if (!theory.is_every_precision) step = Rational::power_of_two(-theory.numbers.precision());
  if (!step) {  // B + 2^-s = 2^s
    step = theory.fresh(true);
    definitions.push_back(*step > 0 && theory.make(detail::Expression::product,
                                                   {*step, theory.largest + *step}) == 1);
  }
  Symbolic near = theory.argument.rounded.emplace_back(theory.fresh(true));
  definitions.push_back(are_within({2 * (near - x)}, -*step, *step));
  for (const int n : {-1, 0, 1})
    definitions.push_back(near == n || near >= n + *step || near <= n - *step);
  return near;
}

}  // namespace

Vector Counterexample::of(const SymbolicVector& unknowns) const {
  Vector result;
  for (const Symbolic& x : unknowns) result.push_back(values.at(x.expression()));
  return result;
}

Solver::Solver(const NumberSystem& numbers) : theory_(std::make_shared<detail::Theory>()) {
  if (numbers.is_float()) detail::refuse("the solver takes no float, such as {}", numbers.name());
  theory_->numbers = numbers;
  if (numbers.is_fixed()) theory_->largest = numbers.fixed_point().largest();
}

Solver Solver::every_precision(int least) {
  Solver solver(NumberSystem::fixed(least));
  detail::Theory& theory = solver.theory();
  const Symbolic first = std::exchange(theory.largest, theory.fresh(true));
  const Rational second = Rational::power_of_two(least + 1) - Rational::power_of_two(-least - 1);
  theory.ranges.push_back(theory.largest == first || theory.largest >= second);
  theory.is_every_precision = true;
  return solver;
}

const NumberSystem& Solver::numbers() const { return theory_->numbers; }
bool Solver::is_every_precision() const { return theory_->is_every_precision; }
bool Solver::is_concrete() const { return !is_every_precision() && theory_->unknowns.empty(); }

Symbolic Solver::largest() const {
  return is_every_precision() ? theory_->largest : numbers().fixed_point().largest();
}

Symbolic Solver::round(const Symbolic& x) const {
  if (const Real* value = x.constant()) {
    const Real least = numbers().nearest(*value);
    if (!is_every_precision() || least == *value) return least;
  }
  if (!numbers().is_fixed()) return x;
  const Symbolic y = theory_->is_on_grid(x) ? x : grid_point_near(x, *theory_);
  const Symbolic b = largest();
  return choose(y >= b, b, choose(y <= -b, -b, y));
}

SymbolicVector Solver::unknowns(std::size_t count) const {
  SymbolicVector x;
  while (x.size() < count) x.push_back(theory_->unknowns.emplace_back(theory_->fresh(true)));
  if (numbers().is_fixed()) theory_->ranges.push_back(are_within(x, -largest(), largest()));
  return x;
}

void Solver::assume(const Formula& hypothesis) const {
  if (is_concrete() && hypothesis.is(false)) throw detail::UnmetHypothesis();
  theory_->argument.hypotheses.push_back(hypothesis);
}

std::optional<Counterexample> Solver::counterexample(const Formula& conclusion,
                                                     unsigned effort) const {
  ++detail::obligations.asked;
  if (auto found = example_of(!(theory_->argument.is_defined && conclusion), *theory_, effort))
    return found;
  if (!example_of(true, *theory_, effort))
    throw std::runtime_error("the hypotheses can never be met, so they would prove anything");
  ++detail::obligations.discharged;
  return {};
}

}  // namespace lemmacheck
