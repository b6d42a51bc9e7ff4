#include "prove/proof_run.hpp"

#include "lib/detail/refuse.hpp"

namespace lemmacheck::detail {
namespace {

[[noreturn]] void refuse_foreign_unknowns() {
  refuse(
      "a proof has only the unknowns of its own run. These are from another Solver, or were kept "
      "from an earlier run, as in a static variable");
}

void require_met(bool is_met) {
  if (!is_met) throw UnmetHypothesis();
}

}  // namespace

ProofRun::ProofRun(Context& context, const Options& options)
    : context_(context), options_(options) {
  context_.owner = this;
}

ProofRun::~ProofRun() { context_.owner = nullptr; }

ProofRun* ProofRun::current() {
  RunContext& run = RunContext::current();
  return run.is_a_proof() ? dynamic_cast<ProofRun*>(&run) : nullptr;
}

ProofRun* ProofRun::of(const Context& context) {
  if (RunContext::current().is_a_proof() && context.owner != &RunContext::current())
    refuse_foreign_unknowns();
  return dynamic_cast<ProofRun*>(context.owner);
}

ProofRun* ProofRun::for_statement(const Formula& statement) {
  if (is_concrete(statement) || (has_argument(statement) && current() != nullptr)) return current();
  return of(Context::of(statement));
}

bool ProofRun::is_symbolic() const {
  return options_.given == nullptr && (!transcript.inputs.empty() || !is_concrete(context_.bits()));
}

Real ProofRun::next_number(Input::Role role, std::size_t alphabet) {
  if (traced_callbacks > 0)
    refuse("a hint, a word, a map or the term of a sum cannot make unknowns");
  Real value;
  if (options_.given == nullptr) {
    const bool is_whole = role == Input::length || role == Input::position || role == Input::count;
    value = role == Input::token ? context_.new_token()
                                 : context_.new_input(is_whole ? Sort::whole : Sort::element);
  } else if (numbers_given_ < options_.given->values.size()) {
    value = options_.given->values[numbers_given_++];
  }
  transcript.inputs.push_back({role, value, {.alphabet = alphabet}});
  return value;
}

Real ProofRun::length() {
  if (!length_) require_met(assume(length_.emplace(next_number(Input::length)) >= 1));
  return *length_;
}

Real ProofRun::next_position() {
  const Real n = length();
  Real i = next_number(Input::position);
  require_met(assume(1 <= i && i <= n));
  return i;
}

Real ProofRun::next_count() {
  length();  // the search for concrete cases goes by a length, even if the body has no use for one
  Real count = next_number(Input::count);
  require_met(assume(count >= 0));
  return count;
}

AnyWord ProofRun::next_word(const WordKind& kind) {
  const Real n = length();
  if (options_.given != nullptr) return options_.given->words.at(words_given_++);
  const Real name = context_.new_word(kind);
  transcript.inputs.push_back({Input::word, name, kind});
  return word_of(n, name);
}

// A callback is called at other positions, and another number of times, than its formula is.
bool ProofRun::record(Event event) {
  if (traced_callbacks == 0) {
    transcript.events.push_back(std::move(event));
    return true;
  }
  if (!event.is_precondition || !is_literally(event.statement, 1))
    refuse("a hint, a word, a map or the term of a sum cannot {} anything: do that in the body",
           event.is_precondition ? "assume" : "assert");
  return false;
}

bool ProofRun::assume(const Formula& precondition) {
  const Formula stated = transcript.events.size() == options_.unmet_event && traced_callbacks == 0
                             ? Formula(false)
                             : precondition;
  if (!record({true, stated})) return true;
  if (is_concrete(stated)) return stated;
  context_.assume(stated);
  return true;
}

bool ProofRun::conclude(const Formula& conclusion, const std::string& step, RealVector values) {
  if (!record({false, conclusion, step, std::move(values)})) return true;
  if (options_.given == nullptr) context_.conclude(conclusion, {Purpose::assertion, step});
  return !is_concrete(conclusion) || conclusion.is(true);
}

Answer ProofRun::ask(const Formula& conclusion, const std::function<Answer()>& solve) {
  if (!record({false, conclusion, "an answer of the solver"})) return {Answer::proved};
  // Only a run in which every answer was a proof is replayed.
  if (options_.replayed != nullptr) context_.conclude(conclusion, {});
  Answer answer = options_.replayed != nullptr ? Answer{Answer::proved} : solve();
  if (answer.verdict != Answer::proved && !transcript.unproved_answer)
    transcript.unproved_answer = answer;
  return answer;
}

const Theorem& ProofRun::lemma(const std::function<Theorem()>& prove) {
  const std::size_t k = transcript.lemmas.size();
  const bool is_replayed = options_.replayed != nullptr && k < options_.replayed->lemmas.size();
  return transcript.lemmas.emplace_back(is_replayed ? options_.replayed->lemmas[k] : prove());
}

void ProofRun::on_refusal(const std::string& message) {
  if (transcript.refusal.empty()) transcript.refusal = message;
}

void ProofRun::on_side_condition(const std::shared_ptr<Scope>& scope) {
  if (scope.get() != &context_) refuse_foreign_unknowns();
}

void SolverAudit::require_only_proofs() {
  if (has_unproved_answer)
    throw NotProved(
        "the body dropped a solver's answer that was no proof. To test a solver's answers, write a "
        "test that is no claim");
  for (const std::shared_ptr<Scope>& scope : std::exchange(scopes_, {})) {
    const auto context = std::dynamic_pointer_cast<Context>(scope);
    if (!context || context->theorem()) continue;
    if (const Answer answer = solver_for(context).prove(true); answer.verdict != Answer::proved)
      throw NotProved(
          "something that the body computed from a solver's unknowns may have no value: " +
          answer.reason);
  }
}

}  // namespace lemmacheck::detail
