#include "lib/prove/detail/theory.hpp"

#include "lib/detail/refuse.hpp"
#include "lib/prove/detail/few_values.hpp"
#include "lib/prove/detail/find_case.hpp"
#include "lib/prove/detail/obligations.hpp"

namespace lemmacheck::detail {
namespace {

void require_own(const Theory& theory, const Formula& statement) {
  if (!statement.is_known() && &theory_of(statement) != &theory)
    refuse("these unknowns are not all from one Solver");
}

Answer refuted_by(const Counterexample& found, const Theory& theory) {
  Substitution here = substitution_at(found, parts_of({theory.is_defined}));
  for (const Need& need : theory.needs) {
    if (!here.meets(need.condition)) return {Answer::refuted, found, need.lack};
  }
  return {Answer::refuted, found};
}

// Hypotheses that nothing meets would prove anything.
Answer proved_unless_vacuous(Theory& theory, unsigned effort) {
  if (theory.witness) return {Answer::proved};
  const Search search = find_case(theory, true, effort);
  if (search.result == Search::none)
    return {.reason = "the hypotheses can never be met, so they would prove anything"};
  if (search.result == Search::unknown)
    return {.reason = "no concrete case could be found to meet the hypotheses: " + search.reason};
  theory.witness = search.values;
  return {Answer::proved};
}

Answer answer_to(const Formula& conclusion, Theory& theory, unsigned effort) {
  const Search search = find_case(theory, !(theory.is_defined && conclusion), effort);
  if (search.result == Search::found) return refuted_by(search.values, theory);
  if (search.result == Search::unknown) return {.reason = search.reason};
  // Later hypotheses only take cases away, so these values need no second proof.
  theory.needs.clear();
  theory.is_defined = true;
  return proved_unless_vacuous(theory, effort);
}

}  // namespace

Theory::Theory(const NumberSystem& least)
    : numbers(least), bits(least.is_fixed() ? least.bits() : 0) {
  is_rational = least.is_exact();
}

Real Theory::next_unknown() {
  witness.reset();
  if (!given) {
    const std::size_t index = unknowns.size();
    return unknowns.emplace_back(
        new_unknown(fmt::format("u{}", index + 1), shared_from_this(), bits, index));
  }
  if (given->empty()) return 0;
  Real value = std::move(given->front());
  given->pop_front();
  return value;
}

void Theory::assume(const Formula& hypothesis) {
  require_own(*this, hypothesis);
  if (hypothesis.is_known() && hypothesis) return;
  if (is_concrete()) throw UnmetHypothesis();
  hypotheses.push_back(!is_defined || hypothesis);
  witness.reset();
  few_values.clear();
}

Answer Theory::prove(const Formula& conclusion, unsigned effort) {
  require_own(*this, conclusion);
  ++obligations.asked;
  ++questions;
  Answer answer{Answer::proved};
  if (!is_concrete()) {
    answer = answer_to(conclusion, *this, effort);
  } else if (!conclusion) {
    answer = {Answer::refuted, Counterexample{numbers, {}}};
  }
  if (answer.verdict == Answer::proved) {
    ++obligations.proved;
  } else if (!unproved) {
    unproved = answer;
  }
  return answer;
}

Query Theory::query_for(const Formula& statement, unsigned effort) const {
  Query query{.statements = hypotheses,
              .unknowns = unknowns.size(),
              .bits = bits,
              .numbers = numbers,
              .is_every_precision = is_every_precision(),
              .effort = effort};
  query.statements.push_back(statement);
  return query;
}

void Theory::require(const Formula& condition, const char* lack) {
  needs.push_back({condition, lack});
  is_defined = is_defined && condition;
}

Real Theory::make(Step step, const Real& x, const Real& y, const Real& z) {
  // 1/2^-s = B + 2^-s, which is linear.
  if (step == Step::divide && step_of(y) == Step::least)
    return compute(Step::multiply, x, compute(Step::largest, RealNode::of(y)->x) + y);
  Real formula = Scope::make(step, x, y, z);
  if (!splits_into_cases || RealNode::of(formula)->has_argument) return formula;
  return split_into_cases(*this, formula).value_or(formula);
}

Theory& theory_of(const Formula& statement) {
  auto* theory = dynamic_cast<Theory*>(scope_of(statement).get());
  if (theory == nullptr || RealNode::of(statement)->has_argument)
    refuse("a map can neither assume nor assert, and the unknowns of a Solver must not outlive it");
  return *theory;
}

Substitution substitution_at(const Counterexample& values, const RealVector& parts) {
  RealVector unknowns;
  RealVector numbers;
  for (const Real& part : parts) {
    if (step_of(part) != Step::unknown) continue;
    const std::size_t index = index_of(part);
    if (index != index_of_precision && index >= values.values.size())
      refuse("this unknown is not one of the counterexample's");
    unknowns.push_back(part);
    numbers.push_back(index == index_of_precision ? values.numbers.bits() : values.values[index]);
  }
  return {unknowns, numbers};
}

}  // namespace lemmacheck::detail
