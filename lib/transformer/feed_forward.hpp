#pragma once

#include <cstddef>

#include "lib/number/number_system.hpp"
#include "lib/number/vector.hpp"
#include "lib/transformer/matrix.hpp"

namespace lemmacheck {

enum class Activation {
  relu,
  gelu,  ///< z·Φ(z), rounded once
  step,  ///< 1 if z ≥ 0, and otherwise 0
};

/// FF(x) = W2·activation(W1·x + b) + b2. The defaults are Definition A.1.
struct FeedForward {
  Matrix w1;                 ///< units × inputs
  RealVector bias;           ///< units
  OutputMatrix w2;           ///< outputs × units
  RealVector output_bias{};  ///< outputs, or empty for none
  Activation activation = Activation::relu;

  /// A network with no hidden units, and so FF(x) = 0.
  static FeedForward empty(std::size_t inputs, std::size_t outputs) {
    return {Matrix(0, inputs), {}, Matrix(outputs, 0)};
  }
  static FeedForward empty(std::size_t width) { return empty(width, width); }

  std::size_t inputs() const { return w1.columns(); }
  std::size_t units() const { return w1.rows(); }
  std::size_t outputs() const { return w2.rows(); }

  /// Appends the unit ReLU(reads·x + unit_bias), which `writes` sends to the outputs.
  void add_unit(Terms reads, const Real& unit_bias, const Terms& writes);

  /// Appends the units of `other`, so that the two outputs add. Order matters in F_s.
  FeedForward& operator+=(FeedForward other);

  friend bool operator==(const FeedForward&, const FeedForward&) = default;
};

inline FeedForward operator+(FeedForward first, FeedForward second) {
  first += std::move(second);
  return first;
}

/// Throws std::invalid_argument if W1, b and W2 disagree on the number of units.
void validate(const FeedForward& network);

}  // namespace lemmacheck
