#pragma once

#include "lib/model/trace.hpp"
#include "lib/model/transformer.hpp"

namespace lemmacheck::detail {

/// How much of a model one call of `forward` runs.
struct Extent {
  Mask usual_mask = Mask::none;  ///< of a head that names none
  std::size_t finished = 0;      ///< so many of the first traces are complete already
  /// The layers outside this range, which counts from 0, pass their input on.
  std::size_t first_layer = 0;
  std::size_t end_layer = SIZE_MAX;
};

/// The reference pass, from the vector of each position's word to its trace. With no words, it
/// starts from the embeddings that the traces have. Throws Undefined or Undecided with the place.
void forward(const Transformer& model, const NumberSystem& numbers, const Extent& extent,
             const std::vector<RealVector>& words, std::vector<Trace>& traces);

/// WE(token). The token may be an unknown.
RealVector word_vector(const Transformer& model, const Real& token);

}  // namespace lemmacheck::detail
