#include "prove/kernel/codes.hpp"

#include <algorithm>

#include "lib/detail/refuse.hpp"
#include "lib/model/detail/engines.hpp"
#include "lib/model/detail/pass.hpp"
#include "lib/transformer/fields.hpp"

namespace lemmacheck::detail {
namespace {

using Codes = std::vector<Coordinate>;

Codes codes_read_by(const Matrix& w, const Codes& codes) {
  Codes read;
  std::ranges::copy_if(codes, std::back_inserter(read), [&](Coordinate c) {
    for (std::size_t i = 0; i < w.rows(); ++i) {
      if (!is_literally(w.at(i, c), 0)) return true;
    }
    return false;
  });
  return read;
}

// None of these mixes coordinates, or depends on how many there are.
bool has_only_harmless_features(const Transformer& model) {
  using enum Feature;
  return features_of(model).are_among({other_rule, other_mask, head_bias, scale, rotary,
                                       other_activation, position_function, layers_outside_loop,
                                       output_bias, irrational_weight});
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

// Where each coordinate goes when each code has that many bits.
struct Widening {
  const Codes& codes;
  std::size_t bits;
  std::size_t width;

  bool is_code(Coordinate c) const { return std::ranges::count(codes, c) > 0; }
  Coordinate start_of(Coordinate c) const {
    const auto earlier = std::ranges::count_if(codes, [&](Coordinate code) { return code < c; });
    return c + static_cast<std::size_t>(earlier) * (bits - 1);
  }

  // Copy b of the rows reads bit b of each code.
  Matrix reading(const Matrix& w, std::size_t copies = 1) const {
    Matrix wide(copies * w.rows(), start_of(width));
    for (std::size_t i = 0; i < wide.rows(); ++i) {
      for (const auto& [c, weight] : Sparse(w).row(i % w.rows()))
        wide.add(i, start_of(c) + (is_code(c) ? i / w.rows() : 0), weight);
    }
    return wide;
  }
  Matrix writing(const Matrix& w) const { return transposed(reading(transposed(w))); }

  RealVector with_bits(const RealVector& x) const {
    RealVector wide;
    for (Coordinate c = 0; c < width; ++c) {
      if (!is_code(c)) {
        wide.push_back(x[c]);
        continue;
      }
      if (x[c] < 0 || floor(x[c]) != x[c])
        throw std::domain_error("a code holds " + text_of(x[c]) +
                                ", and no whole number from 0 to B");
      std::ranges::copy(sbin(static_cast<int>(bits), as_count(x[c])), std::back_inserter(wide));
    }
    return wide;
  }

  // Nothing changes a code, so its number is the embedding's.
  void narrow(RealVector& x, const RealVector& embedding) const {
    RealVector narrow = embedding;
    for (Coordinate c = 0; c < width; ++c) {
      if (!is_code(c)) narrow[c] = x[start_of(c)];
    }
    x = std::move(narrow);
  }
};

}  // namespace

bool reads_a_code(const Head& head, const Codes& codes) {
  return !codes_read_by(head.query, codes).empty() || !codes_read_by(head.key, codes).empty();
}

void require_codes(const Transformer& model, const Codes& codes, const NumberSystem& numbers) {
  if (codes.empty()) return;
  if (!numbers.is_fixed()) refuse("a code has s bits, so it needs F_s");
  for (const Coordinate c : codes) {
    if (c >= model.width() || std::ranges::count(codes, c) > 1)
      refuse("the code {} is outside the layout, or is listed twice", c);
  }
  const auto suits_them = [&](const Layer& layer) { return suits_codes(layer, codes); };
  if (!has_only_harmless_features(model) || !codes_read_by(model.output, codes).empty() ||
      !codes_read_by(model.word_embedding, codes).empty() ||
      !std::ranges::all_of(model.layers, suits_them))
    refuse(
        "a model with codes must follow Definition A.1. Only its positions may write a code, and "
        "only a head's Q and K may read one, each exactly one");
}

Transformer widened(const Transformer& model, const Codes& codes, std::size_t bits) {
  const Widening to{codes, bits, model.width()};
  Transformer wide{.word_embedding = to.reading(model.word_embedding),
                   .layers = model.layers,
                   .output = to.reading(model.output),
                   .output_bias = model.output_bias};
  for (const auto& [name, block] : model.layout.blocks())
    wide.layout.add(name, to.start_of(block.end()) - to.start_of(block.begin));
  for (Layer& layer : wide.layers) {
    for (Head& head : layer.heads) {
      const std::size_t copies = reads_a_code(head, codes) ? bits : 1;
      head.query = to.reading(head.query, copies);
      head.key = to.reading(head.key, copies);
      head.value = to.reading(head.value);
      head.output = to.writing(head.output);
    }
    layer.feed_forward.w1 = to.reading(layer.feed_forward.w1);
    layer.feed_forward.w2 = to.writing(layer.feed_forward.w2);
  }
  return wide;
}

Trace encode_with_codes(const Transformer& model, const RealVector& tokens, Position position,
                        const NumberSystem& numbers, const Codes& codes) {
  require_codes(model, codes, numbers);
  const Widening to{codes, static_cast<std::size_t>(numbers.precision()), model.width()};
  const auto a = operations_in(numbers);
  const auto embedding_at = [&](Position j) {
    return embedded(*a, model, word_vector(model, tokens[j - 1]), j, tokens.size());
  };
  std::vector<RealVector> inputs;
  for (Position j = 1; j <= tokens.size(); ++j) inputs.push_back(to.with_bits(embedding_at(j)));
  Trace trace = run_pass(widened(model, codes, to.bits), numbers, {.only = position - 1},
                         inputs)[position - 1];

  trace.layout = model.layout;
  trace.embedding = embedding_at(position);
  for (LayerTrace& layer : trace.layers) {
    to.narrow(layer.after_attention, trace.embedding);
    to.narrow(layer.after_feed_forward, trace.embedding);
  }
  forget_coded_vectors(trace, model, codes);
  return trace;
}

void forget_coded_vectors(Trace& trace, const Transformer& model, const Codes& codes) {
  for (std::size_t l = 0; l < model.layers.size(); ++l) {
    for (std::size_t h = 0; h < model.layers[l].heads.size(); ++h) {
      HeadTrace& vectors = trace.layers[l].heads[h];
      if (reads_a_code(model.layers[l].heads[h], codes)) vectors.query = vectors.key = RealVector();
    }
  }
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
