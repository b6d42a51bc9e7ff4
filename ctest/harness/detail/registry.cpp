#include "ctest/harness/detail/registry.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <stdexcept>
#include <tuple>

#include <fmt/format.h>
#include <fnmatch.h>

#include "ctest/harness/detail/cover.hpp"
#include "ctest/harness/detail/references.hpp"
#include "tools/formats/text.hpp"

namespace lemmacheck::detail {
namespace {

constexpr std::string_view refuted_suffix = "_refuted";

std::vector<RegisteredClaim>& declared() {
  static std::vector<RegisteredClaim> claims;
  return claims;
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
  if (is_refuted != spec.id.ends_with(refuted_suffix)) {
    return "an id ends in \"_refuted\" exactly if the claim has .expected = Verdict::refuted";
  }
  if (spec.cases == 0) return "it is to run 0 cases";
  if (const auto* control = find_in(claims, spec.control);
      !spec.control.empty() && (control == nullptr || control->spec.expected != Verdict::holds)) {
    return fmt::format("its control {} is not a claim that is expected to hold",
                       in_quotes(spec.control));
  }
  if (spec.evidence != Evidence::sampled && spec.domain.empty())
    return "it does not state its domain";
  for (const Cover& cover : spec.covers) {
    if (auto defect = defect_of(cover, spec)) return defect;
  }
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

std::vector<RegisteredClaim> checked_and_sorted(std::vector<RegisteredClaim> claims) {
  for (RegisteredClaim& claim : claims) {  // a claim in the rationals is controlled by a twin there
    std::string& control = claim.spec.control;
    if (claim.spec.arithmetic == "exact" && find_in(claims, exact_twin(control)) != nullptr) {
      control = exact_twin(control);
    }
  }
  for (const RegisteredClaim& claim : claims) {
    if (const auto defect = defect_among(claim, claims)) {
      throw std::invalid_argument(fmt::format("{}:{}: claim {}: {}", claim.file, claim.line,
                                              in_quotes(claim.spec.id), *defect));
    }
  }
  std::ranges::stable_sort(claims, [](const RegisteredClaim& a, const RegisteredClaim& b) {
    return comes_before(a.spec.refs, b.spec.refs);
  });
  return claims;
}

// The fewest edits that turn the text into some part of the id, and then into all of it.
std::pair<std::size_t, std::size_t> distance(std::string_view text, std::string_view id) {
  const auto last_row = [&](std::vector<std::size_t> row) {
    for (const char c : text) {
      std::size_t diagonal = row[0]++;
      for (std::size_t j = 1; j <= id.size(); ++j) {
        const std::size_t replace = diagonal + (c == id[j - 1] ? 0 : 1);
        diagonal = std::exchange(row[j], std::min({replace, row[j] + 1, row[j - 1] + 1}));
      }
    }
    return row;
  };
  std::vector<std::size_t> start(id.size() + 1);
  const std::size_t to_part = std::ranges::min(last_row(start));
  std::iota(start.begin(), start.end(), 0);
  return {to_part, last_row(start).back()};
}

}  // namespace

void register_claim(const Spec& spec, const std::vector<CaseSpace>& spaces, const Body& body,
                    const char* file, int line) {
  for (const CaseSpace& space : spaces) {
    Spec& added = declared().emplace_back(RegisteredClaim{spec, space, body, file, line}).spec;
    if (!space.arithmetic.empty()) added.arithmetic = space.arithmetic;
    if (spaces.size() == 1 || space.arithmetic != "exact") continue;
    added.id = exact_twin(spec.id);
    std::erase_if(added.covers, [](const Cover& cover) {  // classes that only F_s has
      return cover.name.starts_with("saturations: ") || cover.name.starts_with("arithmetic s: ");
    });
  }
}

const std::vector<RegisteredClaim>& all_claims() {
  static const std::vector<RegisteredClaim> claims = checked_and_sorted(declared());
  return claims;
}

const RegisteredClaim* find_claim(std::string_view id) { return find_in(all_claims(), id); }

std::string nearest_id_hint(std::string_view text) {
  if (all_claims().empty()) return "";
  const auto nearest = std::ranges::min_element(
      all_claims(), {},
      [&](const RegisteredClaim& claim) { return distance(text.substr(0, 200), claim.spec.id); });
  return fmt::format("; did you mean {}?", nearest->spec.id);
}

Selection select_claims(const std::vector<std::string>& patterns, bool with_long) {
  const auto matches = [](const std::string& pattern, const RegisteredClaim& claim) {
    const auto is_named = [&](const std::string& ref) {
      return ref == pattern || ref.ends_with(' ' + pattern);
    };
    return fnmatch(pattern.c_str(), claim.spec.id.c_str(), 0) == 0 ||
           std::ranges::any_of(claim.spec.refs, is_named);
  };
  Selection selection;
  for (const RegisteredClaim& claim : all_claims()) {
    if (!patterns.empty() &&
        std::ranges::none_of(patterns, [&](auto& p) { return matches(p, claim); }))
      continue;
    if (!claim.spec.is_long || with_long || std::ranges::count(patterns, claim.spec.id) > 0) {
      selection.claims.push_back(&claim);
    } else {
      ++selection.long_left_out;
    }
  }
  for (const std::string& pattern : patterns) {
    if (std::ranges::any_of(selection.claims, [&](auto* c) { return matches(pattern, *c); }))
      continue;
    const bool only_long =
        std::ranges::any_of(all_claims(), [&](auto& c) { return matches(pattern, c); });
    throw std::invalid_argument(
        only_long
            ? fmt::format("{} matches only long claims; add --long", in_quotes(pattern))
            : fmt::format("no claim matches {}{}", in_quotes(pattern), nearest_id_hint(pattern)));
  }
  if (selection.claims.empty()) throw std::invalid_argument("there is no claim to check");
  return selection;
}

}  // namespace lemmacheck::detail
