#include <algorithm>

#include "tools/cli/commands.hpp"
#include "tools/text/terminal.hpp"
#include "tools/text/views.hpp"

namespace lemmacheck::detail {
namespace {

const FindingSpec& finding_named(const std::string& id) {
  std::vector<std::string> ids;
  for (const FindingSpec& finding : catalogue().findings) {
    if (finding.id == id) return finding;
    ids.push_back(finding.id);
  }
  for (const FindingSpec& finding : catalogue().findings) {
    if (is_repaired_by(finding, id)) ids = {finding.id};
  }
  if (const FindingSpec* shown = catalogue().shown_by(id)) ids = {shown->id};
  throw std::invalid_argument(
      "unknown finding or lemma " + in_quotes(id) +
      (ids.empty() ? "; this suite declares no finding" : nearest(id, ids)));
}

std::string paragraph(const std::string& text) { return wrapped(text, 2, prose_width()); }

std::string section(const std::string& title, const std::string& body) {
  return body.empty() ? "" : '\n' + title + '\n' + body;
}

std::string heading(const FindingSpec& finding, const Results& results) {
  const PaperSpec paper = catalogue().of_paper(paper_of(finding)).papers.front();
  const Severity severity = finding.severity;
  return wrapped(finding.id + ": " + finding.summary, 0, prose_width()) +
         paragraph("Where: " + short_references(finding.refs)) +
         paragraph(fmt::format("In: {}, {}. {}", paper.title, paper.source, paper.version)) +
         paragraph(fmt::format("Severity: {} ({})", name_of(severity), meaning_of(severity))) +
         paragraph(fmt::format("Status: {}", name_of(status_of(finding, results))));
}

std::string evidence(const std::vector<std::string>& ids, const Results& results) {
  std::string text;
  for (const std::string& id : ids) {
    const ClaimResult* result = results.find(id);
    if (result == nullptr) continue;
    text += paragraph(id + ": " + evidence_text(*result));
    // A twin says the same.
    if (!find_claim(id)->is_twin) text += wrapped(result->spec.statement, 4, prose_width());
  }
  return text;
}

std::string repairs(const FindingSpec& finding, const Results& results) {
  std::string text;
  for (const auto& [repair, ids] : repairs_of(finding)) {
    std::string body = paragraph(repair);
    for (const std::string& label : proof_labels(ids, results))
      body += wrapped(label, 4, prose_width());
    text += section(text.empty() ? "Repair" : "Another repair", body);
  }
  return text;
}

// A lemma, a theorem or an equation: what it says, what is wrong with it, and each of its claims.
int explain_reference(const Call& call) {
  Call of_reference = call;
  of_reference.filter.patterns = {call.name};
  const Results results = check_with_progress(of_reference);

  std::string text;
  for (const PaperSpec& paper : results.catalogue.papers) {
    const auto is_of_it = [&](const ClaimResult& each) { return each.spec.paper == paper.id; };
    if (std::ranges::none_of(results.claims, is_of_it)) continue;
    text += wrapped(fmt::format("{} in {}, {}", call.name, paper.title, paper.source), 0,
                    prose_width());
    for (const PaperSpec::KeyResult& key : paper.key_results) {
      const std::vector<std::string> verdicts = key_verdicts(key, results);
      if (verdicts.size() < key.claims.size()) continue;
      text += '\n' + wrapped(heading_of(key), 0, prose_width());
      for (const std::string& sentence : verdicts) text += paragraph(sentence);
    }
  }
  std::string findings;
  for (const FindingSpec& finding : results.catalogue.findings) {
    if (is_among(call.name, finding.refs))
      findings += paragraph(finding.id + ": " + finding.summary);
  }
  if (findings.empty()) {
    findings = paragraph("No finding is about it.");
  } else {
    findings += paragraph(fmt::format("For more, run: {} explain FINDING", call.suite.start()));
  }
  std::vector<std::string> ids;
  for (const ClaimResult& result : results.claims) ids.push_back(result.spec.id);
  print(text + section("Findings", findings) + section("Claims", evidence(ids, results)) +
        surprises_in(results, call.suite));
  return exit_status(results);
}

}  // namespace

int explain_command(const Call& call) {
  const auto refers_to_it = [&](const RegisteredClaim& claim) {
    return is_among(call.name, claim.spec.refs);
  };
  if (std::ranges::any_of(all_claims(), refers_to_it)) return explain_reference(call);
  const FindingSpec& finding = finding_named(call.name);
  Call of_finding = call;
  of_finding.filter.patterns = claims_of(finding);
  if (claims_of(finding).empty()) note_idle_options(call.given, {});
  const Results results = claims_of(finding).empty() ? Results{} : check_with_progress(of_finding);
  const ClaimResult* example = counterexample_of(finding, results);

  std::string text = heading(finding, results) +
                     section("The printed step, in short", paragraph(finding.printed)) +
                     section("Why it fails", paragraph(finding.why));
  if (example != nullptr) {
    text += section("Counterexample", paragraph("To the claim: " + example->spec.statement) +
                                          describe_failure(*example->failed));
  } else if (finding.shown_by.empty()) {
    text += section("Counterexample", paragraph("None is run: this finding is an argument."));
  }
  text += repairs(finding, results);
  std::string notes;
  for (const std::string& note : finding.notes)
    notes += wrapped(note, 4, prose_width()).replace(0, 3, "  -");
  text += section("Notes", notes) +
          section("Evidence for the fault", evidence(finding.shown_by, results)) +
          section("Evidence for the repair", evidence(finding.repaired_by, results));
  std::string of_others;
  for (const OtherRepair& other : finding.other_repairs)
    of_others += evidence(other.repaired_by, results);
  text += section("Evidence for the other repairs", of_others);
  if (example != nullptr && !example->failed->path.empty()) {
    const std::string replay = on_one_line(call.suite.replay(example->failed->path));
    text +=
        section("To see it again", fmt::format("  replay   {0}\n  see why  {0} --trace\n", replay));
  }
  print(text + surprises_in(results, call.suite));
  return exit_status(results);
}

}  // namespace lemmacheck::detail
