#include "harness/detail/proof.hpp"

#include <algorithm>

#include <rapidcheck/GenerationFailure.h>

#include "harness/detail/outcome.hpp"
#include "lib/model/detail/pass.hpp"
#include "prove/detail/earn.hpp"
#include "prove/detail/theory.hpp"

namespace lemmacheck::detail {
namespace {

// The same arithmetic, with no unknowns and no hypotheses.
Solver renewed(const Solver& solver) {
  const Theory& theory = solver.theory();
  if (theory.is_every_precision()) return Solver::every_precision(theory.numbers.precision());
  return Solver(theory.numbers);
}

// The case with this solver, and with its unknowns in place of the placeholders.
Values moved_to(const Solver& solver, const std::vector<Field>& fields, Earlier values) {
  Values moved(values.begin(), values.end());
  for (std::size_t i = 0; i < moved.size(); ++i) {
    if (fields[i].in_a_run) moved[i] = fields[i].in_a_run(solver, values.first(i), values[i]);
  }
  return moved;
}

// Only a placeholder may stand for an unknown. Any other would lose what it was computed from.
void require_plain_lists(const std::vector<Field>& fields, Earlier values) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto* number = std::any_cast<Real>(&values[i]);
    const auto* vector = std::any_cast<RealVector>(&values[i]);
    const bool is_known =
        (number == nullptr || is_concrete(*number)) && (vector == nullptr || is_concrete(*vector));
    if (!is_known && !fields[i].in_a_run)
      throw NotProved("the listed value " + fields[i].name +
                      " depends on s or on an unknown: compute it in the body");
  }
}

struct WhileRunning {
  explicit WhileRunning(RunningProof proof) { running_proofs.push_back(std::move(proof)); }
  WhileRunning(const WhileRunning&) = delete;
  ~WhileRunning() { running_proofs.pop_back(); }
};

void run_or_discard(const Body& body, const Values& values) {
  if (pass_observer() != nullptr) pass_observer()->on_restart();
  try {
    body(values);
  } catch (const UnmetHypothesis& error) {
    throw rc::GenerationFailure(error.what());
  }
}

Run ending_of(const Outcome& outcome) {
  if (outcome.discarded_by) return {Run::left_out, *outcome.discarded_by};
  if (!outcome.failure) return {Run::passed};
  const bool is_assertion = outcome.failure->kind == FailureKind::assertion;
  return {is_assertion ? Run::failed : Run::broke, outcome.failure->message};
}

// A plain case of the harness's own choice that cannot be decided says nothing either way.
Outcome observe_chosen_case(const Body& body, const Values& values) {
  return observe([&] {
    try {
      run_or_discard(body, values);
    } catch (const Undecided& error) {
      throw rc::GenerationFailure(error.what());
    }
  });
}

// Throws rc::GenerationFailure if the body leaves the case out.
Answer answer_on(Earlier values, const std::string& id, const Body& body,
                 const std::vector<Field>& fields) {
  const auto run_chosen_case = [&](const Solver& solver) {
    const WhileRunning running({id, solver});
    return ending_of(observe_chosen_case(body, moved_to(solver, fields, values)));
  };
  const Solver with_the_unknowns = renewed(solver_in(values));
  moved_to(with_the_unknowns, fields, values);  // it makes them, and they say what words to try
  if (std::optional<Answer> early = try_a_few_words(with_the_unknowns, run_chosen_case))
    return *std::move(early);

  std::optional<Outcome> own;  // of the case as it is given, which runs first
  Answer answer = earn(renewed(solver_in(values)), [&](const Solver& solver) {
    if (own) return run_chosen_case(solver);
    const WhileRunning running({id, solver});
    return ending_of(
        own.emplace(observe([&] { run_or_discard(body, moved_to(solver, fields, values)); })));
  });
  if (own->discarded_by && answer.verdict != Answer::refuted)
    throw rc::GenerationFailure(*own->discarded_by);
  add_tags(own->tags);
  return answer;
}

}  // namespace

thread_local std::optional<Values> proposed_case;
thread_local std::vector<RunningProof> running_proofs;

void require_proof(const Answer& answer) {
  if (answer.verdict == Answer::unknown) throw NotProved("not settled: " + answer.reason);
  if (answer.verdict == Answer::refuted)
    throw NotProved("the solver found a counterexample, which only a claim with proved_in can run");
}

bool is_shown(const Formula& conclusion, const std::string& step) {
  if (is_concrete(conclusion)) {
    ++obligations.stated;
    return conclusion;
  }
  require_proof(theory_of(conclusion).prove(conclusion, Solver::usual_effort, {step}));
  return true;
}

bool is_met(const Formula& hypothesis) {
  if (is_concrete(hypothesis)) return hypothesis;
  theory_of(hypothesis).assume(hypothesis);
  return true;
}

const Solver& solver_in(Earlier values) {
  const auto is_solver = [](const std::any& value) { return value.type() == typeid(Solver); };
  return std::any_cast<const Solver&>(*std::ranges::find_if(values, is_solver));
}

Body earning(std::string id, Body body, std::vector<Field> fields) {
  return [id = std::move(id), body = std::move(body), fields = std::move(fields)](Earlier values) {
    proposed_case.reset();
    require_plain_lists(fields, values);
    const Answer answer = answer_on(values, id, body, fields);
    if (answer.verdict == Answer::unknown) throw NotProved(answer.reason);
    if (answer.verdict == Answer::proved) return;

    // It runs once more, unobserved, so that the failure is the caller's to see.
    proposed_case = moved_to(plain_solver(*answer.counterexample), fields, values);
    run_or_discard(body, *proposed_case);
    throw NotProved("a plain case failed once, but not when it was run again");
  };
}

Body heeding_answers(Body body) {
  return [body = std::move(body)](Earlier values) {
    obligations = {};
    body(values);
    if (obligations.proved < obligations.asked)
      throw NotProved("the body dropped a solver's answer that was no proof");
  };
}

}  // namespace lemmacheck::detail
