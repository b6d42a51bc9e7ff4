#pragma once

#include <optional>
#include <string>

#include "lib/transformer/transformer.hpp"

namespace lemmacheck {

/// The model in a safetensors file, read as the commands read it: under TransformerLens's names,
/// and with the architecture of its config. Throws std::invalid_argument with the cause, and also
/// if the file alone does not settle the model.
Transformer load_safetensors(const std::string& path,
                             const std::optional<std::string>& config_path = {});

}  // namespace lemmacheck
