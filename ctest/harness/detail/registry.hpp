#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ctest/harness/claim.hpp"

namespace lemmacheck::detail {

struct RegisteredClaim {
  Spec spec;
  CaseSpace space;
  Body body;
  std::string file;
  int line = 0;
};

/// Every claim of this program, in the paper's order.
/// Throws std::invalid_argument, naming the claim, if a declaration is not consistent.
const std::vector<RegisteredClaim>& all_claims();

/// The claim with this id, or null.
const RegisteredClaim* find_claim(std::string_view id);

/// "; did you mean …?", with the id that is nearest to the text.
std::string nearest_id_hint(std::string_view text);

struct Selection {
  std::vector<const RegisteredClaim*> claims;
  std::size_t long_left_out = 0;
};

/// The claims that any glob or reference names, or all if there is none. A long claim needs
/// `with_long` or its exact id. Throws std::invalid_argument if a pattern selects nothing.
Selection select_claims(const std::vector<std::string>& patterns, bool with_long);

}  // namespace lemmacheck::detail
