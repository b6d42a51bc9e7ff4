#pragma once

#include <concepts>

#include "lib/number/fixed_point.hpp"

// The arithmetics of the fast engine. Each has its own type of value, so that F_s can run in
// machine integers.

namespace lemmacheck::detail {

/// What the fast engine needs. `encode` brings an exact weight into the arithmetic. Attention is
/// hardmax (2) unless it also has `exp`.
template <class A>
concept Arithmetic = std::totally_ordered<typename A::Value> &&
                     requires(const A& a, const typename A::Value& x, const Rational& weight) {
                       { a.encode(weight) } -> std::same_as<typename A::Value>;
                       { a.decode(x) } -> std::same_as<Rational>;
                       { a.add(x, x) } -> std::same_as<typename A::Value>;
                       { a.multiply(x, x) } -> std::same_as<typename A::Value>;
                       { a.divide(x, x) } -> std::same_as<typename A::Value>;
                       { a.relu(x) } -> std::same_as<typename A::Value>;
                     };

/// An arithmetic in which attention is the softmax (1).
template <class A>
concept SoftmaxArithmetic = Arithmetic<A> && requires(const A& a, const typename A::Value& x) {
  { a.exp(x) } -> std::same_as<typename A::Value>;
};

/// The rationals: nothing is rounded.
struct Exact {
  using Value = Rational;

  static Rational encode(const Rational& x) { return x; }
  static Rational decode(const Rational& x) { return x; }
  static Rational add(const Rational& x, const Rational& y) { return x + y; }
  static Rational multiply(const Rational& x, const Rational& y) { return x * y; }
  static Rational divide(const Rational& x, const Rational& y) { return x / y; }
  static Rational relu(const Rational& x) { return lemmacheck::relu(x); }
};

static_assert(Arithmetic<Exact> && !SoftmaxArithmetic<Exact>);

/// F_s in fractions, for an s that is too large for machine integers.
struct WideFixedPoint : FixedPoint {
  using Value = Rational;
  Rational encode(const Rational& x) const { return round(x); }
  static Rational decode(const Rational& x) { return x; }
  static Rational relu(const Rational& x) { return lemmacheck::relu(x); }
};
static_assert(SoftmaxArithmetic<WideFixedPoint>);

}  // namespace lemmacheck::detail
