#include "prove/search/tactics.hpp"

#include <algorithm>

namespace lemmacheck::detail {
namespace {

using smt::Result;
using Ask = std::function<Result(const smt::Method&)>;

constexpr int most_refinements = 24;
// So many of the least precisions are settled one by one. Past them, s doubles.
constexpr int precisions_in_a_row = 8;

// Choosing among Z3's procedures.

smt::Strategy strategy_for(const smt::Shape& shape, const smt::Problem& problem,
                           const smt::Abstraction& abstraction, unsigned seed, unsigned effort) {
  // A unit of nonlinear work takes about twenty times as long. One of endless branching takes ever
  // longer, as the numbers grow.
  constexpr unsigned usual = 100'000'000;
  const unsigned multiple = std::max(1U, effort / usual);
  const unsigned most_branching = 300'000 * multiple;
  const bool may_branch_for_ever = shape.has_integers && problem.has_unbounded_integers;
  if (shape.has_products) effort = effort / 20 + 1;

  // The seeds take turns between two procedures. Cylindrical decomposition settles any products of
  // reals, but drowns among many linear facts. The simplex is quicker on linear questions, and on
  // products of integers it is lucky in other places than the default.
  const bool is_second_turn = seed % 2 == 1;
  // The seconds are only a backstop, and leave room for a machine that is several times slower.
  return {.effort = may_branch_for_ever ? std::min(effort, most_branching) : effort,
          .seed = seed,
          .decomposes = shape.has_products && !shape.has_integers &&
                        is_second_turn == abstraction.relaxes_integers,
          .uses_simplex = !may_branch_for_ever &&
                          (!shape.has_products || (shape.has_integers && is_second_turn)),
          .seconds = (problem.has_unbounded_integers ? 6 : 20) * multiple};
}

struct Attempt {
  unsigned seed;
  unsigned divisor;  // of the effort
};

// One problem, and the way to ask about it.
struct Question {
  smt::Problem problem;
  unsigned effort;
  Ask ask;
  bool has_equations = false;
  bool needs_values = false;

  // On products, one order of search may take a moment and another for ever. So there are several
  // attempts, of which a linear question needs only the longest.
  Result in_attempts(smt::Abstraction abstraction, const std::vector<Attempt>& attempts) const {
    abstraction.has_equations = has_equations;
    const Attempt longest = std::ranges::min(attempts, {}, &Attempt::divisor);
    Result result;
    for (const Attempt& attempt : attempts) {
      result = ask({abstraction, [&](const smt::Shape& shape) {
                      const Attempt chosen = shape.has_products ? attempt : longest;
                      return strategy_for(shape, problem, abstraction, chosen.seed,
                                          effort / chosen.divisor + 1);
                    }});
      if (result.status != Result::unknown) return result;
      if (!result.shape.has_products || result.ran_out_of_time) break;
    }
    result.reason = "Z3 answered unknown: " + result.reason;
    return result;
  }

