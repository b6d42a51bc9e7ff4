#pragma once

#include <iosfwd>
#include <optional>

#include "lib/number/fixed_point.hpp"
#include "lib/number/real.hpp"

namespace lemmacheck {

/// The finite numbers of an IEEE 754 format, subnormal ones included.
struct FloatFormat {
  int digits;
  int most_exponent;

  int least_exponent() const { return 2 - most_exponent - digits; }
  Rational largest() const {
    return (2 - Rational::power_of_two(1 - digits)) * Rational::power_of_two(most_exponent);
  }
};

/// An arithmetic chosen at run time: the rationals, F_s, the reals or an IEEE float. In a proof for
/// every precision, the s of F_s is an unknown.
class NumberSystem {
 public:
  static NumberSystem exact() { return {}; }
  static NumberSystem fixed(int s);
  static NumberSystem real() { return NumberSystem(Kind::real); }
  static NumberSystem float64() { return NumberSystem(Kind::float64); }
  static NumberSystem float32() { return NumberSystem(Kind::float32); }
  static NumberSystem float16() { return NumberSystem(Kind::float16); }
  static NumberSystem bfloat16() { return NumberSystem(Kind::bfloat16); }
  /// The inverse of `name`. Throws std::invalid_argument on anything else.
  static NumberSystem named(std::string_view name);
  NumberSystem() = default;

  /// "exact", "F_3", "real", "float16" and so on.
  std::string name() const;
  /// Whether it is the rationals.
  bool is_exact() const { return kind_ == Kind::exact; }
  bool is_fixed() const { return kind_ == Kind::fixed; }
  bool is_real() const { return kind_ == Kind::real; }
  bool is_float() const { return kind_ >= Kind::float64; }
  /// s, B and 2^-s, for weights that mention them. They throw std::logic_error outside F_s.
  const Real& bits() const;
  Real largest() const;
  Real step() const;
  /// F_s itself, and its s. These throw too if s is unknown.
  const FixedPoint& fixed_point() const {
    if (!fixed_ || detail::as_fraction(bits_) == nullptr) refuse_precision();
    return *fixed_;
  }
  int precision() const { return fixed_point().precision(); }
  /// Throws std::logic_error unless it is a float.
  FloatFormat float_format() const;

  /// A float has no infinity here: overflow throws std::domain_error.
  Rational round(const Rational& x) const {
    if (is_fixed()) return fixed_point().round(x);
    return is_float() ? round_float(x) : x;
  }
  /// The same for any real. In the rationals, one that is proved to be no fraction throws
  /// std::domain_error. If the result cannot be told, it throws Undecided.
  Real nearest(const Real& x) const;
  bool contains(const Rational& x) const {
    return (!is_float() || abs(x) <= float_format().largest()) && round(x) == x;
  }

  Rational add(const Rational& x, const Rational& y) const { return round(x + y); }
  Rational multiply(const Rational& x, const Rational& y) const { return round(x * y); }

  friend bool operator==(const NumberSystem& a, const NumberSystem& b);
  friend std::ostream& operator<<(std::ostream& out, const NumberSystem& numbers);

 protected:
  /// This F_s and all above it, with that unknown as their s.
  NumberSystem and_above(const Real& s) const;

 private:
  enum class Kind { exact, fixed, real, float64, float32, float16, bfloat16 };
  explicit NumberSystem(Kind kind) : kind_(kind) {}
  [[noreturn]] void refuse_precision() const;
  Real nearest_irrational(const Real& x) const;
  Rational round_float(const Rational& x) const;

  Kind kind_ = Kind::exact;
  std::optional<FixedPoint> fixed_;  // the least, if s is unknown
  Real bits_;                        // 0 outside F_s
};

std::ostream& operator<<(std::ostream& out, const NumberSystem& numbers);

}  // namespace lemmacheck
