#include <algorithm>

#include <fnmatch.h>

#include "formats/text.hpp"
#include "harness/detail/registry.hpp"

namespace lemmacheck::detail {
namespace {

bool matches(const std::string& pattern, const Spec& spec) {
  return fnmatch(pattern.c_str(), spec.id.c_str(), 0) == 0 || is_among(pattern, spec.refs);
}

bool is_in_scope(const Filter& filter, const Catalogue& chosen, const Spec& spec) {
  return (!filter.paper || chosen.concerns(spec)) &&
         filter.subject.value_or(spec.subject) == spec.subject;
}

std::string why_nothing_matches(const std::string& pattern, const Filter& filter,
                                const Catalogue& chosen) {
  std::string cause = "no claim matches " + in_quotes(pattern) + nearest_id_hint(pattern);
  for (const RegisteredClaim& claim : all_claims()) {
    if (!matches(pattern, claim.spec)) continue;
    if (is_in_scope(filter, chosen, claim.spec))
      return in_quotes(pattern) + " matches only long claims; add --long";
    cause = in_quotes(pattern) + " matches only claims of another paper or subject";
  }
  if (std::ranges::count(catalogue().findings, pattern, &FindingSpec::id) > 0)
    return fmt::format("{0} is a finding and no claim; try explain {0}", pattern);
  return cause;
}

}  // namespace

Selection select_claims(const Filter& filter) {
  const std::vector<std::string>& patterns = filter.patterns;
  Selection selection;
  selection.catalogue = filter.paper ? catalogue().of_paper(*filter.paper) : catalogue();
  for (const RegisteredClaim& claim : all_claims()) {
    const Spec& spec = claim.spec;
    const auto is_match = [&](const std::string& pattern) { return matches(pattern, spec); };
    if (!is_in_scope(filter, selection.catalogue, spec)) continue;
    if (!patterns.empty() && std::ranges::none_of(patterns, is_match)) continue;
    if (!spec.is_long || filter.with_long || std::ranges::count(patterns, spec.id) > 0)
      selection.claims.push_back(&claim);
    else
      ++selection.long_left_out;
  }
  for (const std::string& pattern : patterns)
    if (std::ranges::none_of(selection.claims, [&](auto* c) { return matches(pattern, c->spec); }))
      throw std::invalid_argument(why_nothing_matches(pattern, filter, selection.catalogue));
  if (selection.claims.empty()) refuse("there is no claim to check");
  return selection;
}

}  // namespace lemmacheck::detail
