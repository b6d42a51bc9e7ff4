#pragma once

#include <span>
#include <vector>

#include "lib/number/machine_floats.hpp"

// The loops in which floats spend their time. Each lane of a vector instruction holds another
// result, and no sum is reordered or fused, so every machine gives the same bits.

namespace lemmacheck::detail {

using Doubles = std::vector<double>;

/// A dense matrix of a float's elements. It grows as it is written, in strips of a few columns.
class Strips {
 public:
  explicit Strips(const DoubleRounding& rounding) : is_narrow_(rounding.is_narrow()) {}

  void set(std::size_t row, std::size_t column, double element);
  /// sums[c] ← sums[c] + Σ_j x[j]·M[first_row + j][first_column + c], each folded from the left.
  /// Those rows and columns must have been reached.
  void add_products(std::span<double> sums, std::span<const double> x, std::size_t first_row,
                    std::size_t first_column) const;

 private:
  // Only one is used. Reading is the slow part, and a narrow element takes half the room.
  bool is_narrow_;
  std::vector<std::vector<float>> narrow_;
  std::vector<Doubles> wide_;
};

/// x ← [x·factor/divisor], with both steps in doubles. Returns whether none overflows, and leaves
/// those that do unrounded.
bool scale_and_round(std::span<double> x, double factor, double divisor, DoubleRounding rounding);
/// x must not be empty.
double largest_of(std::span<const double> x);

/// The double nearest to exp(x − shift) for each x ≤ shift, whose difference is rounded first, and
/// the sum of those from the left.
std::pair<Doubles, double> exponentials_of(std::span<const double> x, double shift);
/// The double nearest to z·Φ(z), or one that rounds to the same element as that.
double gelu_of(double z, const DoubleRounding& rounding);

}  // namespace lemmacheck::detail
