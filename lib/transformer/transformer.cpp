#include "lib/transformer/transformer.hpp"

#include <algorithm>

#include "lib/detail/refuse.hpp"
#include "lib/number/formula/node.hpp"
#include "lib/transformer/fields.hpp"

namespace lemmacheck {
namespace {

std::size_t nonzeros(const Matrix& matrix) { return matrix.nonzeros(); }
std::size_t nonzeros(const RealVector& x) {
  for (const Real& weight : x) detail::allow_inspection(weight, "count_parameters()");
  const auto is_zero = [](const Real& weight) { return detail::is_literally(weight, 0); };
  return x.size() - static_cast<std::size_t>(std::ranges::count_if(x, is_zero));
}

std::string title_of(const TensorPlace& place) {
  std::string title = place.name == "WE" ? "the word embedding" : place.name;
  if (place.layer > 0) title += fmt::format(" of layer {}", place.layer);
  return place.head > 0 ? fmt::format("{}, head {}", title, place.head) : title;
}

void require_shape(const TensorPlace& place, const Matrix& matrix) {
  const bool is_left_out =
      matrix.rows() == 0 && matrix.columns() == 0 && place.rows * place.columns == 0;
  if (!is_left_out && !detail::Sparse(matrix).fits(place.rows, place.columns))
    detail::refuse("{} is {} × {}, but must be {} × {}", title_of(place), matrix.rows(),
                   matrix.columns(), place.rows, place.columns);
}

void require_shape(const TensorPlace& place, const RealVector& x) {
  if (!x.empty() && x.size() != place.rows)
    detail::refuse("{} has size {}, but must have size {}", title_of(place), x.size(), place.rows);
}

}  // namespace

std::size_t detail::size_after(const std::optional<Norm>& norm, std::size_t size) {
  if (!norm || norm->projections.empty()) return size;
  std::size_t total = 0;
  for (const Matrix& projection : norm->projections) total += projection.rows();
  return total;
}

void validate(const Transformer& model) {
  if (model.symbols() == 0 && model.output.rows() > 0)
    detail::refuse("the word embedding has no symbols");
  if (model.positional.columns().end() > model.width())
    detail::refuse("the positional table is wider than the layout");
  for (const auto& [block, function] : model.positions) {
    if (block.end() > model.width())
      detail::refuse("a block of the positions is outside the layout");
    if (!function) detail::refuse("a block of the positions has no function");
  }
  const std::size_t layers = model.layers.size();
  if (model.layers_before_loop > layers ||
      model.layers_after_loop > layers - model.layers_before_loop)
    detail::refuse("more layers run before and after the loop than the model's {}", layers);
  for_each_tensor(
      model, [](const TensorPlace& place, const auto& tensor) { require_shape(place, tensor); });
}

std::size_t count_parameters(const FeedForward& network) {
  return nonzeros(network.w1) + nonzeros(network.bias) + nonzeros(network.w2) +
         nonzeros(network.output_bias);
}

ParameterCount count_parameters(const Transformer& model) {
  ParameterCount count{.positional = model.positional.nonzeros()};
  for_each_tensor(model, [&](const TensorPlace& place, const auto& tensor) {
    if (place.part == TensorPlace::embeddings) count.embeddings += nonzeros(tensor);
    if (place.part == TensorPlace::attention) count.attention += nonzeros(tensor);
    if (place.part == TensorPlace::feed_forward) count.feed_forward += nonzeros(tensor);
  });
  return count;
}

UndefinedSoftmax::UndefinedSoftmax(Position position, std::size_t layer, std::size_t head)
    : Undefined(
          fmt::format(
              "softmax is 0/0 at position {}, layer {}, head {}: every exponential rounds to 0",
              position, layer, head),
          position, layer),
      head_(head) {}

RealVector sinusoid(const Real& i, const RealVector& frequencies) {
  RealVector p;
  for (const Real& omega : frequencies) p.insert(p.end(), {cos(i * omega), sin(i * omega)});
  return p;
}

}  // namespace lemmacheck
