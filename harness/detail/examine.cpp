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

// Runs one case, alone in a new process.
std::optional<Failure> failure_alone(const Supervision& supervision,
                                     const std::function<void()>& body) {
  const WorkerEnd end = run_workers(1, supervision, [&](const Worker& worker) {
                          Outcome outcome = observe(body);
                          if (outcome.discarded_by)
                            outcome.failure = {FailureKind::gave_up, *outcome.discarded_by};
                          if (outcome.failure)
                            worker.send(message_text({.failed = FailedCase{0, *outcome.failure}}));
                        }).front();
  if (end.failure || end.last_message.empty()) return end.failure;
  return parse_message(end.last_message).failed->failure;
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
  const auto alone = failure_alone(patience(settings, interruption() != 0),
                                   [&] { claim.body(parse_case(failed.record->file).values); });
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

std::optional<FailedCase> replay(const SavedCase& saved, const Settings& settings) {
  const auto failure = failure_alone({settings.timeout}, [&] { saved.claim->body(saved.values); });
  if (!failure) return {};
  FailedCase failed{0, *failure, {}, {}, saved.path.string()};
  if (failure->kind != FailureKind::gave_up) failed.record = record_of(*saved.claim, saved.values);
  return failed;
}

}  // namespace lemmacheck::detail
