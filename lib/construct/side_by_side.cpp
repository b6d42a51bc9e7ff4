#include "lib/construct/side_by_side.hpp"

#include "lib/detail/refuse.hpp"

namespace lemmacheck {
namespace {

// whole ← whole ⊕ part.
void append_on_diagonal(Matrix& whole, Matrix part) {
  const std::size_t top = whole.rows();
  const std::size_t left = whole.columns();
  whole.grow(part.rows(), part.columns());
  whole.add(top, left, std::move(part));
}

FeedForward on_diagonal(std::vector<FeedForward> networks) {
  FeedForward whole;
  for (FeedForward& network : networks) {
    validate(network);
    if (whole.units() == 0) whole.activation = network.activation;
    if (network.units() > 0 && network.activation != whole.activation)
      detail::refuse("networks side by side must share their activation");
    if (!network.output_bias.empty()) whole.output_bias.resize(whole.outputs());
    for (const Real& bias : network.output_bias) whole.output_bias.push_back(bias);
    append_on_diagonal(whole.w1, std::move(network.w1));
    append_on_diagonal(whole.w2, std::move(network.w2));
    whole.bias.insert(whole.bias.end(), network.bias.begin(), network.bias.end());
  }
  if (!whole.output_bias.empty()) whole.output_bias.resize(whole.outputs());
  return whole;
}

FeedForward placed(const Layout& layout, FeedForward network, const Block& from, const Block& to) {
  detail::require_size("the block that the network reads", from.size, network.inputs());
  detail::require_size("the block that the network writes", to.size, network.outputs());
  FeedForward layer{Matrix::open(network.units(), layout.width()), network.bias,
                    transposed(Matrix::open(network.units(), layout.width()))};
  layer.w1.add(0, from.begin, std::move(network.w1));
  layer.w2.add(to.begin, 0, std::move(network.w2));
  layer.activation = network.activation;
  if (!network.output_bias.empty())
    layer.output_bias =
        joined({zeros(to.begin), network.output_bias, zeros(layout.width() - to.end())});
  return layer;
}

}  // namespace

FeedForward side_by_side(const std::vector<FeedForward>& networks) { return on_diagonal(networks); }

FeedForward place(const Layout& layout, const FeedForward& network, const Block& from,
                  const Block& to) {
  return placed(layout, network, from, to);
}

FeedForward detail::place_side_by_side(const Layout& layout, std::vector<FeedForward> networks,
                                       const Block& from, const Block& to) {
  return placed(layout, on_diagonal(std::move(networks)), from, to);
}

}  // namespace lemmacheck
