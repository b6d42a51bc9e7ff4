// How often shrinking ends at a smallest failing graph, for each claim that fails on a graph.
//
//   shrinking SEEDS STOCK_SEEDS [PATTERN...]
//
// It fails if one of our shrinkers misses a target, and then shows where that shrinker stopped.

#include <algorithm>
#include <iostream>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "ctest/shrinking/smallest.hpp"
#include "ctest/shrinking/stock.hpp"
#include "generators/detail/smaller.hpp"
#include "generators/notation.hpp"
#include "harness/detail/rapidcheck_bridge.hpp"
#include "harness/detail/registry.hpp"
#include "harness/detail/run_case.hpp"
#include "harness/detail/search.hpp"
#include "tools/cli/commands.hpp"

namespace lemmacheck::shrinking {
namespace {

using namespace detail;

constexpr std::uint64_t enumeration_budget = 200'000;
constexpr std::size_t least_percent = 95;
constexpr std::uint64_t most_evaluations = 200;

std::size_t size_of(const Computation& c) { return gen::detail::size_of(c.graph); }

struct Shrunk {
  std::uint64_t seed = 0;
  std::string site;
  Computation computation;
  std::uint64_t evaluations = 0;
};

// The search and the shrinking that `check --seed` does.
std::optional<Shrunk> find_and_shrink(const GraphClaim& graphs, const RegisteredClaim& claim,
                                      std::uint64_t seed) {
  for (CaseKey key; key.number <= claim.spec.cases;) {
    const DrawnCase drawn(claim, {.seed = seed}, key);
    const Outcome outcome = run_case(claim, drawn.values());
    key = outcome.discarded_by ? CaseKey{key.number, key.attempt + 1} : CaseKey{key.number + 1};
    if (!outcome.failure) continue;
    std::any best = drawn.values().front();
    const ShrinkReport report =
        shrink(claim, drawn, *outcome.failure,
               {[] {}, [&](const Values& smaller, const Failure&,
                           const ShrinkReport&) { best = smaller.front(); }});
    if (!report.stopped.empty()) throw std::runtime_error(claim.spec.id + ": " + report.stopped);
    return Shrunk{seed, outcome.failure->site, graphs.computation_in(best), report.evaluations};
  }
  return {};
}

std::vector<Shrunk> on_seeds(const GraphClaim& graphs, const RegisteredClaim& claim,
                             std::uint64_t seeds) {
  std::vector<Shrunk> all;
  for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
    if (const auto shrunk = find_and_shrink(graphs, claim, seed)) all.push_back(*shrunk);
  }
  return all;
}

// Shrinking never leaves its site, so each site has its own minimum.
struct Minima {
  std::map<std::string, Computation> smallest_at;
  bool is_certain = true;  // or else some are only the least that was seen

  bool is_reached_by(const Shrunk& shrunk) const {
    return size_of(shrunk.computation) == size_of(smallest_at.at(shrunk.site));
  }
};

Minima minima_of(const GraphClaim& graphs, const std::vector<Shrunk>& ours,
                 const std::vector<Shrunk>& stock) {
  Minima minima;
  for (const auto* results : {&ours, &stock}) {
    for (const Shrunk& shrunk : *results) {
      Computation& known =
          minima.smallest_at.try_emplace(shrunk.site, shrunk.computation).first->second;
      if (size_of(shrunk.computation) < size_of(known)) known = shrunk.computation;
    }
  }
  for (auto& [site, known] : minima.smallest_at) {
    const auto smallest = smallest_failing(graphs, site, known, enumeration_budget);
    known = smallest.value_or(known);
    minima.is_certain = minima.is_certain && smallest;
  }
  return minima;
}

struct Score {
  std::size_t minimal = 0;
  std::uint64_t median_evaluations = 0;
};

Score score(std::vector<Shrunk> results, const Minima& minima) {
  if (results.empty()) return {};
  std::ranges::sort(results, {}, &Shrunk::evaluations);
  const auto minimal = std::ranges::count_if(
      results, [&](const Shrunk& shrunk) { return minima.is_reached_by(shrunk); });
  return {static_cast<std::size_t>(minimal), results[results.size() / 2].evaluations};
}

void show_misses(const std::vector<Shrunk>& results, const Minima& minima) {
  for (const Shrunk& shrunk : results) {
    if (minima.is_reached_by(shrunk)) continue;
    std::cerr << "seed " << shrunk.seed << " stops at\n"
              << shrunk.computation << "\nand not at\n"
              << minima.smallest_at.at(shrunk.site) << "\n\n";
  }
}

// Prints the claim's row, and returns whether it meets the targets.
bool study(const GraphClaim& graphs, std::uint64_t seeds, std::uint64_t stock_seeds) {
  const std::vector<Shrunk> our_results = on_seeds(graphs, *graphs.claim, seeds);
  const std::vector<Shrunk> stock_results =
      on_seeds(graphs, with_stock_generator(graphs), stock_seeds);
  const Minima minima = minima_of(graphs, our_results, stock_results);
  const Score ours = score(our_results, minima);
  const Score stock = score(stock_results, minima);
  const bool is_met =
      100 * ours.minimal >= least_percent * seeds && ours.median_evaluations <= most_evaluations;
  std::size_t least = SIZE_MAX;
  for (const auto& [site, smallest] : minima.smallest_at)
    least = std::min(least, size_of(smallest));
  std::cout << fmt::format("{:<47} {:>3}{} {:>4}/{:<4} {:>5} {:>7}/{:<4} {:>5}{}",
                           graphs.claim->spec.id, our_results.empty() ? "-" : std::to_string(least),
                           minima.is_certain ? ' ' : '?', ours.minimal, seeds,
                           ours.median_evaluations, stock.minimal, stock_results.size(),
                           stock.median_evaluations, is_met ? "" : "  MISSED")
            << '\n'
            << std::flush;
  if (!is_met) show_misses(our_results, minima);
  return is_met;
}

int study_all(const std::vector<std::string>& arguments) {
  if (arguments.size() < 2)
    throw std::invalid_argument("usage: shrinking SEEDS STOCK_SEEDS [PATTERN...]");
  const std::uint64_t seeds = parse_count("SEEDS", arguments[0], 1, 1'000'000);
  const std::uint64_t stock_seeds = parse_count("STOCK_SEEDS", arguments[1], 0, 1'000'000);
  std::vector<std::string> patterns(arguments.begin() + 2, arguments.end());
  if (patterns.empty()) patterns = {"*_refuted"};
  int status = 0;
  bool has_header = false;
  for (const RegisteredClaim* claim : select_claims({patterns}).claims) {
    const auto graphs = GraphClaim::of(*claim);
    if (!graphs) continue;
    if (!std::exchange(has_header, true))
      std::cout << fmt::format("{:<46} least   minimal evals   stock: minimal evals\n", "claim");
    if (!study(*graphs, seeds, stock_seeds)) status = 1;
  }
  return status;
}

}  // namespace
}  // namespace lemmacheck::shrinking

int main(int argc, char** argv) {
  try {
    return lemmacheck::shrinking::study_all({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << "shrinking: " << error.what() << '\n';
    return 2;
  }
}
