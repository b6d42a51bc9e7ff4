#pragma once

#include "lib/number/rational.hpp"

namespace lemmacheck {

/// F_s = { ±k·2^-s : 0 ≤ k < 2^(2s) }, our reading of Definition B.1 after Li et al.
/// Every operation rounds its exact result once (Definition B.2).
class FixedPoint {
 public:
  static constexpr int max_precision = 256;

  /// Throws std::invalid_argument unless 1 ≤ s ≤ max_precision.
  explicit FixedPoint(int s);

  int precision() const { return precision_; }
  /// B = 2^s − 2^-s.
  const Rational& largest() const { return largest_; }

  /// [x]: the nearest element. A tie goes to the smaller magnitude, and overflow saturates at ±B.
  Rational round(const Rational& x) const { return contains(x) ? x : round_non_element(x); }
  bool contains(const Rational& x) const { return x.fits_fixed_point(precision_); }

  Rational add(const Rational& x, const Rational& y) const { return round(x + y); }
  Rational multiply(const Rational& x, const Rational& y) const { return round(x * y); }
  /// Throws std::domain_error if y is 0.
  Rational divide(const Rational& x, const Rational& y) const { return round(x / y); }
  Rational exp(const Rational& x) const;

 private:
  Rational round_non_element(const Rational& x) const;

  int precision_;
  Rational largest_;
  Rational lowest_;
};

/// An interval that certainly contains exp(x). Its relative width is about 2^-bits.
/// The cost grows with |x|, since the bounds have about 1.5·|x| + bits binary digits.
Interval exp_bounds(const Rational& x, int bits);

}  // namespace lemmacheck
