// The totals of a run.

#include <algorithm>
#include <map>

#include "tools/text/views.hpp"

namespace lemmacheck::detail {

std::string_view name_of(Standing standing) {
  constexpr Names<Standing, 6> names{{{Standing::held, "held"},
                                      {Standing::fault, "refuted in findings"},
                                      {Standing::on_purpose, "wrong on purpose"},
                                      {Standing::skipped, "skipped"},
                                      {Standing::inconclusive, "inconclusive"},
                                      {Standing::unexpected, "UNEXPECTED"}}};
  return name_in(names, standing);
}

Standing standing_of(const ClaimResult& result, const Catalogue& catalogue) {
  if (result.is_unexpected()) return Standing::unexpected;
  if (result.verdict == Verdict::holds) return Standing::held;
  if (result.verdict == Verdict::skipped) return Standing::skipped;
  if (result.verdict != Verdict::refuted) return Standing::inconclusive;
  const bool is_fault =
      result.spec.subject == Subject::printed || catalogue.shown_by(result.spec.id) != nullptr;
  return is_fault ? Standing::fault : Standing::on_purpose;
}

std::string summary(const Results& results, std::size_t width) {
  std::map<Standing, std::size_t> counts;
  std::uint64_t cases = 0;
  const bool has_papers = !results.catalogue.papers.empty();
  for (const ClaimResult& result : results.claims) {
    const Standing standing = standing_of(result, results.catalogue);
    ++counts[standing == Standing::fault && !has_papers ? Standing::on_purpose : standing];
    cases += result.cases();
  }
  const auto at_every_length =
      std::ranges::count_if(results.claims, &ClaimResult::is_for_every_length);
  std::vector<std::string> parts;
  for (const auto& [standing, count] : counts) {
    std::string label(name_of(standing));
    if (standing == Standing::inconclusive && results.shard)
      label += " until the shards are merged";
    if (standing == Standing::on_purpose && !has_papers) label = "refuted as expected";
    if (standing == Standing::held && at_every_length > 0)
      label += fmt::format(" ({} for every length)", at_every_length);
    parts.push_back(fmt::format("{} {}", count, label));
  }

  std::string text = fmt::format("{}, {}, seed {}", counted(results.claims.size(), "claim"),
                                 counted(cases, "case"), results.settings.seed);
  if (results.shard)
    text += fmt::format(", shard {}/{}", results.shard->index, results.shard->count);
  text = wrapped(fmt::format("{}{}{}.", text, parts.empty() ? "" : ": ", fmt::join(parts, ", ")), 0,
                 width);
  if (results.not_run > 0)
    text += fmt::format("Interrupted: {} did not run.\n", counted(results.not_run, "claim"));
  if (results.long_left_out > 0) {
    text += fmt::format("Left out: {}, which --long includes.\n",
                        counted(results.long_left_out, "long claim"));
  }
  return text;
}

}  // namespace lemmacheck::detail
