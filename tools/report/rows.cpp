#include <algorithm>

#include "tools/report/report.hpp"

namespace lemmacheck::detail {
namespace {

std::string row_html(const Row& row) {
  const ClaimResult& result = *row.result;
  const Spec& spec = result.spec;
  std::string remarks;
  if (!spec.domain.empty())
    remarks += R"(<span class="quiet">Domain: )" + typeset(domain_of(result)) + ".</span>";
  if (result.execution) remarks += R"(<span class="quiet">)" + execution_text(result) + "</span>";
  if (!result.reason.empty())
    remarks += R"(<span class="quiet">Reason: )" + escaped(result.reason) + "</span>";
  return fmt::format(R"(<tr id="claim-{}"><td>{}</td><td class="claim">{}<code>{}</code>{}</td>)"
                     R"(<td>{}</td><td>{}</td><td>{}</td>)"
                     R"(<td>{} <span class="quiet">{}</span></td><td class="seed">{}</td></tr>)",
                     row.number, escaped(row.steps), typeset(spec.statement), escaped(spec.id),
                     remarks, name_of(spec.subject),
                     spec.arithmetic == "fixed" ? "F<sub>s</sub>" : escaped(spec.arithmetic),
                     verdict_html(row),
                     result.scope_of_proof().empty() ? std::string(name_of(result.evidence))
                                                     : "proved for " + result.scope_of_proof(),
                     counted(result.cases(), "case"), row.run->results.settings.seed) +
         '\n';
}

}  // namespace

std::vector<Row> rows_of(const std::vector<NamedResults>& runs) {
  std::vector<Row> rows;
  for (const NamedResults& run : runs) {
    for (const ClaimResult& result : run.results.claims) {
      std::vector<std::string> refs = result.spec.refs;
      const auto part = std::ranges::find_if_not(
          refs, [](const std::string& ref) { return equation_number(ref).has_value(); });
      Row& row = rows.emplace_back(Row{&run, &result, part == refs.end() ? "Other claims" : *part});
      if (!result.spec.paper.empty()) row.part = result.spec.paper + ": " + row.part;
      if (part != refs.end()) refs.erase(part);
      row.steps = short_references(refs);
    }
  }
  std::ranges::stable_sort(rows, [](const Row& a, const Row& b) {
    return place_in_paper(a.result->spec) < place_in_paper(b.result->spec);
  });
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i].number = i + 1;
  return rows;
}

const Row* Page::find(const NamedResults& run, const std::string& id) const {
  const auto found = std::ranges::find(rows, run.results.find(id), &Row::result);
  return found == rows.end() ? nullptr : &*found;
}

std::string verdict_html(const Row& row) {
  const Standing standing = standing_of(*row.result, row.run->results.catalogue);
  std::string_view style;
  if (standing == Standing::held) style = "holds";
  if (standing == Standing::fault) style = "fault";
  if (standing == Standing::unexpected) style = "unexpected";
  const std::string_view name = name_of(row.result->verdict);
  const std::string html =
      row.result->failed
          ? fmt::format(R"(<a class="badge {}" href="#case-{}">{}</a>)", style, row.number, name)
          : fmt::format(R"(<span class="badge {}">{}</span>)", style, name);
  if (standing == Standing::on_purpose) return html + R"( <span class="quiet">on purpose</span>)";
  return html +
         (standing == Standing::unexpected ? R"( <span class="quiet">UNEXPECTED</span>)" : "");
}

std::string link_html(const Row& row) {
  return fmt::format(R"(<a href="#claim-{}"><code>{}</code></a>)", row.number,
                     escaped(row.result->spec.id));
}

std::string table_html(const std::vector<Row>& rows) {
  std::string links;
  std::string body;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (i == 0 || rows[i].part != rows[i - 1].part) {
      const std::string part = escaped(rows[i].part);
      links += fmt::format(R"(<a href="#part-{}">{}</a>)", i + 1, part);
      body += fmt::format("<tr id=\"part-{}\"><th colspan=\"7\">{}</th></tr>\n", i + 1, part);
    }
    body += row_html(rows[i]);
  }
  return fmt::format(
      R"(<p class="quiet">A claim is about a step as <i>printed</i>, one <i>reading</i>
of a gap in the text, the <i>repaired</i> step, or the <i>library</i> itself. A refuted claim is a
fault only if a finding cites it. Unless it is UNEXPECTED, any other is wrong <i>on purpose</i>: it is {}.
Where a claim holds,
<i>sampled</i> is evidence and not proof; <i>exhaustive</i> and <i>proved</i> cover the stated domain.
A claim <i>runs as weights</i> if each model that it ran holds only weights, <i>with a map</i> if a formula
takes the place of a matrix or a network in one, and <i>no model</i> if it only evaluated formulas.</p>
<nav>{}</nav>
<table><thead><tr><th>Steps</th><th>Claim</th><th>Subject</th><th>In</th><th>Verdict</th>
<th>Evidence</th><th>Seed</th></tr></thead><tbody>
{}</tbody></table>
)",
      why_on_purpose, links, body);
}

}  // namespace lemmacheck::detail
