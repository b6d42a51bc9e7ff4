#include <algorithm>
#include <cstdio>

#include "generators/detail/smaller.hpp"
#include "tools/report/report.hpp"

namespace lemmacheck::detail {
namespace {

constexpr std::size_t largest_drawn = 300;
constexpr std::size_t longest_name = 48;

// Within a quoted label, DOT gives a meaning to quotes, backslashes and entities.
std::string dot_escaped(const std::string& name) {
  std::string safe;
  for (const char c : on_one_line(name.substr(0, longest_name))) {
    if (c == '"' || c == '\\') safe += '\\';
    safe += c;
    if (c == '&') safe += "amp;";
  }
  return safe + (name.size() > longest_name ? "…" : "");
}

// Returns the SVG without its XML prologue, and without ids, which would repeat from one drawing to
// the next.
std::string run_dot(const std::string& text) {
  const std::string command = "(printf %s " + shell_word(text) + " | dot -Tsvg) 2>/dev/null";
  std::FILE* out = popen(command.c_str(), "r");  // NOLINT(bugprone-command-processor): it is quoted
  if (out == nullptr) return "";
  std::string svg;
  for (int c = 0; (c = std::fgetc(out)) != EOF;) svg += static_cast<char>(c);
  if (pclose(out) != 0 || svg.find("</svg>") == std::string::npos) return "";
  for (std::size_t at = 0; (at = svg.find("<g id=\"", at)) != std::string::npos;)
    svg.replace(at, svg.find('"', at + 7) + 1 - at, "<g");
  return svg.erase(0, svg.find("<svg"));
}

std::string dot_text(const Graph& graph, const std::optional<Word>& input) {
  const Word values = input ? node_values(graph, *input) : Word{};
  std::string text;
  for (Node node = 1; node <= graph.size(); ++node) {
    const std::string value = input ? fmt::format(" = {}", values[node - 1]) : "";
    if (graph.is_input(node)) {
      text += fmt::format("v{0} [label=\"v{0}{1}\\ninput\", fillcolor=\"#ddf4ff\"]\n", node, value);
      continue;
    }
    const Gate& gate = graph.gate(node);
    text += fmt::format("v{0} [label=\"v{0}{1}\\n{2}\"]\n", node, value,
                        dot_escaped(graph.functions[gate.function].name));
    for (std::size_t i = 0; i < gate.arguments.size(); ++i) {
      text += fmt::format("v{} -> v{}{}\n", gate.arguments[i], node,
                          gate.arguments.size() > 1 ? fmt::format(" [label=\" {}\"]", i + 1) : "");
    }
  }
  for (std::size_t j = 1; j <= graph.outputs.size(); ++j) {
    text += fmt::format(
        "y{0} [label=\"output {0}\", shape=plain, style=\"\"]\nv{1} -> y{0} [style=dashed]\n", j,
        graph.outputs[j - 1]);
  }
  return text;
}

std::string drawn(Page& page, const std::string& name, const std::string& statements) {
  const auto [entry, is_new] = page.drawn.try_emplace(
      "digraph " + name +
      " {\nbgcolor=transparent; ranksep=0.3; nodesep=0.25\n"
      "node [fontname=\"sans-serif\", fontsize=10, shape=box, style=\"rounded,filled\", "
      "fillcolor=white, height=0.3]\n"
      "edge [fontname=\"sans-serif\", fontsize=8, arrowsize=0.6, color=\"#57606a\"]\n" +
      statements + "}\n");
  if (is_new) entry->second = run_dot(entry->first);
  return entry->second;
}

// A vertex `is_first` if a search or a machine starts there.
std::string vertex(std::size_t number, const std::string& label, bool is_first, bool is_final) {
  return fmt::format("{} [label=\"{}\", peripheries={}{}]\n", number, label, is_final ? 2 : 1,
                     is_first ? ", fillcolor=\"#ddf4ff\"" : "");
}

std::string arrow(std::size_t from, std::size_t to, const std::string& label) {
  return fmt::format("{} -> {} [label=\" {}\"]\n", from, to, label);
}

}  // namespace

std::string draw(Page& page, const Graph& graph, const std::optional<Word>& input) {
  if (gen::detail::size_of(graph) - graph.alphabet > largest_drawn) return "";
  return drawn(page, "computation", dot_text(graph, input));
}

std::string draw(Page& page, const Digraph& graph) {
  if (graph.vertices > largest_drawn || graph.edges.size() > largest_drawn) return "";
  std::string text = "concentrate=true\n";
  for (Symbol v = 0; v < graph.vertices; ++v) {
    const bool is_target = std::ranges::count(graph.targets, v) > 0;
    std::string label = std::to_string(v);
    if (v == graph.source) label += "\\nroot";
    if (is_target) label += "\\ncandidate";
    text += vertex(v, label, v == graph.source, is_target);
  }
  for (const auto& [from, to] : graph.edges) text += fmt::format("{} -> {}\n", from, to);
  return drawn(page, "reachability", text);
}

std::string draw(Page& page, const Automaton& automaton) {
  if (automaton.next.size() * (1 + automaton.symbols()) > largest_drawn) return "";
  std::string text;
  for (std::size_t q = 0; q < automaton.next.size(); ++q) {
    text += vertex(q, fmt::format("q{}", q), q == 0, automaton.accepts[q] == 1);
    for (Symbol x = 0; x < automaton.symbols(); ++x)
      text += arrow(q, automaton.next[q][x], std::to_string(x));
  }
  return drawn(page, "automaton", text);
}

std::string draw(Page& page, const TuringMachine& machine) {
  const std::vector<std::size_t> used = simulate(machine, 100).rows;
  const std::vector<Word> reads = all_words(machine.symbols, machine.tapes);
  std::string text =
      "nodesep=0.6; fontname=\"sans-serif\"; fontsize=8; label=\"reads / writes / moves\"\n";
  for (const std::size_t row : std::set(used.begin(), used.end())) {
    const auto& [next, writes, moves] = machine.table[row];
    for (const std::size_t q : {row / reads.size(), next})
      text += vertex(q, q == machine.states ? "halt" : fmt::format("q{}", q), q == 0,
                     q == machine.states);
    text += arrow(row / reads.size(), next,
                  fmt::format("{} / {} / {:+}", fmt::join(reads[row % reads.size()], " "),
                              fmt::join(writes, " "), fmt::join(moves, " ")));
  }
  return drawn(page, "machine", text);
}

}  // namespace lemmacheck::detail
