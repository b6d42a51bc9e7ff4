#pragma once

#include <span>

#include "harness/detail/case_file.hpp"
#include "harness/detail/drawing.hpp"
#include "harness/detail/suite.hpp"

// From declared claims to what their cases did. Whatever makes, reads, shows or takes Values runs a
// suite's own code, so only a worker may call it.

namespace lemmacheck::detail {

using Claims = std::span<const RegisteredClaim* const>;
using Deadline = std::optional<std::chrono::steady_clock::time_point>;

struct ShrinkProgress {
  std::uint64_t steps = 0;
  std::uint64_t candidates = 0;
  std::chrono::milliseconds elapsed{};
  bool is_worth_logging = false;  ///< true about six times in the whole budget of time
};

/// How a search is going, for whoever is watching.
struct Progress {
  std::uint64_t cases_done = 0;
  std::uint64_t running_case = 0;
  std::chrono::milliseconds running_for{};
  const SavedCase* saved_case = nullptr;  ///< set if that is what is running
  std::optional<ShrinkProgress> shrinking;
};
using OnProgress = std::function<void(const RegisteredClaim&, const Progress&)>;

/// Runs the shard's cases over `settings.jobs` processes, up to the lowest one that does not pass,
/// and examines that. Without a deadline, the result does not depend on the number of jobs.
ClaimResult search(const RegisteredClaim& claim, const Settings& settings, const Deadline& deadline,
                   const OnProgress& on_progress);

/// Whether there are many claims and several jobs, no claim is long, and the run has no set time.
bool suit_a_parallel_search(Claims claims, const Settings& settings);

/// Searches several claims at a time. It gives the results in order, and they equal those of
/// `search`. It stops at the first claim for which `search` throws or its process is lost, and the
/// caller must search the claims that remain.
void search_in_parallel(Claims claims, const Settings& settings, const OnProgress& on_progress,
                        const std::function<void(const ClaimResult&)>& on_result);

/// Where a search stopped.
struct Stop {
  CaseKey key;
  /// Set unless the body simply failed, in which case running it again gives the details.
  std::optional<Failure> failure{};
  /// A proof has run in a process of its own, and may have taken long, so it is not run again.
  std::optional<FailedCase> failed_proof{};
};

/// Makes that case again and shrinks it, for at most `settings.shrink_time`. A failure that it
/// returns has happened alone in a new process.
FailedCase examine(const RegisteredClaim& claim, const Settings& settings, const Stop& stop,
                   const OnProgress& on_progress);

struct ShrinkObserver {
  std::function<void()> before_each;
  std::function<void(const Values&, const Failure&, const ShrinkReport&)> on_smaller;
};

/// Looks for smaller cases that fail at the same site, until none is left or the claim's budget is
/// spent. The budget counts cases, not time, so the result is the same on every machine.
ShrinkReport shrink(const RegisteredClaim& claim, const DrawnCase& start, const Failure& failure,
                    const ShrinkObserver& observer);

/// How a saved case fails in a worker, if it does. The kind is `gave_up` if a precondition discards
/// it. Throws StaleCase if its values do not fit its claim.
std::optional<Failure> replay(const SavedCase& saved, const Settings& settings,
                              const OnProgress& on_progress = {});
/// Throws StaleCase if a worker refuses the values, as `replay` then would.
void require_readable(const SavedCase& saved);
/// That failure with the case's values, which another worker shows.
FailedCase with_values(const SavedCase& saved, const Failure& failure, const Settings& settings);

struct RunObserver {
  OnProgress on_progress;
  std::function<void(const ClaimResult&)> on_result;
  std::function<void(const std::string&)> on_warning;
};

/// Checks each claim: its saved cases first, and then its search. Saves the cases that it reports.
/// It keeps the results so far if it is interrupted or no worker can start. Throws
/// std::invalid_argument, before anything runs, if a case file is broken or a pinned one
/// names no claim. It throws the same as soon as an obligation cannot be written.
Results check_claims(const Selection& selection, const Settings& settings, const Suite& suite,
                     const RunObserver& observer);

/// Writes a result's failed case to disk, unless it came from there. A case that could not be
/// replayed gets a warning instead.
void save_failed_case(ClaimResult& result, const SearchSettings& settings, const Suite& suite,
                      const std::function<void(const std::string&)>& on_warning);

}  // namespace lemmacheck::detail
