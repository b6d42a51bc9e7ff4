// Z3 knows some terms only loosely, so its values may be no real case. They are computed exactly,
// and if they do not bear it out, Z3 is told the truth about those terms and asked again.

#include "lib/prove/detail/find_case.hpp"

#include <algorithm>
#include <set>

#include "lib/number/detail/structure.hpp"

namespace lemmacheck::detail {
namespace {

constexpr int most_lessons = 24;
// So many of the least precisions are settled one by one. Past them, s doubles.
constexpr int precisions_in_a_row = 8;

Query query_for(const Theory& theory, TermId statement, unsigned effort) {
  Query query{theory.hypotheses, theory.numbers, theory.is_every_precision, {}, effort};
  query.statements.push_back(statement);
  return query;
}

// The equation that makes an algebraic constant what it is, such as y·y = 2 for y = √2.
std::optional<TermId> equation_of(SolverTerms& terms, TermId y) {
  const Structure structure = structure_of(terms[y].value);
  std::vector<TermId> of;
  for (const Real& operand : structure.operands) of.push_back(terms.constant(operand));
  const auto plus = [&](TermId a, TermId b) { return terms.make(SolverTerm::sum, {a, b}); };
  const auto times = [&](TermId a, TermId b) { return terms.make(SolverTerm::product, {a, b}); };
  const auto equal = [&](TermId a, TermId b) { return terms.make(SolverTerm::equal, {a, b}); };
  switch (structure.step) {
    case RealStep::add:
      return equal(y, plus(of[0], of[1]));
    case RealStep::subtract:
      return equal(plus(y, of[1]), of[0]);
    case RealStep::multiply:
      return equal(y, times(of[0], of[1]));
    case RealStep::divide:
      return equal(times(y, of[1]), of[0]);
    case RealStep::sqrt:
      return equal(times(y, y), of[0]);
    case RealStep::root_of: {
      const std::vector<Rational>& coefficients = structure.root.polynomial;
      TermId value = terms.constant(0);
      for (std::size_t k = coefficients.size(); k-- > 0;)
        value = plus(times(value, y), terms.constant(coefficients[k]));
      return equal(value, terms.constant(0));
    }
    default:
      return {};
  }
}

// exp rises, so its value at x0 bounds it on both sides of x0.
TermId bounds_of_exponential(SolverTerms& terms, TermId y, const Real& x0, const Real& y0) {
  const TermId x = terms[y].operands[0];
  const auto at_most = [&](TermId a, TermId b) { return terms.make(SolverTerm::at_most, {a, b}); };
  const auto implies = [&](TermId p, TermId q) {
    return terms.either(terms.make(SolverTerm::negation, {p}), q);
  };
  const TermId point = terms.constant(x0);
  const TermId value = terms.constant(y0);
  return terms.make(SolverTerm::both, {implies(at_most(x, point), at_most(y, value)),
                                       implies(at_most(point, x), at_most(value, y))});
}

// A true statement about a loosely known term, which Z3's values may have broken.
std::optional<TermId> lesson_on(SolverTerms& terms, TermId id, const TermValues& values) {
  const SolverTerm& term = terms[id];
  if (term.is_irrational()) return equation_of(terms, id);
  if (term.kind != SolverTerm::exponential && term.kind != SolverTerm::is_fraction) return {};
  const Real& operand = values.at(term.operands[0]);
  if (term.kind == SolverTerm::exponential)
    return bounds_of_exponential(terms, id, operand, values.at(id));
  const TermId is_here = terms.make(SolverTerm::equal, {term.operands[0], terms.constant(operand)});
  const TermId truth_here = values.at(id) == 1 ? id : terms.make(SolverTerm::negation, {id});
  return terms.either(terms.make(SolverTerm::negation, {is_here}), truth_here);
}

// The query has the wanted statements, and may have more to guide Z3.
Search learn_and_ask(Theory& theory, Query query, const std::vector<TermId>& wanted) {
  for (int round = 0; round <= most_lessons; ++round) {
    Search search = ask_z3(theory.z3, theory.terms, query);
    if (search.result != Search::found) return search;
    const std::vector<TermId> parts = theory.terms.parts_of(query.statements);
    const TermValues values = evaluate(theory.terms, parts, search.assignment);
    if (std::ranges::all_of(wanted, [&](TermId id) { return values.at(id) == 1; })) return search;

    const std::size_t known = query.statements.size();
    for (const TermId id : parts) {
      const std::optional<TermId> lesson = lesson_on(theory.terms, id, values);
      if (lesson && std::ranges::count(query.statements, *lesson) == 0)
        query.statements.push_back(*lesson);
    }
    if (query.statements.size() == known) break;
  }
  return {.reason =
              "the solver knows an exponential or an irrational too loosely: none of its values "
              "was right when it was computed exactly"};
}

// In the rationals, an irrational value is no case.
Search ask_exactly(Theory& theory, const Query& query, const std::vector<TermId>& wanted) {
  try {
    Search search = learn_and_ask(theory, query, wanted);
    if (query.numbers.is_real() || std::ranges::all_of(search.assignment.values, &Real::fraction))
      return search;
    return {.reason = "the only values that the solver found are no fractions"};
  } catch (const Undecided& error) {
    return {.reason = error.what()};
  }
}

// Z3 likes values on a boundary, where the least error in an irrational turns a comparison. These
// statements keep each comparison that has one away from its boundary.
std::vector<TermId> margins_for(SolverTerms& terms, const std::vector<TermId>& statements) {
  const TermId margin = terms.constant(Rational::power_of_two(-20));
  const auto is_well_below = [&](TermId a, TermId b) {
    return terms.make(SolverTerm::at_most, {terms.make(SolverTerm::sum, {a, margin}), b});
  };
  std::set<TermId> inexact;
  std::vector<TermId> margins;
  for (const TermId id : terms.parts_of(statements)) {
    const std::vector<TermId>& of = terms[id].operands;
    const auto is_inexact = [&](TermId operand) { return inexact.contains(operand); };
    if (!terms[id].is_irrational() && std::ranges::none_of(of, is_inexact)) continue;
    inexact.insert(id);
    if (terms[id].kind == SolverTerm::at_most)
      margins.push_back(terms.either(is_well_below(of[0], of[1]), is_well_below(of[1], of[0])));
  }
  return margins;
}

// Parts of a query's cases, among which a real one may be easier to find.
std::vector<Query> narrowed(SolverTerms& terms, const Query& query) {
  std::vector<Query> narrower;
  if (const std::vector<TermId> margins = margins_for(terms, query.statements); !margins.empty()) {
    std::vector<TermId>& statements = narrower.emplace_back(query).statements;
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

Search find_case_in(const NumberSystem& numbers, Theory& theory, TermId statement,
                    unsigned effort) {
  Query query = query_for(theory, statement, effort);
  query.numbers = numbers;
  query.is_every_precision = false;
  if (numbers.is_fixed()) query.grid = Rational::power_of_two(-numbers.precision());
  Search search = ask_exactly(theory, query, query.statements);
  if (search.result != Search::unknown) return search;
  for (const Query& narrower : narrowed(theory.terms, query)) {
    Search part = ask_exactly(theory, narrower, query.statements);
    if (part.result == Search::found) return part;
  }
  return search;
}

// F_s is first taken loosely, for this s and all above it at once. If that leaves a solution, this
// s is settled on its grid, and the loose question is asked again from the next.
Search find_case(Theory& theory, TermId statement, unsigned effort) {
  if (!theory.numbers.is_fixed()) return find_case_in(theory.numbers, theory, statement, effort);
  const int least = theory.numbers.precision();
  Query loose = query_for(theory, statement, effort);
  std::optional<Search> doubt;  // once there is one, only a case can settle it
  for (int s = least; s <= FixedPoint::max_precision;) {
    loose.numbers = NumberSystem::fixed(s);
    if (!doubt) {
      Search search = ask_z3(theory.z3, theory.terms, loose);
      if (search.result == Search::none) return search;
      if (search.result == Search::unknown) doubt = search;
    }
    Search search = find_case_in(loose.numbers, theory, statement, effort);
    if (search.result == Search::found || !theory.is_every_precision) return search;
    if (search.result == Search::unknown) return doubt.value_or(search);
    if (s < least + precisions_in_a_row) {
      ++s;
    } else {
      s *= 2;
      if (!doubt) doubt = Search{.reason = "the solver's values are in no F_s that it tried"};
    }
  }
  return doubt.value_or(Search{.reason = "the solver's values are in no F_s that it tried"});
}

bool soon_implies(Theory& theory, const Formula& p) {
  Query query = query_for(theory, theory.term_of(!p), 10'000'000);
  query.statements.push_back(theory.is_defined);
  return ask_z3(theory.z3, theory.terms, query).result == Search::none;
}

}  // namespace lemmacheck::detail
