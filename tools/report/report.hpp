#pragma once

#include <set>

#include "generators/digraphs.hpp"
#include "generators/machines.hpp"
#include "lib/graph/graph.hpp"
#include "tools/text/views.hpp"

namespace lemmacheck::detail {

/// One HTML page, with no script and nothing to fetch.
struct Report {
  std::string html;
  bool lacks_drawings = false;  ///< Graphviz's `dot` was needed, and did not work
};

/// `program` is the name that its commands call. Each counterexample that this program can replay
/// runs again under `settings`, for its trace. Throws std::invalid_argument, naming the run, on a
/// broken counterexample.
Report report_of(const std::vector<NamedResults>& runs, const std::string& program,
                 const Settings& settings);

// The parts of a report.

/// Text that stays text in HTML and SVG, between tags or in a quoted attribute.
std::string escaped(std::string_view text);
/// The same for prose between tags, with its subscripts and superscripts set.
std::string typeset(std::string_view text);

/// Anchors come from `number`, so no user's text is ever in an attribute.
struct Row {
  const NamedResults* run;
  const ClaimResult* result;
  std::string part;   ///< its paper, and its lemma or theorem
  std::string steps;  ///< its other references
  std::size_t number = 0;
};

/// A report that is being written.
struct Page {
  const std::vector<NamedResults>& runs;
  const std::string& program;
  const Settings& settings;
  std::vector<Row> rows;        ///< the claims of all runs, in the papers' order
  std::set<std::size_t> shown;  ///< the rows whose counterexample it has
  std::size_t findings = 0;
  /// <svg> elements by their source in the DOT language. One is empty if `dot` did not work.
  std::map<std::string, std::string> drawn;

  /// The row of this claim in this run, or null.
  const Row* find(const NamedResults& run, const std::string& id) const;
};

std::vector<Row> rows_of(const std::vector<NamedResults>& runs);
std::string verdict_html(const Row& row);
/// The claim's id, as a link to its row.
std::string link_html(const Row& row);
std::string table_html(const std::vector<Row>& rows);
/// The figures about this finding or claim.
std::string figures_html(const std::string& id);
/// The key lemmas of all papers, and a guide to the words of the page. Empty if it has no paper.
std::string opening_html(const Page& page);
/// Each paper: what stands, a list of its findings, and each finding in full.
std::string papers_html(Page& page);
/// Where a row's case fails, its values, its graphs, and a command that holds the whole case.
std::string counterexample_html(Page& page, const Row& row, const std::string& heading);
/// Empty if the case runs no weights, or is not one that this program can replay.
std::string trace_html(const FailedCase& failed, const Settings& settings);
/// With each node's value if there is an input. Empty if the graph is too large to read.
std::string draw(Page& page, const Graph& graph, const std::optional<Word>& input);
std::string draw(Page& page, const Digraph& graph);
std::string draw(Page& page, const Automaton& automaton);
/// The rows that its first 100 steps use, each as "reads / writes / moves".
std::string draw(Page& page, const TuringMachine& machine);

}  // namespace lemmacheck::detail
