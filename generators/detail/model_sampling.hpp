#pragma once

#include <optional>

#include "generators/detail/dice.hpp"
#include "generators/range.hpp"
#include "lib/transformer/transformer.hpp"

namespace lemmacheck::gen::detail {

/// Draws models, and the weights and the words for them.
class ModelSampler {
 public:
  enum class Weights {
    /// Sparse, and from a small pool at the edges of the arithmetic, so that sums saturate and
    /// scores tie.
    extreme,
    /// Mostly dense, and elements of the arithmetic in about [−1, 1], as in a trained model.
    moderate,
  };
  ModelSampler(const Dice& dice, NumberSystem numbers, Weights weights);

  /// A model of the default architecture, with a positional table.
  Transformer default_model(Range positions);
  /// A model with any rules, masks, biases, scales, norms and activations. It takes three symbols,
  /// at any length.
  Transformer any_model(std::size_t width, std::size_t layers);
  Word word(std::size_t length);

  Rational weight();
  Vector vector(std::size_t size);

 private:
  Matrix matrix(std::size_t rows, std::size_t columns);
  PositionalTable table(std::size_t positions, const Block& block);
  Layer layer();
  void add_head(Layer& layer);
  std::optional<Norm> norm();
  void vary_architecture(Head& head);
  void vary_architecture(Layer& layer);

  Dice dice_;
  NumberSystem numbers_;
  bool is_moderate_;
  Vector pool_;  // of extreme weights
  std::size_t width_ = 0;
};

}  // namespace lemmacheck::gen::detail
