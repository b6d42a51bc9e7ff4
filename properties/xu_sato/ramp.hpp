#pragma once

#include <lemmacheck.hpp>

namespace lemmacheck::xu_sato {

/// The printed gate's shape with other constants:
///   ReLU(a·z + M·t − M − b) − ReLU(a·z + M·t − M − b − 1).
/// It needs the two-sided |z − e(f(x))| ≤ δ. The defaults change only the biases of (30), and are
/// right for δ ≤ 1/4 and M ≥ 2; F_s also needs M ≤ B − 3/2.
struct Ramp {
  Rational m = 2;
  Rational a = 2;
  Rational b{1, 2};
};

/// Replaces z by its ramp.
inline FeedForward ramp_gate_in_place(const Layout& layout, const Block& z, Coordinate t,
                                      const Ramp& ramp) {
  FeedForward layer = network(layout, {});
  for (std::size_t i = 0; i < z.size; ++i) {
    const Terms reads{{z[i], ramp.a}, {t, ramp.m}};
    layer.add_unit(reads, -ramp.m - ramp.b, {{z[i], 1}});
    layer.add_unit(reads, -ramp.m - ramp.b - 1, {{z[i], -1}});
  }
  return layer + detail::cancel(layout, z);
}

}  // namespace lemmacheck::xu_sato
