// One claim's result in full, with its failure and the commands that show it again.

#include <algorithm>

#include "tools/text/views.hpp"

namespace lemmacheck::detail {
namespace {

// "  label  text", with later lines under the first. A huge value is cut: its file has all of it.
std::string entry(const std::string& label, std::size_t width, std::string_view text) {
  constexpr std::size_t longest = 4000;
  std::string lines = fmt::format("  {:<{}}", label, width);
  for (const char c : trimmed(text.substr(0, longest)))
    lines += c == '\n' ? '\n' + std::string(2 + width, ' ') : std::string(1, c);
  return printable(lines) + (text.size() > longest ? " …\n" : "\n");
}

std::string headline(const ClaimResult& result) {
  if (result.was_interrupted()) return "interrupted";
  if (result.verdict == Verdict::error || result.verdict == Verdict::skipped ||
      (result.verdict == Verdict::inconclusive && !result.reason.empty()))
    return fmt::format("{}: {}", name_of(result.verdict), result.reason);
  if (!result.is_unexpected()) {
    return fmt::format("{}, as expected{}{}", name_of(result.verdict),
                       result.reason.empty() ? "" : "; ", result.reason);
  }
  if (result.verdict == Verdict::refuted) return "REFUTED, but expected to hold";
  return "expected to be refuted, but HOLDS on " + counted(result.cases(), "case");
}

// The search that met the failure. No seed is known for a sampled case that was saved without one.
std::optional<CaseOrigin> search_to_repeat(const ClaimResult& result,
                                           const SearchSettings& settings) {
  if (!result.failed) return CaseOrigin{settings, result.cases()};
  const FailedCase& failed = *result.failed;
  if (failed.case_number > 0 || result.spec.evidence != Evidence::sampled)
    return CaseOrigin{settings, failed.case_number};
  return failed.origin;
}

}  // namespace

std::string describe_failure(const FailedCase& failed) {
  std::string text = entry("", 0, failed.failure.message);
  if (!failed.record) return text;
  std::size_t width = 0;
  auto values = failed.record->notation;
  std::erase_if(values, [](const auto& value) { return value.second.empty(); });
  for (const auto& value : values) width = std::max(width, value.first.size());
  for (const auto& [name, value] : values)
    text += entry("  " + on_one_line(name), width + 4, value);
  return text;
}

std::string describe_result(const ClaimResult& result, const SearchSettings& settings,
                            const Suite& suite) {
  const Spec& spec = result.spec;
  std::string text = on_one_line(spec.id + ": " + headline(result)) + '\n';
  const auto add = [&](const char* label, const std::string& line) {
    text += entry(label, 9, on_one_line(line));
  };
  add("claim", spec.statement);
  if (result.execution) add("model", std::string(name_of(*result.execution)));
  const std::optional<FailedCase>& failed = result.failed;
  if (failed) {
    add(result.was_interrupted() ? "running" : "found", origin(spec, *failed, settings));
    text += describe_failure(*failed);
  }
  if (is_surprise(result)) {
    if (const std::optional<CaseOrigin> search = search_to_repeat(result, settings))
      add("rerun", suite.rerun(spec, search->settings, search->case_number));
  } else if (!failed) {
    add("cases", std::to_string(result.cases()));
  } else if (!spec.control.empty()) {
    add("control", spec.control);
  }
  if (!failed || failed->path.empty()) return text;
  add("replay", suite.replay(failed->path));
  add("see why", suite.replay(failed->path) + " --trace");
  if (failed->case_number != 0) return text;
  add("forget", "rm " + shell_path(failed->path));
  add("ignore", suite.start() + " check --no-saved " + shell_word(spec.id));
  return text;
}

bool is_surprise(const ClaimResult& result) {
  return result.is_unexpected() || result.was_interrupted();
}

std::string surprises_in(const Results& results, const Suite& suite) {
  std::string text;
  for (const ClaimResult& result : results.claims)
    if (is_surprise(result)) text += '\n' + describe_result(result, results.settings, suite);
  return text;
}

}  // namespace lemmacheck::detail
