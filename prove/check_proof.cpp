#include "prove/check_proof.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "lib/detail/refuse.hpp"
#include "prove/kernel/scans.hpp"
#include "prove/search/concrete_words.hpp"
#include "prove/search/messages.hpp"
#include "prove/search/pace.hpp"
#include "prove/search/unrolling.hpp"
#include "prove/search/word_shrinking.hpp"
#include "prove/transcripts.hpp"
#include "prove/unbounded_length.hpp"

namespace lemmacheck::detail {
namespace {

// Longer words are tried only once every tactic has failed.
constexpr std::size_t longest_quick_suspect = 8;
constexpr std::ptrdiff_t most_suspects = 32;
constexpr double seconds_for_shrinking = 3;
constexpr const char* give_a_generator = "Give with_word a generator of such words";

ProofResult unsettled(std::string reason) { return {.reason = std::move(reason)}; }

struct Run {
  Ending ending;
  Transcript transcript;
  bool is_symbolic = false;

  bool has_failed() const { return ending.kind == Ending::failed || ending.kind == Ending::broke; }
  bool came_to_its_end() const {
    return ending.kind == Ending::passed || ending.kind == Ending::left_out;
  }
};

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
        first_(run(context_, {})) {
    context_->conclude_side_conditions();
    context_->stop_rewriting();
  }

  ProofResult as_a_lemma() {
    if (first_.ending.kind == Ending::left_out) return {ProofResult::left_out};
    if (const Unproved open = first_unproved(*context_, task_.effort); open.obligation)
      return unsettled(doubt_about(*context_, open, inputs()));
    if (first_.ending.kind != Ending::passed) return unsettled(first_.ending.message);
    Theorem theorem = context_->theorem().value();
    return {.kind = ProofResult::proved, .theorem = std::move(theorem)};
  }

  ProofResult as_a_claim() {
    if (!first_.is_symbolic && !first_.came_to_its_end()) return {ProofResult::refuted};
    if (const std::optional<std::string> flaw = flaw_of_the_symbolic_run()) return unsettled(*flaw);
    // Most false claims about every length fail on a short word, where Z3 might take long to say
    // so.
    if (context_->has_whole_inputs()) {
      if (auto result = try_cases(with_drawn_words(random_word_cases(*context_, inputs()))))
        return *result;
    }

    Unproved open = first_unproved(*context_, task_.effort, Tactics::direct);
    if (open.obligation) {
      if (auto result = try_suspects(open, longest_quick_suspect)) return *result;
      if (open.result.by_bounds) return not_covered(open);
      if (!context_->has_whole_inputs() ||
          !fails_on_a_short_word(*context_, inputs(), context_->goal(*open.obligation)))
        open = first_unproved(*context_, task_.effort, Tactics::thorough);
    }
    if (open.obligation || first_.ending.kind == Ending::failed ||
        first_.transcript.unproved_answer)
      return refutation_or_doubt(open);
    if (first_.ending.kind == Ending::left_out)
      return {ProofResult::left_out, first_.ending.message};
    if (first_.ending.kind != Ending::passed) return unsettled(first_.ending.message);
    return confirmed(context_->theorem().value());
  }

 private:
  const std::vector<Input>& inputs() const { return first_.transcript.inputs; }

  Run run(const std::shared_ptr<Context>& context, ProofRun::Options options) const {
    options.names = task_.names;
    options.has_a_length = task_.has_a_length;
    ProofRun running(*context, options);
    Ending ending = task_.body(solver_for(context));
    const bool is_symbolic = running.is_symbolic();
    return {std::move(ending), std::move(running.transcript), is_symbolic};
  }

  // A word that would take too long counts as one on which nothing was decided.
  Run run_on(const Counterexample& values) {
    const auto whole_run = [&] {
      return run(Context::create(values.numbers, {}), {.given = &values});
    };
    if (!context_->has_whole_inputs()) return whole_run();
    const std::size_t length = length_of(values, inputs());
    Run result{{Ending::undecided}};
    if (pace_.can_run(length,
                      [&](std::size_t shorter) { run_on(resized(values, inputs(), shorter)); })) {
      pace_.measure(length, [&] { result = whole_run(); });
    } else {
      too_long_ = std::min(too_long_.value_or(length), length);
    }
    return result;
  }

  bool has_generators() const {
    return std::ranges::any_of(task_.word_sources,
                               [](const WordSource& source) { return source != nullptr; });
  }

  // The case with the word of a generator, whose length the other words then take.
  Counterexample with_drawn_word(Counterexample values, std::size_t w, const WordKind& kind) {
    std::optional<Word> word;
    {
      const auto context = Context::create(values.numbers, {});
      const ProofRun running(*context, {.has_a_length = true, .given = &values});
      word =
          task_.word_sources[w](solver_for(context), length_of(values, inputs()), ++words_drawn_);
    }
    if (!word || word->empty()) return values;
    if (std::ranges::max(*word) >= kind.alphabet)
      refuse("the generator of a word gave the symbol {}, but its alphabet has {}",
             std::ranges::max(*word), kind.alphabet);
    values = resized(std::move(values), inputs(), word->size());
    values.words[w] = *word;
    return values;
  }

