#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/detail/catalogue.hpp"
#include "harness/detail/outcome.hpp"
#include "harness/detail/settings.hpp"

namespace lemmacheck::detail {

/// A case, in the two forms in which it is reported.
struct CaseRecord {
  std::string file;  ///< the text of its lemmacheck-case/1 file, or empty if no reader takes it
  std::vector<std::pair<std::string, std::string>> notation;  ///< each value's name and text
};

struct ShrinkReport {
  std::uint64_t steps = 0;
  std::uint64_t evaluations = 0;
  std::string stopped;  ///< why shrinking ended early, if it did
};

/// The first case that did not pass.
struct FailedCase {
  std::uint64_t case_number = 0;  ///< 0 for a saved case
  Failure failure;
  std::optional<CaseRecord> record;  ///< missing if the case could not be made
  std::optional<ShrinkReport> shrinking;
  std::string path;                  ///< where the case is on disk; not part of the results format
  std::optional<CaseOrigin> origin;  ///< of a saved case that states it; not part of it either
};

using ClassCounts = std::map<std::string, std::uint64_t>;

/// How far a search went.
struct Tally {
  std::uint64_t visited = 0;  ///< case numbers, the failing one included
  std::uint64_t discarded = 0;
  /// The latest case numbers with discards and their counts, for cutting the tally short.
  std::vector<std::pair<std::uint64_t, std::uint64_t>> recent_discards;
  std::uint64_t domain_size = 0;  ///< of an enumeration
  // The rest are empty if the search stopped at a failure.
  ClassCounts classes;          ///< how many of the cases were in each
  std::uint64_t solved = 0;     ///< cases in which a solver discharged every obligation
  bool was_any_length = false;  ///< whether it did so for every length, in each of those
  bool was_any_step = false;    ///< and whether for an unknown number of steps

  /// What it would be had this shard stopped after case `last`.
  Tally up_to(std::uint64_t last, const Shard& shard) const;
  Tally& operator+=(const Tally& other);
};
constexpr std::size_t max_recent_discards = 4096;

/// What the passes of a claim's body ran. Of several cases, the last of these that occurs counts.
enum class Execution {
  no_model,  ///< formulas alone
  weights,   ///< models that hold nothing but weights
  map,       ///< a model with a map in place of Q, K, V or a network
};

struct ClaimResult {
  Spec spec;
  // What the search found.
  Tally tally;
  std::optional<FailedCase> failed;
  /// Of the case that failed, or else of all cases. Missing if the search saw none to its end.
  std::optional<Execution> execution;
  std::string trouble;  ///< an error that stands whatever the rest says, such as a shard's
  // What `judge` makes of it.
  Verdict verdict = Verdict::error;
  Evidence evidence = spec.evidence;
  std::string reason;  ///< for an error, a skip, or less evidence than was declared

  /// The cases that reached the claim's conclusion.
  std::uint64_t cases() const {
    return tally.visited - (spec.evidence == Evidence::sampled ? 0 : tally.discarded);
  }
  bool is_for_every_length() const {
    return evidence == Evidence::proved && verdict == Verdict::holds && tally.was_any_length;
  }
  bool is_for_every_step() const {
    return evidence == Evidence::proved && verdict == Verdict::holds && tally.was_any_step;
  }
  /// "every length", "every step", "every length and step" or nothing.
  std::string scope_of_proof() const {
    if (!is_for_every_length()) return is_for_every_step() ? "every step" : "";
    return is_for_every_step() ? "every length and step" : "every length";
  }
  bool was_interrupted() const {
    return failed && failed->failure.kind == FailureKind::interrupted;
  }
  bool is_unexpected() const {
    return verdict != spec.expected && verdict != Verdict::skipped &&
           verdict != Verdict::inconclusive;
  }
};

struct Results {
  SearchSettings settings;
  std::optional<Shard> shard;
  std::vector<ClaimResult> claims;
  std::size_t long_left_out = 0;
  std::size_t not_run = 0;  ///< claims that an interruption cut off
  Catalogue catalogue;

  bool all_expected() const;
  /// The result of the claim with this id, or null.
  const ClaimResult* find(std::string_view id) const;
};

/// Whether it is a search for a counterexample that these settings can make shorter than usual.
bool may_be_cut_short(const Spec& spec, const SearchSettings& settings);

/// Sets each claim's verdict, evidence and reason from what its search found. Nothing else does.
void judge(Results& results);

/// What a run says about a finding.
enum class Status {
  confirmed,     ///< each claim that shows it was refuted, and each claim of its repair held
  contradicted,  ///< one of those held or failed, and was not to do so
  not_run,       ///< one of those was left out, skipped, or cut short by a setting or an error
  argued,        ///< it has no claim to show it
};
Status status_of(const FindingSpec& finding, const Results& results);
/// Those of these claims that a solver proved in this run.
std::vector<const ClaimResult*> proved_among(const std::vector<std::string>& ids,
                                             const Results& results);

/// Whether this is the failure that a refuted claim declares.
bool is_declared_failure(const Spec& spec, const Failure& failure);

/// Whether `count` of `cases` independent draws is so far below `percent` that a generator which
/// meets it would do that badly less than once in 10^9 runs.
bool is_beyond_chance(std::uint64_t count, std::uint64_t cases, double percent);
/// Why the requirement could never be met or never be missed, if that is so.
std::optional<std::string> defect_of(const Cover& cover, const Spec& spec);

struct NamedResults {
  std::string name;
  Results results;
};

/// The results that one run of all the shards' cases would have given.
/// Throws std::invalid_argument that names every missing, repeated or mismatched shard.
Results merge(const std::vector<NamedResults>& shards);

// The lemmacheck-results/1 format. It holds no time and no path, so equal runs give equal bytes.

std::string results_text(const Results& results);
/// The same without any outcome.
std::string listing_text(const Results& results);
/// These throw std::invalid_argument with the line and the cause.
Results parse_results(std::string bytes);
Results read_results(const std::filesystem::path& path);
/// What a search found, on one line, as a worker sends it to its parent.
std::string message_text(const ClaimResult& found);
ClaimResult parse_message(std::string_view text);
/// The same for a failure alone.
std::string failure_message_text(const Failure& failure);
Failure parse_failure_message(std::string_view text);

}  // namespace lemmacheck::detail
