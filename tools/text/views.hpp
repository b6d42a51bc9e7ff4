#pragma once

#include "formats/text.hpp"
#include "harness/detail/names.hpp"
#include "harness/detail/search.hpp"
#include "harness/detail/suite.hpp"

// Results as text for a person. What users wrote comes out printable.

namespace lemmacheck::detail {

/// A verdict as tables, totals and pages count and colour it. A refuted claim that no finding
/// cites is a variant that is wrong on purpose.
enum class Standing { held, fault, on_purpose, skipped, inconclusive, unexpected };
Standing standing_of(const ClaimResult& result, const Catalogue& catalogue);
std::string_view name_of(Standing standing);
inline constexpr std::string_view why_on_purpose =
    "a variant that must fail, to show that a precondition, a bound or a repair is needed, or to "
    "rule out another reading of the text";

// These are phrases for other views, which make them printable.

/// "case 3 of seed 42, shrunk in 5 steps".
std::string origin(const Spec& spec, const FailedCase& failed, const SearchSettings& settings);
/// "40 cases", or "shrinking for 3 s: 5 steps, 80 smaller cases tried".
std::string progress_text(const Progress& progress);
/// "holds in F_s on 1000 sampled cases".
std::string verdict_text(const ClaimResult& result);
/// The same, and then "; runs as weights".
std::string evidence_text(const ClaimResult& result);
/// What an enumeration covered. A proof that gave no theorem covers only its listed cases.
std::string domain_of(const ClaimResult& result);
/// "Runs as weights.", or nothing if the run does not say.
std::string execution_text(const ClaimResult& result);
/// "Proved of this repair: …", for each of a repair's claims that a solver proved in this run. It
/// quotes the claim's statement and domain, and so says no more than they do.
std::vector<std::string> proof_labels(const std::vector<std::string>& repaired_by,
                                      const Results& results);

/// The failure and the case, indented. A value whose notation is empty is left out.
std::string describe_failure(const FailedCase& failed);
/// A claim's verdict in full: the failure, the case, and the commands that show it again.
std::string describe_result(const ClaimResult& result, const SearchSettings& settings,
                            const Suite& suite);
/// Whether it is always shown in full: it is unexpected, or was interrupted.
bool is_surprise(const ClaimResult& result);
std::string surprises_in(const Results& results, const Suite& suite);
/// "41 claims, seed 42: …".
std::string summary(const Results& results, std::size_t width = SIZE_MAX);
/// A claim's discards, and the share of its cases in each class, one topic to a line.
std::string stats_table(const ClaimResult& result);

/// The first refuted claim of those that show a finding, or null.
const ClaimResult* counterexample_of(const FindingSpec& finding, const Results& results);
/// A warning to go with a paper's declared conclusion, if the run speaks against it.
std::string doubt_about(const PaperSpec& paper, const Results& results);
/// A key result's name and meaning, and a sentence on each of its claims that ran: "As printed, it
/// holds in F_s on 1000 sampled cases."
std::string heading_of(const PaperSpec::KeyResult& key);
std::vector<std::string> key_verdicts(const PaperSpec::KeyResult& key, const Results& results);
/// The key results, what stands of each paper, its findings from the gravest down, and the totals.
/// With `one_screen`, the findings are only counted unless they all fit in 35 lines.
std::string overview(const Results& results, bool one_screen, std::size_t width,
                     const std::string& program);
/// The papers and their findings as a Markdown page. It needs no run, so it has no status.
std::string findings_markdown(const Catalogue& catalogue, const std::string& program);

/// A row for each claim. The widths are fixed first, so that rows can appear as claims finish.
/// What does not fit a row's line goes below it: the statement, then the reference, then the id.
class VerdictTable {
 public:
  VerdictTable(const Results& declared, std::size_t width);

  std::string header(const char* outcome = "verdict   cases evidence  ") const;
  std::string row(const ClaimResult& result) const;
  /// The whole table, with the expected verdicts and no outcome.
  std::string listing() const;

 private:
  /// With its paper, if the table has several.
  std::string reference_of(const Spec& spec) const;
  std::string lines(const Spec& spec, std::string_view subject, const std::string& outcome,
                    const std::string& remark) const;

  const Results& declared_;
  std::size_t width_;
  bool has_several_papers_ = false;
  std::size_t reference_width_ = 9;
  std::size_t id_width_ = 5;
};

}  // namespace lemmacheck::detail
