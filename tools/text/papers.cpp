// What a run says of a paper's key results and findings.

#include <algorithm>

#include "tools/text/views.hpp"

namespace lemmacheck::detail {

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

}  // namespace lemmacheck::detail
