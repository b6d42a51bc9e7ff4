#include <algorithm>

#include "tools/report/report.hpp"

namespace lemmacheck::detail {
namespace {

std::string labelled_html(const std::string& label, const std::string& text) {
  return text.empty() ? "" : fmt::format("<p><b>{}.</b> {}</p>\n", label, typeset(text));
}

std::string notes_html(const std::vector<std::string>& notes) {
  std::string items;
  for (const std::string& note : notes) items += "<li>" + typeset(note) + "</li>\n";
  return items.empty() ? "" : "<ul>" + items + "</ul>\n";
}

std::string severity_html(Severity severity) {
  return fmt::format(R"(<span class="badge severity-{0}" title="{1}">{0}</span>)",
                     name_of(severity), meaning_of(severity));
}

std::string status_html(Status status) {
  return fmt::format(R"(<span class="{}">{}</span>)",
                     status == Status::contradicted ? "badge unexpected" : "quiet",
                     name_of(status));
}

// The run that says most about a finding. One that contradicts it comes first.
const NamedResults& decisive_run(const Page& page, const FindingSpec& finding) {
  return *std::ranges::min_element(page.runs, {}, [&](const NamedResults& run) {
    const Status status = status_of(finding, run.results);
    return std::pair(status != Status::contradicted, status);
  });
}

std::string evidence_html(const Page& page, const FindingSpec& finding, const NamedResults& run) {
  std::string items;
  for (const std::string& id : claims_of(finding)) {
    const Row* row = page.find(run, id);
    items += row == nullptr ? fmt::format("<li><code>{}</code>: not run</li>\n", escaped(id))
                            : fmt::format("<li>{} <span class=\"quiet\">{}: {}</span></li>\n",
                                          typeset(row->result->spec.statement), link_html(*row),
                                          typeset(evidence_text(*row->result)));
  }
  if (items.empty()) return "";
  return "<details><summary>The claims that test it, and its repair</summary><ul>\n" + items +
         "</ul></details>\n";
}

std::string repairs_html(const FindingSpec& finding, const Results& results) {
  std::string html;
  for (const auto& [repair, ids] : repairs_of(finding)) {
    html += labelled_html(html.empty() ? "Repair" : "Another repair", repair);
    html += notes_html(proof_labels(ids, results));
  }
  return html;
}

std::string finding_html(Page& page, const FindingSpec& finding, const NamedResults& run) {
  std::string example;
  if (const ClaimResult* shown = counterexample_of(finding, run.results)) {
    const std::string heading =
        "<p><b>Counterexample</b> to the claim: " + typeset(shown->spec.statement) +
        " <span class=\"quiet\">" + execution_text(*shown) + "</span>";
    example = counterexample_html(page, *page.find(run, shown->spec.id), heading + "</p>\n");
  }
  return fmt::format(
             "<section class=\"finding\" id=\"finding-{}\"><h3>{}</h3>\n"
             "<p>{} {} <span class=\"quiet\">· <code>{}</code> ·</span> {}</p>\n",
             page.findings, typeset(finding.summary), severity_html(finding.severity),
             escaped(short_references(finding.refs)), escaped(finding.id),
             status_html(status_of(finding, run.results))) +
         labelled_html("The printed step, in short", finding.printed) +
         labelled_html("Why it fails", finding.why) + figures_html(finding.id) + example +
         repairs_html(finding, run.results) +
         (finding.notes.empty() ? "" : "<p><b>Notes.</b></p>\n") + notes_html(finding.notes) +
         evidence_html(page, finding, run) + "</section>\n";
}

std::string paper_html(Page& page, const PaperSpec& paper,
                       const std::vector<FindingSpec>& findings) {
  std::string html =
      fmt::format("<h2>{}</h2>\n<p class=\"quiet\">{}. {}</p>\n<p class=\"conclusion\">{}</p>\n",
                  escaped(paper.title), escaped(paper.source), escaped(paper.version),
                  typeset(paper.conclusion));
  std::string doubt;
  for (const NamedResults& run : page.runs)
    doubt = std::max(doubt, doubt_about(paper, run.results));
  if (!doubt.empty()) html += "<p class=\"alarm\">" + doubt + "</p>\n";

  std::string list;
  std::string sections;
  std::set<Severity> severities;
  for (const FindingSpec& finding : findings) {
    const NamedResults& run = decisive_run(page, finding);
    list += fmt::format(
        "<tr><td>{}</td><td>{}</td><td class=\"claim\"><a href=\"#finding-{}\">{}</a>"
        "<span class=\"repair\">{}</span></td><td>{}</td></tr>\n",
        severity_html(finding.severity), escaped(short_references(finding.refs)), ++page.findings,
        typeset(finding.summary), typeset(finding.repair),
        status_html(status_of(finding, run.results)));
    sections += finding_html(page, finding, run);
    severities.insert(finding.severity);
  }
  if (!list.empty()) {
    html +=
        "<table class=\"findings\"><thead><tr><th>Severity</th><th>Where</th>"
        "<th>Finding and repair</th><th>Status</th></tr></thead><tbody>\n" +
        list + "</tbody></table>\n<p class=\"quiet\">";
    for (const Severity severity : severities)
      html += fmt::format("<i>{}</i>: {}. ", name_of(severity), meaning_of(severity));
    html +=
        "A <i>confirmed</i> finding has a counterexample that was run, and a repair that "
        "held. An <i>argued</i> one rests on its argument.</p>\n";
  }
  return html + labelled_html("Not covered", paper.not_covered) + notes_html(paper.notes) +
         sections;
}

}  // namespace

std::string papers_html(Page& page) {
  std::string html;
  std::set<std::string> written;
  for (const NamedResults& run : page.runs) {
    const Catalogue& catalogue = run.results.catalogue;
    for (const PaperSpec& paper : catalogue.papers)
      if (written.insert(paper.id).second)
        html += paper_html(page, paper, catalogue.of_paper(paper.id).findings);
  }
  return html;
}

}  // namespace lemmacheck::detail
