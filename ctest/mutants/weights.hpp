#pragma once

#include <functional>
#include <string>
#include <variant>

#include "lib/construct/gate.hpp"
#include "lib/transformer/transformer.hpp"

namespace lemmacheck::mutants {

using Weights = std::variant<FeedForward, GatedFunction, Transformer>;

/// One nonzero weight or bias.
struct Weight {
  std::string place;  ///< "layer 2 W1[3, 7]"
  /// What it does, in words that are the same in every instance: the blocks that it and its unit
  /// join, and its sign.
  std::string role;
  Rational value;
  std::function<void(const Rational&)> set;
};

/// Every nonzero weight, in a fixed order. `set` writes into `weights`.
std::vector<Weight> nonzero_weights(Weights& weights);

}  // namespace lemmacheck::mutants
