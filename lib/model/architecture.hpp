#pragma once

#include <optional>

#include "lib/model/matrix.hpp"

// The choices that are no weights.

namespace lemmacheck {

/// How a head turns scores into weights.
enum class Rule {
  softmax,
  average_hard,    ///< the mean over the best scores
  leftmost_hard,   ///< the first of them
  rightmost_hard,  ///< the last of them
};

/// Which positions j a position i sees. One that sees none gets the zero vector.
enum class Mask {
  none,                 ///< all
  causal,               ///< j ≤ i
  strictly_causal,      ///< j < i
  anticausal,           ///< j ≥ i
  strictly_anticausal,  ///< j > i
};

/// The sinusoidal PE (cos i·ω_1, sin i·ω_1, cos i·ω_2, …).
RealVector sinusoid(const Real& i, const RealVector& frequencies);

struct Norm {
  enum Kind {
    layer,      ///< the RMS norm of x − mean(x)
    rms,        ///< x / √(mean of squares + ε)
    euclidean,  ///< x / √(sum of squares + ε)
  };
  Kind kind = layer;
  Real epsilon;
  /// Optional. Each coordinate of the result is multiplied by its gain, and then gets its bias.
  RealVector gain;
  RealVector bias;
  /// If there are any, each P·x is normalised alone, and the results stand one after another.
  std::vector<Matrix> projections;
  /// Whether a vector of length 0 gives 0. Otherwise that is 0/0, unless there is an ε.
  bool keeps_zero = false;
};

/// Throws std::domain_error on 0/0.
RealVector normalise(const Norm& norm, const RealVector& x, const NumberSystem& numbers);

namespace detail {
/// The rule of a head that names none.
inline Rule usual_rule(const NumberSystem& numbers) {
  return numbers.is_exact() ? Rule::average_hard : Rule::softmax;
}
/// The size of what the norm gives, if there is one, for a vector of that size.
std::size_t size_after(const std::optional<Norm>& norm, std::size_t size);
}  // namespace detail

}  // namespace lemmacheck
