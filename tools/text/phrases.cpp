// Phrases about one claim, which the terminal and the report share.

#include <cctype>

#include "tools/text/views.hpp"

namespace lemmacheck::detail {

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

}  // namespace lemmacheck::detail
