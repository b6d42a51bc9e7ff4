#include "prove/concrete_runs.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "lib/detail/refuse.hpp"
#include "prove/kernel/scans.hpp"
#include "prove/search/concrete_words.hpp"
#include "prove/search/word_shrinking.hpp"

namespace lemmacheck::detail {

// A word that would take too long counts as one on which nothing was decided.
BodyRun ConcreteRuns::run_on(const Counterexample& values) {
  const auto whole_run = [&] {
    return run_body(task_, Context::create(values.numbers, {}), {.given = &values});
  };
  if (!context_.has_whole_inputs()) return whole_run();
  const std::size_t length = length_of(values, inputs_);
  BodyRun result{{Ending::undecided}};
  if (pace_.can_run(length,
                    [&](std::size_t shorter) { run_on(resized(values, inputs_, shorter)); })) {
    pace_.measure(length, [&] { result = whole_run(); });
  } else {
    too_long_ = std::min(too_long_.value_or(length), length);
  }
  return result;
}

bool ConcreteRuns::has_generators() const {
  return std::ranges::any_of(task_.word_sources,
                             [](const WordSource& source) { return source != nullptr; });
}

// The case with word w drawn from its generator. The other words then take its length.
Counterexample ConcreteRuns::with_drawn_word(Counterexample values, std::size_t w,
                                             const WordKind& kind) {
  std::optional<Word> word;
  {
    const auto context = Context::create(values.numbers, {});
    const ProofRun running(*context, {.has_a_length = true, .given = &values});
    word = task_.word_sources[w](solver_for(context), length_of(values, inputs_), ++words_drawn_);
  }
  if (!word || word->empty()) return values;
  if (std::ranges::max(*word) >= kind.alphabet)
    refuse("the generator of a word gave the symbol {}, but its alphabet has {}",
           std::ranges::max(*word), kind.alphabet);
  values = resized(std::move(values), inputs_, word->size());
  values.words[w] = *word;
  return values;
}

std::vector<Counterexample> ConcreteRuns::with_drawn_words(std::vector<Counterexample> cases) {
  const Inputs words = words_among(inputs_);
  for (std::size_t w = 0; w < std::min(words.size(), task_.word_sources.size()); ++w) {
    if (!task_.word_sources[w]) continue;
    for (Counterexample& values : cases) values = with_drawn_word(values, w, words[w].kind);
  }
  return cases;
}

std::optional<ProofResult> ConcreteRuns::try_cases(const std::vector<Counterexample>& cases) {
  for (const Counterexample& values : cases) {
    BodyRun concrete = run_on(values);
    if (concrete.has_failed()) return refuted_by(values, concrete.ending.kind);
    if (concrete.came_to_its_end()) finished_.emplace_back(values, std::move(concrete));
  }
  return {};
}

ProofResult ConcreteRuns::refuted_by(Counterexample values, Ending::Kind how) {
  const auto fails_alike = [&](const Counterexample& each) {
    return run_on(each).ending.kind == how;
  };
  constexpr double seconds_for_shrinking = 3;
  pace_ = Pace(seconds_for_shrinking);
  if (context_.has_whole_inputs()) values = shrunk(values, inputs_, fails_alike);
  pace_ = Pace(std::numeric_limits<double>::infinity());
  // This also makes the failing case the last that the body has run.
  if (fails_alike(values)) return {ProofResult::refuted};
  return unsettled("a concrete case failed once, but not when it was run again");
}

std::optional<ProofResult> ConcreteRuns::try_input(const RealVector& values) {
  return try_cases({Counterexample{context_.numbers(), values}});
}

std::optional<ProofResult> ConcreteRuns::try_random_words() {
  return try_cases(with_drawn_words(random_word_cases(context_, inputs_)));
}

std::optional<ProofResult> ConcreteRuns::try_within_preconditions(const smt::Result& witness,
                                                                  Breadth breadth) {
  std::vector<Counterexample> cases =
      with_drawn_words(concrete_cases(context_, inputs_, witness, breadth));
  if (context_.has_whole_inputs() && !has_generators())
    std::ranges::copy(solved_words(context_, inputs_), std::back_inserter(cases));
  return try_cases(cases);
}

std::optional<ProofResult> ConcreteRuns::try_suspects(const Unproved& open, std::size_t longest) {
  std::vector<Counterexample> suspects = suspected_cases(
      context_, inputs_, context_.obligation(*open.obligation), open.result, longest);
  if (auto result = try_cases(suspects)) return result;
  return has_generators() ? try_cases(with_drawn_words(std::move(suspects))) : std::nullopt;
}

std::optional<ProofResult> ConcreteRuns::try_likely_failures(const Unproved& open) const {
  constexpr double seconds = 0.5;
  ConcreteRuns apart(task_, context_, inputs_);
  apart.pace_ = Pace(seconds);
  return apart.try_cases(likely_failures(context_, inputs_, context_.obligation(*open.obligation)));
}

std::optional<ProofResult> ConcreteRuns::try_long_words(const Unproved& open) {
  constexpr std::size_t longest = 16'384;
  if (scans_in(context_.goal(*open.obligation).statements()).empty()) return {};
  const std::optional<std::size_t> too_long_before = std::exchange(too_long_, std::nullopt);
  pace_ = Pace(1);
  for (std::size_t length = 256; length <= longest && !too_long_; length *= 4) {
    if (auto result = try_cases(with_drawn_words(words_of_length(context_, inputs_, length))))
      return result;
  }
  too_long_ = too_long_before;
  return {};
}

std::optional<ProofResult> ConcreteRuns::try_exceptions(const Theorem& theorem) {
  for (const RealVector& values : theorem.exceptions()) {
    if (task_.limits.deadline && std::chrono::steady_clock::now() > *task_.limits.deadline)
      return unsettled("not settled: the time ran out while single inputs were being run");
    const std::size_t before = finished_.size();
    if (auto failure = try_input(values)) return failure;
    if (finished_.size() == before)
      return unsettled("not settled: nothing was decided at " + text_of(values));
  }
  return {};
}

}  // namespace lemmacheck::detail
