#pragma once

#include "formats/safetensors.hpp"
#include "lib/construct/cot_compiler.hpp"
#include "lib/transformer/fields.hpp"

// Models in safetensors files, under the names of TransformerLens's HookedTransformer.
// Every function throws std::invalid_argument with the cause.

namespace lemmacheck::detail {

struct Weights {
  Transformer model;
  /// What an export says of itself.
  std::optional<std::size_t> precision, inputs, steps, outputs;
  /// Whether nothing says if scores are divided by √(head size), as in TransformerLens, or not, as
  /// in a paper. In `model` they are not.
  bool leaves_scale_open = false;
};

/// The architecture comes from the text of a config. What that leaves out comes from the metadata
/// of an export, and then from TransformerLens's defaults.
Weights parse_weights(std::string_view bytes, const std::optional<std::string>& config = {});
Weights read_weights(const std::string& path, const std::optional<std::string>& config_path = {});

/// Asks for the config of weights that leave their scale open.
[[noreturn]] void refuse_open_scale(const std::string& path);

/// lemmacheck-weights/1: the model's values in F_s, as F64, for s up to 26.
void export_weights(const CotProgram& program, const std::filesystem::path& path);
/// The unrounded weights in F32, padded to the shapes that HookedTransformer needs, and its config.
/// It refuses a model that the true softmax might make decode wrongly.
void export_for_transformer_lens(const CotProgram& program, const std::filesystem::path& path);

/// "blocks.0.attn.W_Q". The heads of a layer share one tensor, and each matrix is stored transposed
/// but for the word embedding.
std::string stored_name(const TensorPlace& place);

}  // namespace lemmacheck::detail
