#pragma once

#include <ostream>
#include <sstream>
#include <stdexcept>
#include <vector>

#include "lib/number/formula/step.hpp"
#include "lib/number/rational.hpp"

namespace lemmacheck {

/// A question about a real got no answer, such as whether two that agree to thousands of digits are
/// equal. It is evidence of nothing, so it must never be read as a "no".
class Undecided : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Real;
class Formula;

namespace detail {

struct RealNode;
/// Every operation on reals. Outside its domain it throws std::domain_error.
Real apply(Step step, const Real& x, const Real& y, const Real& z);
Real apply(Step step, const Real& x, const Real& y);
Real apply(Step step, const Real& x);

/// Empty if this build has FLINT, and otherwise the reason to skip a claim.
std::string without_flint();

// The library's own ways to look inside a value. It takes care that symbolic and concrete values
// then give the same result, which a body in a proof cannot be trusted to do.

/// Whether it depends on no unknown.
inline bool is_concrete(const Real& x);
inline bool is_concrete(const Formula& p);
std::string text_of(const Real& x);

/// Throws std::invalid_argument, which names `what` was asked, if x is symbolic and a proof is
/// running.
void allow_inspection(const Real& x, const char* what);
/// The same, but only for a stream whose text the body could read back.
void allow_printing(const std::ostream& out, const Real& x);
/// A stream in memory that only the user will read, such as that of RC_LOG.
struct LogStream : std::ostringstream {};

}  // namespace detail

/// A statement about reals. If it depends on no unknown, it is simply true or false.
class Formula {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  Formula(std::same_as<bool> auto truth) : indicator_(truth) {}
  /// Throws std::invalid_argument if it depends on an unknown: branch on that with `choose`.
  operator bool() const { return is_concrete() ? indicator_.sign() != 0 : refuse_to_guess(); }
  // NOLINTEND(google-explicit-constructor)
  /// The statement that a real is 1. It has a value only if the real is 1 or 0.
  explicit Formula(const Real& indicator);

  /// As `Real::is_known`.
  bool is_known() const;
  bool is(bool truth) const { return static_cast<bool>(*this) == truth; }

  Formula operator!() const {
    if (is_concrete()) return is(false);
    return combined_with(detail::Step::negation, false);
  }
  /// These evaluate both sides. With a bool on the left they are C++'s own, and short-circuit.
  Formula operator&&(const std::convertible_to<Formula> auto& other) const {
    if (is_concrete()) return is(true) ? Formula(other) : *this;
    return combined_with(detail::Step::both, other);
  }
  Formula operator||(const std::convertible_to<Formula> auto& other) const {
    return !(!*this && !Formula(other));
  }

  friend std::ostream& operator<<(std::ostream& out, const Formula& p);

 private:
  friend class Real;
  friend bool detail::is_concrete(const Formula& p);
  [[gnu::always_inline]] bool is_concrete() const { return !indicator_.is_large(); }
  Formula combined_with(detail::Step step, const Formula& other) const;
  [[noreturn]] bool refuse_to_guess() const;

  Rational indicator_;  // 1, 0 or a formula, held as a Real holds it
};

namespace detail {
template <class P, class Q>
concept AreStatements = std::convertible_to<P, Formula> && std::convertible_to<Q, Formula> &&
                        (std::same_as<P, Formula> || std::same_as<Q, Formula>);
}  // namespace detail

/// p if and only if q.
template <class P, class Q>
  requires detail::AreStatements<P, Q>
Formula operator==(const P& p, const Q& q) {
  return (Formula(p) && q) || (!Formula(p) && !Formula(q));
}
template <class P, class Q>
  requires detail::AreStatements<P, Q>
Formula operator!=(const P& p, const Q& q) {
  return !(p == q);
}

/// An exact real number: a fraction, or a formula in fractions and unknowns. Whatever depends on no
/// unknown is computed at once, so the same code checks one case and states a theorem.
///
/// A comparison is right, or throws Undecided. Arb's balls separate unequal numbers, and Calcium
/// proves ties. Without FLINT, an irrational number throws std::runtime_error.
/// Reals that are no fractions share their formulas, so only one thread may use them.
class Real {
  using Step = detail::Step;

