// Parts of the reference pass on their own, as a lemma about one gadget needs them.

#include "lib/model/detail/reference.hpp"
#include "lib/model/detail/rounding.hpp"

namespace lemmacheck {

using detail::OnNumbers;

Vector detail::fractions(const RealVector& x) {
  static const NumberSystem exact;
  Vector result;
  result.reserve(x.size());
  for (const Real& value : x)
    result.push_back(value.fraction() != nullptr ? *value.fraction()
                                                 : *exact.nearest(value).fraction());
  return result;
}

RealVector sinusoid(const Real& i, const RealVector& frequencies) {
  RealVector p;
  for (const Real& omega : frequencies) p.insert(p.end(), {cos(i * omega), sin(i * omega)});
  return p;
}

RealVector normalise(const Norm& norm, const RealVector& x, const NumberSystem& numbers) {
  const OnNumbers a{{numbers}};
  return detail::reference::normalised(a, norm, a.round(x));
}

Vector multiply(const Matrix& matrix, const Vector& x, const NumberSystem& numbers) {
  detail::require_size("the vector", x.size(), matrix.columns());
  ++detail::passes_run.count;
  const OnNumbers a{{numbers}};
  return detail::fractions(a.times(matrix, a.constants(x)));
}

Vector hidden_units(const FeedForward& network, const Vector& x, const NumberSystem& numbers) {
  detail::require_input(network, x.size());
  const OnNumbers a{{numbers}};
  return detail::fractions(detail::reference::hidden_units(a, network, a.constants(x)));
}

Vector evaluate(const FeedForward& network, const Vector& x, const NumberSystem& numbers) {
  detail::require_input(network, x.size());
  const OnNumbers a{{numbers}};
  return detail::fractions(
      detail::reference::feed_forward(a, network, a.constants(x), network.outputs()));
}

Vector apply_layer(const FeedForward& layer, const Vector& x, const NumberSystem& numbers) {
  detail::require_size("the output of a residual layer", layer.outputs(), x.size());
  return rounded(rounded(x, numbers) + evaluate(layer, x, numbers), numbers);
}

}  // namespace lemmacheck
