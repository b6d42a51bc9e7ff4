#include "harness/detail/run_case.hpp"

#include <rapidcheck/GenerationFailure.h>

#include "harness/detail/search.hpp"
#include "lib/model/detail/pass.hpp"

namespace lemmacheck::detail {
namespace {

// The case with this solver, and with its unknowns in place of the placeholders.
Values moved_to(const Solver& solver, const std::vector<Field>& fields, Earlier values) {
  Values moved(values.begin(), values.end());
  for (std::size_t i = 0; i < moved.size(); ++i) {
    if (fields[i].in_a_run) moved[i] = fields[i].in_a_run(solver, values.first(i), values[i]);
  }
  return moved;
}

// Only a placeholder may stand for an unknown. Any other value would lose what it was computed
// from. Whatever its type is, it cannot be saved then.
void require_concrete_lists(const std::vector<Field>& fields, Earlier values) {
  bool follows_the_solver = false;
  for (std::size_t i = 0; i < values.size(); ++i) {
    follows_the_solver = follows_the_solver || fields[i].in_a_run;
    try {
      if (follows_the_solver && !fields[i].in_a_run) saved_text(fields[i], values[i]);
    } catch (const std::invalid_argument&) {
      throw NotProved("the listed value " + fields[i].name +
                      " depends on s or on an unknown: compute it in the body");
    }
  }
}

Ending::Kind kind_of(const Outcome& outcome) {
  if (outcome.discarded_by) return Ending::left_out;
  if (!outcome.failure) return Ending::passed;
  return outcome.failure->kind == FailureKind::assertion ? Ending::failed : Ending::broke;
}

Ending run_once(const RegisteredClaim& claim, const Values& values, const Solver& solver,
                CaseOutcome& latest) {
  if (PassObserver* observer = RunContext::current().observer) observer->on_restart();
  bool is_undecided = false;
  static_cast<Outcome&>(latest) = observe([&] {
    try {
      claim.body(latest.concrete_case.emplace(moved_to(solver, claim.space.fields, values)));
    } catch (const UnmetHypothesis& error) {
      throw rc::GenerationFailure(error.what());
    } catch (const Undecided&) {
      is_undecided = true;
      throw;
    }
  });
  return {is_undecided ? Ending::undecided : kind_of(latest),
          latest.failure ? latest.failure->message : latest.discarded_by.value_or("")};
}

CaseOutcome run_proof(const RegisteredClaim& claim, const Values& values, bool keeps_scripts) {
  CaseOutcome latest;
  std::optional<std::vector<std::string>> tags;  // of the first run
  ProofResult result;
  CaseOutcome outcome{observe([&] {
    ProofTask task = proof_task(claim, values, latest);
    task.keeps_scripts = keeps_scripts;
    task.body = [&, body = task.body](const Solver& solver) {
      Ending ending = body(solver);
      if (!tags) tags = latest.tags;
      return ending;
    };
    result = check_proof(task);
    if (result.kind == ProofResult::left_out) throw rc::GenerationFailure(result.reason);
    if (result.kind != ProofResult::refuted && !result.theorem) throw NotProved(result.reason);
  })};
  if (result.kind == ProofResult::refuted) return latest;
  outcome.tags = tags.value_or(outcome.tags);
  outcome.theorem = std::move(result.theorem);
  outcome.unbounded_length = std::move(result.unbounded_length);
  return outcome;
}

}  // namespace

ProofTask proof_task(const RegisteredClaim& claim, const Values& values, CaseOutcome& latest) {
  const Solver& solver = solver_in(values);
  if (!context_of(solver).variables().empty() || !context_of(solver).hypotheses().empty())
    throw NotProved(
        "proved_in takes only the arithmetic of its solver, and this one has unknowns or "
        "preconditions: state those with with_unknown and RC_PRE");
  require_concrete_lists(claim.space.fields, values);
  return {.arithmetic = solver,
          .body = [&](const Solver& own) { return run_once(claim, values, own, latest); },
          .names = {claim.spec.id},
          .has_a_length = claim.space.length_field.has_value()};
}

CaseOutcome run_case(const RegisteredClaim& claim, const Values& values, bool keeps_scripts) {
  SolverAudit audit;
  const auto run_and_audit = [&] {
    claim.body(values);
    audit.require_only_proofs();
  };
  CaseOutcome outcome = claim.space.has_solver ? run_proof(claim, values, keeps_scripts)
                                               : CaseOutcome{observe(run_and_audit)};
  outcome.statistics = audit.statistics;
  return outcome;
}

}  // namespace lemmacheck::detail
