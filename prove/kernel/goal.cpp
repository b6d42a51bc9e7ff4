#include "prove/kernel/goal.hpp"

#include <algorithm>

#include "lib/number/formula/node.hpp"

namespace lemmacheck::detail {

smt::Problem in_one_arithmetic(smt::Problem problem, const NumberSystem& numbers) {
  problem.numbers = numbers;
  problem.is_every_precision = false;
  if (numbers.is_fixed()) problem.grid = Rational::power_of_two(-numbers.precision());
  return problem;
}

Goal::Goal(smt::Problem problem)
    : problem_(std::move(problem)),
      is_proved_(std::ranges::any_of(problem_.statements, [](const Formula& statement) {
        return is_concrete(statement) && !statement;
      })) {}

smt::Problem Goal::least_problem() const {
  smt::Problem least = in_one_arithmetic(problem_, problem_.numbers);
  least.statements.insert(least.statements.end(), refinements_.begin(), refinements_.end());
  return least;
}

bool Goal::has_no_solution(const smt::Result& result) {
  if (!result.script.empty()) scripts_.push_back(result.script);
  return result.status == smt::Result::unsatisfiable;
}

smt::Result Goal::attempt_all(const smt::Method& method) {
  smt::Result result = smt::check(problem_, method);
  if (has_no_solution(result)) is_proved_ = true;
  return result;
}

smt::Result Goal::attempt_least(const smt::Method& method) {
  smt::Result result = smt::check(least_problem(), method);
  if (!has_no_solution(result)) return result;
  if (!problem_.is_every_precision) {
    is_proved_ = true;
  } else if (problem_.numbers.precision() < FixedPoint::max_precision) {
    problem_.numbers = NumberSystem::fixed(problem_.numbers.precision() + 1);
    refinements_.clear();
  }
  return result;
}

bool Goal::refine(const Real& application, const Real& operand) {
  const Step step = step_of(application);
  const bool rises =
      step == Step::exp || step == Step::rounded_exp || step == Step::log || step == Step::erf;
  const bool is_loose =
      rises || step == Step::sin || step == Step::cos || step == Step::is_fraction;
  if (is_concrete(application) || !is_loose || !is_concrete(operand)) return false;
  if (step == Step::log && operand <= 0) return false;
  if (step == Step::rounded_exp && as_fraction(operand) == nullptr) return false;

  const Real& x = RealNode::of(application)->x;
  const Real value =
      compute(step, operand, step == Step::rounded_exp ? problem_.numbers.bits() : 0);
  const Formula lemma =
      rises ? (x > operand || application <= value) && (x < operand || application >= value)
            : x != operand || application == value;
  const auto is_it = [&](const Formula& other) { return is_same_formula(other, lemma); };
  if (std::ranges::any_of(refinements_, is_it)) return false;
  refinements_.push_back(lemma);
  return true;
}

}  // namespace lemmacheck::detail
