#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "harness/detail/search.hpp"
#include "harness/detail/smt_files.hpp"
#include "harness/detail/workers.hpp"

namespace lemmacheck::detail {
namespace {

namespace fs = std::filesystem;

// A pinned case is a test, so it must stay valid. One in the build folder goes stale whenever its
// claim is renamed or mended, which is worth only a warning.
struct SavedCases {
  const Settings& settings;
  const RunObserver& observer;
  std::vector<std::pair<SavedCase, bool>> cases;

  void pass_over(const std::string& cause) const {
    observer.on_warning("passing over a saved case: " + cause);
  }

  void read(const fs::path& folder, bool is_pinned) {
    if (!settings.tries_saved_cases || !fs::exists(folder)) return;
    std::vector<fs::path> paths(fs::recursive_directory_iterator(folder), {});
    std::ranges::sort(paths);
    for (const fs::path& path : paths) {
      try {
        if (path.extension() == ".json") cases.emplace_back(read_case(path), is_pinned);
      } catch (const StaleCase& stale) {
        if (is_pinned) throw;
        pass_over(stale.what());
      }
    }
  }

  // How it does not behave as its claim expects. An expected failure settles nothing.
  std::optional<Failure> surprise_in(const SavedCase& saved, bool is_pinned) const {
    const Spec& spec = saved.claim->spec;
    std::optional<Failure> failure = replay(saved, settings, observer.on_progress);
    if (!failure) {
      if (!is_pinned || spec.expected != Verdict::refuted) return {};
      return Failure{FailureKind::gave_up, "a pinned case is no longer a counterexample"};
    }
    if (is_declared_failure(spec, *failure)) return {};
    if (failure->kind != FailureKind::gave_up) return failure;
    if (is_pinned) {
      return Failure{FailureKind::gave_up,
                     "a pinned case is outside the claim's preconditions\n" + failure->message};
    }
    pass_over(fmt::format("{} is outside the preconditions of {}", saved.path.string(), spec.id));
    return {};
  }

  std::optional<FailedCase> first_surprise(const RegisteredClaim& claim) const {
    for (const auto& [saved, is_pinned] : cases) {
      if (saved.claim != &claim) continue;
      try {
        if (const auto failure = surprise_in(saved, is_pinned))
          return with_values(saved, *failure, settings);
      } catch (const StaleCase& stale) {
        const Failure misfit{FailureKind::gave_up,
                             fmt::format("a pinned case does not fit the claim\n{}", stale.what())};
        if (is_pinned) return FailedCase{.failure = misfit, .path = saved.path.string()};
        pass_over(stale.what());
      }
    }
    return {};
  }
};

void clear_obligations_of(const RegisteredClaim& claim, const Settings& settings) {
  if (settings.smt_folder && claim.space.has_solver)
    clear_obligations(*settings.smt_folder, claim.spec.id, settings.shard.value_or(Shard{}));
}

// Removes the open goals too, so that no file of the claim is left from a search without a result.
void clear_smt_files_of(const RegisteredClaim& claim, const Settings& settings) {
  clear_obligations_of(claim, settings);
  if (settings.smt_folder && fs::exists(unproved_in(*settings.smt_folder))) {
    clear_obligations(unproved_in(*settings.smt_folder), claim.spec.id,
                      settings.shard.value_or(Shard{}));
  }
}

// An equal share of the time that is left, among the claims for which more time means more cases.
Deadline deadline_for(Claims remaining, const Deadline& end) {
  if (!end) return {};
  const auto sharing =
      1 + std::ranges::count_if(remaining.subspan(1), [](const RegisteredClaim* claim) {
        const Spec& spec = claim->spec;
        return spec.evidence == Evidence::sampled && spec.expected == Verdict::holds &&
               spec.skip.empty();
      });
  const auto now = std::chrono::steady_clock::now();
  return now + (*end - now) / sharing;
}

// Takes the claims in order, and collects their results.
class Run {
 public:
  Run(const Selection& selection, const Settings& settings, const Suite& suite,
      const RunObserver& observer, const SavedCases& saved)
      : settings_(settings),
        suite_(suite),
        observer_(observer),
        saved_(saved),
        remaining_(selection.claims),
        results_{settings.search,    settings.shard, {}, selection.long_left_out, 0,
                 selection.catalogue} {}

  Results to_the_end() && {
    try {
      if (suit_a_parallel_search(remaining_, settings_)) check_in_parallel();
      check_one_at_a_time();
    } catch (const std::system_error& error) {
      observer_.on_warning(error.what());
    }
    announce({});
    results_.not_run += remaining_.size();
    return std::move(results_);
  }

