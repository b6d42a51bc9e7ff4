#pragma once

#include <stdexcept>

#include <rapidcheck/Random.h>

#include "harness/detail/registry.hpp"
#include "harness/detail/results.hpp"
#include "harness/detail/suite.hpp"

// From declared claims to what their cases did. Whatever makes, reads, shows or takes Values runs a
// suite's own code, so only a worker may call it.

namespace lemmacheck::detail {

/// FNV-1a. Unlike std::hash, it is the same under every compiler.
constexpr std::uint64_t stable_hash(std::string_view text) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001B3;
  return hash;
}

/// Names one random case. Nothing else affects its values, so jobs and shards can share a run.
struct CaseKey {
  std::uint64_t number = 1;   ///< from 1
  std::uint64_t attempt = 0;  ///< how many draws for this number were discarded before
};

/// A random case, with the ways to shrink each of its values.
class DrawnCase {
 public:
  /// Throws whatever a generator throws.
  DrawnCase(const RegisteredClaim& claim, const SearchSettings& settings, const CaseKey& key);

  const Values& values() const { return values_; }
  rc::Seq<rc::Shrinkable<std::any>> shrinks(std::size_t field) const {
    return trees_[field].shrinks();
  }
  /// Whether a later value is drawn from this one, other than the arithmetic.
  bool has_dependents(std::size_t field) const;
  /// With one value replaced, and those that depend on it drawn again. Variant 0 draws them from
  /// their original random streams.
  DrawnCase with(std::size_t field, const rc::Shrinkable<std::any>& smaller,
                 std::uint64_t variant) const;

  /// The same case in F_(s+1), if it has an F_s after this field that is not yet its last.
  std::optional<DrawnCase> with_one_more_bit(std::size_t field) const;

 private:
  rc::Shrinkable<std::any> draw(std::size_t field, std::uint64_t variant) const;

  const RegisteredClaim* claim_;
  rc::Random::Key stream_;
  int size_;
  std::vector<rc::Shrinkable<std::any>> trees_;
  Values values_;
};

/// Visits every combination of the claim's lists in order, with its number from 1, for as long as
/// `visit` returns true.
void enumerate(const RegisteredClaim& claim,
               const std::function<bool(std::uint64_t number, const Values&)>& visit);

// The lemmacheck-case/1 format. It holds values, not seeds, so it outlives any generator.

std::string case_text(const RegisteredClaim& claim, const Values& values);
/// One value of a case, as it is saved.
std::string saved_text(const Field& field, const std::any& value);
CaseRecord record_of(const RegisteredClaim& claim, const Values& values);

/// A case file of a known claim. Its values stay text until a worker reads them.
struct SavedCase {
  std::filesystem::path path;
  const RegisteredClaim* claim = nullptr;
  std::string text;
  std::optional<CaseOrigin> origin;
};

/// The file is sound, but its claim is gone or takes other values now.
class StaleCase : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// These throw StaleCase, or std::invalid_argument if the file itself is broken.
SavedCase parse_case(std::string bytes, const std::filesystem::path& path = "the case");
SavedCase read_case(const std::filesystem::path& path);
/// Throws StaleCase if they do not fit the claim.
Values values_in(const SavedCase& saved);

/// Writes a case into the folder, under a name made from its values, and returns the path.
/// It never replaces a file. Throws std::invalid_argument if `read_case` would refuse the text.
std::filesystem::path save_case(const std::filesystem::path& folder, const std::string& id,
                                const std::string& text,
                                const std::optional<CaseOrigin>& origin = {});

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
