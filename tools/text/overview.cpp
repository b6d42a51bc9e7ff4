#include <algorithm>
#include <map>

#include "tools/text/views.hpp"

namespace lemmacheck::detail {
namespace {

constexpr std::ptrdiff_t screen_lines = 35;

enum class Detail { conclusions, findings, everything };

struct Overview {
  const Results& results;
  Detail detail;
  std::size_t width;
  const std::string& program;

  std::string text(const std::string& words, std::size_t indent = 0) const {
    return words.empty() ? "" : wrapped(words, indent, width);
  }

  std::string key_results() const {
    std::string lines;
    for (const PaperSpec& paper : results.catalogue.papers) {
      for (const PaperSpec::KeyResult& key : paper.key_results) {
        std::string verdicts;
        for (const std::string& sentence : key_verdicts(key, results))
          verdicts += text(sentence, 2);
        if (!verdicts.empty()) lines += text(heading_of(key)) + verdicts;
      }
    }
    return lines.empty() ? "" : lines + '\n';
  }

  std::string finding_text(const FindingSpec& finding, std::size_t id_width) const {
    std::string lines = text(fmt::format("{:<9}  {:<{}}  {:<9}  {}", name_of(finding.severity),
                                         finding.id, id_width, name_of(status_of(finding, results)),
                                         short_references(finding.refs))) +
                        text(finding.summary, 4) + text("Repair: " + finding.repair, 4);
    if (detail != Detail::everything) return lines;
    for (const std::string& label : proof_labels(finding.repaired_by, results))
      lines += text(label, 6);
    const ClaimResult* example = counterexample_of(finding, results);
    if (example != nullptr && example->execution)
      lines += text(fmt::format("The counterexample {}.", name_of(*example->execution)), 4);
    return lines;
  }

  std::string paper_text(const PaperSpec& paper) const {
    const std::vector<FindingSpec> findings = results.catalogue.of_paper(paper.id).findings;
    const std::string doubt = text(doubt_about(paper, results));
    if (detail == Detail::conclusions) {
      const std::string count =
          findings.empty() ? "" : fmt::format(" ({})", counted(findings.size(), "finding"));
      return text(fmt::format("{}{}: {}", paper.id, count, paper.conclusion)) + doubt;
    }

    std::string lines = text(fmt::format("{}: {} ({})", paper.id, paper.title, paper.source)) +
                        text(paper.conclusion) + doubt + (findings.empty() ? "" : "\n");
    std::size_t id_width = 0;
    for (const FindingSpec& finding : findings) id_width = std::max(id_width, finding.id.size());
    for (const FindingSpec& finding : findings) lines += finding_text(finding, id_width);
    if (detail == Detail::findings) return lines + '\n';
    lines += '\n' + text(paper.version);
    if (!paper.not_covered.empty()) lines += text("Not covered: " + paper.not_covered);
    for (const std::string& note : paper.notes) lines += text(note);
    return lines + '\n';
  }

  std::string evidence() const {
    std::map<Evidence, std::size_t> held;
    bool has_variants = false;
    for (const ClaimResult& result : results.claims) {
      const Standing standing = standing_of(result, results.catalogue);
      if (standing == Standing::held) ++held[result.evidence];
      has_variants = has_variants || standing == Standing::on_purpose;
    }
    return text(fmt::format(
        "Evidence for those that held: {} proved, {} exhaustive, {} sampled. Sampling is evidence, "
        "not proof.{}",
        held[Evidence::proved], held[Evidence::exhaustive], held[Evidence::sampled],
        has_variants ? " A claim is wrong on purpose to show that a repair or a bound is needed."
                     : ""));
  }

  std::string next_steps() const {
    const std::vector<PaperSpec>& papers = results.catalogue.papers;
    const std::vector<FindingSpec>& findings = results.catalogue.findings;
    const auto is_of_the_first = [&](const FindingSpec& each) {
      return paper_of(each) == papers.front().id;
    };
    const auto finding = std::ranges::find_if(findings, is_of_the_first);
    std::vector<std::string> commands;
    if (detail == Detail::conclusions) commands.push_back("check --paper " + papers.front().id);
    if (finding != findings.end()) commands.push_back("explain " + finding->id);
    commands.emplace_back("check --all");
    return text(fmt::format("Next, try {} {}.", program, fmt::join(commands, ", or ")));
  }

  std::string whole() const {
    std::string lines = key_results();
    for (const PaperSpec& paper : results.catalogue.papers) lines += paper_text(paper);
    if (detail == Detail::conclusions) lines += '\n';
    return lines + summary(results, width) + evidence() + next_steps();
  }
};

}  // namespace

std::string overview(const Results& results, bool one_screen, std::size_t width,
                     const std::string& program) {
  const auto with = [&](Detail detail) {
    return Overview{results, detail, width, program}.whole();
  };
  if (!one_screen) return with(Detail::everything);
  std::string with_findings = with(Detail::findings);
  if (std::ranges::count(with_findings, '\n') <= screen_lines) return with_findings;
  return results.catalogue.papers.empty() ? with_findings : with(Detail::conclusions);
}

}  // namespace lemmacheck::detail
