#include "prove/solver.hpp"

#include "lib/detail/refuse.hpp"
#include "prove/proof_run.hpp"
#include "prove/search/concrete_cases.hpp"
#include "prove/search/messages.hpp"
#include "prove/search/thorough.hpp"

namespace lemmacheck {
namespace detail {
namespace {

Answer refutation_of(const Obligation& obligation, const smt::Result& found,
                     const Context& context) {
  const SideCondition* unmet = unmet_side_condition(obligation, found);
  return {Answer::refuted, case_of(found, context), unmet != nullptr ? unmet->fault : ""};
}

Answer answer_to(const Formula& conclusion, Context& context, unsigned effort) {
  if (const std::optional<std::size_t> open =
          first_unproved(context, effort, Tactics::thorough).obligation)
    return {.reason = "not proved: " + doubt_of(context.obligation(*open).purpose)};

  std::optional<Answer> failure;
  context.conclude_if_proved(conclusion, [&](Obligation& obligation) {
    const Settlement result = settle(context, obligation.goal, effort, Tactics::thorough);
    if (obligation.goal.is_proved()) return;
    const bool is_a_case = result.status == smt::Result::satisfiable && !context.has_whole_inputs();
    failure =
        is_a_case ? refutation_of(obligation, result, context) : Answer{.reason = result.reason};
  });
  if (failure) return *failure;
  // A proof runs concrete cases of its own to show that its preconditions can be met.
  if (context.owner == nullptr) {
    const smt::Result witness = find_witness(context, effort);
    if (witness.status != smt::Result::satisfiable) return {.reason = why_no_witness(witness)};
  }
  const std::optional<Theorem> theorem = context.theorem();
  return {theorem && theorem->exceptions().empty() ? Answer::proved : Answer::unknown};
}

bool is_proved_at_once(const Solver& solver, const Formula& conclusion) {
  const Answer answer = solver.prove(conclusion);
  if (answer.verdict == Answer::unknown) throw NotProved("not settled: " + answer.reason);
  if (answer.verdict == Answer::refuted)
    throw NotProved("the solver found a counterexample, which only a claim with proved_in can run");
  return true;
}

}  // namespace

Context& context_of(const Solver& solver) { return *solver.context_; }
Solver solver_for(std::shared_ptr<Context> context) { return Solver(std::move(context)); }

bool is_met(const Formula& precondition) {
  if (ProofRun* run = ProofRun::for_statement(precondition)) return run->assume(precondition);
  if (is_concrete(precondition)) return precondition;
  Context::of(precondition).assume(precondition);
  return true;
}

bool is_shown(const Formula& conclusion, const std::string& step, std::span<const Real> actual,
              std::span<const Real> expected) {
  if (ProofRun* run = ProofRun::for_statement(conclusion)) {
    RealVector values(actual.begin(), actual.end());
    values.insert(values.end(), expected.begin(), expected.end());
    return run->conclude(conclusion, step, std::move(values));
  }
  if (is_concrete(conclusion)) return conclusion;
  return is_proved_at_once(solver_for(Context::of(conclusion).shared_from_this()), conclusion);
}

bool is_shown(const Solver& solver, const Formula& conclusion, const std::string& step,
              std::span<const Real> actual, std::span<const Real> expected) {
  if (ProofRun::of(context_of(solver)) != nullptr || (is_concrete(conclusion) && !conclusion))
    return is_shown(conclusion, step, actual, expected);
  return is_proved_at_once(solver, conclusion);
}

}  // namespace detail

using detail::ProofRun;

Solver::Solver(std::shared_ptr<detail::Context> context)
    : NumberSystem(context->numbers()), context_(std::move(context)) {
  if (is_fixed()) static_cast<NumberSystem&>(*this) = and_above(context_->bits());
}

Solver::Solver(const NumberSystem& numbers) : Solver(detail::Context::create(numbers, {})) {}

Solver Solver::every_precision(int least) {
  return Solver(detail::Context::create(fixed(least), {.is_every_precision = true}));
}

RealVector Solver::unknowns(std::size_t count) const {
  ProofRun* run = ProofRun::of(*context_);
  RealVector x;
  while (x.size() < count) {
    x.push_back(run != nullptr ? run->next_number(detail::Input::element)
                               : context_->new_input(detail::Sort::element));
  }
  return x;
}

RealVector Solver::tokens(std::size_t count, std::size_t symbols) const {
  if (symbols == 0) detail::refuse("a token needs an alphabet of at least one symbol");
  ProofRun* run = ProofRun::of(*context_);
  RealVector x;
  while (x.size() < count) {
    x.push_back(run != nullptr ? run->next_number(detail::Input::token, symbols)
                               : context_->new_token());
  }
  assume(are_symbols(x, symbols));
  return x;
}

void Solver::assume(const Formula& precondition) const {
  if (ProofRun* run = ProofRun::of(*context_)) {
    if (!run->assume(precondition)) throw detail::UnmetHypothesis();
    return;
  }
  const bool has_unknowns =
      !context_->variables().empty() || !detail::is_concrete(context_->bits());
  if (!has_unknowns && detail::is_concrete(precondition) && !precondition)
    throw detail::UnmetHypothesis();
  context_->assume(precondition);
}

Answer Solver::prove(const Formula& conclusion, unsigned effort) const {
  if (ProofRun* run = ProofRun::of(*context_))
    return run->ask(conclusion, [&] { return detail::answer_to(conclusion, *context_, effort); });
  Answer answer = detail::answer_to(conclusion, *context_, effort);
  if (auto* audit = dynamic_cast<detail::SolverAudit*>(&detail::RunContext::current()))
    audit->has_unproved_answer |= answer.verdict != Answer::proved;
  return answer;
}

std::optional<Counterexample> Solver::counterexample(const Formula& conclusion) const {
  Answer answer = prove(conclusion);
  if (answer.verdict == Answer::unknown) throw std::runtime_error("not settled: " + answer.reason);
  return std::move(answer.counterexample);
}

}  // namespace lemmacheck
