#include "prove/check_proof.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "prove/concrete_runs.hpp"
#include "prove/search/messages.hpp"
#include "prove/search/unrolling.hpp"
#include "prove/transcripts.hpp"
#include "prove/unbounded_length.hpp"

namespace lemmacheck::detail {
namespace {

// Z3 is asked for longer words only once every tactic has failed.
constexpr std::size_t longest_quick_suspect = 8;
constexpr std::ptrdiff_t most_suspects = 32;
constexpr const char* give_a_generator = "Give with_word a generator of such words";

class ProofCheck {
 public:
  explicit ProofCheck(const ProofTask& task)
      : task_(task),
        context_(
            Context::create(context_of(task.arithmetic).numbers(),
                            {.is_every_precision = !is_concrete(context_of(task.arithmetic).bits()),
                             .keeps_scripts = task.keeps_scripts,
                             .limits = task.limits})),
        // The symbolic run comes first, so that no concrete run can leave anything for it.
        first_(run_body(task, context_, {})),
        concrete_(task, *context_, inputs()) {
    context_->conclude_side_conditions();
    context_->stop_rewriting();
  }

  ProofResult as_a_lemma() {
    if (first_.is_left_out()) return {ProofResult::left_out};
    if (const Unproved open = first_unproved(*context_, task_.effort); open.obligation)
      return unsettled(doubt_about(*context_, open, inputs()));
    if (first_.ending.kind != Ending::passed) return unsettled(first_.ending.message);
    Theorem theorem = context_->theorem().value();
    return {.kind = ProofResult::proved, .theorem = std::move(theorem)};
  }

  ProofResult as_a_claim() {
    if (!first_.is_symbolic && !first_.came_to_its_end()) return {ProofResult::refuted};
    if (const auto flaw = flaw_of_the_symbolic_run(task_, context_, first_))
      return unsettled(*flaw);
    // Most false claims about every length fail on a short word, which a run shows sooner than Z3.
    if (context_->has_whole_inputs()) {
      if (auto result = concrete_.try_random_words()) return *result;
    }

    Unproved open = first_unproved(*context_, task_.effort, Tactics::direct);
    if (open.obligation) {
      if (auto result = concrete_.try_suspects(open, longest_quick_suspect)) return *result;
      if (open.result.by_bounds) return not_covered(open);
      const bool has_a_length = context_->has_whole_inputs();
      if (!has_a_length ||
          !fails_on_a_short_word(*context_, inputs(), context_->goal(*open.obligation))) {
        // The tactics take longest on a claim that is false.
        if (auto result = has_a_length ? concrete_.try_likely_failures(open) : std::nullopt)
          return *result;
        open = first_unproved(*context_, task_.effort, Tactics::thorough);
      }
    }
    if (open.obligation || first_.ending.kind == Ending::failed ||
        first_.transcript.unproved_answer)
      return refutation_or_doubt(open);
    if (first_.is_left_out()) return {ProofResult::left_out, first_.ending.message};
    if (first_.ending.kind != Ending::passed) return unsettled(first_.ending.message);
    return confirmed(context_->theorem().value());
  }

 private:
  const Inputs& inputs() const { return first_.transcript.inputs; }

  ProofResult not_proved(const Unproved& open) {
    std::string reason =
        doubt_about(*context_, open, inputs()) + ". No case was found on which the claim fails";
    if (const std::optional<std::size_t> length = concrete_.too_long())
      reason += fmt::format(", but a word of {} positions would take too long to run", *length);
    ProofResult result = unsettled(reason + '.' + advice_about(*context_, open, inputs()));
    for (std::size_t k = *open.obligation; task_.keeps_scripts && k < context_->obligations();
         ++k) {
      Goal& goal = context_->goal(k);
      if (k > *open.obligation) settle(*context_, goal, task_.effort, Tactics::direct);
      if (!goal.is_proved()) result.open_scripts.push_back(open_script_of(goal.problem()));
    }
    return result;
  }

  // For a goal that bounds have not proved, and whose counterexample, if any, passed when it was
  // run.
  ProofResult not_covered(const Unproved& open) {
    const bounds::Outcome& outcome = open.result.by_bounds.value();
    if (open.result.status == smt::Result::satisfiable && context_->has_rounding_errors())
      return unsettled(fmt::format(
          "not settled: the statement passes when it is run at {}, but a number there is too "
          "large for the bounds on rounding errors",
          text_of(open.result.values)));
    if (open.result.status == smt::Result::satisfiable) return refutation_or_doubt(open);
    // The last of the undecided inputs is the most likely to fail.
    for (const RealVector& input :
         std::views::reverse(outcome.inputs) | std::views::take(most_suspects)) {
      if (auto result = concrete_.try_input(input)) return *result;
    }
    if (first_.ending.kind != Ending::passed) return refutation_or_doubt(open);

    const std::string place =
        outcome.loosest ? place_in_the_body(task_, context_, first_, outcome.loosest->source) : "";
    return {.reason = doubt_about_bounds(*context_, open, inputs(), place),
            .settled = outcome.settled};
  }