  std::vector<Counterexample> with_drawn_words(std::vector<Counterexample> cases) {
    const Inputs words = words_among(inputs());
    for (std::size_t w = 0; w < std::min(words.size(), task_.word_sources.size()); ++w) {
      if (!task_.word_sources[w]) continue;
      for (Counterexample& values : cases) values = with_drawn_word(values, w, words[w].kind);
    }
    return cases;
  }

  // Those that should meet the preconditions.
  std::vector<Counterexample> cases_for(const smt::Result& witness, Breadth breadth) {
    std::vector<Counterexample> cases =
        with_drawn_words(concrete_cases(*context_, inputs(), witness, breadth));
    if (context_->has_whole_inputs() && !has_generators())
      std::ranges::copy(solved_words(*context_, inputs()), std::back_inserter(cases));
    return cases;
  }

  Run replayed(std::size_t unmet_event = SIZE_MAX) const {
    Run again;
    context_->replay([&] {
      again = run(context_, {.replayed = &first_.transcript, .unmet_event = unmet_event});
    });
    return again;
  }

  // Why a run that came to its end shows nothing, if that is so.
  std::optional<std::string> flaw_of_the_symbolic_run() const {
    if (!first_.came_to_its_end()) return {};
    if (auto flaw = flaw_of(first_.transcript, first_.ending.kind == Ending::left_out)) return flaw;
    const std::vector<Event>& events = first_.transcript.events;
    if (first_.ending.kind == Ending::passed &&
        std::ranges::all_of(events, &Event::is_precondition))
      return "the proof has no obligation: state one with expect_true or expect_equal, or leave "
             "the case out with RC_PRE";

    if (const Run again = replayed(); again.ending.kind != first_.ending.kind ||
                                      !are_the_same(first_.transcript, again.transcript))
      return "the body keeps state between runs: a second run on the same unknowns made other "
             "statements. Look for a static variable, a buffer or random numbers";

    // No concrete case that meets the preconditions would show that the body ignores one.
    for (std::size_t k = 0; k < events.size(); ++k) {
      if (!events[k].is_precondition || is_concrete(events[k].statement)) continue;
      const Run probe = replayed(k);
      const bool is_left_out = probe.ending.kind == Ending::left_out;
      if (auto flaw = flaw_of(probe.transcript, is_left_out)) return flaw;
    }
    return {};
  }

  // Gives a result if one of them fails, and keeps those that do not.
  std::optional<ProofResult> try_cases(const std::vector<Counterexample>& cases) {
    for (const Counterexample& values : cases) {
      Run concrete = run_on(values);
      if (concrete.has_failed()) return refuted_by(values, concrete.ending.kind);
      if (concrete.came_to_its_end()) concrete_runs_.emplace_back(values, std::move(concrete));
    }
    return {};
  }

  ProofResult refuted_by(Counterexample values, Ending::Kind how) {
    const auto fails_alike = [&](const Counterexample& each) {
      return run_on(each).ending.kind == how;
    };
    pace_ = Pace(seconds_for_shrinking);
    if (context_->has_whole_inputs()) values = shrunk(values, inputs(), fails_alike);
    pace_ = Pace(std::numeric_limits<double>::infinity());
    if (fails_alike(values)) return {ProofResult::refuted};
    return unsettled("a concrete case failed once, but not when it was run again");
  }

  // The cases at which Z3 doubts the obligation, up to that length.
  std::optional<ProofResult> try_suspects(const Unproved& open, std::size_t longest = SIZE_MAX) {
    std::vector<Counterexample> suspects = suspected_cases(
        *context_, inputs(), context_->obligation(*open.obligation), open.result, longest);
    if (auto result = try_cases(suspects)) return result;
    return has_generators() ? try_cases(with_drawn_words(std::move(suspects))) : std::nullopt;
  }

  // Z3 cannot tell at which length a scan first gets somewhere, so these are a blind search.
  std::optional<ProofResult> try_long_words(const Unproved& open) {
    constexpr std::size_t longest = 16'384;
    if (scans_in(context_->goal(*open.obligation).statements()).empty()) return {};
    const std::optional<std::size_t> too_long_before = std::exchange(too_long_, std::nullopt);
    pace_ = Pace(1);
    for (std::size_t length = 256; length <= longest && !too_long_; length *= 4) {
      if (auto result = try_cases(with_drawn_words(words_of_length(*context_, inputs(), length))))
        return result;
    }
    too_long_ = too_long_before;
    return {};
  }

  ProofResult not_proved(const Unproved& open) {
    std::string reason =
        doubt_about(*context_, open, inputs()) + ". No case was found on which the claim fails";
    if (too_long_)
      reason += fmt::format(", but a word of {} positions would take too long to run", *too_long_);
    ProofResult result = unsettled(reason + '.' + advice_about(*context_, open, inputs()));
    for (std::size_t k = *open.obligation; task_.keeps_scripts && k < context_->obligations();
         ++k) {
      Goal& goal = context_->goal(k);
      if (k > *open.obligation) settle(*context_, goal, task_.effort, Tactics::direct);
      if (!goal.is_proved()) result.open_scripts.push_back(open_script_of(goal.problem()));
    }
    return result;
  }

