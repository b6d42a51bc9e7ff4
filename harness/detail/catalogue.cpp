#include "harness/detail/catalogue.hpp"

#include <algorithm>

#include "formats/text.hpp"

namespace lemmacheck::detail {
namespace {

using Defect = std::optional<std::string>;

template <class T>
std::vector<std::string> ids_of(const std::vector<T>& declared) {
  std::vector<std::string> ids;
  for (const T& each : declared) ids.push_back(each.id);
  return ids;
}

bool is_name(std::string_view text) {
  return !text.empty() &&
         text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") == std::string_view::npos;
}

Defect unknown_paper(const Catalogue& catalogue, std::string_view id) {
  if (std::ranges::count(catalogue.papers, id, &PaperSpec::id) > 0) return {};
  return "unknown paper " + in_quotes(id) +
         (catalogue.papers.empty() ? "; none is declared" : nearest(id, ids_of(catalogue.papers)));
}

// Results may hold only some of a suite's claims, and then a missing one is no defect.
Defect unknown_claim(const std::string& id, const std::vector<Spec>& claims, Listed listed) {
  if (listed != Listed::all || std::ranges::count(claims, id, &Spec::id) > 0) return {};
  return "unknown claim " + in_quotes(id) + nearest(id, ids_of(claims));
}

Defect defect_in(const PaperSpec& paper, const Catalogue& catalogue,
                 const std::vector<Spec>& claims, Listed listed) {
  if (!is_name(paper.id)) return "its id must be in lower-case letters, digits, - and _";
  if (std::ranges::count(catalogue.papers, paper.id, &PaperSpec::id) > 1)
    return "two papers have this id";
  if (paper.title.empty() || paper.source.empty() || paper.conclusion.empty())
    return "it needs a title, a source and a conclusion";
  for (const PaperSpec::KeyResult& key_result : paper.key_results) {
    for (const std::string& id : key_result.claims) {
      if (Defect defect = unknown_claim(id, claims, listed)) return defect;
    }
  }
  return {};
}

Defect defect_in_evidence(const FindingSpec& finding, const Spec& claim) {
  const bool shows = std::ranges::count(finding.shown_by, claim.id) > 0;
  if (shows && claim.expected != Verdict::refuted) return "is not expected to be refuted";
  if (is_repaired_by(finding, claim.id) && claim.expected != Verdict::holds)
    return "is not expected to hold";
  if (shows && claim.subject != Subject::printed && claim.subject != Subject::reading)
    return "is not about the paper's own text, so it shows no fault";
  if (claim.subject != Subject::library && claim.paper != paper_of(finding))
    return "is about another paper";
  return {};
}

Defect defect_in(const FindingSpec& finding, const Catalogue& catalogue,
                 const std::vector<Spec>& claims, Listed listed) {
  const std::size_t dot = finding.id.find('.');
  if (dot == std::string::npos || !is_name(finding.id.substr(dot + 1)))
    return "its id must be \"paper.name\", in lower-case letters, digits, - and _";
  if (Defect defect = unknown_paper(catalogue, paper_of(finding))) return defect;
  if (std::ranges::count(catalogue.findings, finding.id, &FindingSpec::id) > 1)
    return "two findings have this id";
  if (finding.summary.empty() || finding.repair.empty()) return "it needs a summary and a repair";
  if (std::ranges::count(finding.other_repairs, "", &OtherRepair::repair) > 0)
    return "one of its other repairs has no text";
  for (const std::string& id : claims_of(finding)) {
    const auto claim = std::ranges::find(claims, id, &Spec::id);
    if (claim == claims.end()) {
      if (Defect defect = unknown_claim(id, claims, listed)) return defect;
    } else if (const Defect defect = defect_in_evidence(finding, *claim)) {
      return fmt::format("its claim {} {}", in_quotes(id), *defect);
    }
  }
  return {};
}

Defect defect_in(const Spec& claim, const Catalogue& catalogue) {
  if (!catalogue.papers.empty() && claim.subject == Subject::printed &&
      claim.expected == Verdict::refuted && catalogue.shown_by(claim.id) == nullptr) {
    return "it refutes a printed step, so a Finding must list it in shown_by; if it is no fault "
           "of the paper, give it another subject";
  }
  // A file that is copied to a suite with no Paper may still name its own.
  if (claim.paper.empty() || catalogue.papers.empty()) return {};
  return unknown_paper(catalogue, claim.paper);
}

}  // namespace

Catalogue Catalogue::of_paper(std::string_view id) const {
  if (const Defect defect = unknown_paper(*this, id)) throw std::invalid_argument(*defect);
  Catalogue part = *this;
  std::erase_if(part.papers, [&](const PaperSpec& paper) { return paper.id != id; });
  std::erase_if(part.findings, [&](const FindingSpec& finding) { return paper_of(finding) != id; });
  return part;
}

bool Catalogue::concerns(const Spec& claim) const {
  return std::ranges::count(papers, claim.paper, &PaperSpec::id) > 0 ||
         std::ranges::any_of(findings, [&](const FindingSpec& finding) {
           return is_repaired_by(finding, claim.id);
         });
}

const FindingSpec* Catalogue::shown_by(std::string_view claim) const {
  const auto found = std::ranges::find_if(findings, [&](const FindingSpec& finding) {
    return std::ranges::count(finding.shown_by, claim) > 0;
  });
  return found == findings.end() ? nullptr : &*found;
}

std::string paper_of(const FindingSpec& finding) {
  return finding.id.substr(0, finding.id.find('.'));
}

std::vector<OtherRepair> repairs_of(const FindingSpec& finding) {
  std::vector<OtherRepair> repairs = finding.other_repairs;
  repairs.insert(repairs.begin(), OtherRepair{finding.repair, finding.repaired_by});
  return repairs;
}

bool is_repaired_by(const FindingSpec& finding, std::string_view claim) {
  return std::ranges::any_of(repairs_of(finding), [&](const OtherRepair& each) {
    return std::ranges::count(each.repaired_by, claim) > 0;
  });
}

std::vector<std::string> claims_of(const FindingSpec& finding) {
  std::vector<std::string> ids = finding.shown_by;
  for (const OtherRepair& each : repairs_of(finding))
    ids.insert(ids.end(), each.repaired_by.begin(), each.repaired_by.end());
  return ids;
}

void validate(const Catalogue& catalogue, const std::vector<Spec>& claims, Listed listed) {
  const auto check = [](const char* kind, const std::string& id, const Defect& defect) {
    if (defect) refuse("{} {}: {}", kind, in_quotes(id), *defect);
  };
  for (const PaperSpec& paper : catalogue.papers)
    check("paper", paper.id, defect_in(paper, catalogue, claims, listed));
  for (const FindingSpec& finding : catalogue.findings)
    check("finding", finding.id, defect_in(finding, catalogue, claims, listed));
  for (const Spec& claim : claims) check("claim", claim.id, defect_in(claim, catalogue));
}

bool is_among(const std::string& reference, const std::vector<std::string>& refs) {
  return std::ranges::any_of(refs, [&](const std::string& ref) {
    return ref == reference || ref.ends_with(' ' + reference);
  });
}

std::optional<std::uint64_t> equation_number(std::string_view ref) {
  constexpr std::string_view prefix = "Eq. ";
  return ref.starts_with(prefix) ? parse_natural(ref.substr(prefix.size())) : std::nullopt;
}

PlaceInPaper place_in_paper(const Spec& spec) {
  std::string part;
  std::uint64_t last_equation = 0;
  for (const std::string& ref : spec.refs) {
    const auto number = equation_number(ref);
    if (!number && part.empty()) part = natural_order_key(ref);
    last_equation = std::max(last_equation, number.value_or(0));
  }
  return {spec.paper.empty(), spec.paper, part.empty(), part, last_equation};
}

std::string short_references(const std::vector<std::string>& refs) {
  std::string text;
  for (std::size_t i = 0; i < refs.size(); ++i) {
    const auto first = equation_number(refs[i]);
    if (!first) {
      text += (text.empty() ? "" : ", ") + refs[i];
      continue;
    }
    std::uint64_t last = *first;
    for (; i + 1 < refs.size() && equation_number(refs[i + 1]) == last + 1; ++i) ++last;
    text += fmt::format("{}({})", text.empty() ? "" : " ", *first);
    if (last > *first) text += fmt::format("-({})", last);
  }
  return text;
}

}  // namespace lemmacheck::detail
