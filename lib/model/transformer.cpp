#include "lib/model/transformer.hpp"

#include <algorithm>
#include <string>

#include <fmt/format.h>

namespace lemmacheck {
namespace {

void require_shape(const std::string& name, const Matrix& matrix, std::size_t rows,
                   std::size_t columns) {
  if (matrix.rows() != rows || matrix.columns() != columns) {
    throw std::invalid_argument(fmt::format("{} is {} × {}, but must be {} × {}", name,
                                            matrix.rows(), matrix.columns(), rows, columns));
  }
}

}  // namespace

void validate(const Transformer& model) {
  const std::size_t width = model.width();
  if (model.symbols() == 0) throw std::invalid_argument("the word embedding has no symbols");
  require_shape("the word embedding", model.word_embedding, model.symbols(), width);
  require_shape("OUT", model.output, model.symbols(), width);
  if (model.positional.columns().end() > width) {
    throw std::invalid_argument("the positional table is wider than the layout");
  }
  for (std::size_t l = 0; l < model.layers.size(); ++l) {
    const Layer& layer = model.layers[l];
    for (std::size_t h = 0; h < layer.heads.size(); ++h) {
      const Head& head = layer.heads[h];
      const std::string of_head = fmt::format(" of layer {}, head {}", l + 1, h + 1);
      require_shape("Q" + of_head, head.query, head.query.rows(), width);
      require_shape("K" + of_head, head.key, head.query.rows(), width);
      require_shape("V" + of_head, head.value, head.value.rows(), width);
      require_shape("O" + of_head, head.output, width, head.value.rows());
    }
    const FeedForward& network = layer.feed_forward;
    require_shape(fmt::format("W1 of layer {}", l + 1), network.w1, network.bias.size(), width);
    require_shape(fmt::format("W2 of layer {}", l + 1), network.w2, width, network.bias.size());
  }
}

std::size_t count_parameters(const FeedForward& network) {
  const auto zero_biases = static_cast<std::size_t>(std::ranges::count(network.bias, 0));
  return network.w1.nonzeros() + network.bias.size() - zero_biases + network.w2.nonzeros();
}

ParameterCount count_parameters(const Transformer& model) {
  ParameterCount count{.embeddings = model.word_embedding.nonzeros() + model.output.nonzeros(),
                       .positional = model.positional.nonzeros()};
  for (const Layer& layer : model.layers) {
    for (const Head& head : layer.heads) {
      count.attention += head.query.nonzeros() + head.key.nonzeros() + head.value.nonzeros() +
                         head.output.nonzeros();
    }
    count.feed_forward += count_parameters(layer.feed_forward);
  }
  return count;
}

UndefinedSoftmax::UndefinedSoftmax(Position position, std::size_t layer, std::size_t head)
    : std::domain_error(fmt::format(
          "softmax is 0/0 at position {}, layer {}, head {}: every exponential rounds to 0",
          position, layer, head)),
      position_(position),
      layer_(layer),
      head_(head) {}

}  // namespace lemmacheck
