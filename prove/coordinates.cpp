#include "prove/coordinates.hpp"

#include <algorithm>

#include "lib/detail/refuse.hpp"
#include "lib/number/formula/node.hpp"

namespace lemmacheck::detail {

// For each index, this lists the weights of its units in their order, and identifies each
// coordinate by its block alone. The lists of all indices must then be equal.
AreCoordinatesAlone are_coordinates_alone(const FeedForward& network,
                                          const std::vector<Block>& blocks) {
  validate(network);
  if (blocks.empty()) refuse("there is no block whose coordinates could stand alone");
  std::set<Coordinate> covered;
  for (const Block& block : blocks) {
    require_size("a block", block.size, blocks.front().size);
    for (Coordinate c = block.begin; c < block.end(); ++c) {
      if (!covered.insert(c).second) refuse("two of the blocks overlap, at coordinate {}", c + 1);
    }
  }
  std::vector<RealVector> of_index(blocks.front().size);

  const Matrix written = transposed(network.w2);
  for (std::size_t unit = 0; unit < network.units(); ++unit) {
    RealVector description{network.bias[unit], Sparse(network.w1).row(unit).size(),
                           Sparse(written).row(unit).size()};
    std::set<std::size_t> indices;
    for (const Terms* terms : {&Sparse(network.w1).row(unit), &Sparse(written).row(unit)}) {
      for (const Term& term : *terms) {
        const auto has_it = [&](const Block& block) {
          return block.begin <= term.index && term.index < block.end();
        };
        const auto block = std::ranges::find_if(blocks, has_it);
        if (block == blocks.end())
          return {false, fmt::format("unit {} touches another block", unit + 1)};
        indices.insert(term.index - block->begin);
        description.insert(description.end(), {block - blocks.begin(), term.weight});
      }
    }
    if (indices.size() > 1) return {false, fmt::format("unit {} touches two indices", unit + 1)};
    if (!indices.empty())
      std::ranges::copy(description, std::back_inserter(of_index[*indices.begin()]));
  }

  Formula are_alike = true;
  for (std::size_t k = 0; k < of_index.size(); ++k) {
    for (const Block& block : blocks)
      of_index[k].push_back(block[k] < network.output_bias.size() ? network.output_bias[block[k]]
                                                                  : 0);
    are_alike = are_alike && of_index[k] == of_index.front();
    if (is_concrete(are_alike) && !are_alike)
      return {false, fmt::format("index {} has other weights than index 1", k + 1)};
  }
  return {are_alike};
}

}  // namespace lemmacheck::detail
