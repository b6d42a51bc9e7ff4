#pragma once

#include <cstddef>
#include <stdexcept>
#include <vector>

#include "lib/model/feed_forward.hpp"
#include "lib/model/layout.hpp"
#include "lib/model/matrix.hpp"
#include "lib/model/positional_table.hpp"

namespace lemmacheck {

/// One attention head. Q, K and V have no bias, and scores are not scaled.
struct Head {
  Matrix query;   ///< head size × width
  Matrix key;     ///< head size × width
  Matrix value;   ///< value size × width
  Matrix output;  ///< width × value size: this head's columns of O
};

/// x ← x + O·(a_1, …, a_H), then x ← x + FF(x). Without heads the first step does nothing.
struct Layer {
  std::vector<Head> heads;
  FeedForward feed_forward;
};

/// Definition A.1: weights, names for their coordinates, and nothing else.
struct Transformer {
  Layout layout;
  Matrix word_embedding;  ///< symbols × width: row x is WE(x)
  PositionalTable positional;
  std::vector<Layer> layers;
  Matrix output;  ///< symbols × width

  std::size_t width() const { return layout.width(); }
  std::size_t symbols() const { return word_embedding.rows(); }
};

/// Throws std::invalid_argument, naming the matrix, if the shapes do not fit together.
void validate(const Transformer& model);

/// Nonzero weights and biases, by part.
struct ParameterCount {
  std::size_t embeddings = 0;  ///< WE and OUT
  std::size_t positional = 0;
  std::size_t attention = 0;
  std::size_t feed_forward = 0;

  std::size_t total() const { return embeddings + positional + attention + feed_forward; }
};
ParameterCount count_parameters(const Transformer& model);
std::size_t count_parameters(const FeedForward& network);

/// Every rounded exponential of a softmax was 0, so its weights are 0/0.
class UndefinedSoftmax : public std::domain_error {
 public:
  /// All three count from 1.
  UndefinedSoftmax(Position position, std::size_t layer, std::size_t head);

  Position position() const { return position_; }
  std::size_t layer() const { return layer_; }
  std::size_t head() const { return head_; }

 private:
  Position position_;
  std::size_t layer_;
  std::size_t head_;
};

}  // namespace lemmacheck
