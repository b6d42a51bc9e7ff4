#include "lib/model/detail/rounding.hpp"

#include <algorithm>

namespace lemmacheck::detail {

Real Rounding::activate(Activation activation, const Real& z) const {
  if (activation == Activation::relu) return relu(z);
  if (activation == Activation::step) return z >= 0 ? 1 : 0;
  return round(z * (1 + erf(z / sqrt(Real(2)))) / 2);
}

RealVector Rounding::exponentials(RealVector scores) const {
  if (numbers.is_fixed()) {  // F_s subtracts nothing, as in (1)
    for (Real& x : scores) x = numbers.fixed_point().exp(*x.fraction());
    return scores;
  }
  // In the reals any shift will do, so none is compared.
  const Real shift = numbers.is_real() ? scores.front() : std::ranges::max(scores);
  // Far below 0 it is 0 in a float, even where the difference itself would overflow.
  for (Real& x : scores)
    x = numbers.is_float() && x - shift < -1000 ? 0 : round(exp(round(x - shift)));
  return scores;
}

// It starts from the one that looks best, so that a tie between losers is never looked into.
RealVector Rounding::best(const RealVector& scores) {
  auto lead =
      std::ranges::all_of(scores, &Real::fraction)
          ? scores.begin()
          : std::ranges::max_element(scores, {}, [](const Real& z) { return z.bounds(48).low; });
  std::vector<std::size_t> leaders;
  for (std::size_t j = 0; j < scores.size(); ++j) {
    const std::strong_ordering order = scores[j] <=> *lead;
    if (std::is_gt(order)) {
      lead = scores.begin() + static_cast<std::ptrdiff_t>(j);
      leaders.clear();
    }
    if (std::is_gteq(order)) leaders.push_back(j);
  }
  RealVector marks(scores.size());
  for (const std::size_t j : leaders) marks[j] = 1;
  return marks;
}

Symbol Rounding::argmax(const RealVector& logits) {
  const RealVector marks = best(logits);
  return static_cast<Symbol>(std::ranges::find(marks, 1) - marks.begin());
}

}  // namespace lemmacheck::detail
