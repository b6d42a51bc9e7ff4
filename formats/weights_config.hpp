#pragma once

#include <optional>

#include "formats/safetensors.hpp"
#include "lib/transformer/transformer.hpp"

// What TransformerLens's HookedTransformerConfig means, in its versions 2 and 3.

namespace lemmacheck::detail {

/// What a config says that changes the result.
struct Architecture {
  Mask mask = Mask::causal;
  std::optional<Activation> activation;  ///< none if the config allows no feed-forward network
  std::optional<Norm> norm;              ///< before each sublayer
  std::optional<Norm> final_norm;        ///< before OUT
  bool has_gain = false;
  bool is_scaled = false;
  std::optional<Rational> attention_scale;
  bool is_scaled_by_layer = false;

  // What the config states of the tensors, to check against them.
  std::map<std::string, std::size_t> sizes;  ///< such as "d_model"
  std::optional<bool> is_attention_only;
  bool needs_positions = false;

  /// What divides the scores in a layer, which counts from 1.
  Real temperature(std::size_t layer, std::size_t head_size) const;
};

/// Who wrote a file. Only in our own two kinds does the metadata mean anything.
enum class Writer { third_party, own_format, export_for_transformer_lens };
/// Throws std::invalid_argument on a newer version of our format.
Writer writer_of(const Metadata& metadata);

/// With no config and no metadata of ours, it is causal and has ReLU, no norm and no scale.
/// Throws std::invalid_argument, with the name of the key, on whatever is not implemented.
Architecture architecture_of(const Metadata& metadata, const std::optional<std::string>& config);

/// Whether metadata with this key suggests that the model is not of the default architecture.
bool describes_architecture(const std::string& key);

}  // namespace lemmacheck::detail