  ProofResult refutation_or_doubt(const Unproved& open) {
    const std::optional<Answer>& answer = first_.transcript.unproved_answer;
    if (answer && answer->counterexample) {
      if (auto result = concrete_.try_cases({*answer->counterexample})) return *result;
    }
    if (open.obligation) {
      if (auto result = concrete_.try_suspects(open)) return *result;
    }
    const smt::Result witness = find_witness(*context_, task_.effort);
    if (auto result = concrete_.try_within_preconditions(witness, Breadth::search)) return *result;
    if (auto result = open.obligation ? concrete_.try_long_words(open) : std::nullopt)
      return *result;
    const bool stopped_before_it =
        first_.ending.kind == Ending::broke &&
        (!open.obligation ||
         context_->obligation(*open.obligation).purpose.kind == Purpose::side_conditions);
    if (stopped_before_it) return unsettled(first_.ending.message);
    if (open.obligation) return not_proved(open);
    return unsettled(
        "not settled: the body fails on unknowns, but on none of its concrete cases: " +
        first_.ending.message);
  }

  // The theorem is true. What remains is whether it says anything, and says it of this body.
  ProofResult confirmed(Theorem theorem) {
    if (!states(theorem, first_.transcript))
      return unsettled("the kernel's theorem is not what the body states");
    ProofResult result{.kind = ProofResult::proved, .theorem = std::move(theorem)};
    if (!first_.is_symbolic) return result;
    if (auto failure = concrete_.try_exceptions(*result.theorem)) return *failure;
    smt::set_deadline(context_->session(), {});  // a proof that came in time is not given up

    const smt::Result witness = find_witness(*context_, task_.effort);
    if (witness.status != smt::Result::satisfiable && !context_->has_whole_inputs())
      return unsettled(why_no_witness(witness));
    if (auto failure = concrete_.try_within_preconditions(witness, Breadth::check)) return *failure;

    const FollowsTheProof follows(*context_, first_.transcript);
    std::vector<Counterexample> passed;
    for (const auto& [values, run] : concrete_.finished()) {
      if (const auto flaw = follows.flaw_of(run.transcript, run.is_left_out(), values))
        return unsettled("on concrete inputs, " + *flaw);
      if (!run.is_left_out()) passed.push_back(values);
    }
    if (context_->has_whole_inputs()) return for_every_length(std::move(result), passed);
    if (passed.empty())
      return unsettled(
          "no concrete case could be found that meets the preconditions when it is run");
    return result;
  }

  ProofResult for_every_length(ProofResult result, const std::vector<Counterexample>& passed) {
    if (passed.empty())
      return unsettled(
          fmt::format("no word could be found that meets the preconditions when it is run. {}",
                      give_a_generator));
    const auto is_unbounded = [&](const Real& count) {
      if (!is_concrete(count))
        result.unbounded_length = prove_unbounded_length(*result.theorem, inputs(), passed, count);
      return result.unbounded_length.has_value();
    };
    result.is_for_every_step = std::ranges::any_of(first_.transcript.steps, is_unbounded);
    if (!result.is_for_every_step) is_unbounded(unknown_length(inputs()));
    if (!result.unbounded_length && is_bounded(*context_, unknown_length(inputs())))
      return unsettled(
          "only words up to some length meet the preconditions, so this is no proof for every "
          "length");
    const auto is_long = [&](const Counterexample& each) {
      return length_of(each, inputs()) >= long_length;
    };
    if (std::ranges::none_of(passed, is_long))
      return unsettled(fmt::format(
          "no word of {} positions or more could be found that meets the preconditions. {}",
          long_length, give_a_generator));
    return result;
  }

  // The checks between the runs look inside formulas, which a body may not do. So they have a
  // context of their own, also when the body of another proof has asked for this one as a lemma.
  RunContext between_the_runs_;
  const ProofTask& task_;
  std::shared_ptr<Context> context_;
  BodyRun first_;
  ConcreteRuns concrete_;
};

}  // namespace

ProofResult check_proof(const ProofTask& task) { return ProofCheck(task).as_a_claim(); }
ProofResult prove_lemma(const ProofTask& task) { return ProofCheck(task).as_a_lemma(); }

}  // namespace lemmacheck::detail
