#include "lib/fast/float_kernels.hpp"

#include <array>
#include <numbers>
#include <numeric>

// The program picks the widest instructions that its machine has. Clang 16 cannot link such clones.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define WIDEST_INSTRUCTIONS __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define WIDEST_INSTRUCTIONS
#endif

namespace lemmacheck::detail {
namespace {

constexpr std::size_t strip_width = 16;
using Lanes = std::array<double, strip_width>;

template <class Element>
using StripsOf = std::vector<std::vector<Element>>;

template <class Element>
void set_in(StripsOf<Element>& strips, std::size_t row, std::size_t column, double element) {
  if (column / strip_width >= strips.size()) strips.resize(column / strip_width + 1);
  std::vector<Element>& strip = strips[column / strip_width];
  if (row * strip_width >= strip.size()) strip.resize((row + 1) * strip_width);
  strip[row * strip_width + column % strip_width] = static_cast<Element>(element);
}

template <class Element>
[[gnu::always_inline]] inline void fold_rows(double* __restrict sums, std::span<const double> x,
                                             const Element* __restrict row) {
  for (std::size_t j = 0; j < x.size(); ++j, row += strip_width) {
#pragma GCC unroll 1
    for (std::size_t c = 0; c < strip_width; ++c) sums[c] += x[j] * static_cast<double>(row[c]);
  }
}

template <class Element>
[[gnu::always_inline]] inline void fold_strips(const StripsOf<Element>& strips,
                                               std::span<double> sums, std::span<const double> x,
                                               std::size_t first_row, std::size_t first_column) {
  for (std::size_t done = 0; done < sums.size();) {
    const std::size_t column = first_column + done;
    const Element* rows = &strips[column / strip_width][first_row * strip_width];
    const std::size_t lane = column % strip_width;
    const std::size_t count = std::min(strip_width - lane, sums.size() - done);
    if (count == strip_width) {
      fold_rows(&sums[done], x, rows);
    } else {
      Lanes lanes{};
      std::copy_n(&sums[done], count, &lanes[lane]);
      fold_rows(lanes.data(), x, rows);
      std::copy_n(&lanes[lane], count, &sums[done]);
    }
    done += count;
  }
}

WIDEST_INSTRUCTIONS void fold_narrow(const StripsOf<float>& strips, std::span<double> sums,
                                     std::span<const double> x, std::size_t row,
                                     std::size_t column) {
  fold_strips(strips, sums, x, row, column);
}

WIDEST_INSTRUCTIONS void fold_wide(const StripsOf<double>& strips, std::span<double> sums,
                                   std::span<const double> x, std::size_t row, std::size_t column) {
  fold_strips(strips, sums, x, row, column);
}

WIDEST_INSTRUCTIONS bool scale_and_round_each(std::span<double> x, double factor, double divisor,
                                              DoubleRounding rounding) {
  std::uint64_t overflows = 0;
  for (double& value : x) {
    const double scaled = divisor == 1 ? value * factor : value * factor / divisor;
    const bool fits = rounding.fits(scaled);
    value = fits && rounding.is_narrow() ? rounding.nearest(scaled) : scaled;
    overflows += fits ? 0U : 1U;
  }
  return overflows == 0;
}

WIDEST_INSTRUCTIONS double largest_by_lanes(std::span<const double> x) {
  Lanes best{};
  best.fill(x.back());
  for (; x.size() >= strip_width; x = x.subspan(strip_width)) {
#pragma GCC unroll 1
    for (std::size_t c = 0; c < strip_width; ++c) best[c] = best[c] > x[c] ? best[c] : x[c];
  }
  for (const double value : x) best[0] = std::max(best[0], value);
  return std::ranges::max(best);
}

double nearest_double(const Real& x) { return NumberSystem::float64().nearest(x).to_double(); }

// 2^(j/256) for each j below 256, as a head of 26 digits and a tail.
struct PowersOfTwo {
  static constexpr std::int64_t count = 256;
  std::array<double, count> heads{};
  std::array<double, count> tails{};

