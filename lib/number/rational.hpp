#pragma once

#include <compare>
#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "lib/number/detail/shared.hpp"

namespace lemmacheck {

/// An exact fraction of any size, always in lowest terms.
///
/// A fraction whose terms fit 63 bits is held inline. Boost.Multiprecision holds the rest, out of
/// sight, so that this header stays quick to compile.
class Rational {
 public:
  Rational() = default;

  /// Integers convert implicitly, so that formulas read as printed: `3 * z - 1`.
  template <std::integral Integer>
  Rational(Integer value)  // NOLINT(google-explicit-constructor)
      : numerator_(static_cast<std::int64_t>(value)) {
    if constexpr (sizeof(Integer) == sizeof(std::int64_t)) {
      const bool fits = std::is_signed_v<Integer>
                            ? numerator_ != std::numeric_limits<std::int64_t>::min()
                            : numerator_ >= 0;
      if (!fits) *this = parse(std::to_string(value));
    } else if constexpr (sizeof(Integer) > sizeof(std::int64_t)) {
      using High = std::conditional_t<std::is_signed_v<Integer>, std::int64_t, std::uint64_t>;
      *this = static_cast<High>(value >> 64) * power_of_two(64) + static_cast<std::uint64_t>(value);
    }
  }

  /// 0.1 is not 1/10. Write `Rational(1, 10)`.
  template <std::floating_point Float>
  Rational(Float) = delete;

  /// Throws std::domain_error if the denominator is 0.
  template <std::integral Numerator, std::integral Denominator>
  Rational(Numerator numerator, Denominator denominator)
      : Rational(Rational(numerator) / Rational(denominator)) {}

  /// Reads "3" or "-7/4", in decimal. Throws std::invalid_argument on anything else.
  static Rational parse(std::string_view text);
  static Rational power_of_two(int exponent);

  int sign() const { return static_cast<int>(numerator_ > 0) - static_cast<int>(numerator_ < 0); }
  Rational numerator() const;
  Rational denominator() const;

  /// The value, if it is an integer of at most 63 bits.
  std::optional<std::int64_t> to_integer() const {
    return denominator_ == 1 ? std::optional(numerator_) : std::nullopt;
  }
  /// The nearest double, with ties to even.
  double to_double() const;
  std::string to_string() const;

  friend Rational operator-(const Rational& x);
  friend Rational operator+(const Rational& x, const Rational& y);
  friend Rational operator-(const Rational& x, const Rational& y) { return x + -y; }
  friend Rational operator*(const Rational& x, const Rational& y);
  /// Throws std::domain_error if y is 0.
  friend Rational operator/(const Rational& x, const Rational& y);
  friend bool operator==(const Rational& x, const Rational& y) {
    return x.numerator_ == y.numerator_ && x.denominator_ == y.denominator_ &&
           (x.big_ == y.big_ || std::is_eq(x <=> y));
  }
  friend std::strong_ordering operator<=>(const Rational& x, const Rational& y);
  friend Rational floor(const Rational& x);
  friend Rational round_to_float(const Rational& x, int digits, int least_exponent);

  Rational& operator+=(const Rational& y) { return *this = *this + y; }
  Rational& operator-=(const Rational& y) { return *this = *this - y; }
  Rational& operator*=(const Rational& y) { return *this = *this * y; }

 private:
  friend class FixedPoint;
  friend class Real;
  struct Big;
  struct Held;

  // Whether this is a multiple of 2^-bits, with magnitude below 2^bits.
  bool fits_fixed_point(int bits) const;

  // While big_ is set, numerator_ holds only the sign and denominator_ is 0.
  std::int64_t numerator_ = 0;
  std::int64_t denominator_ = 1;
  detail::Shared<const Held> big_;
};

Rational floor(const Rational& x);
inline Rational ceil(const Rational& x) { return -floor(-x); }
inline Rational abs(const Rational& x) { return x.sign() < 0 ? -x : x; }
inline Rational relu(const Rational& x) { return x.sign() < 0 ? Rational() : x; }

/// The nearest multiple of 2^-bits at or below x.
Rational round_down(const Rational& x, int bits);
/// The nearest multiple of 2^-bits at or above x.
inline Rational round_up(const Rational& x, int bits) { return -round_down(-x, bits); }
/// The nearest number with that many binary digits, none below 2^least_exponent. Ties go to even.
Rational round_to_float(const Rational& x, int digits, int least_exponent);

std::ostream& operator<<(std::ostream& out, const Rational& x);

}  // namespace lemmacheck
