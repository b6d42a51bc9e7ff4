#pragma once

#include "harness/detail/registry.hpp"
#include "harness/detail/settings.hpp"

// Holding one of a claim's values constant. A value is written as a saved case has it, without
// quotes.

namespace lemmacheck::detail {

/// The claim with that value fixed, and expected to hold. Its cases are cases of the original.
/// Throws std::invalid_argument if there is no such field. Only workers read the value.
RegisteredClaim holding(const RegisteredClaim& claim, const std::string& field,
                        const std::string& value);

/// Throws std::invalid_argument if the field cannot take one of the values. One that crashes or
/// hangs its reader passes here, and is an error of its own search.
void require_holdable(const RegisteredClaim& claim, const std::string& field,
                      const std::vector<std::string>& values, const Settings& settings);

/// The values that the claim lists or draws for a field, in increasing order.
std::vector<std::string> values_of(const RegisteredClaim& claim, const std::string& field,
                                   const Settings& settings);
/// Numbers in increasing order, once each.
std::vector<std::string> in_order(std::vector<std::string> values);

}  // namespace lemmacheck::detail
