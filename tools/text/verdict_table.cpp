#include <algorithm>
#include <set>

#include "tools/text/terminal.hpp"
#include "tools/text/views.hpp"

namespace lemmacheck::detail {
namespace {

// "F_s" for "fixed", "bf16" for "bfloat16", and "-" for none.
std::string short_arithmetic(std::string name) {
  if (name.empty()) return "-";
  if (name == "fixed") return "F_s";
  if (const std::size_t at = name.find("float"); at != std::string::npos && name != "float")
    name.replace(at, std::string_view("float").size(), "f");
  return on_one_line(name);
}

}  // namespace

VerdictTable::VerdictTable(const Results& declared, std::size_t width)
    : declared_(declared), width_(width) {
  std::set<std::string> papers{""};
  for (const ClaimResult& claim : declared.claims) papers.insert(claim.spec.paper);
  has_several_papers_ = papers.size() > 2;
  for (const ClaimResult& claim : declared.claims) {
    reference_width_ = std::max(reference_width_, columns_of(reference_of(claim.spec)));
    id_width_ = std::max(id_width_, columns_of(on_one_line(claim.spec.id)));
  }
  constexpr std::size_t middle_width = 46;  // from "subject" to "evidence", with its blanks
  if (reference_width_ + middle_width + id_width_ > width) reference_width_ = 0;
}

std::string VerdictTable::header(const char* outcome) const {
  return lines({.id = "claim", .refs = {"reference"}, .statement = "statement", .arithmetic = "in"},
               "subject", outcome, "");
}

std::string VerdictTable::row(const ClaimResult& result) const {
  const Spec& spec = result.spec;
  const Standing standing = standing_of(result, declared_.catalogue);
  std::string remark = spec.domain.empty() ? "" : " Domain: " + domain_of(result) + '.';
  if (!result.scope_of_proof().empty()) remark += " Proved for " + result.scope_of_proof() + ".";
  if (spec.evidence != Evidence::sampled && result.tally.discarded > 0) {
    remark += fmt::format(" Outside its preconditions: {} of {}.", result.tally.discarded,
                          result.tally.domain_size);
  }
  if (result.execution) remark += ' ' + execution_text(result);
  if (const FindingSpec* finding = declared_.catalogue.shown_by(spec.id))
    remark += " Finding: " + finding->id + '.';
  if (standing == Standing::on_purpose) remark += " Wrong on purpose.";
  if (standing == Standing::skipped) remark += " Skipped: " + result.reason + '.';
  const bool may_have_a_note = standing == Standing::held || standing == Standing::inconclusive;
  if (may_have_a_note && !result.reason.empty()) remark += " Note: " + result.reason + '.';
  if (standing == Standing::unexpected) remark += " UNEXPECTED";

  const std::string_view verdict = name_of(result.verdict);
  const bool was_saved = result.failed && result.failed->case_number == 0;
  const std::string outcome =
      fmt::format("{:<7} {:>7} {:<10}", verdict,
                  was_saved ? "saved" : std::to_string(result.cases()), name_of(result.evidence));
  std::string text = lines(spec, name_of(spec.subject), outcome, remark);
  const std::size_t start = text.find(trimmed(outcome));
  if (standing == Standing::on_purpose || start == std::string::npos) return text;
  Colour colour = Colour::yellow;
  if (standing == Standing::unexpected) colour = Colour::red;
  if (standing == Standing::held) colour = Colour::green;
  return text.replace(start, verdict.size(), coloured(colour, verdict));
}

std::string VerdictTable::listing() const {
  std::string text = header("expected evidence  ");
  for (const ClaimResult& claim : declared_.claims) {
    const Spec& spec = claim.spec;
    text += lines(spec, name_of(spec.subject),
                  fmt::format("{:<8} {:<10}", name_of(spec.expected), name_of(spec.evidence)),
                  spec.is_long ? " (long)" : "");
  }
  return text;
}

std::string VerdictTable::reference_of(const Spec& spec) const {
  const bool names_paper = has_several_papers_ && !spec.paper.empty() && !spec.refs.empty();
  return on_one_line((names_paper ? spec.paper + ' ' : "") + short_references(spec.refs));
}

std::string VerdictTable::lines(const Spec& spec, std::string_view subject,
                                const std::string& outcome, const std::string& remark) const {
  const std::string reference = reference_of(spec);
  std::string line =
      fmt::format("{:<8} {:<5}  {}  {:<{}}", subject, short_arithmetic(spec.arithmetic), outcome,
                  on_one_line(spec.id), id_width_);
  std::string below = on_one_line(spec.statement + remark);
  if (reference_width_ > 0) line = fmt::format("{:<{}}  {}", reference, reference_width_, line);
  if (reference_width_ == 0 && !reference.empty()) below = reference + ": " + below;
  if (columns_of(line) + 2 + columns_of(below) <= width_) return line + "  " + below + '\n';
  line.erase(line.find_last_not_of(' ') + 1);
  return (columns_of(line) <= width_ ? line + '\n' : wrapped(line, 0, width_)) +
         wrapped(below, 4, width_);
}

}  // namespace lemmacheck::detail
