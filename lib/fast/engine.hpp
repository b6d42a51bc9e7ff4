#pragma once

#include <memory>

#include "lib/transformer/tensor_operations.hpp"

// What the code on machine numbers offers: an engine for decoders, and the operations of floats.

namespace lemmacheck::detail {

/// A model that an engine has loaded for a decoder, which either feeds it or loops it. A trace may
/// be null.
class LoadedModel {
 public:
  virtual ~LoadedModel() = default;
  /// Puts the token, or else the last hidden vector, at the next position, and decodes there.
  virtual Symbol feed(std::optional<Symbol> token, Trace* trace) = 0;
  /// One more loop on the prompt, decoded at each position.
  virtual Word loop(const Word& prompt, bool is_last, std::vector<Trace>* traces) = 0;

  // These are at the last position.
  virtual RealVector hidden() = 0;
  virtual RealVector logits() = 0;
  /// Only the reference engine keeps it.
  virtual const Trace* latest() const { return nullptr; }
};

/// Whether the fast engine takes this model: the default architecture with a positional table and
/// weights that are fractions, in one F_s or the rationals. `usual` is the decoder's mask.
bool suits_fast_engine(const Transformer& model, const NumberSystem& numbers, Mask usual);
/// The model must suit the fast engine, and outlive the result.
std::unique_ptr<LoadedModel> load_fast(const Transformer& model, const NumberSystem& numbers,
                                       Mask usual);

/// The coordinates of the embedding that a network, a map, a norm or OUT reads. No other can reach
/// the logits but through a head.
std::vector<Coordinate> read_after_attention(const Transformer& model);

/// `numbers` must be a float.
std::unique_ptr<TensorOperations> float_operations(const NumberSystem& numbers);

}  // namespace lemmacheck::detail