  PowersOfTwo() {
    constexpr int bits = 112;
    const Rational ratio = exp(log(Real(2)) / count).bounds(bits).low;
    Rational power = 1;
    for (std::size_t j = 0; j < count; ++j, power = round_down(power * ratio, bits)) {
      const Rational head = round_down(power, 25);
      heads.at(j) = head.to_double();
      tails.at(j) = round_down(power - head, 78).to_double();
    }
  }
};

// With k the whole number nearest to 256·x/ln 2, exp x = 2^(k/256)·exp r, where |r| < 2^-9.5. That
// is found to within 2^-70, as an exact product and a small rest. If both ends of its interval
// round to one double, that is the nearest. Otherwise, about once in 2^15, the result is a NaN.
// Returns their sum.
WIDEST_INSTRUCTIONS double estimate_exponentials(double* __restrict results,
                                                 std::span<const double> xs, double shift,
                                                 const PowersOfTwo& powers) {
  constexpr double step_head = 0x1.62e42feep-9;  // of ln 2/256, so short that k times it is exact
  constexpr double step_tail = 0x1.a39ef35793c76p-41;
  constexpr double to_whole = 0x1.8p52;    // adding and subtracting it rounds to a multiple of 1
  constexpr double to_26_bits = 0x1.8p26;  // and of 2^-26
  constexpr double vanishes_below = -746;
  constexpr double subnormal_below = -708;
  double sum = 0;
  for (std::size_t i = 0; i < xs.size(); ++i) {
    const double difference = xs[i] - shift;
    const double x = difference < vanishes_below ? 0 : difference;
    const double shifted = x * (256 / std::numbers::ln2) + to_whole;
    const double k = shifted - to_whole;
    const std::int64_t whole_k =
        std::bit_cast<std::int64_t>(shifted) - std::bit_cast<std::int64_t>(to_whole);

    const double most_of_r = x - k * step_head;
    const double r_head = (most_of_r + to_26_bits) - to_26_bits;
    const double r_tail = (most_of_r - r_head) - k * step_tail;
    const double r = r_head + r_tail;
    const double curve =  // exp r − 1 − r
        r * r * (1. / 2 + r * (1. / 6 + r * (1. / 24 + r * (1. / 120 + r * (1. / 720)))));

    const auto j = static_cast<std::size_t>(whole_k & 255);
    const double exact = powers.heads[j] * (1 + r_head);
    const double rest = powers.heads[j] * (r_tail + curve) + powers.tails[j] * (1 + (r + curve));

    // A subnormal result is rounded twice, so its interval must outlast the first rounding.
    const double error = x < subnormal_below ? 0x1p-51 : 0x1p-68;
    const double scale = DoubleRounding::two_to((whole_k >> 8) + 100);
    const double low = (exact + (rest - error)) * scale * 0x1p-100;
    const double high = (exact + (rest + error)) * scale * 0x1p-100;
    const double nearest = low == high ? low : NAN;
    results[i] = difference < vanishes_below ? 0 : nearest;
    sum += results[i];
  }
  return sum;
}

// The interval around the C library's value allows it an error of some 16 last digits. The
// rounding of z/√2 moves a left tail by about z² more.
template <class Float>
std::optional<double> estimate_gelu(Float z, const auto& round) {
  if (z < -37 || std::abs(z) < 0x1p-1000) return {};  // the estimate could be subnormal
  const Float estimate = z / 2 * std::erfc(-z / std::numbers::sqrt2_v<Float>);
  const Float digits = 20 + (z < 0 ? 4 * z * z : 0);
  const Float error = digits * std::numeric_limits<Float>::epsilon() * estimate;
  const double nearest = round(static_cast<double>(estimate - error));
  if (nearest != round(static_cast<double>(estimate + error))) return {};
  return nearest;
}

}  // namespace

void Strips::set(std::size_t row, std::size_t column, double element) {
  if (is_narrow_) return set_in(narrow_, row, column, element);
  set_in(wide_, row, column, element);
}

void Strips::add_products(std::span<double> sums, std::span<const double> x, std::size_t first_row,
                          std::size_t first_column) const {
  if (x.empty()) return;
  if (is_narrow_) return fold_narrow(narrow_, sums, x, first_row, first_column);
  fold_wide(wide_, sums, x, first_row, first_column);
}

bool scale_and_round(std::span<double> x, double factor, double divisor, DoubleRounding rounding) {
  // Dividing is slow, and by a power of two it is the same as multiplying.
  int exponent = 0;
  if (factor == 1 && std::frexp(divisor, &exponent) == 0.5 && std::abs(exponent) < 1000)
    return scale_and_round_each(x, 1 / divisor, 1, rounding);
  return scale_and_round_each(x, factor, divisor, rounding);
}

double largest_of(std::span<const double> x) { return largest_by_lanes(x); }

std::pair<Doubles, double> exponentials_of(std::span<const double> x, double shift) {
  static const PowersOfTwo powers;
  Doubles results(x.size());
  double sum = estimate_exponentials(results.data(), x, shift, powers);
  if (std::isnan(sum)) {
    for (std::size_t i = 0; i < x.size(); ++i) {
      if (std::isnan(results[i])) results[i] = nearest_double(exp(Real(exactly(x[i] - shift))));
    }
    sum = std::accumulate(results.begin(), results.end(), 0.0);
  }
  return {std::move(results), sum};
}

double gelu_of(double z, const DoubleRounding& rounding) {
  // Beyond these, z·Φ(z) is nearer to 0 or to z than to any other double.
  if (z == 0 || z < (rounding.is_narrow() ? -16 : -39)) return 0;
  if (z > 9) return z;
  const std::optional<double> estimate =
      rounding.is_narrow() ? estimate_gelu(z, [&](double y) { return rounding.nearest(y); })
                           : estimate_gelu<long double>(z, std::identity());
  if (estimate) return *estimate;
  const Real exact = exactly(z);
  return nearest_double(exact * (1 + erf(exact / sqrt(Real(2)))) / 2);
}

}  // namespace lemmacheck::detail
