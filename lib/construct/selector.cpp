#include "lib/construct/selector.hpp"

#include "lib/detail/refuse.hpp"
#include "lib/transformer/form.hpp"

namespace lemmacheck {

FeedForward selector(const Layout& layout, const Block& x, const Block& mask, const Real& bound) {
  if (x.size > 0 && (mask.size == 0 || x.size % mask.size != 0))
    detail::refuse("a mask of size {} does not divide a block of size {}", mask.size, x.size);
  FeedForward layer = network(layout, {});
  for (std::size_t i = 0; i < x.size; ++i) {
    const Coordinate keep = mask[i / (x.size / mask.size)];
    layer.add_unit({{x[i], 1}, {keep, -bound}}, 0, {{x[i], -1}});
  }
  return layer;
}

FeedForward clear(const Layout& layout, const Block& x) {
  FeedForward layer = network(layout, {});
  for (std::size_t i = 0; i < x.size; ++i) layer.add_unit({{x[i], 1}}, 0, {{x[i], -1}});
  return layer;
}

FeedForward clamp_to_one(const Layout& layout, const Block& x) {
  FeedForward layer = clear(layout, x);
  layer.bias = filled(x.size, -1);
  return layer;
}

FeedForward detail::cancel(const Layout& layout, const Block& x) {
  FeedForward layer = network(layout, {});
  for (std::size_t i = 0; i < x.size; ++i) {
    layer.add_unit({{x[i], 1}}, 0, {{x[i], -1}});
    layer.add_unit({{x[i], -1}}, 0, {{x[i], 1}});
  }
  return layer;
}

}  // namespace lemmacheck
