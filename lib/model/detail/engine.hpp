#pragma once

#include <memory>
#include <span>

#include "lib/model/engine.hpp"
#include "lib/model/trace.hpp"
#include "lib/model/transformer.hpp"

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

/// The fast engine if it is asked for and takes this model, and otherwise the reference. `usual` is
/// the decoder's mask. The model must outlive the result.
std::unique_ptr<LoadedModel> load(const Transformer& model, const NumberSystem& numbers,
                                  Engine engine, Mask usual);

// lib/fast defines these two.

/// Whether the fast engine takes this architecture and arithmetic.
bool is_plain(const Transformer& model, const NumberSystem& numbers, Mask usual);
/// The model must be plain.
std::unique_ptr<LoadedModel> load_fast(const Transformer& model, const NumberSystem& numbers);

/// Whether a later token can change nothing at an earlier position of a decoder.
bool keeps_the_past(const Transformer& model);

/// Throws std::invalid_argument unless the model has these symbols, and that many positions. Every
/// pass of every engine starts with this, so it also counts them in the run's statistics.
void require_fit(const Transformer& model, std::span<const Symbol> tokens, std::size_t positions);

}  // namespace lemmacheck::detail
