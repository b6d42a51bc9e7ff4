#include <algorithm>
#include <sstream>

#include <nlohmann/json.hpp>

#include "harness/detail/sweep.hpp"
#include "harness/detail/workers.hpp"
#include "tools/cli/commands.hpp"
#include "tools/text/terminal.hpp"
#include "tools/text/views.hpp"

namespace lemmacheck::detail {
namespace {

constexpr std::size_t usual_cases = 200;
constexpr std::size_t most_usual_values = 128;
constexpr std::uint64_t most_values = 10'000;

using Texts = std::vector<std::string>;

// "1,2,8..10".
Texts listed_values(const std::string& text) {
  Texts values;
  std::istringstream items(text + ',');
  for (std::string item; std::getline(items, item, ',');) {
    const std::size_t dots = item.find("..");
    if (dots == std::string::npos) {
      values.emplace_back(trimmed(item));
      continue;
    }
    const auto first =
        parse_count("the start of a range", trimmed(item.substr(0, dots)), 0, INT64_MAX);
    const auto last =
        parse_count("its end", trimmed(item.substr(dots + 2)), first, first + most_values);
    for (std::uint64_t n = first; n <= last; ++n) values.push_back(std::to_string(n));
    if (values.size() > most_values) break;
  }
  if (values.size() > most_values) refuse("--values is past the limit of {} values", most_values);
  return in_order(values);
}

struct Sweep {
  const Call& call;
  RegisteredClaim claim;
  Texts values;
  std::map<std::size_t, ClaimResult> results;  // by the index of their value
  ProgressLine line;

  void run(std::size_t index) {
    if (interruption() != 0 || results.contains(index)) return;
    const auto on_progress = [&](const RegisteredClaim&, const Progress& progress) {
      if (line.is_due())
        line.show(on_one_line(fmt::format("[{}/{}] {} = {}: {}", index + 1, values.size(),
                                          call.field, values[index], progress_text(progress))));
    };
    const RegisteredClaim held = holding(claim, call.field, values[index]);
    Results one{call.settings.search, {}, {search(held, call.settings, {}, on_progress)}};
    judge(one);
    results.emplace(index, one.claims.front());
  }

  bool has(std::size_t index, Verdict verdict) const {
    return results.contains(index) && results.at(index).verdict == verdict;
  }

  std::optional<std::size_t> first_with(Verdict verdict) const {
    for (const auto& [index, result] : results) {
      if (result.verdict == verdict) return index;
    }
    return {};
  }

  // Of very many values it tries a spread, and then every one up to the first failure.
  void run_all(std::size_t most) {
    const std::size_t stride = (values.size() + most - 1) / most;
    for (std::size_t i = 0; i < values.size(); i += stride) run(i);
    run(values.size() - 1);
    const std::size_t failing = first_with(Verdict::refuted).value_or(0);
    for (std::size_t i = 0; i < failing && (i == 0 || !has(i - 1, Verdict::refuted)); ++i) run(i);
    line.clear();
  }

  Json json() const {
    Json rows = Json::array();
    Json first;
    for (const auto& [index, result] : results) {
      Json row{{"value", values[index]},
               {"verdict", name_of(result.verdict)},
               {"evidence", name_of(result.evidence)},
               {"cases", result.cases()}};
      if (!result.reason.empty()) row["reason"] = result.reason;
      if (result.failed) row["message"] = result.failed->failure.message;
      if (result.failed && result.failed->record)
        row["counterexample"] = Json::parse(result.failed->record->file);
      if (result.verdict == Verdict::refuted && first.is_null()) first = row;
      rows.push_back(row);
    }
    return {{"format", "lemmacheck-sweep/1"},
            {"claim", claim.spec.id},
            {"field", call.field},
            {"seed", std::to_string(call.settings.search.seed)},
            {"values", rows},
            {"not_tried", values.size() - results.size()},
            {"first_failure", first}};
  }

