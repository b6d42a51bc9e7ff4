// A counterexample's trace, with each head's weights as a heat map.

#include "tools/trace/trace.hpp"

#include <algorithm>

#include "tools/report/report.hpp"

namespace lemmacheck::detail {
namespace {

std::string cell_html(const TraceTable::Cell& cell) {
  if (!cell.attention) return "<td>" + escaped(cell.text) + "</td>";
  const double weight = std::clamp(*cell.attention, 0.0, 1.0);
  return fmt::format(
      R"html(<td class="heat" style="background:rgba(255,140,0,{:.2f})">{}</td>)html", weight,
      escaped(cell.text));
}

std::string trace_table_html(const TraceTable& table) {
  std::string title = table.title.empty() ? "" : "<p>" + typeset(table.title) + "</p>\n";
  if (table.rows.empty()) return title;
  std::string rows = "<tr><th>" + escaped(table.row_heading) + "</th>";
  for (const std::string& column : table.columns) rows += "<th>" + typeset(column) + "</th>";
  rows += "</tr>\n";
  for (const TraceTable::Row& row : table.rows) {
    rows += row.has_failed ? R"(<tr class="failed">)" : "<tr>";
    rows += "<th>" + escaped(row.label) + "</th>";
    for (const TraceTable::Cell& cell : row.cells) rows += cell_html(cell);
    rows += "</tr>\n";
  }
  return title + "<div><table>\n" + rows + "</table></div>\n";
}

std::string view_html(const TraceView& view) {
  if (view.size() == 1 && view.front().title.empty()) return "";
  std::string html;
  for (const TraceSection& section : view) {
    if (!section.title.empty()) html += "<h4>" + typeset(section.title) + "</h4>\n";
    for (const TraceTable& table : section.tables) html += trace_table_html(table);
  }
  return fmt::format(
      "<details class=\"trace\"><summary>See why: each pass that it ran</summary>\n"
      "<p class=\"quiet\">{}</p>\n{}</details>\n",
      escaped(trace_legend), html);
}

}  // namespace

// Results hold no traces, so the case runs again. That needs a program in which it fails as it did.
std::string trace_html(const FailedCase& failed, const Settings& settings) {
  constexpr std::size_t most_numbers_on_a_page = 10'000;
  if (!failed.record || failed.failure.kind != FailureKind::assertion) return "";
  try {
    const SavedCase saved = parse_case(failed.record->file);
    if (!saved.claim->spec.skip.empty()) return "";
    const std::optional<Failure> now = replay(saved, settings);
    if (!now || now->message != failed.failure.message) return "";
    return traced(saved, now->where, {.most_numbers = most_numbers_on_a_page}, settings, view_html);
  } catch (const std::invalid_argument&) {  // it is another suite's case
    return "";
  } catch (const std::runtime_error& error) {
    return "<p class=\"quiet\">No trace: " + escaped(error.what()) + "</p>\n";
  }
}

}  // namespace lemmacheck::detail
