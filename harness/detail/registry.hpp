#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/claim.hpp"
#include "harness/detail/catalogue.hpp"

namespace lemmacheck::detail {

struct RegisteredClaim {
  Spec spec;
  CaseSpace space;
  Body body;  ///< as it was written. `run_case` runs it
  std::string file;
  int line = 0;
  bool is_twin = false;  ///< made by in_both_arithmetics
};

/// Every claim of this program, in its paper's order, and every paper and finding.
/// Both throw std::invalid_argument, naming the declaration, if one is not consistent.
const std::vector<RegisteredClaim>& all_claims();
const Catalogue& catalogue();

/// The claim with this id, or null.
const RegisteredClaim* find_claim(std::string_view id);

/// "; did you mean …?", with the id that is nearest to the text.
std::string nearest_id_hint(std::string_view text);

/// Which claims a command is about. They must pass every part that is given.
struct Filter {
  std::vector<std::string> patterns;  ///< globs over ids, or references; one must match
  bool with_long = false;             ///< a long claim needs this, or its exact id
  std::optional<std::string> paper;
  std::optional<Subject> subject;
};

struct Selection {
  std::vector<const RegisteredClaim*> claims;
  std::size_t long_left_out = 0;
  Catalogue catalogue;  ///< of the chosen paper, or of all
};

/// Throws std::invalid_argument if the paper is unknown, or a pattern selects nothing.
Selection select_claims(const Filter& filter);

}  // namespace lemmacheck::detail