  // Where the body makes that part of a formula.
  std::string place_of(const Real& part) const {
    std::string place;
    if (!task_.place) return place;
    context_->replay([&] { run(context_, {.replayed = &first_.transcript}); },
                     [&](const Real& made) {
                       if (place.empty() && is_same_formula(made, part)) place = task_.place();
                     });
    return place;
  }

  std::vector<Counterexample> as_cases(const std::vector<RealVector>& all_values) const {
    std::vector<Counterexample> cases;
    for (const RealVector& values : all_values) cases.push_back({context_->numbers(), values});
    return cases;
  }

  // For a goal that bounds have neither proved nor refuted by a case that fails.
  ProofResult not_covered(const Unproved& open) {
    const bounds::Outcome& outcome = open.result.by_bounds.value();
    if (open.result.status == smt::Result::satisfiable && context_->has_rounding_errors())
      return unsettled(fmt::format(
          "not settled: the statement passes when it is run at {}, but a number there is too "
          "large for the bounds on rounding errors",
          text_of(open.result.values)));
    if (open.result.status == smt::Result::satisfiable) return refutation_or_doubt(open);
    // The last is the most likely to fail.
    for (const RealVector& input :
         std::views::reverse(outcome.inputs) | std::views::take(most_suspects)) {
      if (auto result = try_cases(as_cases({input}))) return *result;
    }
    if (first_.ending.kind != Ending::passed) return refutation_or_doubt(open);

    std::string reason = doubt_about(*context_, open, inputs()) + '.';
    if (!outcome.inputs.empty()) {
      reason +=
          context_->has_rounding_errors()
              ? " Rounding errors could change the result at more inputs than can be run, such as "
              : " A comparison of reals is undecided at ";
      reason += text_of(outcome.inputs.front()) + '.';
    }
    if (outcome.loosest)
      reason += ' ' + loosest_text(*outcome.loosest, place_of(outcome.loosest->source));
    if (!task_.limits.deadline)
      reason += " A higher .effort in the claim's Spec gives the search more work.";
    return {.reason = reason, .settled = outcome.settled};
  }

  // The theorem says nothing of its exceptions, so each must be run.
  std::optional<ProofResult> run_exceptions(const Theorem& theorem) {
    for (const Counterexample& values : as_cases(theorem.exceptions())) {
      if (task_.limits.deadline && std::chrono::steady_clock::now() > *task_.limits.deadline)
        return unsettled("not settled: the time ran out while single inputs were being run");
      const std::size_t before = concrete_runs_.size();
      if (auto failure = try_cases({values})) return failure;
      if (concrete_runs_.size() == before)
        return unsettled("not settled: nothing was decided at " + text_of(values.values));
    }
    return {};
  }

  ProofResult refutation_or_doubt(const Unproved& open) {
    const std::optional<Answer>& answer = first_.transcript.unproved_answer;
    if (answer && answer->counterexample) {
      if (auto result = try_cases({*answer->counterexample})) return *result;
    }
    if (open.obligation) {
      if (auto result = try_suspects(open)) return *result;
    }
    const smt::Result witness = find_witness(*context_, task_.effort);
    if (auto result = try_cases(cases_for(witness, Breadth::search))) return *result;
    if (auto result = open.obligation ? try_long_words(open) : std::nullopt) return *result;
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
    if (auto failure = run_exceptions(*result.theorem)) return *failure;
    smt::set_deadline(context_->session(), {});  // a proof that came in time is not given up

    const smt::Result witness = find_witness(*context_, task_.effort);
    if (witness.status != smt::Result::satisfiable && !context_->has_whole_inputs())
      return unsettled(why_no_witness(witness));
    if (auto failure = try_cases(cases_for(witness, Breadth::check))) return *failure;

    const FollowsTheProof follows(*context_, first_.transcript);
    std::vector<Counterexample> passed;
    for (const auto& [values, concrete] : concrete_runs_) {
      const bool is_left_out = concrete.ending.kind == Ending::left_out;
      if (const auto flaw = follows.flaw_of(concrete.transcript, is_left_out, values))
        return unsettled("on concrete inputs, " + *flaw);
      if (!is_left_out) passed.push_back(values);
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

  // The checks between the runs look inside formulas, also where a proof has asked for this one.
  RunContext between_the_runs_;
  const ProofTask& task_;
  std::shared_ptr<Context> context_;
  Run first_;
  std::vector<std::pair<Counterexample, Run>> concrete_runs_;
  Pace pace_;
  std::optional<std::size_t> too_long_;  // the shortest word that was not run for lack of time
  std::uint64_t words_drawn_ = 0;
};

}  // namespace

ProofResult check_proof(const ProofTask& task) { return ProofCheck(task).as_a_claim(); }
ProofResult prove_lemma(const ProofTask& task) { return ProofCheck(task).as_a_lemma(); }

}  // namespace lemmacheck::detail
