#include "tools/cli/suite_names.hpp"

#include "tools/text/views.hpp"

namespace lemmacheck::detail {
namespace {

// The claim of the first key result, or else the first claim. Null in an empty suite.
const RegisteredClaim* typical_claim() {
  for (const PaperSpec& paper : catalogue().papers) {
    for (const PaperSpec::KeyResult& key : paper.key_results) {
      if (!key.claims.empty()) return find_claim(key.claims.front());
    }
  }
  return all_claims().empty() ? nullptr : &all_claims().front();
}

}  // namespace

SuiteNames names_of_this_suite() {
  SuiteNames names;
  const RegisteredClaim* claim = typical_claim();
  const std::vector<PaperSpec>& papers = catalogue().papers;
  names.description =
      fmt::format("Checks {} about transformer weights{}", counted(all_claims().size(), "claim"),
                  papers.empty() ? "." : ", from:");
  for (const PaperSpec& paper : papers)
    names.description += '\n' + on_one_line(fmt::format("  {}: {}", paper.id, paper.title));
  if (claim == nullptr) return names;

  const Spec& spec = claim->spec;
  names.claim = shell_word(spec.id);
  names.group = spec.id.substr(0, spec.id.find('.'));
  if (!papers.empty()) names.paper = spec.paper.empty() ? papers.front().id : spec.paper;
  if (!spec.refs.empty()) names.reference = on_one_line(shell_word(spec.refs.front()));
  if (!claim->space.fields.empty())
    names.field = on_one_line(shell_word(claim->space.fields.front().name));
  for (const FindingSpec& finding : catalogue().findings) {
    if (paper_of(finding) != names.paper) continue;
    names.finding = finding.id;
    break;
  }
  return names;
}

}  // namespace lemmacheck::detail
