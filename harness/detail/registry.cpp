#include "harness/detail/registry.hpp"

#include <algorithm>
#include <set>

#include "formats/text.hpp"
#include "harness/detail/results.hpp"

namespace lemmacheck::detail {
namespace {

constexpr std::string_view refuted_suffix = "_refuted";

struct Declarations {
  std::vector<RegisteredClaim> claims;
  Catalogue catalogue;
};

Declarations& declared() {
  static Declarations& so_far = *new Declarations;  // freeing it would only delay the exit
  return so_far;
}

std::string exact_twin(std::string id) {
  return id.insert(id.size() - (id.ends_with(refuted_suffix) ? refuted_suffix.size() : 0),
                   "_exact");
}

const RegisteredClaim* find_in(const std::vector<RegisteredClaim>& claims, std::string_view id) {
  const auto found = std::ranges::find_if(claims, [&](const auto& c) { return c.spec.id == id; });
  return found == claims.end() ? nullptr : &*found;
}

bool is_valid_id(std::string_view id) {
  return id.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_.") == std::string_view::npos &&
         std::ranges::count(id, '.') == 1 && id.front() != '.' && id.back() != '.';
}

std::optional<std::string> defect_among(const RegisteredClaim& claim,
                                        const std::vector<RegisteredClaim>& claims) {
  const Spec& spec = claim.spec;
  const bool is_refuted = spec.expected == Verdict::refuted;
  if (!is_valid_id(spec.id)) return "an id is \"group.name\", in lower-case letters, digits and _";
  if (find_in(claims, spec.id) != &claim) return "two claims have this id";
  if (spec.statement.empty()) return "it has no statement";
  if (!is_refuted && spec.expected != Verdict::holds)
    return "a claim is expected to hold or to be refuted";
  if (is_refuted != spec.id.ends_with(refuted_suffix))
    return "an id ends in \"_refuted\" exactly if the claim has .expected = Verdict::refuted";
  if (spec.cases == 0) return "it is to run 0 cases";
  if (spec.effort < 1 || spec.effort > 40) return "its effort must be from 1 to 40";
  if (!spec.control.empty()) {
    const auto* control = find_in(claims, spec.control);
    if (control == nullptr || control->spec.expected != Verdict::holds)
      return fmt::format("its control {} is not a claim that is expected to hold",
                         in_quotes(spec.control));
  }
  if (spec.evidence != Evidence::sampled && spec.domain.empty())
    return "it does not state its domain";
  for (const Cover& cover : spec.covers)
    if (auto defect = defect_of(cover, spec)) return defect;
  std::set<std::string> names;
  for (const Field& field : claim.space.fields) {
    if (!names.insert(field.name).second) return "two values are named " + in_quotes(field.name);
    if (spec.evidence != Evidence::sampled && !field.list) {
      return fmt::format("{} cannot be enumerated: give a std::vector of values",
                         in_quotes(field.name));
    }
  }
  return {};
}

// Puts each claim's twin after it.
void add_twins(std::vector<std::string>& ids, const std::vector<RegisteredClaim>& claims) {
  for (auto id = ids.begin(); id != ids.end(); ++id) {
    const std::string twin = exact_twin(*id);
    const RegisteredClaim* found = find_in(claims, twin);
    if (found != nullptr && found->is_twin && std::ranges::count(ids, twin) == 0)
      id = ids.insert(id + 1, twin);
  }
}

// Fills in what one declaration says about another.
void link(Declarations& all) {
  for (FindingSpec& finding : all.catalogue.findings) {
    add_twins(finding.shown_by, all.claims);
    add_twins(finding.repaired_by, all.claims);
    for (OtherRepair& other : finding.other_repairs) add_twins(other.repaired_by, all.claims);
    const std::vector<std::string> ids = claims_of(finding);
    for (RegisteredClaim& claim : all.claims)
      if (claim.spec.paper.empty() && std::ranges::count(ids, claim.spec.id) > 0)
        claim.spec.paper = paper_of(finding);
  }
  for (RegisteredClaim& claim : all.claims) {
    Spec& spec = claim.spec;
    if (spec.subject == Subject::library) spec.paper.clear();
    // A claim in the rationals is controlled by a twin there.
    if (spec.arithmetic == "exact" && find_in(all.claims, exact_twin(spec.control)) != nullptr)
      spec.control = exact_twin(spec.control);
  }
}

Declarations checked_and_sorted(Declarations all) {
  link(all);
  std::vector<Spec> specs;
  for (const RegisteredClaim& claim : all.claims) {
    if (const auto defect = defect_among(claim, all.claims))
      refuse("{}:{}: claim {}: {}", claim.file, claim.line, in_quotes(claim.spec.id), *defect);
    specs.push_back(claim.spec);
  }
  validate(all.catalogue, specs, Listed::all);
  std::ranges::stable_sort(all.claims, comes_before, &RegisteredClaim::spec);
  // Files declare in no fixed order. The paper with the most findings comes first.
  auto& [papers, findings] = all.catalogue;
  std::ranges::stable_sort(findings, {},
                           [](const FindingSpec& f) { return std::pair(f.severity, paper_of(f)); });
  std::ranges::sort(papers, {}, [&list = findings](const PaperSpec& paper) {
    return std::pair(-std::ranges::count(list, paper.id, paper_of), paper.id);
  });
  return all;
}

const Declarations& suite() {
  static const Declarations all = checked_and_sorted(declared());
  return all;
}

Spec about(const Topic& topic, Subject subject, Topic::Text id, Topic::Equations equations,
           Topic::Text statement, Spec spec) {
  spec.id = id;
  spec.refs.insert(spec.refs.begin(), topic.refs.begin(), topic.refs.end());
  for (const int number : equations) spec.refs.push_back("Eq. " + std::to_string(number));
  spec.subject = subject;
  spec.statement = statement;
  if (id.ends_with(refuted_suffix)) spec.expected = Verdict::refuted;
  if (!spec.domain.empty() && spec.evidence == Evidence::sampled)
    spec.evidence = Evidence::exhaustive;
  spec.paper = topic.paper;
  return spec;
}

}  // namespace

void register_claim(const Spec& spec, const CaseSpaces& spaces, const Body& body, const char* file,
                    int line) {
  for (const CaseSpace& space : spaces) {
    const bool is_twin = spaces.size() > 1 && space.arithmetic == "exact";
    Spec& added = declared()
                      .claims.emplace_back(RegisteredClaim{spec, space, body, file, line, is_twin})
                      .spec;
    if (space.has_solver)
      added.evidence = spec.expected == Verdict::holds ? Evidence::proved : Evidence::exhaustive;
    if (!space.arithmetic.empty()) added.arithmetic = space.arithmetic;
    if (added.skip.empty()) added.skip = space.skip;
    if (!is_twin) continue;
    added.id = exact_twin(spec.id);
    std::erase_if(added.covers, [](const Cover& cover) {  // classes that only F_s has
      return cover.name.starts_with("saturations: ") || cover.name.starts_with("arithmetic s: ");
    });
  }
}

const std::vector<RegisteredClaim>& all_claims() { return suite().claims; }
const Catalogue& catalogue() { return suite().catalogue; }

const RegisteredClaim* find_claim(std::string_view id) { return find_in(all_claims(), id); }

std::string nearest_id_hint(std::string_view text) {
  std::vector<std::string> ids;
  for (const RegisteredClaim& claim : all_claims()) ids.push_back(claim.spec.id);
  return nearest(text, ids);
}

}  // namespace lemmacheck::detail

namespace lemmacheck {

Spec Topic::printed(Text id, Equations equations, Text statement, const Spec& rest) const {
  return detail::about(*this, Subject::printed, id, equations, statement, rest);
}
Spec Topic::reading(Text id, Equations equations, Text statement, const Spec& rest) const {
  return detail::about(*this, Subject::reading, id, equations, statement, rest);
}
Spec Topic::repaired(Text id, Equations equations, Text statement, const Spec& rest) const {
  return detail::about(*this, Subject::repaired, id, equations, statement, rest);
}
Spec Topic::library(Text id, Equations equations, Text statement, const Spec& rest) const {
  return detail::about(*this, Subject::library, id, equations, statement, rest);
}

Paper::Paper(const PaperSpec& spec) { detail::declared().catalogue.papers.push_back(spec); }

Finding::Finding(const FindingSpec& spec) { detail::declared().catalogue.findings.push_back(spec); }

}  // namespace lemmacheck