 private:
  // The result of a claim that needs no search, since it is skipped or a saved case surprises.
  const std::optional<ClaimResult>& without_a_search(const RegisteredClaim& claim) {
    if (!tried_.contains(&claim)) {
      ClaimResult result{claim.spec};
      if (claim.spec.skip.empty()) result.failed = saved_.first_surprise(claim);
      const bool needs_a_search = claim.spec.skip.empty() && !result.failed;
      tried_[&claim] = needs_a_search ? std::nullopt : std::optional(result);
    }
    return tried_.at(&claim);
  }

  void check_in_parallel() {
    std::vector<const RegisteredClaim*> to_search;
    for (const RegisteredClaim* claim : remaining_) {
      if (interruption() == 0 && !without_a_search(*claim)) to_search.push_back(claim);
    }
    const auto finish_up_to = [&](const ClaimResult& found) {
      while (const auto& earlier = without_a_search(*remaining_.front())) finish_next(*earlier);
      finish_next(found);
    };
    const std::size_t all = remaining_.size();
    try {
      search_in_parallel(to_search, settings_, observer_.on_progress, finish_up_to);
    } catch (const std::system_error&) {
      // The system allows too few processes, so the unfinished claims will run one at a time.
      results_.claims.resize(all - remaining_.size());
    }
    for (const RegisteredClaim* claim : remaining_) clear_smt_files_of(*claim, settings_);
  }

  void check_one_at_a_time() {
    Deadline end;
    if (const auto time = settings_.search.milliseconds)
      end = std::chrono::steady_clock::now() + std::chrono::milliseconds(*time);
    while (!remaining_.empty()) {
      const RegisteredClaim& claim = *remaining_.front();
      const bool has_a_result = tried_.contains(&claim) && tried_.at(&claim);
      if (interruption() != 0 && !has_a_result) {
        ++results_.not_run;
        remaining_ = remaining_.subspan(1);
      } else if (const auto& result = without_a_search(claim)) {
        finish_next(*result);
      } else {
        finish_next(search(claim, settings_, deadline_for(remaining_, end), observer_.on_progress));
      }
    }
  }

  void finish_next(const ClaimResult& found) {
    ClaimResult& result = results_.claims.emplace_back(found);
    judge(results_);
    if (result.verdict != Verdict::holds) clear_obligations_of(*remaining_.front(), settings_);
    save_failed_case(result, settings_.search, suite_, observer_.on_warning);
    remaining_ = remaining_.subspan(1);
    announce(remaining_);
  }

  // A verdict is final once its control has run.
  void announce(Claims to_come) {
    for (; announced_ < results_.claims.size(); ++announced_) {
      const ClaimResult& result = results_.claims[announced_];
      if (std::ranges::count(to_come, find_claim(result.spec.control)) > 0) return;
      if (observer_.on_result) observer_.on_result(result);
    }
  }

  const Settings& settings_;
  const Suite& suite_;
  const RunObserver& observer_;
  const SavedCases& saved_;
  Claims remaining_;
  Results results_;
  std::size_t announced_ = 0;
  std::map<const RegisteredClaim*, std::optional<ClaimResult>> tried_;
};

}  // namespace

void save_failed_case(ClaimResult& result, const SearchSettings& settings, const Suite& suite,
                      const std::function<void(const std::string&)>& on_warning) {
  if (!result.failed || !result.failed->record || !result.failed->path.empty()) return;
  const bool is_failure =
      result.is_unexpected() && !is_declared_failure(result.spec, result.failed->failure);
  std::optional<CaseOrigin> origin;
  if (is_failure && result.failed->case_number > 0) origin = {settings, result.failed->case_number};
  std::string& text = result.failed->record->file;
  const auto warn = [&](const char* cause) {
    on_warning(fmt::format("the case of {} is not saved: {}", result.spec.id, cause));
  };
  if (text.empty()) return warn("its results hold no file");
  try {
    require_readable({"it could not be replayed", find_claim(result.spec.id), text});
    result.failed->path = save_case(is_failure ? suite.failures() : suite.other_cases(),
                                    result.spec.id, text, origin);
  } catch (const StaleCase& refusal) {
    warn(refusal.what());
    text.clear();  // so that the results do not hold it either
  } catch (const std::invalid_argument& error) {
    warn(error.what());
  }
}

Results check_claims(const Selection& selection, const Settings& settings, const Suite& suite,
                     const RunObserver& observer) {
  SavedCases saved{settings, observer};
  saved.read(suite.pinned_cases, true);
  if (!settings.shard) saved.read(suite.failures(), false);  // or it stops at another shard's find
  for (const RegisteredClaim* claim : selection.claims) clear_smt_files_of(*claim, settings);
  const InterruptGuard guard;
  return Run(selection, settings, suite, observer, saved).to_the_end();
}

}  // namespace lemmacheck::detail
