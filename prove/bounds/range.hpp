#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

// Interval arithmetic on doubles. Each operation rounds to nearest, as the processor does by
// default, and then moves an inexact result outwards by at least one unit in its last place.

namespace lemmacheck::detail::bounds {

constexpr double infinity = std::numeric_limits<double>::infinity();
/// One rounding changes a double by at most this share of it, unless it underflows.
constexpr double unit_roundoff = 0x1p-53;
/// A smaller product is rounded to 0 or to this, since subnormal doubles are slow.
constexpr double tiny = 0x1p-500;

/// The reals from `low` to `high`. No real is infinite, so an infinite end only means "no bound".
struct Range {
  double low = 0;
  double high = low;

  bool is_a_point() const { return low == high; }
  bool is_finite() const { return -infinity < low && high < infinity; }
  bool contains(double x) const { return low <= x && x <= high; }
  double magnitude() const { return std::max(-low, high); }
  /// These two are not rounded outwards.
  double middle() const { return low / 2 + high / 2; }
  double width() const { return high - low; }

  friend bool operator==(const Range&, const Range&) = default;
};

constexpr Range all_reals{-infinity, infinity};

/// At least the exact result, of which x is the nearest double.
inline double rounded_up(double x) {
  x = std::max(x, std::numeric_limits<double>::lowest());
  return x + std::abs(x) * (2 * unit_roundoff);
}

// One of the two differences is exact, so they show whether the sum is.
inline double sum_up(double x, double y) {
  const double sum = x + y;
  return sum - x == y && sum - y == x ? sum : rounded_up(sum);
}

inline double product_up(double x, double y) {
  if (x == 0 || y == 0) return 0;
  const double product = x * y;
  if (std::abs(product) < tiny) return std::signbit(product) ? 0 : tiny;
  return std::abs(x) == 1 || std::abs(y) == 1 ? product : rounded_up(product);
}
inline double product_down(double x, double y) { return -product_up(-x, y); }

inline Range operator-(Range x) { return {-x.high, -x.low}; }
inline Range operator+(Range x, Range y) {
  return {-sum_up(-x.low, -y.low), sum_up(x.high, y.high)};
}
inline Range operator-(Range x, Range y) { return x + -y; }

inline Range operator*(Range x, Range y) {
  if (x.low < 0 && x.high > 0)
    return {std::min(product_down(x.low, y.high), product_down(x.high, y.low)),
            std::max(product_up(x.low, y.low), product_up(x.high, y.high))};
  if (x.low < 0) {
    x = -x;
    y = -y;
  }
  return {product_down(y.low >= 0 ? x.low : x.high, y.low),
          product_up(y.high >= 0 ? x.high : x.low, y.high)};
}

inline Range square(Range x) {
  const double least = std::max({x.low, -x.high, 0.0});
  return {product_down(least, least), product_up(x.magnitude(), x.magnitude())};
}

/// All reals if x contains 0.
inline Range reciprocal(Range x) {
  if (x.contains(0)) return all_reals;
  const auto up = [](double y) {
    if (std::abs(1 / y) < tiny) return y < 0 ? 0 : tiny;
    return std::abs(y) == 1 ? y : rounded_up(1 / y);
  };
  return {-up(-x.high), up(x.low)};
}

inline Range hull(Range x, Range y) { return {std::min(x.low, y.low), std::max(x.high, y.high)}; }
/// For two ranges around one number.
inline Range intersection(Range x, Range y) {
  return {std::max(x.low, y.low), std::min(x.high, y.high)};
}
/// The start of a hull.
constexpr Range no_reals{infinity, -infinity};

/// From −radius to radius.
inline Range within(double radius) { return {-radius, radius}; }
/// At least the distance from the centre to any number of x.
inline double radius_about(Range x, double centre) {
  return std::max(sum_up(x.high, -centre), sum_up(centre, -x.low));
}

}  // namespace lemmacheck::detail::bounds
