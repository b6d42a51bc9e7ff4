#pragma once

#include "generators/detail/model_sampling.hpp"
#include "lib/model/detail/pass.hpp"

namespace lemmacheck::test {

/// Draws weights that the arithmetic holds. The same seed gives the same under every compiler.
inline gen::detail::ModelSampler sampler(const NumberSystem& numbers, std::uint64_t seed) {
  using gen::detail::ModelSampler;
  return {{rc::Random(seed), 100}, numbers, ModelSampler::Weights::moderate};
}

/// The pass, with these operations in place of the arithmetic's own.
inline std::vector<Trace> encode_with(detail::TensorOperations& operations,
                                      const Transformer& model, const Word& tokens,
                                      Mask usual = Mask::none) {
  std::vector<Trace> traces;
  detail::forward(model, operations, {usual}, detail::word_vectors(model, tokens), traces);
  return traces;
}

}  // namespace lemmacheck::test
