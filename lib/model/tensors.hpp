#pragma once

#include "lib/model/transformer.hpp"

namespace lemmacheck {

/// Where a matrix or a vector stands in a model, and the shape that it needs there.
struct TensorPlace {
  enum Part { embeddings, attention, feed_forward };
  Part part;
  std::size_t layer;  ///< from 1, or 0 outside the layers
  std::size_t head;   ///< from 1, or 0 outside the heads
  std::string name;   ///< "WE", "Q", "b_Q", "W1", "gain before attention" and so on
  std::size_t rows;   ///< a vector's size
  std::size_t columns = 1;
};

namespace detail {

/// Walks through a model, which may be const, and keeps track of where it is.
template <class Visit>
struct TensorWalk {
  Visit& visit;
  std::size_t width;
  TensorPlace::Part part = TensorPlace::embeddings;
  std::size_t layer_number = 0;
  std::size_t head_number = 0;

  template <class Tensor>
  void tensor(std::string name, Tensor& tensor, std::size_t rows, std::size_t columns = 1) {
    const TensorPlace place{part, layer_number, head_number, std::move(name), rows, columns};
    if constexpr (std::derived_from<Tensor, OutputMatrix>) {
      visit(place, static_cast<std::conditional_t<std::is_const_v<Tensor>, const Matrix, Matrix>&>(
                       tensor));
    } else {
      visit(place, tensor);
    }
  }

  /// Returns the size of what it gives.
  std::size_t norm(const std::string& site, auto& norm) {
    const std::size_t size = size_after(norm, width);
    if (!norm) return size;
    for (auto& projection : norm->projections)
      tensor("a projection " + site, projection, projection.rows(), width);
    tensor("gain " + site, norm->gain, size);
    tensor("bias " + site, norm->bias, size);
    return size;
  }

  /// A matrix needs no rows if a map takes its place, or if its bias stands alone.
  static std::size_t rows_of(const Matrix& matrix, const VectorMap& map, const RealVector& bias,
                             std::size_t size) {
    return map || (matrix.rows() == 0 && !bias.empty()) ? 0 : size;
  }

  void head(auto& head, std::size_t inputs) {
    std::size_t keys = head.query.rows() > 0 ? head.query.rows() : head.key.rows();
    if (keys == 0) keys = std::max(head.query_bias.size(), head.key_bias.size());
    const std::size_t values = head.value.rows() > 0 ? head.value.rows() : head.output.columns();
    tensor("Q", head.query, rows_of(head.query, head.query_map, head.query_bias, keys), inputs);
    tensor("K", head.key, rows_of(head.key, head.key_map, head.key_bias, keys), inputs);
    tensor("V", head.value, rows_of(head.value, head.value_map, head.value_bias, values), inputs);
    tensor("O", head.output, width, values);
    tensor("b_Q", head.query_bias, keys);
    tensor("b_K", head.key_bias, keys);
    tensor("b_V", head.value_bias, values);
  }

  void layer(auto& layer) {
    part = TensorPlace::attention;
    const std::size_t attention_inputs = norm("before attention", layer.before_attention);
    for (auto& each : layer.heads) {
      ++head_number;
      head(each, attention_inputs);
    }
    head_number = 0;
    tensor("b_O", layer.attention_bias, width);
    norm("after attention", layer.after_attention);

    part = TensorPlace::feed_forward;
    const std::size_t inputs = norm("before feed-forward", layer.before_feed_forward);
    auto& network = layer.feed_forward;
    const std::size_t units = layer.map ? 0 : network.bias.size();
    tensor("W1", network.w1, units, inputs);
    tensor("b", network.bias, units);
    tensor("W2", network.w2, width, units);
    const bool ends_early =
        !layer.map && network.w2.rows() < width && network.w2.fits(width, units);
    tensor("b2", network.output_bias, ends_early ? network.w2.rows() : width);
    norm("after feed-forward", layer.after_feed_forward);
  }
};

}  // namespace detail

/// Calls `visit(place, tensor)` on each Matrix and RealVector of a model, empty ones included, in
/// the order of the forward pass. The positional table is not one of them.
template <class Model, class Visit>
void for_each_tensor(Model& model, Visit visit) {
  detail::TensorWalk<Visit> walk{visit, model.width()};
  walk.tensor("WE", model.word_embedding, model.symbols(), model.width());
  for (auto& layer : model.layers) {
    ++walk.layer_number;
    walk.layer(layer);
  }
  walk.part = TensorPlace::embeddings;
  walk.layer_number = 0;
  const std::size_t inputs = walk.norm("before OUT", model.before_output);
  walk.tensor("OUT", model.output, model.output.rows(), inputs);
  walk.tensor("b_OUT", model.output_bias, model.output.rows());
}

}  // namespace lemmacheck
