// Runs a failed case again, shrinks it, and confirms the result in a new process.

#include <cstdio>

#include <fmt/format.h>

#include "harness/detail/replay.hpp"
#include "harness/detail/run_case.hpp"

namespace lemmacheck::detail {
namespace {

Values enumerated_case(const RegisteredClaim& claim, std::uint64_t wanted, const Worker& worker) {
  Values found;
  enumerate(claim, [&](std::uint64_t number, const Values& values) {
    worker.beat();
    if (number == wanted) found = values;
    return number < wanted;
  });
  return found;
}

// How far shrinking has come, in memory that the worker shares with its parent.
struct ShrinkCounts {
  std::atomic<std::uint64_t> candidates;
  std::atomic<std::uint64_t> steps;
};

// The parent's view of the shrinking. It keeps the time, so that even one slow case is cut off.
class ShrinkClock {
 public:
  explicit ShrinkClock(std::chrono::milliseconds budget) : budget_(budget) {}

  // Returns nothing until the shrinking has begun.
  std::optional<ShrinkProgress> read(const ShrinkCounts& counts) {
    if (counts.candidates == 0) return {};
    const auto now = std::chrono::steady_clock::now();
    // Capped, so that time spent suspended by Ctrl-Z does not count.
    elapsed_ += std::min<Duration>(now - last_read_.value_or(now), std::chrono::seconds(1));
    last_read_ = now;
    const bool is_worth_logging = elapsed_ - last_logged_ >= budget_ / 6;
    if (is_worth_logging) last_logged_ = elapsed_;
    return ShrinkProgress{counts.steps, counts.candidates,
                          std::chrono::floor<std::chrono::milliseconds>(elapsed_),
                          is_worth_logging};
  }

  bool has_run_out() const { return last_read_ && elapsed_ >= budget_; }

