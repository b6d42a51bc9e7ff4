#pragma once

#include <functional>

#include "lib/model/detail/tensor_operations.hpp"

namespace lemmacheck::detail {

/// How much of a model one call of `forward` runs, and keeps.
struct Extent {
  Mask usual_mask = Mask::none;  ///< of a head that names none
  std::size_t finished = 0;      ///< so many of the first traces are complete already
  /// The layers outside this range, which counts from 0, pass their input on.
  std::size_t first_layer = 0;
  std::size_t end_layer = SIZE_MAX;
  /// If it is set, the other indices go only as far as this one reads them.
  std::optional<std::size_t> only{};
  /// If it is set, it is given the logits of each position in turn, and every vector is dropped
  /// once nothing reads it.
  std::function<void(const Trace&)> on_logits{};
  /// It is told each layer and position, both from 1.
  std::function<void(std::size_t, Position)> on_progress{};

  bool runs_layer(std::size_t l) const { return first_layer <= l && l < end_layer; }
};

/// The pass, from the vectors of the words after the finished positions to their traces. With no
/// words, it starts from the embeddings that the traces have. Throws Undefined or Undecided with
/// the place.
void forward(const Transformer& model, TensorOperations& a, const Extent& extent,
             std::vector<RealVector> words, std::vector<Trace>& traces);

/// Checks that the model takes these words, and runs the pass on them.
std::vector<Trace> run_pass(const Transformer& model, const NumberSystem& numbers,
                            const Extent& extent, std::vector<RealVector> words);

/// WE(token). A token may be an unknown.
RealVector word_vector(const Transformer& model, Real token);
std::vector<RealVector> word_vectors(const Transformer& model, const RealVector& tokens);

}  // namespace lemmacheck::detail
