#include <algorithm>
#include <map>

#include "tools/text/views.hpp"

namespace lemmacheck::detail {
namespace {

constexpr std::ptrdiff_t screen_lines = 60;

struct Screen {
  const Results& results;
  bool is_brief;
  std::size_t width;
  const std::string& program;

  // On one screen, no text of a user's may crowd out the rest.
  std::string text(const std::string& words, std::size_t indent, std::size_t most_lines) const {
    return wrapped(words, indent, width, is_brief ? most_lines : SIZE_MAX);
  }

  std::string finding_text(const FindingSpec& finding, std::size_t id_width) const {
    std::string lines = text(fmt::format("{:<9}  {:<{}}  {:<9}  {}", name_of(finding.severity),
                                         finding.id, id_width, name_of(status_of(finding, results)),
                                         short_references(finding.refs)),
                             0, 1) +
                        text(finding.summary, 4, 2) + text("Repair: " + finding.repair, 4, 2);
    if (is_brief) return lines;
    for (const std::string& label : proof_labels(finding.repaired_by, results))
      lines += wrapped(label, 6, width);
    const ClaimResult* example = counterexample_of(finding, results);
    if (example != nullptr && example->execution)
      lines +=
          wrapped(fmt::format("The counterexample {}.", name_of(*example->execution)), 4, width);
    return lines;
  }

  // With its `most` gravest findings.
  std::string paper_text(const PaperSpec& paper, std::size_t most) const {
    const std::vector<FindingSpec> findings = results.catalogue.of_paper(paper.id).findings;
    const bool is_whole = most >= findings.size();
    std::string lines = text(fmt::format("{}: {} ({})", paper.id, paper.title, paper.source), 0, 1);
    lines += text(paper.conclusion, 0, 3) + text(doubt_about(paper, results), 0, 2);
    if (is_whole && !findings.empty()) lines += '\n';
    std::size_t id_width = 0;
    for (const FindingSpec& finding : findings) id_width = std::max(id_width, finding.id.size());
    for (std::size_t i = 0; i < std::min(most, findings.size()); ++i)
      lines += finding_text(findings[i], id_width);
    if (!is_whole) {
      lines += text(fmt::format("… and {}: {} check --paper {}",
                                counted(findings.size() - most, "more finding"), program, paper.id),
                    0, 2);
    }
    if (is_brief) return lines + '\n';
    lines += '\n' + text(paper.version, 0, 1);
    if (!paper.not_covered.empty()) lines += text("Not covered: " + paper.not_covered, 0, 1);
    for (const std::string& note : paper.notes) lines += text(note, 0, 1);
    return lines + '\n';
  }

  // The lemmas that the suite is about, with a line for each of their claims.
  std::string key_results() const {
    std::string lines;
    for (const PaperSpec& paper : results.catalogue.papers) {
      for (const auto& [name, ids] : paper.key_results) {
        std::string verdicts;
        for (const std::string& id : ids) {
          const ClaimResult* result = results.find(id);
          if (result != nullptr) verdicts += text(key_verdict(*result), 4, 2);
        }
        if (!verdicts.empty())
          lines += text(fmt::format("{} ({})", name, paper.id), 0, 1) + verdicts;
      }
    }
    return lines.empty() ? "" : lines + '\n';
  }

  std::string key_verdict(const ClaimResult& result) const {
    const Subject subject = result.spec.subject;
    std::string line = fmt::format("{}{}: {}", subject == Subject::printed ? "as " : "",
                                   name_of(subject), verdict_text(result));
    const FindingSpec* finding = results.catalogue.shown_by(result.spec.id);
    if (finding != nullptr && result.verdict == Verdict::refuted) line += ", see " + finding->id;
    return line;
  }

  std::string totals() const {
    std::map<Standing, std::map<Evidence, std::size_t>> counts;
    for (const ClaimResult& result : results.claims)
      ++counts[standing_of(result, results.catalogue)][result.evidence];
    constexpr auto row = "{:<20} {:>8} {:>11} {:>7}\n";
    std::string lines = fmt::format(row, "claims", "sampled", "exhaustive", "proved");
    for (auto& [standing, count] : counts) {
      lines += fmt::format(row, name_of(standing), count[Evidence::sampled],
                           count[Evidence::exhaustive], count[Evidence::proved]);
    }
    std::string key = "Sampling is evidence, not proof.";
    if (counts.contains(Standing::on_purpose))
      key += fmt::format(" Wrong on purpose: {}.", why_on_purpose);
    const auto& papers = results.catalogue.papers;
    const std::string only = is_brief || papers.empty() ? "" : " --paper " + papers.front().id;
    return lines + text(key, 0, 2) +
           text(fmt::format("More: {0} explain FINDING, or {0} check --all{1}", program, only), 0,
                2);
  }
};

}  // namespace

std::string overview(const Results& results, bool one_screen, std::size_t width,
                     const std::string& program) {
  const Screen screen{results, one_screen, width, program};
  const std::vector<PaperSpec>& papers = results.catalogue.papers;
  const std::string footer = screen.totals() + summary(results, width);
  std::vector<std::size_t> shown(papers.size(), SIZE_MAX);
  const auto whole = [&] {
    std::string text = screen.key_results();
    for (std::size_t p = 0; p < papers.size(); ++p) text += screen.paper_text(papers[p], shown[p]);
    return text + footer;
  };
  const auto fits = [&] { return std::ranges::count(whole(), '\n') <= screen_lines; };
  if (!one_screen || fits()) return whole();

  // Each paper in turn gets one more finding, while there is room.
  std::ranges::fill(shown, 0);
  for (std::ptrdiff_t turn = 0; turn < screen_lines / 3; ++turn) {
    for (std::size_t& count : shown) {
      ++count;
      if (!fits()) --count;
    }
  }
  return whole();
}

}  // namespace lemmacheck::detail
