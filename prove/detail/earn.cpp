#include "prove/detail/earn.hpp"

#include <utility>

#include <fmt/format.h>

#include "prove/detail/obligations.hpp"
#include "prove/detail/plain_cases.hpp"
#include "prove/detail/word_cases.hpp"

namespace lemmacheck::detail {
namespace {

Answer unsettled(std::string reason) { return {Answer::unknown, {}, std::move(reason)}; }

// Why a run that passed shows nothing, if that is so.
std::optional<std::string> flaw_of(const Theory& theory, bool has_refusal) {
  if (has_refusal)
    return "the body caught the exception that says that code cannot branch on an unknown";
  if (obligations.asked != theory.questions)
    return "the body asks another Solver than its own, whose proof would not be checked";
  if (theory.unproved) {
    const bool is_refuted = theory.unproved->verdict == Answer::refuted;
    return std::string("the body dropped the solver's answer, which was ") +
           (is_refuted ? "a counterexample" : "unknown") + ": assert with expect_true";
  }
  if (obligations.asked + obligations.stated == 0) {
    return "the proof has no obligation: state one with expect_true or expect_equal, "
           "or leave the case out with RC_PRE";
  }
  return {};
}

// One run, and what is wrong with it if it passed.
struct AuditedRun : Run {
  std::optional<std::string> flaw;

