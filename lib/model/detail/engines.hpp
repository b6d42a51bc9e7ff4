#pragma once

#include <memory>

#include "lib/fast/engine.hpp"
#include "lib/model/decoder.hpp"
#include "lib/model/detail/pass.hpp"

// The one place that chooses which code runs a model.

namespace lemmacheck::detail {

/// The quickest operations that give what the definition gives in this arithmetic.
std::unique_ptr<TensorOperations> operations_in(const NumberSystem& numbers);
/// Those of the rationals and the reals.
std::unique_ptr<TensorOperations> unrounded_operations(const NumberSystem& numbers);

/// The fast engine if it is asked for and takes this model, and otherwise the reference. `usual` is
/// the decoder's mask. The model must outlive the result.
std::unique_ptr<LoadedModel> load(const Transformer& model, const NumberSystem& numbers,
                                  Engine engine, Mask usual);

/// Whether a later token can change nothing at an earlier position of a decoder.
bool keeps_the_past(const Transformer& model);

}  // namespace lemmacheck::detail
