#include <algorithm>

#include "harness/detail/results.hpp"
#include "lib/detail/refuse.hpp"

namespace lemmacheck::detail {
namespace {

Shard shard_of(const NamedResults& file) {
  if (!file.results.shard) throw std::invalid_argument(file.name + " was not run with --shard");
  return *file.results.shard;
}

bool was_interrupted(const Results& results) {
  return results.not_run > 0 || std::ranges::any_of(results.claims, &ClaimResult::was_interrupted);
}

std::optional<std::string> difference(const NamedResults& file, const NamedResults& first) {
  const SearchSettings& a = file.results.settings;
  const SearchSettings& b = first.results.settings;
  if (shard_of(file).count != shard_of(first).count) {
    return fmt::format("it is one of {} shards, not {}", shard_of(file).count,
                       shard_of(first).count);
  }
  if (a.seed != b.seed) return fmt::format("its seed is {}, not {}", a.seed, b.seed);
  if (a.cases != b.cases) return "its --cases differs";
  if (a.stats != b.stats) return "its --stats differs";
  if (a.milliseconds != b.milliseconds) return "its --time differs";
  if (a.max_size != b.max_size || a.max_discard_ratio != b.max_discard_ratio ||
      a.shrink != b.shrink) {
    return "its RC_PARAMS differ";
  }
  if (was_interrupted(file.results) || was_interrupted(first.results)) return {};
  if (listing_text(file.results) != listing_text(first.results))
    return "its claims differ, or its findings";
  const auto skip = [](const ClaimResult& claim) { return claim.spec.skip; };
  if (!std::ranges::equal(file.results.claims, first.results.claims, {}, skip, skip))
    return "it skips different claims";
  return {};
}

void require_one_whole_run(const std::vector<NamedResults>& files) {
  constexpr std::size_t most_named = 20;
  const NamedResults& first = files.at(0);
  const std::uint64_t count = shard_of(first).count;
  std::vector<std::string> faults;
  std::map<std::uint64_t, std::string> seen;
  for (const NamedResults& file : files) {
    const Shard shard = shard_of(file);
    const std::string label = fmt::format("shard {}/{}", shard.index, shard.count);
    if (was_interrupted(file.results))
      faults.push_back(fmt::format("{} in {} was interrupted", label, file.name));
    if (const auto cause = difference(file, first)) {
      faults.push_back(
          fmt::format("{} in {} is mismatched with {}: {}", label, file.name, first.name, *cause));
    }
    if (shard.count == count && !seen.emplace(shard.index, file.name).second) {
      faults.push_back(
          fmt::format("{} is repeated, in {} and {}", label, seen[shard.index], file.name));
    }
  }
  std::size_t missing = 0;
  for (std::uint64_t index = 1; index <= count; ++index)
    if (!seen.contains(index) && ++missing <= most_named)
      faults.push_back(fmt::format("shard {}/{} is missing", index, count));
  if (missing > most_named)
    faults.push_back(fmt::format("{} more shards are missing", missing - most_named));
  if (!faults.empty()) refuse("{}", fmt::join(faults, "\n"));
}

}  // namespace

Results merge(const std::vector<NamedResults>& shards) {
  require_one_whole_run(shards);
  Results merged = shards.front().results;
  merged.shard.reset();
  for (std::size_t i = 0; i < merged.claims.size(); ++i) {
    // A single run would have stopped at the lowest failing case. But no error may be lost.
    const auto rank = [&](const NamedResults& file) {
      const ClaimResult& part = file.results.claims[i];
      return std::pair(part.verdict != Verdict::error,
                       part.failed ? part.failed->case_number : UINT64_MAX);
    };
    const NamedResults& decisive = *std::ranges::min_element(shards, {}, rank);
    ClaimResult& claim = merged.claims[i] = decisive.results.claims[i];
    claim.tally = {};
    for (const NamedResults& file : shards)
      claim.tally += file.results.claims[i].tally.up_to(rank(decisive).second, shard_of(file));
    if (claim.failed) continue;
    for (const NamedResults& file : shards)
      claim.execution = std::max(claim.execution, file.results.claims[i].execution);
  }
  judge(merged);
  return merged;
}

}  // namespace lemmacheck::detail
