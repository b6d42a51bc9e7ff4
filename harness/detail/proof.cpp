#include "harness/detail/proof.hpp"

#include <algorithm>

#include <rapidcheck/GenerationFailure.h>

#include "harness/detail/outcome.hpp"
#include "lib/model/detail/passes.hpp"
#include "lib/prove/detail/earn.hpp"
#include "lib/prove/detail/theory.hpp"

namespace lemmacheck::detail {
namespace {

// The same arithmetic, with no unknowns and no hypotheses.
Solver renewed(const Solver& solver) {
  const Theory& theory = solver.theory();
  if (theory.is_every_precision()) return Solver::every_precision(theory.numbers.precision());
  return Solver(theory.numbers);
}

// The case with this solver, and with its unknowns in place of the placeholders.
Values moved_to(const Solver& solver, Earlier values) {
  Values moved(values.begin(), values.end());
  for (std::any& value : moved) {
    const auto* number = std::any_cast<Real>(&value);
    const auto* vector = std::any_cast<RealVector>(&value);
    if (value.type() == typeid(Solver)) {
      value = solver;
    } else if (number != nullptr && !number->is_known()) {
      value = solver.unknowns(1).front();
    } else if (vector != nullptr && !vector->is_known()) {
      value = solver.unknowns(vector->size());
    }
  }
  return moved;
}

// Only a placeholder may stand for an unknown. Any other would lose what it was computed from.
void require_plain_lists(const std::vector<Field>& fields, Earlier values) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto* number = std::any_cast<Real>(&values[i]);
    const auto* vector = std::any_cast<RealVector>(&values[i]);
    const bool is_known =
        (number == nullptr || number->is_known()) && (vector == nullptr || vector->is_known());
    if (!is_known && fields[i].is_open == nullptr)
      throw NotProved("the listed value " + fields[i].name +
                      " depends on s or on an unknown: compute it in the body");
  }
}

void run_or_discard(const Body& body, const Values& values) {
  if (pass_observer != nullptr) pass_observer->on_restart();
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

}  // namespace

thread_local std::optional<Values> proposed_case;

void require_proof(const Answer& answer) {
  if (answer.verdict == Answer::unknown) throw NotProved("not settled: " + answer.reason);
  if (answer.verdict == Answer::refuted)
    throw NotProved("the solver found a counterexample, which only a claim with proved_in can run");
}

bool is_shown(const Formula& conclusion) {
  if (conclusion.is_known()) {
    ++obligations.stated;
    return conclusion;
  }
  require_proof(theory_of(conclusion).prove(conclusion, Solver::usual_effort));
  return true;
}

bool is_met(const Formula& hypothesis) {
  if (hypothesis.is_known()) return hypothesis;
  theory_of(hypothesis).assume(hypothesis);
  return true;
}

const Solver& solver_in(Earlier values) {
  const auto is_solver = [](const std::any& value) { return value.type() == typeid(Solver); };
  return std::any_cast<const Solver&>(*std::ranges::find_if(values, is_solver));
}

Body earning(Body body, std::vector<Field> fields) {
  return [body = std::move(body), fields = std::move(fields)](Earlier values) {
    proposed_case.reset();
    require_plain_lists(fields, values);
    std::optional<Outcome> own;  // of the case as it is given, which runs first
    const Answer answer = earn(renewed(solver_in(values)), [&](const Solver& solver) {
      const Values moved = moved_to(solver, values);
      if (own) return ending_of(observe_chosen_case(body, moved));
      return ending_of(own.emplace(observe([&] { run_or_discard(body, moved); })));
    });
    if (own->discarded_by && answer.verdict != Answer::refuted)
      throw rc::GenerationFailure(*own->discarded_by);
    add_tags(own->tags);
    if (answer.verdict == Answer::unknown) throw NotProved(answer.reason);
    if (answer.verdict == Answer::proved) return;

    // It runs once more, unobserved, so that the failure is the caller's to see.
    proposed_case = moved_to(plain_solver(*answer.counterexample), values);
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