  AuditedRun(const Solver& solver, const ProofBody& body) {
    obligations = {};
    struct Refusals : RunContext {
      void on_refusal(const std::string& /*message*/) override { has_any = true; }
      bool has_any = false;
    } refusals;
    Run::operator=(body(solver));
    if (ending == passed) flaw = flaw_of(solver.theory(), refusals.has_any);
  }
  bool has_failed() const { return ending == failed || ending == broke; }
};

// Why the solver's work is no proof, although no plain case fails.
std::string doubt_about(const Theory& theory, const Run& run) {
  if (!theory.unproved)
    return "not settled: the body fails on unknowns, but on none of its plain cases: " +
           run.message;
  const Answer& answer = *theory.unproved;
  if (theory.failed_step.is_of_the_library) return "not proved: " + theory.failed_step.what;
  if (answer.verdict == Answer::unknown) return "not settled: " + answer.reason;
  if (answer.reason.empty())
    return "not settled: the solver's counterexample does not fail when it is run";
  return "not proved: the body computes something that has no value in " +
         answer.counterexample->numbers.name() + " arithmetic, since " + answer.reason;
}

// The questions that look for plain cases are no part of the proof.
struct OutsideTheProof {
  OutsideTheProof() = default;
  OutsideTheProof(const OutsideTheProof&) = delete;
  ~OutsideTheProof() { settled_questions = kept; }
  std::vector<std::string>* kept = std::exchange(settled_questions, nullptr);
};

std::string doubt_about_a_step(const Theory& theory, const Suspects& suspects) {
  std::string text = "not proved: " + theory.failed_step.what;
  if (!suspects.place.empty()) text += " (" + suspects.place + ')';
  if (!theory.unproved->reason.empty()) text += ". " + theory.unproved->reason;
  return text + ". No word was found on which the claim fails";
}

// What some words show when they are run.
struct WordRuns {
  std::optional<Answer> ending;  // set if one of them settles the matter
  std::size_t longest = 0;       // that passed
};

WordRuns run_words(const std::vector<Counterexample>& cases, const Theory& theory,
                   const ProofBody& body) {
  WordRuns runs;
  for (const Counterexample& values : cases) {
    const AuditedRun plain(plain_solver(values), body);
    const auto fails_alike = [&](const Counterexample& smaller) {
      return body(plain_solver(smaller)).ending == plain.ending;
    };
    if (plain.has_failed()) return {Answer{Answer::refuted, shrunk(values, theory, fails_alike)}};
    if (plain.flaw) return {unsettled("on plain numbers, " + *plain.flaw)};
    if (plain.ending == Run::passed)
      runs.longest = std::max(runs.longest, length_of(values, theory));
  }
  return runs;
}

Answer answer_on_words(Theory& theory, bool is_solved, const Run& run, const ProofBody& body) {
  constexpr std::size_t cases_beside_a_proof = 16;
  constexpr std::size_t cases_in_a_search = 400;
  const auto [ending, longest] = run_words(
      word_cases(theory, is_solved ? cases_beside_a_proof : cases_in_a_search), theory, body);
  if (ending) return *ending;
  const Suspects suspects = theory.unproved ? suspects_of(theory) : Suspects();
  if (const WordRuns runs = run_words(suspects.cases, theory, body); runs.ending)
    return *runs.ending;

  if (!is_solved)
    return unsettled(theory.unproved ? doubt_about_a_step(theory, suspects)
                                     : doubt_about(theory, run));
  if (longest == 0)
    return unsettled("no word could be found that meets the hypotheses when it is run");
  if (has_a_longest_word(theory))
    return unsettled(
        "only words up to some length meet the hypotheses, so this is no proof for every length");
  if (longest < long_length)
    return unsettled(fmt::format(
        "no word of {} positions or more could be found that meets the hypotheses", long_length));
  return {Answer::proved};
}

}  // namespace

Solver plain_solver(const Counterexample& values) {
  Solver solver(values.numbers);
  solver.theory().given.emplace(values.values.begin(), values.values.end());
  solver.theory().given_words.assign(values.words.begin(), values.words.end());
  return solver;
}

std::optional<Answer> try_a_few_words(const Solver& solver, const ProofBody& body) {
  Theory& theory = solver.theory();
  if (!theory.length) return {};
  return run_words(random_word_cases(theory), theory, body).ending;
}

Answer earn(const Solver& solver, const ProofBody& body) {
  Theory& theory = solver.theory();
  const AuditedRun run(solver, body);
  if (run.flaw) return unsettled(*run.flaw);
  if (theory.has_no_unknowns() && run.has_failed())
    return {Answer::refuted, Counterexample{theory.numbers, {}}};
  // A case that is left out may have computed something with no value before that.
  if (run.ending == Run::left_out && !theory.needs.empty()) {
    Answer earlier = solver.prove(true);
    if (theory.length && earlier.verdict != Answer::proved)
      return answer_on_words(theory, false, run, body);
    if (earlier.counterexample &&
        AuditedRun(plain_solver(*earlier.counterexample), body).has_failed())
      return earlier;
  }
  if (run.ending == Run::left_out || (run.ending == Run::broke && !theory.unproved))
    return unsettled(run.message);
  if (theory.has_no_unknowns()) return {Answer::proved};

  // What was computed after the last obligation must have a value too.
  const bool is_solved =
      run.ending == Run::passed &&
      theory.prove(true, Solver::usual_effort, {"something may have no value"}).verdict ==
          Answer::proved;
  const OutsideTheProof from_here;
  if (theory.length) return answer_on_words(theory, is_solved, run, body);

  if (theory.unproved && theory.unproved->counterexample) {
    const Counterexample& proposed = *theory.unproved->counterexample;
    if (AuditedRun(plain_solver(proposed), body).has_failed()) return {Answer::refuted, proposed};
  }
  bool has_passed_a_case = false;
  for (const Counterexample& values : plain_cases(theory)) {
    const AuditedRun plain(plain_solver(values), body);
    if (plain.has_failed()) return {Answer::refuted, values};
    if (plain.flaw) return unsettled("on plain numbers, " + *plain.flaw);
    has_passed_a_case = has_passed_a_case || plain.ending == Run::passed;
  }
  if (!is_solved) return unsettled(doubt_about(theory, run));
  if (!has_passed_a_case)
    return unsettled("no concrete case could be found that meets the hypotheses when it is run");
  return {Answer::proved};
}

}  // namespace lemmacheck::detail
