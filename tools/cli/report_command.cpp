#include <algorithm>
#include <iostream>

#include "formats/files.hpp"
#include "harness/detail/workers.hpp"
#include "tools/cli/commands.hpp"
#include "tools/report/report.hpp"
#include "tools/text/terminal.hpp"
#include "tools/text/views.hpp"

namespace lemmacheck::detail {
namespace {

std::vector<NamedResults> read_runs(const std::vector<std::string>& files) {
  std::vector<NamedResults> runs;
  std::vector<NamedResults> shards;
  for (const std::string& file : files) {
    Results results = read_results(file);
    (results.shard ? shards : runs).push_back({file, std::move(results)});
  }
  if (!shards.empty()) runs.push_back({"the merged shards", merge(shards)});
  return runs;
}

// Leaves out the other papers, and the runs that lack this one.
void keep_only(const std::string& paper, std::vector<NamedResults>& runs) {
  Catalogue known;
  for (const NamedResults& run : runs)
    std::ranges::copy(run.results.catalogue.papers, std::back_inserter(known.papers));
  known.of_paper(paper);  // throws if no run has it
  std::erase_if(runs, [&](const NamedResults& run) {
    return std::ranges::count(run.results.catalogue.papers, paper, &PaperSpec::id) == 0;
  });
  for (auto& [name, results] : runs) {
    results.catalogue = results.catalogue.of_paper(paper);
    std::erase_if(results.claims, [&](const ClaimResult& claim) {
      return !results.catalogue.concerns(claim.spec);
    });
  }
}

}  // namespace

int report_command(const Call& call) {
  require_a_place_for(call.output, call.files, "results file");
  std::vector<NamedResults> runs = read_runs(call.files);
  if (!call.files.empty()) note_idle_params("RESULTS are shown and nothing runs");
  if (call.files.empty()) runs.push_back({"this run", check_with_progress(call)});
  if (call.filter.paper) keep_only(*call.filter.paper, runs);
  if (interruption() != 0) {
    tell("interrupted, so no report is written");
    return 128 + interruption();
  }

  const Report report = report_of(runs, call.suite.program.filename().string(), call.settings);
  release_output();  // it may be /dev/stdout
  write_atomically(call.output, report.html);
  if (report.lacks_drawings)
    tell("Graphviz's dot is missing or failed, so graphs are shown as text");
  for (const NamedResults& run : runs) std::cerr << summary(run.results);
  tell("wrote " + call.output);
  return 0;
}

}  // namespace lemmacheck::detail