 public:
  Real() = default;
  [[gnu::always_inline]] Real(const Real&) = default;
  [[gnu::always_inline]] Real(Real&&) = default;
  [[gnu::always_inline]] Real& operator=(const Real&) = default;
  [[gnu::always_inline]] Real& operator=(Real&&) = default;
  [[gnu::always_inline]] ~Real() = default;
  // NOLINTBEGIN(google-explicit-constructor)
  [[gnu::always_inline]] Real(Rational x) : value_(std::move(x)) {}
  [[gnu::always_inline]] Real(std::integral auto n) : value_(n) {}
  Real(std::floating_point auto decimal) : value_(decimal) {}  // which does not compile
  /// 1[p]: it is 1 where p is true, and 0 elsewhere.
  Real(const std::same_as<Formula> auto& p) : value_(p.indicator_) {}
  // NOLINTEND(google-explicit-constructor)
  Real(std::integral auto top, std::integral auto bottom) : value_(top, bottom) {}
  static Real pi() { return detail::apply(Step::pi, 0); }
  /// A real root of the polynomial Σ coefficients[k]·x^k. The index counts its distinct real roots
  /// upwards from 0. Throws std::domain_error if there is no such root, or if the polynomial is 0.
  static Real root_of(const std::vector<Rational>& coefficients, std::size_t index);

  // In a proof, these throw std::invalid_argument if it depends on an unknown. A body that asked
  // could do one thing in the proof, and another on concrete inputs.

  /// Whether it depends on no unknown.
  bool is_known() const;
  /// Its value if it is held as a fraction, and otherwise null.
  const Rational* fraction() const;
  /// "7/4", "≈1.41421356237", "≈1.25992104989 (a root of x^3 - 2)", or "2·x + 1".
  std::string to_string() const;
  /// Exactly, with each operator after its operands: "1 2 sqrt +". A root of a polynomial is one
  /// word, which has its coefficients and its index: "root_of(-2,0,0,1;0)".
  std::string formula() const;

  // These always throw std::invalid_argument if it depends on an unknown.

  /// Its value if it is proved to be a fraction, as √2·√2 is, and nothing if it is proved to be
  /// none. Otherwise it throws Undecided.
  std::optional<Rational> to_rational() const;
  /// The same, but it throws std::domain_error if it is no fraction.
  explicit operator Rational() const { return is_fraction() ? value_ : proved_fraction(); }
  /// An interval around it, at most 2^-bits wide.
  Interval bounds(int bits) const;
  int sign() const { return is_fraction() ? value_.sign() : sign_of_formula(); }
  /// The nearest double, judged from the first 96 bits. Beyond the doubles' range, ±infinity.
  double to_double() const { return is_fraction() ? value_.to_double() : double_of_formula(); }

  // Outside its domain, each throws std::domain_error, and a proof must show that no unknown is
  // there. These are found only through a Real, so that they hide nothing of <cmath>.
  friend Real operator+(const Real& x, const Real& y) {
    return are_fractions(x, y) ? x.value_ + y.value_ : detail::apply(Step::add, x, y);
  }
  friend Real operator-(const Real& x, const Real& y) {
    return are_fractions(x, y) ? x.value_ - y.value_ : detail::apply(Step::subtract, x, y);
  }
  friend Real operator*(const Real& x, const Real& y) {
    return are_fractions(x, y) ? x.value_ * y.value_ : detail::apply(Step::multiply, x, y);
  }
  friend Real operator/(const Real& x, const Real& y) { return detail::apply(Step::divide, x, y); }
  friend Real operator-(const Real& x) { return 0 - x; }
  Real& operator+=(const Real& y) { return *this = *this + y; }
  Real& operator-=(const Real& y) { return *this = *this - y; }
  Real& operator*=(const Real& y) { return *this = *this * y; }
  friend Real sqrt(const Real& x) { return detail::apply(Step::sqrt, x); }
  friend Real exp(const Real& x) { return detail::apply(Step::exp, x); }
  friend Real log(const Real& x) { return detail::apply(Step::log, x); }
  friend Real sin(const Real& x) { return detail::apply(Step::sin, x); }
  friend Real cos(const Real& x) { return detail::apply(Step::cos, x); }
  friend Real erf(const Real& x) { return detail::apply(Step::erf, x); }
  friend Real floor(const Real& x) { return detail::apply(Step::floor, x); }
  friend Real relu(const Real& x) {
    return x.is_fraction() ? relu(x.value_) : detail::apply(Step::relu, x);
  }
  friend Real abs(const Real& x) { return 2 * relu(x) - x; }

