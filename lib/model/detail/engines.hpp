#pragma once

#include <memory>

#include "lib/fast/engine.hpp"
#include "lib/model/decoder.hpp"
#include "lib/model/detail/pass.hpp"

// The one place that chooses which code runs a model.

namespace lemmacheck::detail {

/// The quickest operations that give what the definition gives in this arithmetic.
std::unique_ptr<TensorOperations> operations_in(const NumberSystem& numbers);
/// The operations of the rationals and the reals, in which nothing is rounded.
std::unique_ptr<TensorOperations> unrounded_operations(const NumberSystem& numbers);

/// The fast engine if it is asked for and takes this model, and otherwise the reference. `usual` is
/// the decoder's mask. The model must outlive the result.
std::unique_ptr<LoadedModel> load(const Transformer& model, const NumberSystem& numbers,
                                  Engine engine, Mask usual);

/// Whether a decoder can cache its earlier positions: every mask is causal, and nothing depends on
/// the length.
bool keeps_the_past(const Transformer& model);

}  // namespace lemmacheck::detail
