// The commands list, check and merge, which show claims in the same ways.

#include <algorithm>
#include <iostream>
#include <utility>

#include "harness/detail/workers.hpp"
#include "tools/cli/commands.hpp"
#include "tools/text/terminal.hpp"
#include "tools/text/views.hpp"

namespace lemmacheck::detail {
namespace {

Results declarations(const Filter& filter) {
  const Selection selection = select_claims(filter);
  Results declared{.catalogue = selection.catalogue};
  for (const RegisteredClaim* claim : selection.claims) declared.claims.push_back({claim->spec});
  return declared;
}

// Whether the results are about whole papers, and not about a choice of claims.
bool has_every_finding(const Results& results) {
  for (const FindingSpec& finding : results.catalogue.findings) {
    for (const std::string& id : claims_of(finding))
      if (results.find(id) == nullptr) return false;
  }
  return true;
}

// Shows the results that `produce` gives. It hands over each claim's as soon as that is known.
template <class Produce>
int show(const Call& call, const Results& declared, bool is_whole, Produce produce) {
  const bool is_about_papers = is_whole && !declared.catalogue.papers.empty();
  const bool is_overview = is_about_papers && !call.all && !call.filter.subject &&
                           !call.settings.search.stats && !declared.settings.stats;
  const VerdictTable table(declared, output_width());
  std::string header = table.header();
  const Results results = produce([&](const ClaimResult& result) {
    if (!call.json && !is_overview) print(std::exchange(header, "") + table.row(result));
  });

  // Surprises come last, where they are seen.
  std::string details;
  for (const ClaimResult& result : results.claims) {
    if (results.settings.stats && result.spec.skip.empty()) details += '\n' + stats_table(result);
    if (!is_about_papers && !call.all && result.failed && !is_surprise(result))
      details += '\n' + describe_result(result, results.settings, call.suite);
  }
  const std::string surprises = surprises_in(results, call.suite);
  if (call.json) {
    print(results_text(results));
    std::cerr << surprises << summary(results);
  } else if (is_overview) {
    print(overview(results, !call.filter.paper, prose_width(), call.suite.start()) + surprises);
  } else {
    print(details + surprises + '\n' + summary(results, output_width()));
  }
  return exit_status(results);
}

}  // namespace

int exit_status(const Results& results) {
  if (interruption() != 0) return 128 + interruption();
  if (results.not_run > 0) return 2;
  return results.all_expected() ? 0 : 1;
}

int list_command(const Call& call) {
  Filter filter = call.filter;
  filter.with_long = true;
  const Results declared = declarations(filter);
  if (call.json) {
    print(listing_text(declared));
  } else if (call.markdown) {
    print(findings_markdown(declared.catalogue, call.suite.program.filename()));
  } else {
    print(VerdictTable(declared, output_width()).listing());
  }
  return 0;
}

Results check_with_progress(const Call& call,
                            const std::function<void(const ClaimResult&)>& on_result) {
  if (call.is_seed_random && call.settings.shard)
    refuse("shards must share a seed: give --seed a number, not \"random\"");
  const Selection selection = select_claims(call.filter);
  note_idle_options(call.given, selection.claims);
  if (call.is_seed_random) tell("seed " + std::to_string(call.settings.search.seed));

  const auto start = std::chrono::steady_clock::now();
  ProgressLine line;
  RunObserver observer;
  observer.on_progress = [&](const RegisteredClaim& claim, const Progress& progress) {
    if (progress.shrinking && progress.shrinking->is_worth_logging) {
      line.clear();
      tell(claim.spec.id + ": " + progress_text(progress));
    }
    if (!line.is_due()) return;
    const auto seconds = (std::chrono::steady_clock::now() - start) / std::chrono::seconds(1);
    line.show(
        fmt::format("[{}/{}] {}:{:02} {}: {}",
                    std::ranges::find(selection.claims, &claim) - selection.claims.begin() + 1,
                    selection.claims.size(), seconds / 60, seconds % 60, claim.spec.id,
                    progress_text(progress)));
  };
  observer.on_result = [&](const ClaimResult& result) {
    line.clear();
    if (on_result) on_result(result);
  };
  observer.on_warning = [&](const std::string& warning) {
    line.clear();
    tell(warning);
  };
  return check_claims(selection, call.settings, call.suite, observer);
}

int check_command(const Call& call) {
  return show(call, declarations(call.filter), call.filter.patterns.empty(),
              [&](const auto& on_result) { return check_with_progress(call, on_result); });
}

int merge_command(const Call& call) {
  std::vector<NamedResults> shards;
  for (const std::string& file : call.files) shards.push_back({file, read_results(file)});
  Results results = merge(shards);
  return show(call, results, has_every_finding(results), [&](const auto& on_result) {
    for (ClaimResult& result : results.claims) {
      // Only the id of a claim that this program has may name a file.
      if (find_claim(result.spec.id) != nullptr)
        save_failed_case(result, results.settings, call.suite, tell);
      on_result(result);
    }
    return results;
  });
}

}  // namespace lemmacheck::detail