  // Neighbours with one verdict and one reason share a line.
  std::string verdict_lines() const {
    std::string lines;
    for (auto from = results.begin(); from != results.end();) {
      const ClaimResult& result = from->second;
      const auto to = std::find_if(from, results.end(), [&](const auto& each) {
        return each.second.verdict != result.verdict || each.second.reason != result.reason;
      });
      const auto count = static_cast<std::size_t>(std::distance(from, to));
      const std::string span =
          count == 1 ? "" : fmt::format(" to {} ({} values)", values[std::prev(to)->first], count);
      lines += on_one_line(fmt::format("  {:<8} {} = {}{}{}{}", name_of(result.verdict), call.field,
                                       values[from->first], span, result.reason.empty() ? "" : ": ",
                                       result.reason)) +
               '\n';
      from = to;
    }
    return lines;
  }

  // It also saves the case, so that the text can say how to replay it.
  std::string failure_text(std::size_t index) {
    ClaimResult& result = results.at(index);
    result.spec.expected = Verdict::refuted;  // so that later runs do not try its case first
    save_failed_case(result, call.settings.search, call.suite, tell);
    std::string lines =
        '\n' + on_one_line(fmt::format("It first fails at {} = {}:", call.field, values[index])) +
        '\n' + describe_failure(*result.failed);
    if (!result.failed->path.empty())
      lines += "  replay   " + on_one_line(call.suite.replay(result.failed->path)) + '\n';
    return lines;
  }

  std::string text() {
    std::string lines =
        wrapped(claim.spec.id + ": " + claim.spec.statement, 0, prose_width()) + verdict_lines();
    if (claim.spec.evidence == Evidence::sampled && first_with(Verdict::holds))
      lines += fmt::format(
          "Where it holds, that is evidence from {} for each value, and no proof.\n",
          counted(call.settings.search.cases.value_or(claim.spec.cases), "sampled case"));
    if (results.size() < values.size())
      lines += fmt::format("It tried {} of {} values. --values names others.\n", results.size(),
                           values.size());
    if (const auto first = first_with(Verdict::refuted)) return lines + failure_text(*first);
    return lines +
           (first_with(Verdict::error) ? "An error is no verdict.\n" : "No failure was found.\n");
  }
};

}  // namespace

int sweep_command(const Call& call) {
  const RegisteredClaim* claim = find_claim(call.name);
  if (claim == nullptr)
    refuse("unknown claim {}{}", in_quotes(call.name), nearest_id_hint(call.name));
  if (!claim->spec.skip.empty()) refuse("{} cannot run: {}", claim->spec.id, claim->spec.skip);
  refuse_clashing_holds(call.field, call.held);
  note_idle_options(call.given, {&claim, 1});
  if (call.is_seed_random) tell("seed " + std::to_string(call.settings.search.seed));
  Sweep sweep{call, *claim};
  sweep.claim.spec.cases = std::min(claim->spec.cases, usual_cases);
  for (const std::string& fixed : call.held) {
    const std::size_t equals = fixed.find('=');
    const std::string name = fixed.substr(0, equals);
    const std::string value = fixed.substr(equals + 1);
    require_holdable(sweep.claim, name, {value}, call.settings);
    sweep.claim = holding(sweep.claim, name, value);
  }
  sweep.values =
      call.values ? listed_values(*call.values) : values_of(sweep.claim, call.field, call.settings);
  if (sweep.values.empty()) refuse("{} has no value of {}", call.name, in_quotes(call.field));
  require_holdable(sweep.claim, call.field, sweep.values, call.settings);

  const InterruptGuard guard;
  sweep.run_all(call.values ? most_values : most_usual_values);
  print(call.json ? json_text(sweep.json()) : sweep.text());
  if (interruption() != 0) return 128 + interruption();
  return sweep.first_with(Verdict::error) ? 1 : 0;
}

}  // namespace lemmacheck::detail
