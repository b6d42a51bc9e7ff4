#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>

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

/// F_s with k·2^-s held as the integer k. It gives exactly FixedPoint's results.
class MachineFixedPoint {
 public:
  using Value = std::int64_t;

  /// |k| < 2^(2s), so up to here a sum fits 64 bits and a product 128.
  static constexpr int max_precision = 31;

  /// Throws std::invalid_argument above max_precision.
  explicit MachineFixedPoint(const FixedPoint& numbers);

  int precision() const { return s_; }
  Value largest() const { return largest_; }

  Value encode(const Rational& x) const {
    const auto whole = x.to_integer();
    return whole && std::abs(*whole) < one_ ? *whole * one_ : encode_slowly(x);
  }
  Rational decode(Value x) const { return (x & (one_ - 1)) == 0 ? x >> s_ : Rational(x, one_); }

  Value add(Value x, Value y) const { return std::clamp(x + y, -largest_, largest_); }
  [[gnu::always_inline]] Value multiply(Value x, Value y) const {
    Value product = 0;
    const bool is_y_whole = (y & (one_ - 1)) == 0;  // and then nothing is rounded
    if (is_y_whole && !__builtin_mul_overflow(x, y >> s_, &product))
      return std::clamp(product, -largest_, largest_);
    if (__builtin_mul_overflow(x, y, &product)) [[unlikely]]
      return multiply_widely(x, y);
    return std::clamp(rescale(product), -largest_, largest_);
  }
  /// Throws std::domain_error if y is 0.
  Value divide(Value x, Value y) const { return y == one_ ? x : divide_slowly(x, y); }
  Value exp(Value x) const { return x == 0 ? one_ : exp_slowly(x); }
  static Value relu(Value x) { return std::max<Value>(x, 0); }

 private:
  __extension__ using Wide = __int128;

  // [k·2^-2s] in units of 2^-s. A shift rounds down, so half a unit is added first, less one if k
  // is positive: that sends a tie towards zero.
  template <class Integer>
  Integer rescale(Integer k) const {
    return (k >> s_) + (((k & (one_ - 1)) + one_ / 2 - static_cast<int>(k >= 0)) >> s_);
  }
  Value saturate(Wide k) const {
    return static_cast<Value>(std::clamp<Wide>(k, -largest_, largest_));
  }
  Value encode_slowly(const Rational& x) const;
  Value multiply_widely(Value x, Value y) const;
  Value divide_slowly(Value x, Value y) const;
  Value exp_slowly(Value x) const;

  int s_;
  Value one_ = 0;
  Value largest_ = 0;
};

static_assert(SoftmaxArithmetic<MachineFixedPoint>);

}  // namespace lemmacheck::detail
