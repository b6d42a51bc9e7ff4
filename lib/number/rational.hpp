#pragma once

#include <atomic>
#include <bit>
#include <compare>
#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace lemmacheck {

class Rational;
class Real;

namespace detail {

/// Stops the compiler with a message, where it would otherwise list every overload or round.
template <std::floating_point Float>
int no_decimal(Float /*decimal*/) {
  static_assert(!std::floating_point<Float>,
                "a decimal such as 0.5 is no exact number: write a fraction, as in Rational(1, 2), "
                "or a whole number");
  return 0;
}

/// What several numbers share. The last of them deletes it.
struct Counted {
  virtual ~Counted() = default;
  void retain() const { owners_.fetch_add(1, std::memory_order_relaxed); }
  void release() const;

 private:
  mutable std::atomic<int> owners_ = 0;
};

/// Whether it is held as this whole number. That is never undecided, and never symbolic.
inline bool is_literally(const Real& x, int n);
/// Its value if it is held as a fraction, and otherwise null.
inline const Rational* as_fraction(const Real& x);
/// The value of a finite double.
inline Rational exactly(double x);
/// The nearest number with that many binary digits, none below 2^least_exponent. Ties go to even.
Rational round_to_float(const Rational& x, int digits, int least_exponent);
std::size_t hash_of(const Rational& x);

}  // namespace detail

/// An exact fraction of any size, always in lowest terms.
///
/// A fraction whose terms fit 63 bits is held inline. Boost.Multiprecision holds the rest, out of
/// sight, so that this header stays quick to compile.
class Rational {
 public:
  Rational() = default;
  // Copying is most of the work of a pass, so it is a few instructions even in a quick build.
  [[gnu::always_inline]] Rational(const Rational& x)
      : numerator_(x.numerator_), denominator_(x.denominator_) {
    if (denominator_ <= 0) [[unlikely]]
      held()->retain();
  }
  [[gnu::always_inline]] Rational(Rational&& x) noexcept
      : numerator_(x.numerator_), denominator_(x.denominator_) {
    x.numerator_ = 0;
    x.denominator_ = 1;
  }
  [[gnu::always_inline]] Rational& operator=(Rational x) noexcept {
    const std::int64_t numerator = numerator_;
    const std::int64_t denominator = denominator_;
    numerator_ = x.numerator_;
    denominator_ = x.denominator_;
    x.numerator_ = numerator;
    x.denominator_ = denominator;
    return *this;
  }
  [[gnu::always_inline]] ~Rational() {
    if (denominator_ <= 0) [[unlikely]]
      held()->release();
  }

  /// Integers convert implicitly, so that formulas read as printed: `3 * z - 1`.
  template <std::integral Integer>
  [[gnu::always_inline]] Rational(Integer value)  // NOLINT(google-explicit-constructor)
      : numerator_(static_cast<std::int64_t>(value)) {
    if constexpr (sizeof(Integer) == sizeof(std::int64_t)) {
      const bool fits = std::is_signed_v<Integer>
                            ? numerator_ != std::numeric_limits<std::int64_t>::min()
                            : numerator_ >= 0;
      if (!fits)
        *this = beyond_63_bits(static_cast<std::uint64_t>(value), std::is_signed_v<Integer>);
    } else if constexpr (sizeof(Integer) > sizeof(std::int64_t)) {
      using High = std::conditional_t<std::is_signed_v<Integer>, std::int64_t, std::uint64_t>;
      *this = static_cast<High>(value >> 64) * power_of_two(64) + static_cast<std::uint64_t>(value);
    }
  }

  Rational(std::floating_point auto decimal)  // NOLINT(google-explicit-constructor)
      : Rational(detail::no_decimal(decimal)) {}

  /// Throws std::domain_error if the denominator is 0.
  template <std::integral Numerator, std::integral Denominator>
  Rational(Numerator numerator, Denominator denominator)
      : Rational(Rational(numerator) / Rational(denominator)) {}

  /// Reads "3" or "-7/4", in decimal. Throws std::invalid_argument on anything else.
  static Rational parse(std::string_view text);
  static Rational power_of_two(int exponent);

  [[gnu::always_inline]] int sign() const {
    if (denominator_ <= 0) return denominator_ == large_positive ? 1 : -1;
    return static_cast<int>(numerator_ > 0) - static_cast<int>(numerator_ < 0);
  }
  Rational numerator() const;
  Rational denominator() const;

  /// The value, if it is an integer of at most 63 bits.
  std::optional<std::int64_t> to_integer() const {
    return denominator_ == 1 ? std::optional(numerator_) : std::nullopt;
  }
  /// The nearest double, with ties to even.
  double to_double() const {
    const bool are_terms_doubles =
        !is_large() && -most_in_a_double <= numerator_ && numerator_ <= most_in_a_double &&
        ((denominator_ & (denominator_ - 1)) == 0 || denominator_ <= most_in_a_double);
    if (!are_terms_doubles) return nearest_double();
    return static_cast<double>(numerator_) / static_cast<double>(denominator_);
  }
  std::string to_string() const;

