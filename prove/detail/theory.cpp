#include "prove/detail/theory.hpp"

#include <algorithm>
#include <utility>

#include "lib/detail/refuse.hpp"
#include "prove/detail/few_values.hpp"
#include "prove/detail/find_case.hpp"
#include "prove/detail/obligations.hpp"
#include "prove/detail/rewrites.hpp"

namespace lemmacheck::detail {
namespace {

void require_own(const Theory& theory, const Formula& statement) {
  if (!is_concrete(statement) && &theory_of(statement) != &theory)
    refuse("these unknowns are not all from one Solver");
}

Answer refuted_by(const Counterexample& found, const Theory& theory) {
  Substitution here = substitution_at(found, parts_of({theory.is_defined}));
  for (const SideCondition& need : theory.needs) {
    if (!here.meets(need.condition)) return {Answer::refuted, found, need.fault};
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

// Values for an unknown length are no case: they leave most of each word open. So they refute
// nothing, and real words must show that the hypotheses can be met.
Answer answer_to(const Formula& conclusion, Theory& theory, unsigned effort) {
  const Search search = find_case(theory, !(theory.is_defined && conclusion), effort);
  if (search.result == Search::found)
    return theory.length ? Answer() : refuted_by(search.values, theory);
  if (search.result == Search::unknown) return {.reason = search.reason};
  // Later hypotheses only take cases away, so these values need no second proof.
  theory.needs.clear();
  theory.is_defined = true;
  return theory.length ? Answer{Answer::proved} : proved_unless_vacuous(theory, effort);
}

// A step is proved together with the needs before it, one of which may be what failed.
void blame_a_need(Theory& theory, unsigned effort) {
  for (const SideCondition& need : theory.needs) {
    if (find_case(theory, !need.condition, effort).result != Search::found) continue;
    theory.failed_step.what = fmt::format("something may have no value, since {}", need.fault);
    return;
  }
}

// Adds each fact whose subject the statements mention, or come to mention.
void add_facts_that_matter(std::vector<Formula>& statements, const Theory& theory) {
  std::vector<bool> is_added(theory.facts.size());
  for (std::size_t before = 0; before < statements.size();) {
    before = statements.size();
    RealVector wholes = statements;
    for (const UnknownFunction& function : theory.functions) wholes.push_back(function.term);
    const RealVector parts = parts_of(wholes);
    const std::set<Real, ByFormula> mentioned(parts.begin(), parts.end());
    const auto is_mentioned = [&](const Real& x) { return mentioned.contains(x); };
    for (std::size_t k = 0; k < theory.facts.size(); ++k) {
      if (is_added[k] || std::ranges::none_of(theory.facts[k].subjects, is_mentioned)) continue;
      is_added[k] = true;
      statements.push_back(theory.facts[k].statement);
    }
  }
}

}  // namespace

Theory::Theory(const NumberSystem& least)
    : numbers(least), bits(least.is_fixed() ? least.bits() : 0) {
  is_rational = least.is_exact();
}

Real Theory::new_own_unknown(Role role, Sort sort) {
  const std::size_t index = unknowns.size();
  const Real x = new_unknown(fmt::format("u{}", index + 1), shared_from_this(), sort, bits, index);
  roles.push_back(role);
  return unknowns.emplace_back(x);
}

Real Theory::next_in_role(Role role, Sort sort) {
  witness.reset();
  if (!given) return new_own_unknown(role, sort);
  if (given->empty()) return 0;
  Real value = std::move(given->front());
  given->pop_front();
  return value;
}

Real Theory::next_unknown(Sort sort) {
  if (RunContext::current().traced_callbacks > 0)
    refuse("a map or the term of a sum cannot make unknowns");
  if (borrowed) refuse("{} makes unknowns in its body, so no other claim can use it", *borrowed);
  return next_in_role(Role::element, sort);
}

Real Theory::auxiliary(Sort sort) { return new_own_unknown(Role::auxiliary, sort); }

Real Theory::the_length() {
  if (!length) assume(length.emplace(next_in_role(Role::length, Sort::whole)) >= 1);
  return *length;
}

Real Theory::next_position() {
  const Real n = the_length();
  Real i = next_in_role(Role::position, Sort::whole);
  assume(1 <= i && i <= n);
  return i;
}

AnyWord Theory::next_word(const WordKind& kind) {
  const Real n = the_length();
  if (given) {
    const AnyWord word = given_words.at(0);
    given_words.pop_front();
    return word;
  }
  const Real name = auxiliary(kind.entries == WordKind::elements ? Sort::element : Sort::whole);
  functions.push_back({name, kind});
  return {n, [name](const Real& j) { return compute(Step::applied, name, j); }};
}

void Theory::add_fact(RealVector subjects, const Formula& statement) {
  facts.push_back({std::move(subjects), !is_defined || statement});
}

void Theory::assume(const Formula& hypothesis) {
  require_own(*this, hypothesis);
  if (is_concrete(hypothesis) && hypothesis) return;
  if (NoHypotheses::depth > 0)
    refuse("a hint, a word or the term of a sum cannot assume anything: use RC_PRE in the body");
  if (borrowed) {
    show(hypothesis, {"a hypothesis of " + *borrowed + " may be false where it is used"});
    return;
  }
  if (has_no_unknowns()) throw UnmetHypothesis();
  hypotheses.push_back(!is_defined || hypothesis);
  witness.reset();
  few_values.clear();
}

Answer Theory::settle(const Formula& conclusion, unsigned effort, ProofStep about) {
  Answer answer{Answer::proved};
  if (!has_no_unknowns()) {
    answer = answer_to(conclusion, *this, effort);
  } else if (!conclusion) {
    answer = {Answer::refuted, Counterexample{numbers, {}}};
  }
  if (answer.verdict != Answer::proved && !unproved) {
    unproved = answer;
    failed_step = std::move(about);
    if (length) blame_a_need(*this, effort);
    failure = !(is_defined && conclusion);
  }
  return answer;
}

Answer Theory::prove(const Formula& conclusion, unsigned effort, ProofStep about) {
  require_own(*this, conclusion);
  // A word may be the caller's own, so what it asserts was never proved.
  if (borrowed && NoHypotheses::depth == 0) {
    hypotheses.push_back(!is_defined || conclusion);
    few_values.clear();
    return {Answer::proved};
  }
  ++obligations.asked;
  ++questions;
  Answer answer = settle(conclusion, effort, std::move(about));
  if (answer.verdict == Answer::proved) ++obligations.proved;
  return answer;
}

// A borrowed claim's hints are checked again, since its own proof may have had no use for them.
void Theory::show(const Formula& conclusion, ProofStep about) {
  require_own(*this, conclusion);
  if (is_concrete(conclusion) && conclusion) return;
  about.is_of_the_library = true;
  if (settle(conclusion, Solver::usual_effort, std::move(about)).verdict != Answer::proved)
    throw StepFailed(failed_step.what);
}

bool Theory::implies(const Formula& statement) {
  if (is_concrete(statement)) return statement;
  Query query = query_for(is_defined && !statement, Solver::usual_effort / 100);
  query.is_linear = true;
  query.is_relaxed = true;
  return ask_z3(z3, query).result == Search::none;
}

bool Theory::is_positive(const Real& x) {
  if (!positive_.contains(x) && implies(x > 0)) positive_.insert(x);
  return positive_.contains(x);
}

Query Theory::query_for(const Formula& statement, unsigned effort) {
  Query query{.statements = hypotheses,
              .unknowns = unknowns.size(),
              .bits = bits,
              .numbers = numbers,
              .is_every_precision = is_every_precision(),
              .effort = effort};
  query.statements.push_back(statement);
  if (!length) return query;
  query.has_a_length = true;

  // A split would ask a question of its own.
  const bool splits = std::exchange(splits_into_cases, false);
  add_facts_that_matter(query.statements, *this);
  std::ranges::copy(facts_about(functions, query.statements), std::back_inserter(query.statements));
  splits_into_cases = splits;
  return query;
}

void Theory::require(const SideCondition& side_condition) {
  needs.push_back(side_condition);
  is_defined = is_defined && side_condition.condition;
}

Real Theory::make(Step step, const Real& x, const Real& y, const Real& z) {
  // 1/2^-s = B + 2^-s, which is linear.
  if (step == Step::divide && step_of(y) == Step::grid_step)
    return compute(Step::multiply, x, compute(Step::largest, RealNode::of(y)->x) + y);
  if (std::optional<Real> better = rewritten(*this, step, x, y, z)) return *std::move(better);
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
