#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "lib/number/number_system.hpp"

namespace lemmacheck::detail {

static_assert(std::numeric_limits<double>::is_iec559, "every float is computed in doubles");

/// Rounds the machine's doubles to a float.
class DoubleRounding {
 public:
  explicit DoubleRounding(const FloatFormat& format)
      : is_narrow_(format.digits < 53),
        least_normal_(two_to(1 - format.most_exponent)),
        shift_(1.5 * two_to(53 - format.digits)),
        overflow_((2 - two_to(-format.digits)) * two_to(format.most_exponent)) {}

  /// Whether it has fewer digits than a double.
  bool is_narrow() const { return is_narrow_; }
  /// Whether x is a number that does not overflow.
  bool fits(double x) const { return std::abs(x) < overflow_; }

  /// The nearest element of a narrow float, with ties to even. The last digit of the shift is the
  /// float's last digit at x, so the machine's own addition does the rounding.
  double nearest(double x) const {
    constexpr std::uint64_t exponent_bits = 0x7FF0'0000'0000'0000;
    const auto leading = std::bit_cast<double>(std::bit_cast<std::uint64_t>(x) & exponent_bits);
    const double shift = std::max(leading, least_normal_) * shift_;
    return (x + shift) - shift;
  }

  /// For an exponent from −1022 to 1023.
  static double two_to(std::int64_t exponent) {
    return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52U);
  }

 private:
  bool is_narrow_;
  double least_normal_;
  double shift_;
  double overflow_;  // halfway from the largest element to the next power of two, or infinity
};

/// Throws std::domain_error, since x is beyond that float.
[[noreturn]] void throw_overflow(double x, const NumberSystem& numbers);

}  // namespace lemmacheck::detail
