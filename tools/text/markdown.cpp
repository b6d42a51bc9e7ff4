#include <cctype>

#include "tools/text/views.hpp"

namespace lemmacheck::detail {
namespace {

// Text that stays text anywhere but at the start of a line. An underscore after a letter opens no
// emphasis, so x_j stays readable.
std::string plain(const std::string& text) {
  std::string safe;
  unsigned char before = ' ';
  for (const char c : on_one_line(text)) {
    const bool is_markup = std::string_view("\\`*[]|~$#").find(c) != std::string_view::npos ||
                           (c == '_' && std::isalnum(before) == 0);
    if (is_markup) safe += '\\';
    safe += c == '<' ? "&lt;" : std::string(1, c);
    if (c == '&') safe += "amp;";
    before = static_cast<unsigned char>(c);
  }
  return safe;
}

std::string bullet(const char* label, const std::string& text) {
  return text.empty() ? "" : fmt::format("- **{}** {}\n", label, plain(text));
}

std::string claims_bullet(const char* label, const std::vector<std::string>& ids) {
  return ids.empty() ? "" : fmt::format("- **{}** `{}`\n", label, fmt::join(ids, "`, `"));
}

std::string finding_section(const FindingSpec& finding) {
  std::string text = fmt::format("\n### {}\n\n- **Severity:** {} ({})\n", plain(finding.id),
                                 name_of(finding.severity), meaning_of(finding.severity)) +
                     bullet("The printed step, in short:", finding.printed) +
                     bullet("Why it fails:", finding.why);
  if (finding.shown_by.empty()) text += bullet("Shown by:", "the argument alone");
  text += claims_bullet("Shown by:", finding.shown_by);
  for (const char* label = "Repair:"; const auto& [repair, ids] : repairs_of(finding)) {
    text += bullet(label, repair);
    if (!ids.empty()) text += "  " + claims_bullet("Checked by:", ids);
    label = "Another repair:";
  }
  for (const std::string& note : finding.notes) text += bullet("Note:", note);
  return text;
}

std::string paper_section(const PaperSpec& paper, const std::vector<FindingSpec>& findings) {
  std::string text = fmt::format("\n## {}\n\n", plain(paper.title)) +
                     bullet("What stands:", paper.conclusion) +
                     bullet("Text:", paper.source + ". " + paper.version) +
                     bullet("Not covered:", paper.not_covered);
  for (const std::string& note : paper.notes) text += bullet("Note:", note);
  if (!findings.empty()) text += "\n| Finding | Severity | Where | Fault |\n|---|---|---|---|\n";
  for (const FindingSpec& finding : findings) {
    std::string anchor = finding.id;
    std::erase(anchor, '.');
    text += fmt::format("| [`{}`](#{}) | {} | {} | {} |\n", finding.id, anchor,
                        name_of(finding.severity), plain(short_references(finding.refs)),
                        plain(finding.summary));
  }
  for (const FindingSpec& finding : findings) text += finding_section(finding);
  return text;
}

}  // namespace

std::string findings_markdown(const Catalogue& catalogue, const std::string& program) {
  std::string text = fmt::format(
      "# Findings\n\n"
      "`{0} list --markdown` writes this page from the declarations.\n"
      "`{0} explain FINDING` runs a finding's claims, and adds a counterexample, what a solver "
      "proved of each repair,\nand whether each claim ran as weights.\n",
      on_one_line(program));
  for (const PaperSpec& paper : catalogue.papers)
    text += paper_section(paper, catalogue.of_paper(paper.id).findings);
  return text;
}

}  // namespace lemmacheck::detail
