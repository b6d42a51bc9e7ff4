#include <algorithm>
#include <cctype>
#include <map>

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

std::string progress_text(const Progress& progress) {
  if (!progress.shrinking) return counted(progress.cases_done, "case");
  const ShrinkProgress& shrinking = *progress.shrinking;
  return fmt::format("shrinking for {} s: {}, {} tried",
                     shrinking.elapsed / std::chrono::seconds(1), counted(shrinking.steps, "step"),
                     counted(shrinking.candidates, "smaller case"));
}

std::string origin(const Spec& spec, const FailedCase& failed, const SearchSettings& settings) {
  if (failed.case_number == 0)
    return "a saved case" + (failed.path.empty() ? "" : ", " + shell_path(failed.path));
  if (spec.evidence != Evidence::sampled)
    return fmt::format("case {} of {}", failed.case_number, spec.domain);
  std::string text = fmt::format("case {} of seed {}", failed.case_number, settings.seed);
  if (const auto& shrinking = failed.shrinking) {
    if (shrinking->steps > 0) text += ", shrunk in " + counted(shrinking->steps, "step");
    if (!shrinking->stopped.empty()) text += "; shrinking stopped because " + shrinking->stopped;
  }
  return text;
}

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

std::string domain_of(const ClaimResult& result) {
  const bool has_less_evidence =
      result.verdict == Verdict::holds && result.evidence < result.spec.evidence;
  return has_less_evidence ? "its " + counted(result.cases(), "listed case") : result.spec.domain;
}

std::string verdict_text(const ClaimResult& result) {
  const Spec& spec = result.spec;
  std::string text(name_of(result.verdict));
  if (!spec.arithmetic.empty())
    text += spec.arithmetic == "fixed" ? " in F_s" : " in " + spec.arithmetic + " arithmetic";
  if (result.verdict == Verdict::inconclusive && !result.reason.empty())
    text += " (" + result.reason + ')';
  else if (result.verdict != Verdict::holds)
    text += result.is_unexpected() ? ", UNEXPECTED" : "";
  else if (result.evidence == Evidence::sampled)
    text += " on " + counted(result.cases(), "sampled case");
  else
    text += fmt::format(", {} for {}{}", name_of(result.evidence),
                        result.scope_of_proof().empty() ? "" : result.scope_of_proof() + ": ",
                        domain_of(result));
  return text;
}

std::string evidence_text(const ClaimResult& result) {
  if (!result.execution) return verdict_text(result);
  return fmt::format("{}; {}", verdict_text(result), name_of(*result.execution));
}

std::string execution_text(const ClaimResult& result) {
  if (!result.execution) return "";
  std::string text(name_of(*result.execution));
  text.front() = static_cast<char>(std::toupper(text.front()));
  return text + '.';
}

std::vector<std::string> proof_labels(const std::vector<std::string>& repaired_by,
                                      const Results& results) {
  std::vector<std::string> labels;
  for (const ClaimResult* proof : proved_among(repaired_by, results)) {
    labels.emplace_back(
        trimmed(fmt::format("Proved of this repair: {} Domain: {}. {}", proof->spec.statement,
                            proof->spec.domain, execution_text(*proof))));
  }
  return labels;
}

std::string_view name_of(Standing standing) {
  constexpr Names<Standing, 6> names{{{Standing::held, "held"},
                                      {Standing::fault, "refuted in findings"},
                                      {Standing::on_purpose, "wrong on purpose"},
                                      {Standing::skipped, "skipped"},
                                      {Standing::inconclusive, "inconclusive"},
                                      {Standing::unexpected, "UNEXPECTED"}}};
  return name_in(names, standing);
}

Standing standing_of(const ClaimResult& result, const Catalogue& catalogue) {
  if (result.is_unexpected()) return Standing::unexpected;
  if (result.verdict == Verdict::holds) return Standing::held;
  if (result.verdict == Verdict::skipped) return Standing::skipped;
  if (result.verdict != Verdict::refuted) return Standing::inconclusive;
  const bool is_fault =
      result.spec.subject == Subject::printed || catalogue.shown_by(result.spec.id) != nullptr;
  return is_fault ? Standing::fault : Standing::on_purpose;
}

