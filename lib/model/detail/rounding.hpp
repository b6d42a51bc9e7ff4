#pragma once

#include "lib/model/architecture.hpp"
#include "lib/model/detail/folds.hpp"
#include "lib/model/feed_forward.hpp"

namespace lemmacheck::detail {

/// The operations of the reference pass on numbers. Each rounds its exact result once.
struct Rounding {
  using Value = Real;
  using Decoded = Symbol;
  const NumberSystem& numbers;

  /// Whether it is plainly 0, so that a term can be left out.
  static bool is_zero(const Real& x) {
    return x.fraction() != nullptr && x.fraction()->sign() == 0;
  }
  static bool is_one(const Real& x) { return x.fraction() != nullptr && *x.fraction() == 1; }
  /// Asked before a division by x.
  static bool vanishes(const Real& x) { return x == 0; }

  /// A weight, or another number that is part of the model.
  Real constant(const Rational& x) const { return numbers.round(x); }
  Real constant(const std::same_as<Real> auto& x) const { return round(x); }
  Real round(const Real& x) const { return numbers.nearest(x); }

  static Real negate(const Real& x) { return -x; }
  Real add(const Real& x, const Real& y) const {
    return is_zero(x) ? y : is_zero(y) ? x : round(x + y);
  }
  Real multiply(const Real& x, const Real& y) const {
    return is_one(x) ? y : is_one(y) ? x : round(x * y);
  }
  Real divide(const Real& x, const Real& y) const { return is_one(y) ? x : round(x / y); }
  Real root(const Real& x) const { return round(sqrt(x)); }
  Real activate(Activation activation, const Real& z) const;

  /// The numerators of a softmax.
  RealVector exponentials(RealVector scores) const;
  /// 1 at the best scores, and 0 elsewhere.
  static RealVector best(const RealVector& scores);
  static Symbol argmax(const RealVector& logits);
  /// It is not yet rounded.
  static RealVector apply(const VectorMap& map, const RealVector& x) { return map(x); }
};

using OnNumbers = Folds<Rounding>;

}  // namespace lemmacheck::detail
