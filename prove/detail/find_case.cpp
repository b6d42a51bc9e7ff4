// Z3 knows some formulas only loosely, so its values may be no real case. They are computed
// exactly, and if they do not bear it out, Z3 is told the truth about those and asked again.

#include "prove/detail/find_case.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace lemmacheck::detail {
namespace {

constexpr int most_lessons = 24;
// So many of the least precisions are settled one by one. Past them, s doubles.
constexpr int precisions_in_a_row = 8;

// A true statement about a loosely known formula, which Z3's values may have broken.
std::optional<Formula> lesson_on(const Real& y, Substitution& here) {
  const Step step = step_of(y);
  const bool rises =
      step == Step::exp || step == Step::rounded_exp || step == Step::log || step == Step::erf;
  const bool is_loose =
      rises || step == Step::sin || step == Step::cos || step == Step::is_fraction;
  if (is_concrete(y) || !is_loose) return {};
  const Real& x = RealNode::of(y)->x;
  const std::optional<Real> x0 = here.concrete_value(x);
  const std::optional<Real> y0 = here.concrete_value(y);
  if (!x0 || !y0) return {};
  if (!rises) return x != *x0 || y == *y0;
  return (x > *x0 || y <= *y0) && (x < *x0 || y >= *y0);
}

bool has_statement(const Query& query, const Formula& statement) {
  return std::ranges::any_of(
      query.statements, [&](const Formula& other) { return is_same_formula(other, statement); });
}

// The query has the wanted statements, and may have more to guide Z3.
Search learn_and_ask(Theory& theory, Query query, const std::vector<Formula>& wanted) {
  const RealVector parts = parts_of(query.statements);
  for (int round = 0; round <= most_lessons; ++round) {
    Search search = ask_z3(theory.z3, query);
    if (search.result != Search::found || theory.length) return search;
    Substitution here = substitution_at(search.values, parts);
    if (std::ranges::all_of(wanted, [&](const Formula& p) { return here.meets(p); })) return search;

    bool has_learnt = !std::exchange(query.has_equations, true);
    for (const Real& part : parts) {
      const std::optional<Formula> lesson = lesson_on(part, here);
      if (!lesson || has_statement(query, *lesson)) continue;
      query.statements.push_back(*lesson);
      has_learnt = true;
    }
    if (!has_learnt) break;
  }
  return {.reason =
              "the solver knows an exponential or an irrational too loosely: none of its values "
              "was right when it was computed exactly"};
}

// In the rationals, an irrational value is no case.
Search ask_exactly(Theory& theory, const Query& query, const std::vector<Formula>& wanted) {
  try {
    Search search = learn_and_ask(theory, query, wanted);
    if (query.numbers.is_real() || theory.length ||
        std::ranges::all_of(search.values.values, as_fraction))
      return search;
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

// Parts of a query's cases, among which a real one may be easier to find.
std::vector<Query> narrowed(const Query& query) {
  std::vector<Query> narrower;
  if (const std::vector<Formula> margins = margins_for(query.statements); !margins.empty()) {
    std::vector<Formula>& statements = narrower.emplace_back(query).statements;
    statements.insert(statements.end(), margins.begin(), margins.end());
  }
  if (query.numbers.is_exact()) {
    for (const int denominator : {1, 60})
      narrower.emplace_back(query).grid = Rational(1, denominator);
  }
  for (Query& each : narrower) each.effort = query.effort / 100 + 1;
  return narrower;
}

}  // namespace

Search find_case_in(const NumberSystem& numbers, Theory& theory, const Formula& statement,
                    unsigned effort) {
  Query query = theory.query_for(statement, effort);
  query.numbers = numbers;
  query.is_every_precision = false;
  if (numbers.is_fixed()) query.grid = Rational::power_of_two(-numbers.precision());
  Search search = ask_exactly(theory, query, query.statements);
  if (search.result != Search::unknown) return search;
  for (const Query& narrower : narrowed(query)) {
    Search part = ask_exactly(theory, narrower, query.statements);
    if (part.result == Search::found) return part;
  }
  return search;
}

// F_s is first taken loosely, for this s and all above it at once. If that leaves a solution, this
// s is settled on its grid, and the loose question is asked again from the next.
Search find_case(Theory& theory, const Formula& statement, unsigned effort) {
  if (is_concrete(statement) && !statement) return {Search::none};
  if (!theory.numbers.is_fixed()) return find_case_in(theory.numbers, theory, statement, effort);
  const int least = theory.numbers.precision();
  Query loose = theory.query_for(statement, effort);
  std::optional<Search> doubt;  // once there is one, only a case can settle it
  for (int s = least; s <= FixedPoint::max_precision;) {
    loose.numbers = NumberSystem::fixed(s);
    if (!doubt) {
      Search search = ask_z3(theory.z3, loose);
      if (search.result == Search::none) return search;
      if (search.result == Search::unknown) doubt = search;
    }
    Search search = find_case_in(loose.numbers, theory, statement, effort);
    if (search.result == Search::found || !theory.is_every_precision()) return search;
    if (search.result == Search::unknown) return doubt.value_or(search);
    if (s < least + precisions_in_a_row) {
      ++s;
    } else if (theory.length) {
      break;  // values for an unknown length would refute nothing
    } else {
      s *= 2;
      if (!doubt) doubt = Search{.reason = "the solver's values are in no F_s that it tried"};
    }
  }
  return doubt.value_or(Search{.reason = "the solver's values are in no F_s that it tried"});
}

}  // namespace lemmacheck::detail
