#include "lib/construct/gate.hpp"

#include "lib/construct/side_by_side.hpp"
#include "lib/model/detail/loaded_weights.hpp"

namespace lemmacheck {

FeedForward gate(const Layout& layout, const Block& z, Coordinate t, const Block& target) {
  detail::require_size("the gate's target", target.size, z.size);
  FeedForward layer = FeedForward::empty(layout.width());
  for (std::size_t i = 0; i < z.size; ++i) {
    layer.add_unit({{z[i], 3}}, -1, {{target[i], 1}});
    layer.add_unit({{z[i], 3}, {t, -1}}, -1, {{target[i], -1}});
  }
  return layer;
}

FeedForward gate_in_place(const Layout& layout, const Block& z, Coordinate t) {
  FeedForward layer = gate(layout, z, t, z);
  for (std::size_t i = 0; i < z.size; ++i) {  // −z = −ReLU(z) + ReLU(−z) cancels the residual
    layer.add_unit({{z[i], 1}}, 0, {{z[i], -1}});
    layer.add_unit({{z[i], -1}}, 0, {{z[i], 1}});
  }
  return layer;
}

GatedFunction gated_function(const FeedForward& approximator) {
  GatedFunction gated;
  gated.z = gated.layout.add("z", approximator.outputs());
  gated.u = gated.layout.add("u", approximator.inputs());
  gated.t = gated.layout.add("t", 1);
  gated.first = place(gated.layout, approximator, gated.u, gated.z);
  gated.second = gate_in_place(gated.layout, gated.z, gated.t[0]);
  return gated;
}

}  // namespace lemmacheck
