#pragma once

#include <ostream>
#include <stdexcept>
#include <vector>

#include "lib/number/exp_bounds.hpp"

namespace lemmacheck {

/// A question about a real got no answer, such as whether two that agree to thousands of digits are
/// equal. It is evidence of nothing, so it must never be read as a "no".
class Undecided : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

namespace detail {
/// The last operation of a real's formula.
enum class RealStep {
  fraction,
  pi,
  root_of,
  add,
  subtract,
  multiply,
  divide,
  relu,
  sqrt,
  exp,
  log,
  sin,
  cos,
  erf
};
struct RealNode;
}  // namespace detail

/// An exact real number: a fraction, or a formula in fractions.
///
/// A comparison is right, or throws Undecided. Arb's balls separate unequal numbers, and Calcium
/// proves ties. Without FLINT, whatever leaves the fractions throws std::runtime_error.
/// Reals that are no fractions share their formulas, so only one thread may use them.
class Real {
 public:
  Real() = default;
  Real(Rational x) : fraction_(std::move(x)) {}  // NOLINT(google-explicit-constructor)
  Real(std::integral auto n) : fraction_(n) {}   // NOLINT(google-explicit-constructor)
  Real(std::integral auto top, std::integral auto bottom) : fraction_(top, bottom) {}
  static Real pi() { return apply(Step::pi, 0); }
  /// A real root of the polynomial Σ coefficients[k]·x^k. The index counts its distinct real roots
  /// upwards from 0. Throws std::domain_error if there is no such root, or if the polynomial is 0.
  static Real root_of(const std::vector<Rational>& coefficients, std::size_t index);

  /// Its value if it is held as a fraction, and otherwise null.
  const Rational* fraction() const { return node_ ? nullptr : &fraction_; }
  /// Its value if it is proved to be a fraction, as √2·√2 is, and nothing if it is proved to be
  /// none. Otherwise it throws Undecided.
  std::optional<Rational> to_rational() const;
  /// An interval around it, at most 2^-bits wide.
  Interval bounds(int bits) const;
  int sign() const;
  /// The double nearest to a number that shares its first 96 bits. Beyond their range, ±infinity.
  double to_double() const;
  /// "7/4", "≈1.41421356237", or "≈1.25992104989 (a root of x^3 - 2)". It is never undecided.
  std::string to_string() const;
  /// Exactly, with each operator after its operands: "1 2 sqrt +". A root of a polynomial is one
  /// word, which has its coefficients and its index: "root_of(-2,0,0,1;0)".
  std::string formula() const;

  // Outside its domain, each throws std::domain_error. These are found only through a Real, so that
  // they hide nothing of <cmath>.
  friend Real operator+(const Real& x, const Real& y) { return apply(Step::add, x, y); }
  friend Real operator-(const Real& x, const Real& y) { return apply(Step::subtract, x, y); }
  friend Real operator*(const Real& x, const Real& y) { return apply(Step::multiply, x, y); }
  friend Real operator/(const Real& x, const Real& y) { return apply(Step::divide, x, y); }
  friend Real operator-(const Real& x) { return 0 - x; }
  friend Real sqrt(const Real& x) { return apply(Step::sqrt, x); }
  friend Real exp(const Real& x) { return apply(Step::exp, x); }
  friend Real log(const Real& x) { return apply(Step::log, x); }
  friend Real sin(const Real& x) { return apply(Step::sin, x); }
  friend Real cos(const Real& x) { return apply(Step::cos, x); }
  friend Real erf(const Real& x) { return apply(Step::erf, x); }
  friend Real relu(const Real& x) { return apply(Step::relu, x); }
  friend Real abs(const Real& x) { return 2 * relu(x) - x; }
  friend std::strong_ordering operator<=>(const Real& x, const Real& y) {
    return x.node_ || y.node_ ? (x - y).sign() <=> 0 : x.fraction_ <=> y.fraction_;
  }
  friend bool operator==(const Real& x, const Real& y) { return std::is_eq(x <=> y); }
  friend std::ostream& operator<<(std::ostream& out, const Real& x) { return out << x.to_string(); }

 private:
  friend struct detail::RealNode;
  using Step = detail::RealStep;
  static Real apply(Step step, const Real& x, const Real& y = {});
  static Real irrational(Step step, const Real& x, const Real& y);

  Rational fraction_;  // 0 while node_ is set
  detail::Shared<detail::RealNode> node_;
};

using RealVector = std::vector<Real>;

inline RealVector reals(const std::vector<Rational>& x) { return {x.begin(), x.end()}; }

/// ⟨x, y⟩, exactly. Throws std::invalid_argument if the sizes differ.
Real dot(const RealVector& x, const RealVector& y);
/// The index of the largest coordinate, the first on a tie.
std::size_t index_of_largest(const RealVector& x);
/// The nearest whole number. A tie goes up.
Rational nearest_whole(const Real& x);

namespace detail {
/// Empty if this build has FLINT, and otherwise the reason to skip a claim.
std::string without_flint();
}  // namespace detail

}  // namespace lemmacheck
