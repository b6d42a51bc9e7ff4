#include "generators/transformers.hpp"

#include "generators/detail/model_sampling.hpp"
#include "generators/detail/shorter.hpp"
#include "generators/detail/structural.hpp"
#include "lib/transformer/fields.hpp"

namespace lemmacheck::gen {
namespace {

std::vector<Matrix*> matrices_of(Transformer& model) {
  std::vector<Matrix*> all;
  for_each_tensor(model, [&]<class Tensor>(const TensorPlace&, Tensor& tensor) {
    if constexpr (std::is_same_v<Tensor, Matrix>) all.push_back(&tensor);
  });
  return all;
}

PositionalTable without_position(const PositionalTable& table, Position dropped) {
  PositionalTable shorter(table.positions() - 1, table.columns());
  for (Position i = 1; i <= shorter.positions(); ++i) {
    for (Coordinate c = table.columns().begin; c < table.columns().end(); ++c) {
      shorter.set(i, c, table.at(i < dropped ? i : i + 1, c));
    }
  }
  return shorter;
}

// Each candidate has fewer parts or fewer nonzero weights.
std::vector<Transformer> shrink(Transformer model, Range positions) {
  std::vector<Transformer> candidates;
  const auto next = [&]() -> Transformer& { return candidates.emplace_back(model); };
  for (std::size_t l = 0; l < model.layers.size(); ++l) {
    detail::erase_at(next().layers, l);
    for (std::size_t h = 0; h < model.layers[l].heads.size(); ++h)
      detail::erase_at(next().layers[l].heads, h);
    if (model.layers[l].feed_forward.units() > 0)
      next().layers[l].feed_forward = FeedForward::empty(model.width());
  }
  for (Position i = model.positional.positions();
       i >= 1 && model.positional.positions() > positions.least; --i) {
    next().positional = without_position(model.positional, i);
  }
  const std::vector<Matrix*> matrices = matrices_of(model);
  for (std::size_t m = 0; m < matrices.size(); ++m) {
    for (std::size_t i = 0; i < matrices[m]->rows(); ++i) {
      for (const Term& term : matrices[m]->row(i))
        matrices_of(next())[m]->add(i, term.index, -term.weight);
    }
  }
  return candidates;
}

}  // namespace

rc::Gen<Transformer> transformer(const NumberSystem& numbers, Range positions) {
  return detail::structural<Transformer>(
      [=](detail::Dice& dice) {
        using detail::ModelSampler;
        return ModelSampler(dice, numbers, ModelSampler::Weights::extreme).default_model(positions);
      },
      [=](const Transformer& model) { return shrink(model, positions); });
}

}  // namespace lemmacheck::gen