const ClaimResult* counterexample_of(const FindingSpec& finding, const Results& results) {
  for (const std::string& id : finding.shown_by) {
    const ClaimResult* result = results.find(id);
    if (result != nullptr && result->verdict == Verdict::refuted) return result;
  }
  return nullptr;
}

std::string heading_of(const PaperSpec::KeyResult& key) {
  return key.meaning.empty() ? key.name : key.name + ": " + key.meaning;
}

std::vector<std::string> key_verdicts(const PaperSpec::KeyResult& key, const Results& results) {
  constexpr Names<Subject, 4> subjects{{{Subject::printed, "As printed"},
                                        {Subject::reading, "In our reading"},
                                        {Subject::repaired, "Once repaired"},
                                        {Subject::library, "In our library"}}};
  std::vector<std::string> sentences;
  for (const std::string& id : key.claims) {
    const ClaimResult* result = results.find(id);
    if (result == nullptr) continue;
    std::string verdict = (result->verdict == Verdict::holds ? "" : "is ") + verdict_text(*result);
    if (result->verdict == Verdict::error) verdict.insert(3, "an ");
    if (result->verdict == Verdict::holds && result->evidence == Evidence::proved)
      verdict = "is proved for " + domain_of(*result);
    const FindingSpec* finding = results.catalogue.shown_by(id);
    if (finding != nullptr && result->verdict == Verdict::refuted)
      verdict += "; see " + finding->id;
    sentences.push_back(
        fmt::format("{}, it {}.", name_in(subjects, result->spec.subject), verdict));
  }
  return sentences;
}

std::string doubt_about(const PaperSpec& paper, const Results& results) {
  const bool is_in_doubt = std::ranges::any_of(results.claims, [&](const ClaimResult& result) {
    return result.spec.paper == paper.id && result.is_unexpected();
  });
  return is_in_doubt ? "This run does NOT support that: it has an unexpected verdict." : "";
}

std::string summary(const Results& results, std::size_t width) {
  std::map<Standing, std::size_t> counts;
  std::uint64_t cases = 0;
  const bool has_papers = !results.catalogue.papers.empty();
  for (const ClaimResult& result : results.claims) {
    const Standing standing = standing_of(result, results.catalogue);
    ++counts[standing == Standing::fault && !has_papers ? Standing::on_purpose : standing];
    cases += result.cases();
  }
  const auto at_every_length =
      std::ranges::count_if(results.claims, &ClaimResult::is_for_every_length);
  std::vector<std::string> parts;
  for (const auto& [standing, count] : counts) {
    std::string label(name_of(standing));
    if (standing == Standing::inconclusive && results.shard)
      label += " until the shards are merged";
    if (standing == Standing::on_purpose && !has_papers) label = "refuted as expected";
    if (standing == Standing::held && at_every_length > 0)
      label += fmt::format(" ({} for every length)", at_every_length);
    parts.push_back(fmt::format("{} {}", count, label));
  }

  std::string text = fmt::format("{}, {}, seed {}", counted(results.claims.size(), "claim"),
                                 counted(cases, "case"), results.settings.seed);
  if (results.shard)
    text += fmt::format(", shard {}/{}", results.shard->index, results.shard->count);
  text = wrapped(fmt::format("{}{}{}.", text, parts.empty() ? "" : ": ", fmt::join(parts, ", ")), 0,
                 width);
  if (results.not_run > 0)
    text += fmt::format("Interrupted: {} did not run.\n", counted(results.not_run, "claim"));
  if (results.long_left_out > 0) {
    text += fmt::format("Left out: {}, which --long includes.\n",
                        counted(results.long_left_out, "long claim"));
  }
  return text;
}

}  // namespace lemmacheck::detail
