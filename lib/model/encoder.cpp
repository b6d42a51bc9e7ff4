#include "lib/model/encoder.hpp"

#include <algorithm>

#include "lib/detail/refuse.hpp"
#include "lib/model/detail/attention.hpp"
#include "lib/model/detail/forward.hpp"

namespace lemmacheck {

std::vector<Trace> encode(const Transformer& model, const RealVector& tokens,
                          const NumberSystem& numbers) {
  validate(model);
  return detail::run_pass(model, numbers, {}, detail::word_vectors(model, tokens));
}

std::vector<Trace> encode_vectors(const Transformer& model, const std::vector<RealVector>& words,
                                  const NumberSystem& numbers) {
  return detail::run_pass(model, numbers, {}, words);
}

Trace encode_at(const Transformer& model, const RealVector& tokens, Position position,
                const NumberSystem& numbers) {
  validate(model);
  const std::size_t i = position - 1;
  if (i >= tokens.size())
    detail::refuse("there is no position {} among {} tokens", position, tokens.size());
  return std::move(
      detail::run_pass(model, numbers, {.only = i}, detail::word_vectors(model, tokens))[i]);
}

RealVector attention_weights(const Transformer& model, const std::vector<Trace>& traces,
                             std::size_t layer, std::size_t head, Position position,
                             const NumberSystem& numbers) {
  const std::size_t l = layer - 1;
  const std::size_t h = head - 1;
  const auto has_the_head = [&](const auto& whole) {
    return l < whole.layers.size() && h < whole.layers[l].heads.size();
  };
  if (!has_the_head(model) || position - 1 >= traces.size() ||
      !std::ranges::all_of(traces, has_the_head))
    detail::refuse("there is no head {} of layer {} at position {}", head, layer, position);

  const auto a = detail::operations_in(numbers);
  const detail::View view =
      detail::view_at(model, numbers, traces.front().usual_mask, traces, {l, h}, position - 1);
  const std::optional<RealVector> weights = a->weights(view.rule, a->scores(view));
  if (!weights) throw UndefinedSoftmax(position, layer, head);
  return joined(
      {RealVector(view.seen.begin), *weights, RealVector(traces.size() - view.seen.end())});
}

}  // namespace lemmacheck
