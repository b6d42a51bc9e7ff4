#include "prove/kernel/codes.hpp"

#include <algorithm>

#include "lib/detail/refuse.hpp"
#include "lib/model/encoder.hpp"
#include "lib/transformer/fields.hpp"

namespace lemmacheck::detail {
namespace {

using Codes = std::vector<Coordinate>;

// None of these mixes coordinates, or depends on how many there are.
bool has_only_harmless_features(const Transformer& model) {
  using enum Feature;
  return features_of(model).are_among({other_rule, other_mask, head_bias, scale, rotary, score_bias,
                                       window, other_activation, position_function,
                                       layers_outside_loop, output_bias, irrational_weight});
}

bool suits_codes(const Head& head, const Codes& codes) {
  if (!codes_read_by(head.value, codes).empty() ||
      !codes_read_by(transposed(head.output), codes).empty())
    return false;
  return !reads_a_code(head, codes) ||
         (codes_read_by(head.query, codes).size() == 1 &&
          codes_read_by(head.key, codes).size() == 1 && head.query_bias.empty() &&
          head.key_bias.empty() && head.rotary.empty());
}

bool suits_codes(const Layer& layer, const Codes& codes) {
  return codes_read_by(layer.feed_forward.w1, codes).empty() &&
         codes_read_by(transposed(layer.feed_forward.w2), codes).empty() &&
         std::ranges::all_of(layer.heads,
                             [&](const Head& head) { return suits_codes(head, codes); });
}

}  // namespace

void require_codes(const Transformer& model, const Codes& codes, const NumberSystem& numbers) {
  if (codes.empty()) return;
  if (!numbers.is_fixed()) refuse("a code has s bits, so it needs F_s");
  for (const Coordinate c : codes) {
    if (c >= model.width() || std::ranges::count(codes, c) > 1)
      refuse("the code {} is outside the layout, or is listed twice", c);
  }
  const auto suits_them = [&](const Layer& layer) { return suits_codes(layer, codes); };
  if (!has_only_harmless_features(model) || model.positional.positions() > 0 ||
      !codes_read_by(model.output, codes).empty() ||
      !codes_read_by(model.word_embedding, codes).empty() ||
      !std::ranges::all_of(model.layers, suits_them))
    refuse(
        "a model with codes must follow Definition A.1. Only its positions may write a code, and "
        "only a head's Q and K may read one, each exactly one");
}

Transformer with_binary_codes(const Transformer& model, const Codes& codes,
                              const NumberSystem& numbers, std::size_t n) {
  require_codes(model, codes, numbers);
  const Widening widening(model.width(), codes, static_cast<std::size_t>(numbers.precision()));
  Transformer wide = widening.weights(model);
  wide.positional = PositionalTable(n, {0, wide.width()});
  Stepwise a(numbers);
  for (Position j = 1; j <= n; ++j)
    widening.write_position(wide.positional, j, 0,
                            embedded(a, model, RealVector(model.width()), j, n));
  return wide;
}

RealVector embedded_with_codes(TensorOperations& a, const Transformer& model, RealVector word,
                               const Real& position, const Real& n) {
  return a.add(a.round(std::move(word)),
               embedded(a, model, RealVector(model.width()), position, n));
}

Trace encode_with_codes(const Transformer& model, const RealVector& tokens, Position position,
                        const NumberSystem& numbers, const Codes& codes) {
  const Transformer wide = with_binary_codes(model, codes, numbers, tokens.size());
  Trace trace = encode_at(wide, tokens, position, numbers);

  const Widening widening(model.width(), codes, static_cast<std::size_t>(numbers.precision()));
  Stepwise a(numbers);
  trace.layout = model.layout;
  trace.embedding = embedded_with_codes(a, model, word_vector(model, tokens[position - 1]),
                                        position, tokens.size());
  for (std::size_t l = 0; l < model.layers.size(); ++l) {
    LayerTrace& layer = trace.layers[l];  // it changes no code
    layer.after_attention = widening.narrowed(layer.after_attention, trace.embedding);
    layer.after_feed_forward = widening.narrowed(layer.after_feed_forward, trace.embedding);
    for (std::size_t h = 0; h < layer.heads.size(); ++h) {
      if (reads_a_code(model.layers[l].heads[h], codes))
        layer.heads[h].query = layer.heads[h].key = RealVector();
    }
  }
  return trace;
}

Real CodedScore::after_one_bit(const Real& fold, int query_bit, int key_bit) const {
  const auto projected = [&](const Matrix& w, RealVector x, int bit) {
    x[codes_read_by(w, codes).front()] = bit;
    return affine(a, w.rows(), w, x);
  };
  const RealVector query = projected(head.query, asking, query_bit);
  const RealVector key = projected(head.key, answering, key_bit);
  return Rounding{a.numbers()}.dot(joined({{fold}, query}), joined({{1}, key}));
}

Real CodedScore::value() const {
  const Formula are_equal = asking[codes_read_by(head.query, codes).front()] ==
                            answering[codes_read_by(head.key, codes).front()];
  return choose(are_equal, 0, after_one_bit(0, 1, -1));
}

Formula CodedScore::is_right() const {
  const Real differed = after_one_bit(0, 1, -1);
  Formula all = true;
  for (const int query_bit : {1, -1}) {
    for (const int key_bit : {1, -1}) {
      all = all && after_one_bit(0, query_bit, key_bit) == (query_bit == key_bit ? 0 : differed);
      all = all && after_one_bit(differed, query_bit, key_bit) == differed;
    }
  }
  return all;
}

}  // namespace lemmacheck::detail
