#include "lib/construct/gate.hpp"

#include <algorithm>

#include "lib/construct/selector.hpp"
#include "lib/construct/side_by_side.hpp"
#include "lib/detail/refuse.hpp"
#include "lib/transformer/form.hpp"

namespace lemmacheck {

FeedForward gate(const Layout& layout, const Block& z, Coordinate t, const Block& target) {
  return gate(layout, z, Block{t, 1}, target);
}

FeedForward gate(const Layout& layout, const Block& z, const Block& t, const Block& target) {
  FeedForward layer = network(layout, {});
  if (z.size == 0) return layer;
  const std::size_t size = z.size / std::max<std::size_t>(t.size, 1);
  detail::require_size("the gate's z", z.size, size * t.size);
  if (target.size != z.size) detail::require_size("the gate's target", target.size, size);
  for (std::size_t i = 0; i < z.size; ++i) {
    layer.add_unit({{z[i], 3}}, -1, {{target[i % target.size], 1}});
    layer.add_unit({{z[i], 3}, {t[i / size], -1}}, -1, {{target[i % target.size], -1}});
  }
  return layer;
}

FeedForward gate_in_place(const Layout& layout, const Block& z, Coordinate t) {
  return gate(layout, z, t, z) + detail::cancel(layout, z);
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
