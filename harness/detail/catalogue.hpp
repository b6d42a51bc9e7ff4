#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "harness/paper.hpp"
#include "harness/spec.hpp"

namespace lemmacheck::detail {

/// The papers of a suite, and their findings from the gravest down.
struct Catalogue {
  std::vector<PaperSpec> papers;
  std::vector<FindingSpec> findings;

  /// One paper's part. Throws std::invalid_argument, with the nearest id, if there is none.
  Catalogue of_paper(std::string_view id) const;
  /// Whether the claim is about one of these papers, or is one that a finding rests on.
  bool concerns(const Spec& claim) const;
  /// The finding that this claim shows, or null.
  const FindingSpec* shown_by(std::string_view claim) const;
};

std::string paper_of(const FindingSpec& finding);
/// Its own repair, and then the others.
std::vector<OtherRepair> repairs_of(const FindingSpec& finding);
/// Whether the claim runs one of those.
bool is_repaired_by(const FindingSpec& finding, std::string_view claim);
/// The claims that show it, and then those of its repairs.
std::vector<std::string> claims_of(const FindingSpec& finding);

enum class Listed { all, some };
/// Throws std::invalid_argument, naming the culprit, unless the papers, the findings and the claims
/// fit together. A finding may name other claims only if these are `some` of a suite's.
void validate(const Catalogue& catalogue, const std::vector<Spec>& claims, Listed listed);

/// The 30 of "Eq. 30".
std::optional<std::uint64_t> equation_number(std::string_view ref);

/// The key that sorts claims by paper, by the first lemma or theorem, with B.9 before B.10, and
/// then by the last equation. Claims without a paper, or without references, come last.
using PlaceInPaper = std::tuple<bool, std::string, bool, std::string, std::uint64_t>;
PlaceInPaper place_in_paper(const Spec& spec);

/// "Lemma B.8 (26)-(29) (31)".
std::string short_references(const std::vector<std::string>& refs);

/// Whether "Lemma B.6", or just "B.6", names one of these references.
bool is_among(const std::string& reference, const std::vector<std::string>& refs);

}  // namespace lemmacheck::detail