  friend Rational operator-(const Rational& x);
  friend Rational operator+(const Rational& x, const Rational& y) {
    if (are_short_integers(x, y)) return {x.numerator_ + y.numerator_, 1, Reduced{}};
    return sum(x, y);
  }
  friend Rational operator-(const Rational& x, const Rational& y) { return x + -y; }
  friend Rational operator*(const Rational& x, const Rational& y) {
    if (are_short_integers(x, y)) return {x.numerator_ * y.numerator_, 1, Reduced{}};
    return product(x, y);
  }
  /// Throws std::domain_error if y is 0.
  friend Rational operator/(const Rational& x, const Rational& y);
  [[gnu::always_inline]] friend bool operator==(const Rational& x, const Rational& y) {
    return x.denominator_ == y.denominator_ &&
           (x.numerator_ == y.numerator_ || (x.is_large() && std::is_eq(x <=> y)));
  }
  friend std::strong_ordering operator<=>(const Rational& x, const Rational& y);
  friend Rational floor(const Rational& x);

  Rational& operator+=(const Rational& y) { return *this = *this + y; }
  Rational& operator-=(const Rational& y) { return *this = *this - y; }
  Rational& operator*=(const Rational& y) { return *this = *this * y; }

 private:
  friend class FixedPoint;
  friend class Formula;
  friend class Real;
  friend bool detail::is_literally(const Real& x, int n);
  friend const Rational* detail::as_fraction(const Real& x);
  friend Rational detail::round_to_float(const Rational& x, int digits, int least_exponent);
  friend Rational detail::exactly(double x);
  friend std::size_t detail::hash_of(const Rational& x);
  struct Big;
  struct Reduced {};

  static constexpr std::int64_t most_in_a_double = std::int64_t{1} << 53;
  // Where the denominator is one of these marks, the numerator is the address of what is held.
  static constexpr std::int64_t large_positive = 0;
  static constexpr std::int64_t large_negative = -1;
  static constexpr std::int64_t formula = -2;  // only inside a Real

  [[gnu::always_inline]] Rational(std::int64_t numerator, std::int64_t denominator, Reduced)
      : numerator_(numerator), denominator_(denominator) {}
  static Rational beyond_63_bits(std::uint64_t size, bool is_negative);
  static Rational scaled_by_two_to(std::int64_t odd, int exponent);
  static Rational holding(detail::Counted* held, std::int64_t mark);
  detail::Counted* held() const { return std::bit_cast<detail::Counted*>(numerator_); }
  [[gnu::always_inline]] bool is_large() const { return denominator_ <= 0; }

  [[gnu::always_inline]] bool equals(int n) const { return numerator_ == n && denominator_ == 1; }
  /// Whether both are integers of 32 bits, whose sum and product cannot overflow.
  [[gnu::always_inline]] static bool are_short_integers(const Rational& x, const Rational& y) {
    return x.denominator_ == 1 && y.denominator_ == 1 &&
           x.numerator_ == static_cast<std::int32_t>(x.numerator_) &&
           y.numerator_ == static_cast<std::int32_t>(y.numerator_);
  }
  double nearest_double() const;
  static Rational sum(const Rational& x, const Rational& y);
  static Rational product(const Rational& x, const Rational& y);

  /// Whether this is a multiple of 2^-bits, with magnitude below 2^bits.
  bool fits_fixed_point(int bits) const {
    if (is_large()) return large_fits_fixed_point(bits);
    const int fraction = std::countr_zero(static_cast<std::uint64_t>(denominator_));
    const std::int64_t whole_part = std::abs(numerator_) >> fraction;
    return denominator_ >> fraction == 1 && fraction <= bits &&
           (bits >= 63 || whole_part >> bits == 0);
  }
  bool large_fits_fixed_point(int bits) const;

  std::int64_t numerator_ = 0;
  std::int64_t denominator_ = 1;
};

// It is ±digits·2^exponent, with odd digits or 0.
inline Rational detail::exactly(double x) {
  constexpr std::uint64_t hidden_one = std::uint64_t{1} << 52U;
  const auto bits = std::bit_cast<std::uint64_t>(x);
  const auto biased = static_cast<int>(bits / hidden_one % 2048);
  const std::uint64_t all_digits =
      bits % hidden_one + hidden_one * static_cast<unsigned>(biased > 0);
  const int zeros = std::countr_zero(all_digits | hidden_one);
  const auto size = static_cast<std::int64_t>(all_digits >> zeros);
  const std::int64_t digits = size * (1 - 2 * static_cast<std::int64_t>(bits >> 63U));
  const int exponent =
      (biased + static_cast<int>(biased == 0) - 1075 + zeros) * static_cast<int>(size != 0);
  if (exponent > 0 || exponent <= -63) return Rational::scaled_by_two_to(digits, exponent);
  return {digits, std::int64_t{1} << -exponent, Rational::Reduced{}};
}

Rational floor(const Rational& x);
inline Rational ceil(const Rational& x) { return -floor(-x); }
inline Rational abs(const Rational& x) { return x.sign() < 0 ? -x : x; }
inline Rational relu(const Rational& x) { return x.sign() < 0 ? Rational() : x; }

/// The nearest multiple of 2^-bits at or below x.
Rational round_down(const Rational& x, int bits);
/// The nearest multiple of 2^-bits at or above x.
inline Rational round_up(const Rational& x, int bits) { return -round_down(-x, bits); }

namespace detail {
/// Whether the numerator or the denominator has more bits than that, which is at least 63.
bool exceeds_bits(const Rational& x, int bits);
}  // namespace detail

/// The closed interval [low, high].
struct Interval {
  Rational low;
  Rational high;
};

std::ostream& operator<<(std::ostream& out, const Rational& x);

}  // namespace lemmacheck
