#include <cstdio>

#include <fmt/format.h>

#include "harness/detail/search.hpp"
#include "harness/detail/workers.hpp"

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

// Sends the failed case each time it improves, so that a crash loses nothing.
void examine_in_worker(const RegisteredClaim& claim, const Settings& settings, const Stop& stop,
                       FailedCase failed, const Worker& worker) {
  const auto send = [&] { worker.send(message_text({.failed = failed})); };
  std::optional<DrawnCase> drawn;
  if (claim.spec.evidence == Evidence::sampled) drawn.emplace(claim, settings.search, stop.key);
  const Values values = drawn ? drawn->values() : enumerated_case(claim, stop.key.number, worker);
  if (values.size() != claim.space.fields.size()) return;
  send();  // without a record, which tells a printer that fails from a generator that does
  failed.record = record_of(claim, values);
  send();
  if (stop.failure) return;

  const std::optional<Failure> failure = observe([&] { claim.body(values); }).failure;
  if (!failure) return;
  failed.failure = *failure;
  if (proposed_case) failed.record = record_of(claim, *proposed_case);
  if (drawn && settings.search.shrink) failed.shrinking.emplace();
  send();
  if (!drawn || !settings.search.shrink) return;

  const auto before_each = [&] {
    worker.beat();
    if (settings.verbose_shrinking) std::fputc('.', stderr);
  };
  const auto on_smaller = [&](const Values& smaller, const Failure& how,
                              const ShrinkReport& report) {
    if (settings.verbose_shrinking) std::fputc('!', stderr);
    failed = {failed.case_number, how, record_of(claim, smaller), report};
    send();
  };
  failed.shrinking = shrink(claim, *drawn, *failure, {before_each, on_smaller});
  send();
}

// After an interruption a case is still worth saving, but not worth a long wait.
Supervision patience(const Settings& settings, bool outlasts_interruption) {
  return {interruption() != 0 ? std::chrono::seconds(2) : settings.timeout, outlasts_interruption};
}

// How far a worker got with a saved case.
enum class Stage { reading, found_stale, running };

// Runs one case, alone in a new process.
std::optional<Failure> failure_alone(const SavedCase& saved, const Supervision& supervision) {
  const SharedArray<Stage> stage(1);
  const auto read_and_run = [&](const Worker& worker) {
    const auto send = [&](const Failure& failure) {
      worker.send(message_text({.failed = FailedCase{0, failure}}));
    };
    Values values;
    try {
      values = values_in(saved);
    } catch (const StaleCase& stale) {
      stage[0] = Stage::found_stale;
      return send({FailureKind::gave_up, stale.what()});
    }
    stage[0] = Stage::running;
    worker.beat();
    const Outcome outcome = observe([&] { saved.claim->body(values); });
    if (outcome.discarded_by) send({FailureKind::gave_up, *outcome.discarded_by});
    if (outcome.failure) send(*outcome.failure);
  };
  WorkerEnd end = run_workers(1, supervision, read_and_run).front();
  if (end.failure && stage[0] == Stage::reading)
    end.failure->message += ", while the saved values were read";
  if (end.failure || end.last_message.empty()) return end.failure;
  Failure failure = parse_message(end.last_message).failed->failure;
  if (stage[0] == Stage::found_stale) throw StaleCase(failure.message);
  return failure;
}

// A counterexample that cannot be shown is an error. Any other failure keeps its own cause first.
Failure not_shown(Failure failure, const Failure& of_showing) {
  const std::string cause = "the values cannot be shown: " + of_showing.message;
  if (failure.kind == FailureKind::assertion)
    return {of_showing.kind, cause + '\n' + failure.message};
  failure.message += '\n' + cause;
  return failure;
}

FailedCase run_again(const RegisteredClaim& claim, const Settings& settings, const Stop& stop) {
  const Failure unrepeatable{FailureKind::exception,
                             "the case failed once, but not when it was run again: the body or a "
                             "generator depends on something other than the case"};
  FailedCase failed{stop.key.number, stop.failure.value_or(unrepeatable)};
  if (failed.failure.kind == FailureKind::gave_up) return failed;

  const Supervision supervision =
      patience(settings, failed.failure.kind == FailureKind::interrupted);
  const WorkerEnd end = run_workers(1, supervision, [&](const Worker& worker) {
                          examine_in_worker(claim, settings, stop, failed, worker);
                        }).front();
  if (!end.last_message.empty()) failed = *parse_message(end.last_message).failed;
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

}  // namespace

// Smaller cases share one process for speed, so one may fail only because of what another left
// there.
FailedCase examine(const RegisteredClaim& claim, const Settings& settings, const Stop& stop) {
  FailedCase failed = run_again(claim, settings, stop);
  if (!failed.shrinking || failed.shrinking->steps == 0) return failed;
  std::optional<Failure> alone;
  try {
    alone = failure_alone({"the case", &claim, failed.record->file},
                          patience(settings, interruption() != 0));
  } catch (const StaleCase& stale) {
    alone = {FailureKind::exception, stale.what()};
  }
  if (alone && alone->site == failed.failure.site) return failed;

  Settings unshrunk = settings;
  unshrunk.search.shrink = false;
  failed = run_again(claim, unshrunk, stop);
  failed.shrinking.emplace().stopped =
      "the smallest case did not fail so when it was saved and run alone: " +
      (alone ? alone->message
             : "the body keeps some state between cases, or the case is not saved whole");
  return failed;
}

std::optional<Failure> replay(const SavedCase& saved, const Settings& settings,
                              const OnProgress& on_progress) {
  Supervision supervision{settings.timeout};
  supervision.keep_going = [&](std::size_t, std::chrono::milliseconds quiet) {
    if (on_progress) on_progress(*saved.claim, {.running_for = quiet, .saved_case = &saved});
    return true;
  };
  return failure_alone(saved, supervision);
}

FailedCase with_values(const SavedCase& saved, const Failure& failure, const Settings& settings) {
  FailedCase failed{0, failure};
  const auto show = [&](const Worker& worker) {
    const Values values = values_in(saved);
    worker.beat();
    failed.record = record_of(*saved.claim, values);
    worker.send(message_text({.failed = failed}));
  };
  const WorkerEnd end = run_workers(1, patience(settings, interruption() != 0), show).front();
  if (end.last_message.empty())
    failed.failure = not_shown(failure, *end.failure);
  else
    failed.record = parse_message(end.last_message).failed->record;
  failed.path = saved.path.string();
  return failed;
}

}  // namespace lemmacheck::detail
