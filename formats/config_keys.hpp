#pragma once

#include <string>

#include "formats/json.hpp"

// The fields of TransformerLens's HookedTransformerConfig, up to version 3.5, sorted by what they
// do to the logits.

namespace lemmacheck::detail {

/// The keys that choose an architecture, each with its default.
const Json& architecture_defaults();

/// The keys that state a size of the tensors, each with the value that leaves it to be derived.
/// That is `false` for a size that TransformerLens never derives.
const Json& size_keys();

/// Whether no result depends on the key, or only beside another key that is checked.
bool is_inert_key(const std::string& key);

/// Whether TransformerLens reads the key from the config of one of its toy models. It drops the
/// rest.
bool is_toy_model_key(const std::string& key);

}  // namespace lemmacheck::detail
