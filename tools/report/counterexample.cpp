#include <nlohmann/json.hpp>

#include "formats/codec.hpp"
#include "generators/notation.hpp"
#include "tools/report/report.hpp"

namespace lemmacheck::detail {
namespace {

bool is_graph(const Json& value) {
  return value.is_object() && value.contains("format") && value["format"].is_string() &&
         value["format"].get_ref<const std::string&>().starts_with("lemmacheck-graph/");
}

// These have no format of their own, so a value that does not read as one is a user's type.
template <class T>
std::string drawing_as(Page& page, const JsonReader& value) {
  try {
    return draw(page, load<T>(value));
  } catch (const JsonError&) {
    return "";
  }
}

// A graph is recognised by its format, so the results may be another suite's. For a graph, this
// also replaces `text` with its notation.
std::string drawing_of(Page& page, const std::optional<JsonReader>& value, std::string& text) {
  if (!value || !value->json().is_object()) return "";
  Computation shown;
  if (is_graph(value->json())) {
    lemmacheck::read_json(*value, shown.graph);
    text = notation(shown.graph);
    return draw(page, shown.graph, {});
  }
  const auto graph = value->find("graph");
  if (!graph || !is_graph(graph->json()) || !value->find("input"))
    return drawing_as<Digraph>(page, *value) + drawing_as<Automaton>(page, *value) +
           drawing_as<TuringMachine>(page, *value);
  lemmacheck::read_json(*value, shown);
  text = notation(shown);
  return draw(page, shown.graph, shown.input);
}

std::string record_html(Page& page, const CaseRecord& record) {
  constexpr std::size_t longest = 4000;  // the replay command has all of it
  const Json file = record.file.empty() ? Json{{"case", Json::object()}} : Json::parse(record.file);
  std::string rows;
  std::string drawings;
  for (auto [name, text] : record.notation) {
    if (text.empty()) continue;
    const std::string drawing = drawing_of(page, JsonReader(file)["case"].find(name), text);
    rows += fmt::format("<dt>{}</dt><dd><pre>{}{}</pre></dd>\n", typeset(name),
                        escaped(text.substr(0, longest)), text.size() > longest ? " …" : "");
    if (!drawing.empty()) drawings += "<div class=\"graph\">" + drawing + "</div>\n";
  }
  const std::string values =
      "<div class=\"values\"><dl>\n" + rows + "</dl>\n" + drawings + "</div>\n";
  if (record.file.empty()) return values + "<p class=\"quiet\">The case could not be saved.</p>\n";
  // One line of ASCII in a quoted here-document: no name can end it, and the shell expands nothing.
  const std::string command =
      fmt::format("{} replay - <<'CASE'\n{}\nCASE", shell_word(page.program),
                  file.dump(-1, ' ', /*ensure_ascii=*/true));
  return values +
         "<details><summary>To replay it, with the program's folder on the PATH</summary>\n" +
         "<pre class=\"command\">" + escaped(command) + "</pre></details>\n";
}

}  // namespace

std::string counterexample_html(Page& page, const Row& row, const std::string& heading) {
  const Spec& spec = row.result->spec;
  FailedCase failed = *row.result->failed;
  failed.path.clear();  // the page is for other machines
  const bool is_first = page.shown.insert(row.number).second;
  std::string html = fmt::format("<article{}>{}<p class=\"quiet\">From {}.</p>\n",
                                 is_first ? fmt::format(" id=\"case-{}\"", row.number) : "",
                                 heading, escaped(origin(spec, failed, row.run->results.settings)));
  if (!failed.failure.message.empty())
    html += "<pre class=\"failure\">" + typeset(failed.failure.message) + "</pre>\n";
  const std::string name = row.run->name + ": the counterexample of " + in_quotes(spec.id);
  if (failed.record) html += naming_file(name, [&] { return record_html(page, *failed.record); });
  return html + trace_html(failed, page.settings) + "</article>\n";
}

}  // namespace lemmacheck::detail
