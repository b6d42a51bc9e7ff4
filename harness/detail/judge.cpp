#include <map>
#include <tuple>

#include "formats/text.hpp"
#include "harness/detail/names.hpp"

namespace lemmacheck::detail {
namespace {

using Ruling = std::pair<Verdict, std::string>;

// The first required class that a whole run has missed, in words. A short run misses none.
std::optional<std::string> missed_cover(const ClaimResult& result, const SearchSettings& settings) {
  const Spec& spec = result.spec;
  const std::uint64_t cases = result.cases();
  const bool is_sampled = spec.evidence == Evidence::sampled;
  if (is_sampled && (cases < spec.cases || settings.max_size < SearchSettings().max_size))
    return {};
  for (const auto& [name, percent] : spec.covers) {
    const auto found = result.tally.classes.find(name);
    const std::uint64_t count = found == result.tally.classes.end() ? 0 : found->second;
    if (is_sampled ? is_beyond_chance(count, cases, percent)
                   : 100 * static_cast<double>(count) < percent * static_cast<double>(cases)) {
      return fmt::format("{} of {} cases are in the class {}, and {:g}% are required", count, cases,
                         in_quotes(name), percent);
    }
  }
  return {};
}

std::string place_of(const std::string& step, const std::string& block) {
  return (step.empty() ? "an assertion that names no step" : step) +
         (block.empty() ? "" : ", block " + block);
}

Ruling ruling_on_failure(const Spec& spec, const Failure& failure) {
  if (failure.kind == FailureKind::interrupted) return {Verdict::inconclusive, "interrupted"};
  if (failure.kind != FailureKind::assertion)
    return {Verdict::error, failure.message.substr(0, failure.message.find('\n'))};
  if (spec.expected != Verdict::refuted || is_declared_failure(spec, failure))
    return {Verdict::refuted, ""};
  return {Verdict::error, fmt::format("it fails at {}, but should fail at {}",
                                      place_of(failure.where.step, failure.where.block),
                                      place_of(spec.fails_at.step, spec.fails_at.block))};
}

// How a search that found no counterexample fell short of the usual one, if it did.
std::optional<std::string> shortfall_of(const ClaimResult& result, const SearchSettings& settings) {
  if (!may_be_cut_short(result.spec, settings)) return {};
  if (result.cases() < result.spec.cases) {
    return fmt::format("no counterexample in {}, but its full search has {}",
                       counted(result.cases(), "case"), result.spec.cases);
  }
  if (settings.max_size < SearchSettings().max_size)
    return fmt::format("no counterexample with max_size={}", settings.max_size);
  return {};
}

Ruling ruling_on(const ClaimResult& result, const Results& run) {
  const Spec& spec = result.spec;
  if (!spec.skip.empty()) return {Verdict::skipped, spec.skip};
  if (!result.trouble.empty()) return {Verdict::error, result.trouble};
  if (result.failed) return ruling_on_failure(spec, result.failed->failure);
  const bool gave_up = result.tally.discarded > run.settings.max_discard_ratio * result.cases();
  if (run.shard && (result.cases() == 0 || gave_up || spec.expected == Verdict::refuted))
    return {Verdict::inconclusive, ""};
  if (result.cases() == 0) return {Verdict::error, "no case ran"};
  if (gave_up) {
    return {Verdict::error, fmt::format("gave up: {} draws were discarded for {} cases",
                                        result.tally.discarded, result.cases())};
  }
  if (const auto shortfall = shortfall_of(result, run.settings))
    return {Verdict::inconclusive, *shortfall};
  const auto missed = run.shard ? std::nullopt : missed_cover(result, run.settings);
  return {missed ? Verdict::error : Verdict::holds, missed.value_or("")};
}

// An enumeration is exhaustive if it reached its end or its first counterexample.
void award_evidence(ClaimResult& result) {
  result.evidence = result.spec.evidence;
  if (result.evidence == Evidence::sampled || result.verdict == Verdict::skipped) return;
  const Tally& tally = result.tally;
  const bool is_whole = result.verdict == Verdict::holds && tally.visited == tally.domain_size;
  result.evidence = Evidence::sampled;
  if (is_whole || result.verdict == Verdict::refuted) result.evidence = Evidence::exhaustive;
  if (is_whole && tally.solved == result.cases()) result.evidence = Evidence::proved;
  if (is_whole && result.evidence < result.spec.evidence) {
    result.reason = fmt::format("it is declared proved, but a solver settled {} of its {}",
                                tally.solved, counted(result.cases(), "case"));
  }
}

}  // namespace

// A claim that was read from results has 0 cases if they do not state its full search.
bool may_be_cut_short(const Spec& spec, const SearchSettings& settings) {
  return spec.expected == Verdict::refuted && spec.evidence == Evidence::sampled &&
         spec.cases > 0 && (settings.cases || settings.max_size < SearchSettings().max_size);
}

void judge(Results& results) {
  std::map<std::string, Verdict> failed_controls;
  for (ClaimResult& result : results.claims) {
    std::tie(result.verdict, result.reason) = ruling_on(result, results);
    if (result.is_unexpected()) failed_controls[result.spec.id] = result.verdict;
  }
  for (ClaimResult& result : results.claims) {
    const Spec& spec = result.spec;
    if (result.verdict == Verdict::refuted && !result.is_unexpected() &&
        failed_controls.contains(spec.control)) {
      result.verdict = Verdict::error;
      result.reason = fmt::format("it shows nothing, since its control {} did not hold ({})",
                                  spec.control, name_of(failed_controls[spec.control]));
    }
    award_evidence(result);
  }
}

bool is_declared_failure(const Spec& spec, const Failure& failure) {
  const FailurePlace& place = spec.fails_at;
  return spec.expected == Verdict::refuted && failure.kind == FailureKind::assertion &&
         (place.step.empty() || place.step == failure.where.step) &&
         (place.block.empty() || place.block == without_index(failure.where.block));
}

}  // namespace lemmacheck::detail
