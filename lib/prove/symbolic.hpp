#pragma once

#include <memory>
#include <vector>

#include "lib/number/real.hpp"

// Numbers and statements that may depend on a Solver's unknowns. Where they depend on none, they
// are computed at once, so the same code states a theorem and checks one case of it.

namespace lemmacheck {

namespace detail {
struct Theory;

/// One term of a Solver's. It is empty where nothing is unknown.
struct Expression {
  std::shared_ptr<Theory> theory;
  std::size_t id = 0;

  explicit operator bool() const { return theory != nullptr; }
  friend bool operator==(const Expression&, const Expression&) = default;
};
}  // namespace detail

/// A statement. It does not convert to bool, so branch on it with `choose`.
class Formula {
 public:
  Formula(std::same_as<bool> auto truth) : truth_(truth) {}  // NOLINT(google-explicit-constructor)
  explicit Formula(detail::Expression expression) : expression_(std::move(expression)) {}

  /// Whether it has this truth. Throws std::invalid_argument if that depends on an unknown.
  bool is(bool truth) const;
  const detail::Expression& expression() const { return expression_; }

  friend Formula operator!(const Formula& p);
  friend Formula operator&&(const Formula& p, const Formula& q);
  friend Formula operator||(const Formula& p, const Formula& q) { return !(!p && !q); }

 private:
  bool truth_ = false;
  detail::Expression expression_;
};

/// A real number. Its operators are exact: only a Solver rounds.
class Symbolic {
 public:
  Symbolic() = default;
  // NOLINTBEGIN(google-explicit-constructor)
  Symbolic(Real x) : constant_(std::move(x)) {}
  Symbolic(Rational x) : constant_(std::move(x)) {}
  Symbolic(std::integral auto n) : constant_(n) {}
  // NOLINTEND(google-explicit-constructor)
  Symbolic(std::integral auto top, std::integral auto bottom) : constant_(top, bottom) {}
  explicit Symbolic(detail::Expression expression) : expression_(std::move(expression)) {}

  /// Its value if it depends on no unknown, and otherwise null.
  const Real* constant() const { return expression_ ? nullptr : &constant_; }
  const detail::Expression& expression() const { return expression_; }

  friend Symbolic operator+(const Symbolic& x, const Symbolic& y);
  friend Symbolic operator*(const Symbolic& x, const Symbolic& y);
  friend Symbolic operator-(const Symbolic& x) { return -1 * x; }
  friend Symbolic operator-(const Symbolic& x, const Symbolic& y) { return x + -y; }
  /// A proof must also show that these have values: that no divisor is 0, that no root is of a
  /// negative number, and in the rationals that each root is a fraction.
  friend Symbolic operator/(const Symbolic& x, const Symbolic& y);
  friend Symbolic sqrt(const Symbolic& x);
  friend Symbolic relu(const Symbolic& x);

  friend Formula operator<=(const Symbolic& x, const Symbolic& y);
  friend Formula operator==(const Symbolic& x, const Symbolic& y);
  friend Formula operator!=(const Symbolic& x, const Symbolic& y) { return !(x == y); }
  friend Formula operator>=(const Symbolic& x, const Symbolic& y) { return y <= x; }
  friend Formula operator<(const Symbolic& x, const Symbolic& y) { return !(y <= x); }
  friend Formula operator>(const Symbolic& x, const Symbolic& y) { return !(x <= y); }

 private:
  Real constant_;
  detail::Expression expression_;
};

using SymbolicVector = std::vector<Symbolic>;

Symbolic choose(const Formula& condition, const Symbolic& then, const Symbolic& otherwise);

/// Whether each coordinate is 0 or 1.
Formula are_bits(const SymbolicVector& x);
/// Whether each coordinate is from `low` to `high`.
Formula are_within(const SymbolicVector& x, const Symbolic& low, const Symbolic& high);
/// Throws std::invalid_argument if the sizes differ.
Formula are_equal(const SymbolicVector& x, const SymbolicVector& y);
/// The parts, one after another.
SymbolicVector joined(const std::vector<SymbolicVector>& parts);

}  // namespace lemmacheck
