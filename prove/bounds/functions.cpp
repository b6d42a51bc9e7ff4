// Arb encloses log, sin and cos. A proof needs millions of values of exp and erf, for which Arb is
// too slow, so those are series whose errors are bounded here. No bound rests on <cmath>, except
// for the square root, which IEEE 754 rounds correctly.

#include "prove/bounds/functions.hpp"

#include <array>
#include <numbers>
#include <span>

#include "lib/number/flint/enclosures.hpp"
#include "lib/number/formula/node.hpp"

namespace lemmacheck::detail::bounds {
namespace {

// For a positive x with at most this relative error, which must be at least 2u.
Range around(double x, double error) { return {x - x * (2 * error), x + x * (2 * error)}; }

constexpr auto inverse_factorials = [] {
  std::array<double, 14> inverses{};
  double factorial = 1;  // exact, since 13! < 2^53
  for (std::size_t n = 0; n < inverses.size(); factorial *= static_cast<double>(++n))
    inverses[n] = 1 / factorial;
  return inverses;
}();

// exp x = 2^k·exp r, with r = x − k·log 2 and |r| < 0.35. The first part of log 2 has 32 bits, so
// its product and its difference are exact, and r is off by less than u. The terms after r^13/13!
// add less than u/10. Horner's rule rounds term n at most 2n + 2 times, which adds less than 3.9u.
// Since exp r > 0.7, the relative error is below 7u.
Range exp_at(double x) {
  constexpr double least = -346;  // its exponential is just above `tiny`
  constexpr double most = 709;
  if (x == 0) return {1};
  if (x < least) return {0, 2 * tiny};
  if (x > most) return {0x1p1022, infinity};
  const double k = std::floor(x * std::numbers::log2e + 0.5);
  const double r = (x - k * 0x1.62e42feep-1) - k * 0x1.a39ef35793c76p-33;
  double series = 0;
  for (std::size_t n = inverse_factorials.size(); n-- > 0;)
    series = series * r + inverse_factorials[n];
  return around(std::ldexp(series, static_cast<int>(k)), 7 * unit_roundoff);
}

Range exp_of(Range x) {
  return x.is_a_point() ? exp_at(x.low) : Range{exp_at(x.low).low, exp_at(x.high).high};
}

Range erf_slope(Range x) {
  return around(2 * std::numbers::inv_sqrtpi, 2 * unit_roundoff) * exp_of(-square(x));
}

// erf x = erf′(x)·x·Σ (2x²)^n/(1·3···(2n + 1)). All terms are positive, and each is rounded at most
// 4n times. Once each is less than half of the one before, the rest is less than the last.
Range erf_at(double x) {
  if (x < 0) return -erf_at(-x);
  if (x >= 6) return {1 - unit_roundoff, 1};
  const double ratio = 2 * x * x;
  double sum = 1;
  double term = 1;
  int n = 0;
  while (n < ratio || term > unit_roundoff / 2 * sum) {
    term *= ratio / (2 * ++n + 1);
    sum += term;
  }
  const Range series = around(sum, (4 * n + 2) * unit_roundoff);
  return intersection(erf_slope({x}) * Range{x} * series, {0, 1});
}

Range sqrt_of(Range x) {
  return {-rounded_up(-std::sqrt(std::max(x.low, 0.0))),
          rounded_up(std::sqrt(std::max(x.high, 0.0)))};
}

Range sigmoid_of(Range x) { return intersection(reciprocal(Range{1} + exp_of(-x)), {0, 1}); }

Range erf_of(Range x) {
  return x.is_a_point() ? erf_at(x.low) : Range{erf_at(x.low).low, erf_at(x.high).high};
}

// x·gate(x) falls to its least value, which it takes within `argmin`, and then rises.
Range gated(Range (*gate)(Range), Range argmin, double least, Range x) {
  const auto at = [&](double t) {
    return std::isinf(t) ? Range{0, std::max(t, 0.0)} : Range{t} * gate({t});
  };
  Range values = x.is_a_point() ? at(x.low) : hull(at(x.low), at(x.high));
  if (x.low <= argmin.high && argmin.low <= x.high) values.low = least;
  return values;
}

Range from_arb(Step step, Range x) {
  const auto [low, high] = doubles_around(step, x.low, x.high);
  return {low, high};
}

// A function that changes between convex and concave at no more than two places.
struct Curve {
  Range (*slope_at)(Range t);
  /// Roughly, where it has that slope. It is convex or concave throughout the piece.
  double (*point_of_slope)(double slope, Range piece);
  bool starts_convex;
  std::span<const Range> inflections{};
};

// The slope must be monotonic in the piece, and nearly constant far from 0.
double point_by_bisection(double (*slope_at)(double), double slope, Range piece) {
  const double below = slope_at(piece.low) - slope;
  const double above = slope_at(piece.high) - slope;
  if (below * above >= 0) return std::abs(below) < std::abs(above) ? piece.low : piece.high;
  constexpr int halvings = 24;
  Range bracket = intersection(piece, within(64));
  for (int k = 0; k < halvings; ++k) {
    const double middle = bracket.middle();
    const bool is_too_low = (slope_at(middle) - slope) * below > 0;
    (is_too_low ? bracket.low : bracket.high) = middle;
  }
  return bracket.middle();
}

double rough_slope_of_silu(double t) {
  const double gate = 1 / (1 + std::exp(-t));
  return gate * (1 + t * (1 - gate));
}
double rough_slope_of_gelu(double t) {
  return 1 + std::erf(t) + 2 * std::numbers::inv_sqrtpi * t * std::exp(-t * t);
}

std::optional<Curve> curve_of(Function f) {
  static constexpr std::array at_zero{Range{0}};
  static constexpr std::array at_one{Range{-1}, Range{1}};
  // These solve t·tanh(t/2) = 2.
  static constexpr std::array of_silu{Range{-2.39935728052, -2.39935728051},
                                      Range{2.39935728051, 2.39935728052}};
  switch (f) {
    case Function::reciprocal:
      return Curve{
          [](Range t) { return -square(reciprocal(t)); },
          [](double slope, Range x) { return std::copysign(std::sqrt(-1 / slope), x.low); }, false,
          at_zero};
    case Function::sqrt:
      return Curve{[](Range t) { return Range{0.5} * reciprocal(sqrt_of(t)); },
                   [](double slope, Range) { return 0.25 / (slope * slope); }, false};
    case Function::reciprocal_sqrt:
      return Curve{[](Range t) { return Range{-0.5} * reciprocal(t * sqrt_of(t)); },
                   [](double slope, Range) { return std::cbrt(0.25 / (slope * slope)); }, true};
    case Function::exp:
      return Curve{exp_of, [](double slope, Range) { return std::log(slope); }, true};
    case Function::log:
      return Curve{reciprocal, [](double slope, Range) { return 1 / slope; }, false};
    case Function::sigmoid:
      return Curve{[](Range t) { return sigmoid_of(t) * sigmoid_of(-t); },
                   [](double slope, Range x) {
                     return std::copysign(std::acosh(0.5 / slope - 1), x.middle());
                   },
                   true, at_zero};
    case Function::erf:
      return Curve{erf_slope,
                   [](double slope, Range x) {
                     const double square = std::log(2 * std::numbers::inv_sqrtpi / slope);
                     return std::copysign(std::sqrt(square), x.middle());
                   },
                   true, at_zero};
    case Function::silu:
      return Curve{
          [](Range t) { return sigmoid_of(t) * (Range{1} + t * sigmoid_of(-t)); },
          [](double slope, Range x) { return point_by_bisection(rough_slope_of_silu, slope, x); },
          false, of_silu};
    case Function::gelu:
      return Curve{
          [](Range t) { return Range{1} + erf_of(t) + t * erf_slope(t); },
          [](double slope, Range x) { return point_by_bisection(rough_slope_of_gelu, slope, x); },
          false, at_one};
    default:
      return {};
  }
}

// In a convex piece, f(t) − slope·t is highest at an end, and never below a tangent. In a concave
// piece it is the reverse.
Line secant_of_curve(Function f, const Curve& curve, Range x) {
  const Range at_low = image(f, {x.low});
  const Range at_high = image(f, {x.high});
  const double rise = at_high.middle() - at_low.middle();
  const bool is_rise_accurate = std::abs(rise) > 0x1p10 * (at_low.width() + at_high.width());
  const Range slope{is_rise_accurate ? rise / x.width() : curve.slope_at({x.middle()}).middle()};
  if (!std::isfinite(slope.low)) return {0, all_reals};

  Range offset = hull(at_low - slope * Range{x.low}, at_high - slope * Range{x.high});
  bool is_convex = curve.starts_convex;
  const auto add_piece = [&](Range piece) {
    piece = intersection(piece, x);
    if (piece.low >= piece.high) return;
    const double guess = curve.point_of_slope(slope.low, piece);
    const Range t{std::isnan(guess) ? piece.middle() : std::clamp(guess, piece.low, piece.high)};
    const Range tangent = image(f, t) - slope * t + (curve.slope_at(t) - slope) * (piece - t);
    offset = hull(offset, {is_convex ? tangent.low : tangent.high});
  };
  double start = -infinity;
  for (const Range inflection : curve.inflections) {
    add_piece({start, inflection.low});
    if (const Range t = intersection(inflection, x); t.low <= t.high)
      offset = hull(offset, image(f, t) - slope * t);
    start = inflection.high;
    is_convex = !is_convex;
  }
  add_piece({start, infinity});
  return {slope.low, offset};
}

Line secant_of_relu(Range x) {
  if (x.low >= 0) return {1, {0}};
  const Range slope{x.high / x.width()};
  return {slope.low, hull({0}, hull(-slope * Range{x.low}, Range{x.high} - slope * Range{x.high}))};
}

}  // namespace

Range image(Function f, Range x) {
  switch (f) {
    case Function::reciprocal:
      return reciprocal(x);
    case Function::sqrt:
      return sqrt_of(x);
    case Function::reciprocal_sqrt:
      return reciprocal(sqrt_of(x));
    case Function::exp:
      return exp_of(x);
    case Function::sigmoid:
      return sigmoid_of(x);
    case Function::erf:
      return erf_of(x);
    case Function::silu:
      return gated(sigmoid_of, {-1.278465, -1.278464}, -0.2784645428, x);
    case Function::gelu:
      return gated([](Range t) { return Range{1} + erf_of(t); }, {-0.531597, -0.531596},
                   -0.2403755869, x);
    case Function::log:
      return x.low > 0 ? from_arb(Step::log, x) : all_reals;
    case Function::sin:
      return intersection(from_arb(Step::sin, x), within(1));
    case Function::cos:
      return intersection(from_arb(Step::cos, x), within(1));
    case Function::relu:
      return {std::max(x.low, 0.0), std::max(x.high, 0.0)};
    case Function::floor:
      return {std::floor(x.low), std::floor(x.high)};
  }
  return all_reals;
}

std::optional<Line> secant(Function f, Range x) {
  const Range values = image(f, x);
  if (f == Function::relu && x.low >= 0) return secant_of_relu(x);
  if (!std::isfinite(x.width()) || !values.is_finite() || values.is_a_point()) return {};
  if (f == Function::sqrt && x.low <= 0) return {};

  Line line{0, all_reals};
  if (f == Function::relu) line = secant_of_relu(x);
  if (f == Function::floor) line = {1, {-1, 0}};
  if (const std::optional<Curve> curve = curve_of(f)) line = secant_of_curve(f, *curve, x);
  if (line.offset.width() < values.width()) return line;
  return {};
}

}  // namespace lemmacheck::detail::bounds