 private:
  using Duration = std::chrono::steady_clock::duration;
  std::chrono::milliseconds budget_;
  std::optional<std::chrono::steady_clock::time_point> last_read_;
  Duration elapsed_{};
  Duration last_logged_{};
};

// Sends the failed case each time it improves, so that a crash loses nothing.
void examine_in_worker(const RegisteredClaim& claim, const Settings& settings, const Stop& stop,
                       FailedCase failed, ShrinkCounts& counts, const Worker& worker) {
  const auto send = [&] { worker.send(message_text({.failed = failed})); };
  std::optional<DrawnCase> drawn;
  if (claim.spec.evidence == Evidence::sampled) drawn.emplace(claim, settings.search, stop.key);
  const Values values = drawn ? drawn->values() : enumerated_case(claim, stop.key.number, worker);
  if (values.size() != claim.space.fields.size()) return;
  send();  // without a record, which tells a printer that fails from a generator that does
  failed.record = record_of(claim, values);
  send();
  if (stop.failure) return;

  const CaseOutcome outcome = run_case(claim, values);
  const std::optional<Failure>& failure = outcome.failure;
  if (!failure) return;
  failed.failure = *failure;
  if (outcome.concrete_case) failed.record = record_of(claim, *outcome.concrete_case);
  if (drawn && settings.search.shrink) failed.shrinking.emplace();
  send();
  if (!drawn || !settings.search.shrink) return;

  const auto before_each = [&] {
    worker.beat();
    ++counts.candidates;
    if (settings.verbose_shrinking) std::fputc('.', stderr);
  };
  const auto on_smaller = [&](const Values& smaller, const Failure& how,
                              const ShrinkReport& report) {
    if (settings.verbose_shrinking) std::fputc('!', stderr);
    counts.steps = report.steps;
    failed = {failed.case_number, how, record_of(claim, smaller), report};
    send();
  };
  failed.shrinking = shrink(claim, *drawn, *failure, {before_each, on_smaller});
  send();
}

FailedCase run_again(const RegisteredClaim& claim, const Settings& settings, const Stop& stop,
                     const OnProgress& on_progress) {
  const Failure unrepeatable{FailureKind::exception,
                             "the case failed once, but not when it was run again: the body or a "
                             "generator depends on something other than the case"};
  FailedCase failed{stop.key.number, stop.failure.value_or(unrepeatable)};
  if (failed.failure.kind == FailureKind::gave_up) return failed;

  const SharedArray<ShrinkCounts> counts(1);
  ShrinkClock clock(settings.shrink_time);
  Supervision supervision =
      supervision_for(settings, failed.failure.kind == FailureKind::interrupted);
  supervision.keep_going = [&](std::size_t, std::chrono::milliseconds) {
    const std::optional<ShrinkProgress> shrinking = clock.read(counts[0]);
    if (shrinking && on_progress) on_progress(claim, {.shrinking = shrinking});
    return !clock.has_run_out();
  };
  const auto work = [&](const Worker& worker) {
    examine_in_worker(claim, settings, stop, failed, counts[0], worker);
  };
  const WorkerEnd end = run_workers(1, supervision, work).front();
  if (!end.last_message.empty()) failed = *parse_message(end.last_message).failed;
  if (clock.has_run_out() && failed.shrinking) {
    failed.shrinking->stopped =
        fmt::format("its time of {} s was spent, so the case may differ on another machine",
                    std::chrono::duration<double>(settings.shrink_time).count());
  }
  if (!end.failure) return failed;
  if (failed.shrinking) {
    failed.shrinking->stopped =
        interruption() != 0 ? "it was interrupted" : "a smaller case " + end.failure->message;
  } else if (!end.last_message.empty() && !failed.record) {
    const Failure of_body{FailureKind::assertion, "the body failed on them"};
    failed.failure = not_shown(stop.failure.value_or(of_body), *end.failure);
  } else if (!stop.failure) {
    failed.failure = *end.failure;
  } else if (!failed.record && interruption() == 0 &&
             failed.failure.kind != FailureKind::exception) {
    failed.failure.message += ", in a generator";
  }
  return failed;
}

std::optional<Failure> failure_of_the_record(const RegisteredClaim& claim, const Settings& settings,
                                             const CaseRecord& record) {
  try {
    return failure_alone({"the case", &claim, record.file},
                         supervision_for(settings, interruption() != 0));
  } catch (const StaleCase& stale) {
    return Failure{FailureKind::exception, stale.what()};
  }
}

// A proof's concrete case ran after its symbolic run, and may fail only on what that left behind.
FailedCase confirmed_alone(const RegisteredClaim& claim, const Settings& settings,
                           FailedCase failed) {
  if (failed.failure.kind != FailureKind::assertion || !failed.record) return failed;
  const std::optional<Failure> alone = failure_of_the_record(claim, settings, *failed.record);
  if (alone && alone->kind != FailureKind::gave_up) {
    failed.failure = *alone;
  } else {
    failed.failure = {FailureKind::exception,
                      "the body keeps state between runs: a concrete case failed during the proof, "
                      "but not alone in a new process"};
  }
  return failed;
}

}  // namespace

// Smaller cases share one process for speed, so one may fail only because of what another left
// there.
FailedCase examine(const RegisteredClaim& claim, const Settings& settings, const Stop& stop,
                   const OnProgress& on_progress) {
  FailedCase failed =
      stop.failed_proof ? *stop.failed_proof : run_again(claim, settings, stop, on_progress);
  if (claim.space.has_solver) return confirmed_alone(claim, settings, std::move(failed));
  if (!failed.shrinking || failed.shrinking->steps == 0) return failed;
  const std::optional<Failure> alone = failure_of_the_record(claim, settings, *failed.record);
  if (alone && alone->site == failed.failure.site) return failed;

  Settings unshrunk = settings;
  unshrunk.search.shrink = false;
  failed = run_again(claim, unshrunk, stop, on_progress);
  failed.shrinking.emplace().stopped =
      "the smallest case did not fail so when it was saved and run alone: " +
      (alone ? alone->message
             : "the body keeps some state between cases, or the case is not saved whole");
  return failed;
}

}  // namespace lemmacheck::detail
