#include <algorithm>

#include "tools/report/report.hpp"
#include "tools/report/style.hpp"

namespace lemmacheck::detail {
namespace {

std::string surprises_html(const std::vector<Row>& rows) {
  std::string links;
  for (const Row& row : rows)
    if (row.result->is_unexpected()) links += ' ' + link_html(row);
  return links.empty() ? "" : R"(<p class="alarm">Unexpected:)" + links + "</p>\n";
}

std::string control_html(const Page& page, const Row& row) {
  const std::string& id = row.result->spec.control;
  if (id.empty()) return "";
  const Row* control = page.find(*row.run, id);
  if (control == nullptr)
    return fmt::format("<p>Its control is <code>{}</code>, which is not in these results.</p>\n",
                       escaped(id));
  return fmt::format("<p>Its <a href=\"#claim-{}\">control</a> ({}): {}</p>\n", control->number,
                     name_of(control->result->verdict), typeset(control->result->spec.statement));
}

std::string body_html(Page& page) {
  const std::string papers = papers_html(page);
  std::string cases;
  for (const Row& row : page.rows) {
    if (!row.result->failed || page.shown.contains(row.number)) continue;
    const Spec& spec = row.result->spec;
    const std::string heading =
        fmt::format("<h3>{} {}</h3>\n<p>{} {}</p>\n", escaped(short_references(spec.refs)),
                    link_html(row), verdict_html(row), typeset(spec.statement));
    cases += counterexample_html(page, row, heading + control_html(page, row));
  }

  // Without a paper, the rest is all that there is.
  const auto fold = [&](const char* id, const char* title, const std::string& html) {
    if (html.empty()) return html;
    return fmt::format("<details id=\"{}\"{}><summary><h2>{}</h2></summary>\n{}</details>\n", id,
                       papers.empty() ? " open" : "", title, html);
  };
  std::string totals = papers.empty() ? "" : "<h2>The evidence in full</h2>\n";
  for (const NamedResults& run : page.runs)
    totals += "<p>" + escaped(summary(run.results)) + "</p>\n";
  return surprises_html(page.rows) + opening_html(page) + papers + totals +
         fold("verdicts", "Every claim", table_html(page.rows)) +
         fold("counterexamples", papers.empty() ? "Counterexamples" : "Other refuted claims",
              cases);
}

}  // namespace

Report report_of(const std::vector<NamedResults>& runs, const std::string& program,
                 const Settings& settings) {
  constexpr auto frame = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="lemmacheck {}">
<title>lemmacheck report</title><style>{}</style></head><body>
<h1>lemmacheck report</h1>
{}</body></html>
)";
  Page page{runs, program, settings, rows_of(runs)};
  return {fmt::format(frame, LEMMACHECK_VERSION, report_style, body_html(page)),
          std::ranges::any_of(page.drawn, [](const auto& each) { return each.second.empty(); })};
}

}  // namespace lemmacheck::detail
