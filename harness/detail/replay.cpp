#include "harness/detail/replay.hpp"

#include <system_error>

#include "harness/detail/run_case.hpp"

namespace lemmacheck::detail {
namespace {

// How far a worker got with a saved case.
enum class Stage { reading, found_stale, running };

}  // namespace

Supervision supervision_for(const Settings& settings, bool outlasts_interruption) {
  return {interruption() != 0 ? std::chrono::seconds(2) : settings.timeout, outlasts_interruption};
}

std::optional<Failure> failure_alone(const SavedCase& saved, const Supervision& supervision) {
  const SharedArray<Stage> stage(1);
  const auto read_and_run = [&](const Worker& worker) {
    const auto send = [&](const Failure& failure) { worker.send(failure_message_text(failure)); };
    Values values;
    try {
      values = values_in(saved);
    } catch (const StaleCase& stale) {
      stage[0] = Stage::found_stale;
      return send({FailureKind::gave_up, stale.what()});
    }
    stage[0] = Stage::running;
    worker.beat();
    const Outcome outcome = run_case(*saved.claim, values);
    if (outcome.discarded_by) send({FailureKind::gave_up, *outcome.discarded_by});
    if (outcome.failure) send(*outcome.failure);
  };
  WorkerEnd end = run_workers(1, supervision, read_and_run).front();
  if (end.failure && stage[0] == Stage::reading)
    end.failure->message += ", while the saved values were read";
  if (end.failure || end.last_message.empty()) return end.failure;
  Failure failure = parse_failure_message(end.last_message);
  if (stage[0] == Stage::found_stale) throw StaleCase(failure.message);
  return failure;
}

Failure not_shown(Failure failure, const Failure& of_showing) {
  const std::string cause = "the values cannot be shown: " + of_showing.message;
  if (failure.kind == FailureKind::assertion)
    return {of_showing.kind, cause + '\n' + failure.message};
  failure.message += '\n' + cause;
  return failure;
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

// A reader that crashes or hangs refuses nothing, and replaying the case shows that fault.
void require_readable(const SavedCase& saved) {
  const auto read = [&](const Worker& worker) {
    try {
      values_in(saved);
    } catch (const StaleCase& stale) {
      worker.send(failure_message_text({FailureKind::gave_up, stale.what()}));
    }
  };
  std::string refusal;
  try {
    refusal = run_workers(1, {std::chrono::seconds(10), true}, read).front().last_message;
  } catch (const std::system_error&) {
    return;  // no worker can start, and the case is worth more than the check
  }
  if (!refusal.empty()) throw StaleCase(parse_failure_message(refusal).message);
}

FailedCase with_values(const SavedCase& saved, const Failure& failure, const Settings& settings) {
  FailedCase failed{0, failure};
  const auto show = [&](const Worker& worker) {
    const Values values = values_in(saved);
    worker.beat();
    failed.record = record_of(*saved.claim, values);
    worker.send(message_text({.failed = failed}));
  };
  const WorkerEnd end =
      run_workers(1, supervision_for(settings, interruption() != 0), show).front();
  if (end.last_message.empty())
    failed.failure = not_shown(failure, *end.failure);
  else
    failed.record = parse_message(end.last_message).failed->record;
  failed.path = saved.path.string();
  failed.origin = saved.origin;
  return failed;
}

}  // namespace lemmacheck::detail
