#pragma once

#include <optional>
#include <string>

#include "formats/json.hpp"

// A real with a long formula is saved as {"$formula": text}, with each shared part written once.
// The reals of one case often share parts too, so a case keeps those in one text beside its values.

namespace lemmacheck::detail {

/// No member of an aggregate can have this name.
constexpr const char* long_formula_key = "$formula";
bool is_long_formula(const Json& value);

/// Takes the shared parts out of all long formulas in `values`, and returns their definitions.
/// It leaves a single long formula as it is.
std::optional<std::string> extract_shared_parts(Json& values);

/// The inverse: `values`, with each long formula complete in itself. Throws JsonError.
Json with_shared_parts(const JsonReader& values, const JsonReader& definitions);

}  // namespace lemmacheck::detail
