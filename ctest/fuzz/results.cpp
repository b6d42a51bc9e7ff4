// A results file, and everything that reads one: merge, the tables and the report.

#include "harness/detail/results.hpp"

#include "ctest/fuzz/fuzz.hpp"
#include "tools/report/report.hpp"
#include "tools/text/views.hpp"

void lemmacheck::fuzz::try_input(const std::string& bytes) {
  using namespace detail;
  const auto results = accepted([&] { return parse_results(bytes); });
  if (!results) return;
  const std::string text = results_text(*results);
  require(results_text(parse_results(text)) == text, "results are the same once they are saved");
  accepted([&] { return merge({{"shard", *results}}); });

  const VerdictTable table(*results, 100);
  require(overview(*results, true, 100, "lemmacheck").find('\x1b') == std::string::npos,
          "text cannot drive a terminal");
  for (const ClaimResult& claim : results->claims) {
    const std::string shown = table.row(claim) + stats_table(claim) +
                              describe_result(claim, results->settings, {"lemmacheck"});
    require(shown.find_first_of("\x1b\a\b\r") == std::string::npos, "text cannot drive a terminal");
  }

  setenv("PATH", "/no-programs", 1);  // Graphviz is not ours to fuzz
  const auto html = accepted([&] { return report_of({{"run", *results}}, "lemmacheck", {}).html; });
  require(!html || html->find("<script") == std::string::npos, "text cannot become markup");
}
