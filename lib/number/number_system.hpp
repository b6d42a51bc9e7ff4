#pragma once

#include <iosfwd>
#include <optional>

#include "lib/number/detail/arithmetic.hpp"
#include "lib/number/fixed_point.hpp"

namespace lemmacheck {

/// An arithmetic chosen at run time: the rationals, or F_s. Its values are fractions either way.
class NumberSystem {
 public:
  using Value = Rational;

  static NumberSystem exact() { return {}; }
  static NumberSystem fixed(int s) {
    NumberSystem numbers;
    numbers.fixed_.emplace(s);
    return numbers;
  }

  bool is_exact() const { return !fixed_; }
  /// F_s itself. Throws std::logic_error for the rationals.
  const FixedPoint& fixed_point() const;
  /// s. Throws std::logic_error for the rationals.
  int precision() const { return fixed_point().precision(); }

  Rational round(const Rational& x) const { return fixed_ ? fixed_->round(x) : x; }
  bool contains(const Rational& x) const { return round(x) == x; }

  Rational encode(const Rational& x) const { return round(x); }
  Rational add(const Rational& x, const Rational& y) const { return round(x + y); }
  Rational multiply(const Rational& x, const Rational& y) const { return round(x * y); }
  static Rational relu(const Rational& x) { return lemmacheck::relu(x); }

  friend bool operator==(const NumberSystem& a, const NumberSystem& b) {
    return a.is_exact() == b.is_exact() && (a.is_exact() || a.precision() == b.precision());
  }

 private:
  std::optional<FixedPoint> fixed_;
};

static_assert(detail::Arithmetic<NumberSystem>);

/// Writes "exact" or "F_3".
std::ostream& operator<<(std::ostream& out, const NumberSystem& numbers);

}  // namespace lemmacheck