  friend Formula operator==(const Real& x, const Real& y) {
    if (are_fractions(x, y)) return x.value_ == y.value_;
    return Formula(detail::apply(Step::equal, x, y));
  }
  friend Formula operator<=(const Real& x, const Real& y) {
    if (are_fractions(x, y)) return x.value_ <= y.value_;
    return Formula(detail::apply(Step::at_most, x, y));
  }
  friend Formula operator>=(const Real& x, const Real& y) { return y <= x; }
  friend Formula operator!=(const Real& x, const Real& y) { return !(x == y); }
  friend Formula operator<(const Real& x, const Real& y) { return !(y <= x); }
  friend Formula operator>(const Real& x, const Real& y) { return !(x <= y); }
  friend std::strong_ordering operator<=>(const Real& x, const Real& y) {
    return are_fractions(x, y) ? x.value_ <=> y.value_ : (x - y).sign() <=> 0;
  }
  friend std::ostream& operator<<(std::ostream& out, const Real& x) {
    detail::allow_printing(out, x);
    return out << detail::text_of(x);
  }

 private:
  friend class Formula;
  friend struct detail::RealNode;
  friend bool detail::is_literally(const Real& x, int n);
  friend const Rational* detail::as_fraction(const Real& x);
  friend bool detail::is_concrete(const Real& x);
  explicit Real(detail::RealNode* node);
  [[gnu::always_inline]] bool is_fraction() const {
    return value_.denominator_ != Rational::formula;
  }
  detail::Counted* node() const { return is_fraction() ? nullptr : value_.held(); }
  static bool are_fractions(const Real& x, const Real& y) {
    return x.is_fraction() && y.is_fraction();
  }
  bool is_constant_formula() const;
  Rational proved_fraction() const;
  int sign_of_formula() const;
  double double_of_formula() const;

  // A formula takes the place of a large fraction's terms. So a matrix of reals is as small as one
  // of fractions.
  Rational value_;
};

[[gnu::always_inline]] inline bool detail::is_literally(const Real& x, int n) {
  return x.value_.equals(n);
}

[[gnu::always_inline]] inline const Rational* detail::as_fraction(const Real& x) {
  return x.is_fraction() ? &x.value_ : nullptr;
}
inline bool detail::is_concrete(const Real& x) {
  return x.is_fraction() || x.is_constant_formula();
}
[[gnu::always_inline]] inline bool detail::is_concrete(const Formula& p) { return p.is_concrete(); }

namespace detail {
/// For a whole number that is not negative.
inline std::size_t as_count(const Real& x) {
  return static_cast<std::size_t>(Rational(x).to_integer().value());
}
}  // namespace detail

/// `then` where the condition is true, and `otherwise` elsewhere.
inline Real choose(const Formula& condition, const Real& then, const Real& otherwise) {
  if (detail::is_concrete(condition)) return condition ? then : otherwise;
  return detail::apply(detail::Step::choice, condition, then, otherwise);
}

/// The nearest whole number. A tie goes up. Of an unknown, that is `floor(x + Real(1, 2))`.
Rational nearest_whole(const Real& x);

}  // namespace lemmacheck
