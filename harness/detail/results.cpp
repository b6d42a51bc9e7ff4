#include "harness/detail/results.hpp"

#include <algorithm>

namespace lemmacheck::detail {
namespace {

// An error says nothing about the statement, unless an assertion failed.
bool speaks_against_its_claim(const ClaimResult& result) {
  const bool has_counterexample =
      result.failed && result.failed->failure.kind == FailureKind::assertion;
  return result.is_unexpected() && (result.verdict != Verdict::error || has_counterexample);
}

}  // namespace

Tally Tally::up_to(std::uint64_t last, const Shard& shard) const {
  if (last == UINT64_MAX) return *this;
  Tally cut{std::min(visited, shard.cases_up_to(last)), discarded, {}, domain_size};
  for (const auto& [number, count] : recent_discards) {
    if (number <= last) cut.recent_discards.emplace_back(number, count);
    if (number > last) cut.discarded -= std::min(count, cut.discarded);
  }
  return cut;
}

Tally& Tally::operator+=(const Tally& other) {
  visited += other.visited;
  discarded += other.discarded;
  if (other.solved > 0) {
    was_any_length = other.was_any_length && (solved == 0 || was_any_length);
    was_any_step = other.was_any_step && (solved == 0 || was_any_step);
  }
  solved += other.solved;
  for (const auto& [name, count] : other.classes) classes[name] += count;
  domain_size = std::max(domain_size, other.domain_size);
  recent_discards.insert(recent_discards.end(), other.recent_discards.begin(),
                         other.recent_discards.end());
  std::ranges::sort(recent_discards);
  if (recent_discards.size() > max_recent_discards)
    recent_discards.erase(recent_discards.begin(), recent_discards.end() - max_recent_discards);
  return *this;
}

bool Results::all_expected() const {
  return not_run == 0 && std::ranges::none_of(claims, &ClaimResult::is_unexpected);
}

const ClaimResult* Results::find(std::string_view id) const {
  const auto found = std::ranges::find_if(claims, [&](const auto& c) { return c.spec.id == id; });
  return found == claims.end() ? nullptr : &*found;
}

Status status_of(const FindingSpec& finding, const Results& results) {
  bool have_all_run = true;
  for (const std::string& id : claims_of(finding)) {
    const ClaimResult* result = results.find(id);
    if (result != nullptr && speaks_against_its_claim(*result)) return Status::contradicted;
    have_all_run = have_all_run && result != nullptr && result->verdict == result->spec.expected;
  }
  if (finding.shown_by.empty()) return Status::argued;
  return have_all_run ? Status::confirmed : Status::not_run;
}

std::vector<const ClaimResult*> proved_among(const std::vector<std::string>& ids,
                                             const Results& results) {
  std::vector<const ClaimResult*> proved;
  for (const std::string& id : ids) {
    const ClaimResult* result = results.find(id);
    if (result != nullptr && result->verdict == Verdict::holds &&
        result->evidence == Evidence::proved)
      proved.push_back(result);
  }
  return proved;
}

}  // namespace lemmacheck::detail
