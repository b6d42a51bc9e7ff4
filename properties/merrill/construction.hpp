#pragma once

#include <lemmacheck.hpp>

namespace lemmacheck::merrill {

/// Definition 3: (x, y, −x, −y). Its mean is 0, so φ(x, y) only divides it by its length.
inline Matrix to_hash(const Layout& layout, Coordinate x, Coordinate y) {
  return layout.forms({{{x, 1}}, {{y, 1}}, {{x, -1}}, {{y, -1}}});
}

/// φ_x, from the closed form in the proof of Lemma 1.
template <class Number>
std::vector<Number> phi(const Number& x) {
  const Number length = sqrt(2 * x * x + 2);
  return {x / length, 1 / length, -x / length, -1 / length};
}

/// f(i, k) of Definition 6, and f(i) of Definition 7.
template <class Number>
Number difference(const Number& i, int k) {
  return k == 0 ? 1 / i : difference<Number>(i - 1, k - 1) - difference(i, k - 1);
}
inline Real tie_breaker(const Real& i) {
  return i <= 4 ? Real(1, 1000) - i / 10'000'000'000 : difference(i, 3) / 100;
}

/// Averaging hard attention under the strict mask, with a constant added to its query.
inline Head saturated(const Matrix& q, const Vector& bias, const Matrix& k, const Matrix& v,
                      const Matrix& o) {
  return {q, k, v, o, Rule::average_hard, Mask::strictly_causal, bias};
}

}  // namespace lemmacheck::merrill