  // Easier abstractions come first. If one has no solution, nor has the problem.
  Result answer() const {
    const bool has_a_length = problem.has_unbounded_integers;
    Result result;
    const auto is_ruled_out_by = [&](const smt::Abstraction& easier) {
      result = in_attempts(easier, {{0, 4}, {1, 16}});
      return result.status == Result::unsatisfiable;
    };
    const bool relaxes_integers = has_a_length && !needs_values;
    if (relaxes_integers && is_ruled_out_by({.drops_products = true, .relaxes_integers = true}))
      return result;
    const bool has_products = shape_of(problem, {.has_equations = has_equations}).has_products;
    if (has_products && relaxes_integers && is_ruled_out_by({.relaxes_integers = true}))
      return result;
    if (has_products && !has_a_length && is_ruled_out_by({.drops_products = true})) return result;
    // Z3 seldom settles products of whole numbers that have no bound.
    if (has_products && has_a_length && (problem.grid || !needs_values))
      return in_attempts({.drops_products = true}, {{0, 1}});
    return in_attempts({}, {{0, 128}, {1, 128}, {2, 128}, {3, 128}, {4, 128}, {5, 128}, {0, 1}});
  }
};

Question about(const smt::Problem& problem, unsigned effort) {
  return {problem, effort, [problem](const smt::Method& method) { return check(problem, method); }};
}

// Confirming values.

// Z3 knows some formulas only loosely, so its values may be no real case. They are computed
// exactly, and if they do not bear it out, Z3 gets refinement lemmas and is asked again.
Result with_refinements(Goal& goal, unsigned effort, const std::vector<Formula>& wanted) {
  const RealVector parts = parts_of(goal.problem().statements);
  const auto ask = [&](const smt::Method& method) { return goal.attempt_least(method); };
  for (int round = 0; round <= most_refinements; ++round) {
    Result result = Question{goal.least_problem(), effort, ask, round > 0}.answer();
    if (result.status != Result::satisfiable || goal.problem().has_unbounded_integers)
      return result;
    Substitution here = substitution_at(result, goal.problem().bits);
    if (std::ranges::all_of(wanted, [&](const Formula& p) { return here.meets(p); })) return result;

    bool has_learnt = round == 0;  // the equations of algebraic constants are new
    for (const Real& part : parts) {
      if (is_concrete(part) || operands_of(part).empty() || !here.concrete_value(part)) continue;
      if (const std::optional<Real> operand = here.concrete_value(RealNode::of(part)->x))
        has_learnt = goal.refine(part, *operand) || has_learnt;
    }
    if (!has_learnt) break;
  }
  return {.reason =
              "the solver knows an exponential or an irrational too loosely: none of its values "
              "was right when it was computed exactly"};
}

// In the rationals, an irrational value is no case.
Result exactly(Goal& goal, unsigned effort, const std::vector<Formula>& wanted) {
  try {
    Result result = with_refinements(goal, effort, wanted);
    if (goal.problem().numbers.is_real() || goal.problem().has_unbounded_integers ||
        std::ranges::all_of(result.values, as_fraction))
      return result;
    return {.reason = "the only values that the solver found are no fractions"};
  } catch (const Undecided& error) {
    return {.reason = error.what()};
  }
}

// Z3 likes values on a boundary, where the least error in an irrational turns a comparison. These
// statements keep each comparison that has one away from its boundary.
std::vector<Formula> margins_for(const std::vector<Formula>& statements) {
  const Rational margin = Rational::power_of_two(-20);
  std::set<Real, ByFormula> inexact;
  const auto is_inexact = [&](const Real& operand) { return inexact.contains(operand); };
  std::vector<Formula> margins;
  for (const Real& part : parts_of(statements)) {
    const RealVector sides = operands_of(part);
    const bool is_irrational = is_concrete(part) && as_fraction(part) == nullptr;
    if (!is_irrational && std::ranges::none_of(sides, is_inexact)) continue;
    inexact.insert(part);
    if (step_of(part) == Step::at_most)
      margins.push_back(sides[0] - sides[1] >= margin || sides[1] - sides[0] >= margin);
  }
  return margins;
}

// Parts of a problem's cases, among which a real one may be easier to find.
std::vector<smt::Problem> narrowed(const smt::Problem& problem) {
  std::vector<smt::Problem> narrower;
  if (const std::vector<Formula> margins = margins_for(problem.statements); !margins.empty()) {
    std::vector<Formula>& statements = narrower.emplace_back(problem).statements;
    statements.insert(statements.end(), margins.begin(), margins.end());
  }
  if (problem.numbers.is_exact()) {
    for (const int denominator : {1, 60})
      narrower.emplace_back(problem).grid = Rational(1, denominator);
  }
  return narrower;
}

Result settle_least(Goal& goal, unsigned effort) {
  const smt::Problem problem = goal.problem();
  Result result = exactly(goal, effort, problem.statements);
  if (result.status != Result::unknown) return result;
  for (const smt::Problem& narrower : narrowed(problem)) {
    Goal part(narrower);
    Result found = exactly(part, effort / 100 + 1, problem.statements);
    if (found.status == Result::satisfiable) return found;
  }
  return result;
}

// For a goal that will not be proved: a counterexample at some far larger s.
Result find_at_large_precisions(const smt::Problem& problem, int from, unsigned effort) {
  for (int s = from; s <= FixedPoint::max_precision && !problem.has_unbounded_integers; s *= 2) {
    Result result = find_values(in_one_arithmetic(problem, NumberSystem::fixed(s)), effort);
    if (result.status != Result::unsatisfiable) return result;
  }
  return {};
}

}  // namespace

Result attempt(Goal& goal, unsigned effort) {
  if (goal.is_proved()) return {Result::unsatisfiable};
  const auto ask = [&](const smt::Method& method) { return goal.attempt_all(method); };
  return Question{goal.problem(), effort, ask}.answer();
}

// F_s is first taken loosely, for this s and all above it at once. If that leaves a solution, this
// s is settled on its grid, and the loose question is asked again from the next.
Result settle(Goal& goal, unsigned effort) {
  if (goal.is_proved()) return {Result::unsatisfiable};
  if (!goal.problem().numbers.is_fixed()) return settle_least(goal, effort);

  const int least = goal.problem().numbers.precision();
  const int last = std::min(least + precisions_in_a_row, FixedPoint::max_precision);
  std::optional<Result> doubt;  // once there is one, only a case can settle it
  for (int s = least; s <= last; ++s) {
    if (!doubt) {
      Result loose = attempt(goal, effort);
      if (goal.is_proved()) return loose;
      if (loose.status == Result::unknown) doubt = loose;
    }
    Result exact = settle_least(goal, effort);
    if (exact.status == Result::satisfiable || !goal.problem().is_every_precision) return exact;
    if (exact.status == Result::unknown) return doubt.value_or(exact);
  }
  Result far = find_at_large_precisions(goal.problem(), 2 * last, effort);
  if (far.status == Result::satisfiable) return far;
  return doubt.value_or(Result{.reason = "the solver's values are in no F_s that it tried"});
}

Result find_values(const smt::Problem& problem, unsigned effort) {
  Goal goal(problem);
  return settle_least(goal, effort);
}

Result suggest_values(const smt::Problem& problem, unsigned effort) {
  Question question = about(problem, effort);
  question.needs_values = true;
  return question.answer();
}

Result rule_out(const smt::Problem& problem, unsigned effort) {
  return about(problem, effort).answer();
}

Result find_witness(Context& context, unsigned effort) {
  if (context.has_whole_inputs()) return {};
  if (context.hypotheses().empty())
    return {.status = Result::satisfiable, .numbers = context.numbers()};
  Goal goal(context.problem_for(true));
  return settle(goal, effort);
}

Substitution substitution_at(const Result& found, const Real& bits) {
  if (is_concrete(bits)) return {found.unknowns, found.values};
  return {joined({found.unknowns, {bits}}), joined({found.values, {found.numbers.bits()}})};
}

}  // namespace lemmacheck::detail
