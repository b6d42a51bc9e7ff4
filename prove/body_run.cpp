#include "prove/body_run.hpp"

#include <algorithm>

#include "prove/transcripts.hpp"

namespace lemmacheck::detail {

BodyRun run_body(const ProofTask& task, const std::shared_ptr<Context>& context,
                 ProofRun::Options options) {
  options.names = task.names;
  options.has_a_length = task.has_a_length;
  ProofRun running(*context, options);
  Ending ending = task.body(solver_for(context));
  const bool is_symbolic = running.is_symbolic();
  return {std::move(ending), std::move(running.transcript), is_symbolic};
}

std::optional<std::string> flaw_of_the_symbolic_run(const ProofTask& task,
                                                    const std::shared_ptr<Context>& context,
                                                    const BodyRun& first) {
  if (!first.came_to_its_end()) return {};
  if (auto flaw = flaw_of(first.transcript, first.is_left_out())) return flaw;
  const std::vector<Event>& events = first.transcript.events;
  if (first.ending.kind == Ending::passed && std::ranges::all_of(events, &Event::is_precondition))
    return "the proof has no obligation: state one with expect_true or expect_equal, or leave "
           "the case out with RC_PRE";

  const auto replayed = [&](std::size_t unmet_event = SIZE_MAX) {
    BodyRun again;
    context->replay([&] {
      again = run_body(task, context, {.replayed = &first.transcript, .unmet_event = unmet_event});
    });
    return again;
  };
  if (const BodyRun again = replayed();
      again.ending.kind != first.ending.kind || !are_the_same(first.transcript, again.transcript))
    return "the body keeps state between runs: a second run on the same unknowns made other "
           "statements. Look for a static variable, a buffer or random numbers";

  // No concrete case that meets the preconditions would show that the body ignores one.
  for (std::size_t k = 0; k < events.size(); ++k) {
    if (!events[k].is_precondition || is_concrete(events[k].statement)) continue;
    const BodyRun probe = replayed(k);
    if (auto flaw = flaw_of(probe.transcript, probe.is_left_out())) return flaw;
  }
  return {};
}

std::string place_in_the_body(const ProofTask& task, const std::shared_ptr<Context>& context,
                              const BodyRun& first, const Real& part) {
  std::string place;
  if (!task.place) return place;
  context->replay([&] { run_body(task, context, {.replayed = &first.transcript}); },
                  [&](const Real& made) {
                    if (place.empty() && is_same_formula(made, part)) place = task.place();
                  });
  return place;
}

}  // namespace lemmacheck::detail
