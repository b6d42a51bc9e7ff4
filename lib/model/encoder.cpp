#include "lib/model/encoder.hpp"

#include <algorithm>

#include "lib/detail/refuse.hpp"
#include "lib/model/detail/attention.hpp"
#include "lib/model/detail/engine.hpp"
#include "lib/model/detail/forward.hpp"

namespace lemmacheck {

std::vector<Trace> encode(const Transformer& model, const RealVector& tokens,
                          const NumberSystem& numbers) {
  validate(model);
  std::vector<RealVector> words;
  for (const Real& token : tokens) words.push_back(detail::word_vector(model, token));
  return encode_vectors(model, words, numbers);
}

std::vector<Trace> encode_vectors(const Transformer& model, const std::vector<RealVector>& words,
                                  const NumberSystem& numbers) {
  validate(model);
  detail::require_fit(model, {}, words.size());
  std::vector<Trace> traces;
  detail::forward(model, numbers, {}, words, traces);
  return traces;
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

  const detail::Rounding a{numbers};
  const Head& weights = model.layers[l].heads[h];
  const Block seen =
      detail::visible(weights.mask.value_or(Mask::none), position - 1, traces.size());
  const RealVector scores = detail::scores_at(a, weights, {l, h}, traces, position - 1, seen);
  const auto of_seen =
      detail::weights_of(a, weights.rule.value_or(detail::usual_rule(numbers)), scores);
  if (!of_seen) throw UndefinedSoftmax(position, layer, head);
  return joined({RealVector(seen.begin), *of_seen, RealVector(traces.size() - seen.end())});
}

}  // namespace lemmacheck
