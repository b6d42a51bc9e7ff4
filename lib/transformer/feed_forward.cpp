#include "lib/transformer/feed_forward.hpp"

#include "lib/detail/refuse.hpp"

namespace lemmacheck {

void FeedForward::add_unit(Terms reads, const Real& unit_bias, const Terms& writes) {
  const std::size_t unit = units();
  w1.grow(1, 0);
  w2.grow(0, 1);
  bias.push_back(unit_bias);
  w1.add_to_row(unit, 0, std::move(reads));
  for (const Term& term : writes) w2.add(term.index, unit, term.weight);
}

FeedForward& FeedForward::operator+=(FeedForward other) {
  const std::size_t reads = std::max(inputs(), other.inputs());
  const std::size_t writes = std::max(outputs(), other.outputs());
  if (!detail::Sparse(w1).fits(units(), reads) ||
      !detail::Sparse(other.w1).fits(other.units(), reads))
    detail::require_size("the input of the added network", other.inputs(), inputs());
  if (!detail::Sparse(w2).fits(writes, w2.columns()) ||
      !detail::Sparse(other.w2).fits(writes, other.w2.columns()))
    detail::require_size("the output of the added network", other.outputs(), outputs());
  if (units() == 0) activation = other.activation;
  if (other.units() > 0 && other.activation != activation)
    detail::refuse("the added network has another activation");
  if (!output_bias.empty() || !other.output_bias.empty()) {
    output_bias.resize(writes);
    other.output_bias.resize(writes);
    output_bias = output_bias + other.output_bias;
  }
  const std::size_t first_unit = units();
  w1.grow(other.units(), reads - inputs());
  w2.grow(writes - outputs(), other.units());
  w1.add(first_unit, 0, std::move(other.w1));
  w2.add(0, first_unit, std::move(other.w2));
  bias.insert(bias.end(), other.bias.begin(), other.bias.end());
  return *this;
}

void validate(const FeedForward& network) {
  detail::require_size("the bias", network.bias.size(), network.units());
  detail::require_size("a row of W2", network.w2.columns(), network.units());
  if (!network.output_bias.empty())
    detail::require_size("the output bias", network.output_bias.size(), network.outputs());
}

}  // namespace lemmacheck
