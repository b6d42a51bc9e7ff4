#include "harness/detail/run_case.hpp"

#include <fmt/format.h>
#include <rapidcheck/GenerationFailure.h>

#include "harness/detail/search.hpp"
#include "lib/model/detail/pass.hpp"

namespace lemmacheck::detail {
namespace {

// Gives the field's name to the inputs that it has made.
void name_inputs(std::span<Input> inputs, const Field& field) {
  if (!field.is_the_length && !inputs.empty() && inputs.front().role == Input::length) {
    inputs.front().name = "n";
    inputs = inputs.subspan(1);
  }
  for (std::size_t k = 0; k < inputs.size(); ++k)
    inputs[k].name = inputs.size() == 1 ? field.name : fmt::format("{}[{}]", field.name, k);
}

// The first fields of the case, with this solver, and with its inputs in place of the placeholders.
Values moved_to(const Solver& solver, const std::vector<Field>& fields, Earlier values) {
  std::vector<Input>& inputs = ProofRun::current()->transcript.inputs;
  Values moved(values.begin(), values.end());
  for (std::size_t i = 0; i < moved.size(); ++i) {
    const std::size_t before = inputs.size();
    if (fields[i].in_a_run) moved[i] = fields[i].in_a_run(solver, values.first(i), values[i]);
    name_inputs(std::span(inputs).subspan(before), fields[i]);
  }
  return moved;
}

// For each word of the case that is unknown, its generator if it has one.
std::vector<WordSource> word_sources(const std::vector<Field>& fields, const Values& values) {
  std::vector<WordSource> sources;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!fields[i].in_a_run || values[i].type() != typeid(AnyWord) || !fields[i].is_open(values[i]))
      continue;
    WordSource& source = sources.emplace_back();
    if (!fields[i].examples) continue;
    source = [&, i](const Solver& solver, std::size_t length, std::uint64_t seed) {
      const rc::Gen<Word> words =
          fields[i].examples(moved_to(solver, fields, Earlier(values).first(i)));
      try {
        return std::optional(words(rc::Random(seed), static_cast<int>(length)).value());
      } catch (const rc::GenerationFailure&) {
        return std::optional<Word>();
      }
    };
  }
  return sources;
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
  outcome.is_for_every_step = result.is_for_every_step;
  outcome.open_scripts = std::move(result.open_scripts);
  outcome.theorem = std::move(result.theorem);
  if (claim.space.length_field) outcome.unbounded_length = std::move(result.unbounded_length);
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
          .has_a_length = claim.space.length_field ||
                          std::ranges::any_of(claim.space.fields, &Field::is_a_count),
          .effort = claim.spec.effort * Solver::usual_effort,
          .word_sources = word_sources(claim.space.fields, values)};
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
