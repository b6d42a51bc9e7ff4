#include "harness/detail/registry.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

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

// The first claim with each id. It is valid until the claims move.
class ClaimIndex {
 public:
  explicit ClaimIndex(std::vector<RegisteredClaim>& claims) : by_id_(2 * claims.size()) {
    for (RegisteredClaim& claim : claims) by_id_.emplace(claim.spec.id, &claim);
  }

  RegisteredClaim* find(std::string_view id) const {
    const auto found = by_id_.find(id);
    return found == by_id_.end() ? nullptr : found->second;
  }

 private:
  std::unordered_map<std::string_view, RegisteredClaim*> by_id_;
};

bool is_valid_id(std::string_view id) {
  return id.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_.") == std::string_view::npos &&
         std::ranges::count(id, '.') == 1 && id.front() != '.' && id.back() != '.';
}

std::optional<std::string> defect_among(const RegisteredClaim& claim, const ClaimIndex& claims) {
  const Spec& spec = claim.spec;
  const bool is_refuted = spec.expected == Verdict::refuted;
  if (!is_valid_id(spec.id)) return "an id is \"group.name\", in lower-case letters, digits and _";
  if (claims.find(spec.id) != &claim) return "two claims have this id";
  if (spec.statement.empty()) return "it has no statement";
  if (!is_refuted && spec.expected != Verdict::holds)
    return "a claim is expected to hold or to be refuted";
  if (is_refuted != spec.id.ends_with(refuted_suffix))
    return "an id ends in \"_refuted\" exactly if the claim has .expected = Verdict::refuted";
  if (spec.cases == 0) return "it is to run 0 cases";
  if (spec.effort < 1 || spec.effort > 40) return "its effort must be from 1 to 40";
  if (!spec.control.empty()) {
    const auto* control = claims.find(spec.control);
    if (control == nullptr || control->spec.expected != Verdict::holds)
      return fmt::format("its control {} is not a claim that is expected to hold",
                         in_quotes(spec.control));
  }
  if (spec.evidence != Evidence::sampled && spec.domain.empty())
    return "it does not state its domain";
  for (const Cover& cover : spec.covers)
    if (auto defect = defect_of(cover, spec)) return defect;
  for (const Field& field : claim.space.fields) {
    if (std::ranges::count(claim.space.fields, field.name, &Field::name) > 1)
      return "two values are named " + in_quotes(field.name);
    if (spec.evidence != Evidence::sampled && !field.list) {
      return fmt::format("{} cannot be enumerated: give a std::vector of values",
                         in_quotes(field.name));
    }
  }
  return {};
}

// Puts each claim's twin after it.
void add_twins(std::vector<std::string>& ids, const ClaimIndex& claims) {
  for (auto id = ids.begin(); id != ids.end(); ++id) {
    const std::string twin = exact_twin(*id);
    const RegisteredClaim* found = claims.find(twin);
    if (found != nullptr && found->is_twin && std::ranges::count(ids, twin) == 0)
      id = ids.insert(id + 1, twin);
  }
}

// Fills in what one declaration says about another.
void link(Declarations& all, const ClaimIndex& claims) {
  for (FindingSpec& finding : all.catalogue.findings) {
    add_twins(finding.shown_by, claims);
    add_twins(finding.repaired_by, claims);
    for (OtherRepair& other : finding.other_repairs) add_twins(other.repaired_by, claims);
    for (const std::string& id : claims_of(finding)) {
      RegisteredClaim* claim = claims.find(id);
      if (claim != nullptr && claim->spec.paper.empty()) claim->spec.paper = paper_of(finding);
    }
  }
  for (RegisteredClaim& claim : all.claims) {
    Spec& spec = claim.spec;
    if (spec.subject == Subject::library) spec.paper.clear();
    // A claim in the rationals is controlled by a twin there.
    if (spec.arithmetic == "exact" && claims.find(exact_twin(spec.control)) != nullptr)
      spec.control = exact_twin(spec.control);
  }
}

void link_and_check(Declarations& all) {
  const ClaimIndex claims(all.claims);
  link(all, claims);
  std::vector<Spec> specs;
  specs.reserve(all.claims.size());
  for (const RegisteredClaim& claim : all.claims) {
    if (const auto defect = defect_among(claim, claims))
      refuse("{}:{}: claim {}: {}", claim.file, claim.line, in_quotes(claim.spec.id), *defect);
    specs.push_back(claim.spec);
  }
  validate(all.catalogue, specs, Listed::all);
}

// Each claim's place is worked out once, since every start of the program waits for this.
std::vector<RegisteredClaim> in_order(std::vector<RegisteredClaim> claims) {
  std::multimap<PlaceInPaper, RegisteredClaim*> by_place;
  for (RegisteredClaim& claim : claims) by_place.emplace(place_in_paper(claim.spec), &claim);
  std::vector<RegisteredClaim> sorted;
  sorted.reserve(claims.size());
  for (const auto& [place, claim] : by_place) sorted.push_back(std::move(*claim));
  return sorted;
}

Declarations& checked_and_sorted(Declarations& all) {
  link_and_check(all);
  all.claims = in_order(std::move(all.claims));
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
  static const Declarations& all = checked_and_sorted(declared());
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

const RegisteredClaim* find_claim(std::string_view id) {
  const std::vector<RegisteredClaim>& claims = all_claims();
  const auto found = std::ranges::find_if(claims, [&](const auto& c) { return c.spec.id == id; });
  return found == claims.end() ? nullptr : &*found;
}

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
