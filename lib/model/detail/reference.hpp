#pragma once

#include <algorithm>

#include "lib/model/detail/pass.hpp"

// The reference pass: Definition A.1, for every architecture. The arithmetic `a` is a Folds, on
// numbers, on a solver's terms or on decision diagrams.

namespace lemmacheck::detail::reference {

template <class A>
using Values = typename A::Values;
template <class A>
using Traces = std::vector<BasicTrace<Values<A>, typename A::Decoded>>;

template <class A>
Values<A> normalised(const A& a, const Norm& norm, const Values<A>& x) {
  if (norm.epsilon < 0) refuse("the ε of a norm is below 0");
  Values<A> whole;
  for (std::size_t p = 0; p < std::max<std::size_t>(norm.projections.size(), 1); ++p) {
    Values<A> y = norm.projections.empty() ? x : a.times(norm.projections[p], x);
    if (y.empty()) continue;
    const auto count = a.constant(y.size());
    if (norm.kind == Norm::layer) {
      const auto mean = a.divide(a.dot(y, Values<A>(y.size(), a.constant(1))), count);
      y = a.add(y, Values<A>(y.size(), a.negate(mean)));
    }
    const auto squares = norm.kind == Norm::euclidean ? a.dot(y, y) : a.divide(a.dot(y, y), count);
    const auto length = a.root(a.add(squares, a.constant(norm.epsilon)));
    if (a.vanishes(length)) throw std::domain_error("a norm of zero, with no ε, is 0/0");
    for (const auto& value : y) whole.push_back(a.divide(value, length));
  }
  if (!norm.gain.empty()) require_size("the gain of a norm", norm.gain.size(), whole.size());
  for (std::size_t i = 0; i < norm.gain.size(); ++i)
    whole[i] = a.multiply(whole[i], a.constant(norm.gain[i]));
  return a.add_bias(whole, norm.bias);
}

template <class A>
Values<A> normalised(const A& a, const std::optional<Norm>& norm, Values<A> x) {
  return norm ? normalised(a, *norm, x) : std::move(x);
}

/// A query, a key or a value.
template <class A>
Values<A> projected(const A& a, const Matrix& w, const VectorMap& map, const Vector& bias,
                    const Values<A>& x) {
  return a.add_bias(map ? a.round(a.apply(map, x)) : a.times(w, x, Values<A>(bias.size())), bias);
}

template <class A>
Values<A> rotated(const A& a, Values<A> x, const RealVector& rotary, Position i) {
  if (2 * rotary.size() > x.size()) refuse("the head is too small for its rotary angles");
  for (std::size_t k = 0; k < rotary.size(); ++k) {
    const auto c = a.constant(cos(i * rotary[k]));
    const auto s = a.constant(sin(i * rotary[k]));
    const Values<A> pair{x[2 * k], x[2 * k + 1]};
    x[2 * k] = a.dot({c, a.negate(s)}, pair);
    x[2 * k + 1] = a.dot({s, c}, pair);
  }
  return x;
}

/// The indices from `first` up to but not including `end`, which index i of n sees.
inline std::pair<std::size_t, std::size_t> visible(Mask mask, std::size_t i, std::size_t n) {
  return {mask == Mask::anticausal            ? i
          : mask == Mask::strictly_anticausal ? i + 1
                                              : 0,
          mask == Mask::causal            ? i + 1
          : mask == Mask::strictly_causal ? i
                                          : n};
}

/// (1) or (2). Empty if they are 0/0.
template <class A>
Values<A> attention_weights(const A& a, Rule rule, const Values<A>& scores) {
  Values<A> weights = rule == Rule::softmax ? a.exponentials(scores) : a.best(scores);
  if (rule == Rule::leftmost_hard || rule == Rule::rightmost_hard) {
    auto is_open = a.constant(1);
    for (std::size_t j = 0; j < weights.size(); ++j) {
      auto& weight = weights[rule == Rule::leftmost_hard ? j : weights.size() - 1 - j];
      weight = a.multiply(weight, is_open);
      is_open = a.add(is_open, a.negate(weight));
    }
  }
  typename A::Value total;
  for (const auto& weight : weights) total = a.add(total, weight);
  if (a.vanishes(total)) return {};
  for (auto& weight : weights) weight = a.divide(weight, total);
  return weights;
}

/// The weight that head h of layer l gives to each index, at index i.
template <class A>
Values<A> weights_at(const A& a, const Head& head, Mask usual, const Traces<A>& at, std::size_t l,
                     std::size_t h, std::size_t i) {
  const auto of = [&](std::size_t j) -> auto& { return at[j].layers[l].heads[h]; };
  const auto [first, end] = visible(head.mask.value_or(usual), i, at.size());
  if (first >= end) return {};
  const auto scale = a.constant(head.scale ? head.scale(at.size()) : Real(1));
  const auto temperature = a.constant(head.temperature);
  Values<A> scores;
  for (std::size_t j = first; j < end; ++j)
    scores.push_back(a.divide(a.multiply(a.dot(of(i).query, of(j).key), scale), temperature));
  Values<A> weights = attention_weights(a, head.rule.value_or(usual_rule(a.numbers)), scores);
  if (weights.empty()) throw UndefinedSoftmax(i + 1, l + 1, h + 1);
  weights.insert(weights.begin(), first, {});
  return weights;
}

template <class A>
Values<A> hidden_units(const A& a, const FeedForward& network, const Values<A>& x) {
  Values<A> units = a.add_bias(a.times(network.w1, x), network.bias);
  for (auto& z : units) z = a.activate(network.activation, z);
  return units;
}

/// FF(x), of `size` coordinates.
template <class A>
Values<A> feed_forward(const A& a, const FeedForward& network, const Values<A>& x,
                       std::size_t size) {
  return a.add_bias(a.times(network.w2, hidden_units(a, network, x), Values<A>(size)),
                    network.output_bias);
}

/// The rest of a layer at one position, once each of its heads has attended.
template <class A>
void finish_layer(const A& a, const Layer& layer, const Values<A>& input,
                  BasicLayerTrace<Values<A>>& trace) {
  auto& [heads, after_attention, after_feed_forward] = trace;
  const std::size_t width = input.size();
  Values<A> update(width);  // O·(a_1, …, a_H) is one fold
  for (std::size_t h = 0; h < heads.size(); ++h)
    update = a.times(layer.heads[h].output, heads[h].attended, std::move(update));
  update = a.add_bias(std::move(update), layer.attention_bias);
  after_attention = normalised(a, layer.after_attention, a.add(std::move(update), input));
  require_size("the vector after attention", after_attention.size(), width);

  const Values<A> x = normalised(a, layer.before_feed_forward, after_attention);
  update =
      layer.map ? a.round(a.apply(layer.map, x)) : feed_forward(a, layer.feed_forward, x, width);
  require_size("the result of the map", update.size(), width);
  if (layer.map) update = a.add_bias(std::move(update), layer.feed_forward.output_bias);
  if (layer.feed_forward_residual) update = a.add(std::move(update), after_attention);
  after_feed_forward = normalised(a, layer.after_feed_forward, std::move(update));
  require_size("the vector after the layer", after_feed_forward.size(), width);
}

template <class A>
Values<A> logits(const A& a, const Transformer& model, const Values<A>& hidden) {
  return a.add_bias(a.times(model.output, normalised(a, model.before_output, hidden)),
                    model.output_bias);
}

/// h^(0) = word + PE(position), in a sequence of that length.
template <class A>
Values<A> embedded(const A& a, const Transformer& model, const Values<A>& word, Position position,
                   std::size_t length) {
  require_size("the word's vector", word.size(), model.width());
  const PositionalTable& table = model.positional;
  Values<A> x = a.round(word);
  for (Coordinate c = table.columns().begin; table.positions() > 0 && c < table.columns().end();
       ++c)
    x[c] = a.add(x[c], a.constant(table.at(position, c)));
  if (model.position_function) x = a.add(x, a.constants(model.position_function(position, length)));
  return x;
}

/// From each position's word to the rest of its trace. The first `known` traces are complete
/// already. Without words, each trace has its embedding.
template <class A>
void forward(const A& a, const Transformer& model, Mask usual, const std::vector<Values<A>>& words,
             Traces<A>& at, std::size_t known = 0) {
  if (!words.empty()) at.resize(words.size());
  const auto at_each_position = [&](std::size_t layer, const auto& step) {
    for (std::size_t i = known; i < at.size(); ++i)
      at_position(i + 1, layer, model.layers.size(), [&] { step(i); });
  };
  at_each_position(0, [&](std::size_t i) {
    if (!words.empty()) at[i].embedding = embedded(a, model, words[i], i + 1, at.size());
    at[i].layers.assign(model.layers.size(), {});
  });

  for (std::size_t l = 0; l < model.layers.size(); ++l) {
    const Layer& layer = model.layers[l];
    const auto input = [&](std::size_t i) -> const Values<A>& {
      return l == 0 ? at[i].embedding : at[i].layers[l - 1].after_feed_forward;
    };
    at_each_position(l + 1, [&](std::size_t i) {
      if (layer.heads.empty()) return;
      const Values<A> x = normalised(a, layer.before_attention, input(i));
      for (const Head& head : layer.heads) {
        auto& [q, k, v, sum] = at[i].layers[l].heads.emplace_back();
        q = rotated(a, projected(a, head.query, head.query_map, head.query_bias, x), head.rotary,
                    i + 1);
        k = rotated(a, projected(a, head.key, head.key_map, head.key_bias, x), head.rotary, i + 1);
        v = projected(a, head.value, head.value_map, head.value_bias, x);
        require_size("a value", v.size(), head.output.columns());
      }
    });
    at_each_position(l + 1, [&](std::size_t i) {
      for (std::size_t h = 0; h < layer.heads.size(); ++h) {
        const Values<A> weights = weights_at(a, layer.heads[h], usual, at, l, h, i);
        Values<A>& sum = at[i].layers[l].heads[h].attended;
        sum.resize(layer.heads[h].output.columns());
        for (std::size_t j = 0; j < weights.size(); ++j) {
          for (std::size_t c = 0; c < sum.size(); ++c)
            a.add_product(sum[c], weights[j], at[j].layers[l].heads[h].value[c]);
        }
      }
      finish_layer(a, layer, input(i), at[i].layers[l]);
    });
  }

  at_each_position(model.layers.size() + 1, [&](std::size_t i) {
    at[i].logits = logits(a, model, at[i].hidden());
    at[i].decoded = a.argmax(at[i].logits);
  });
}

}  // namespace lemmacheck::detail::reference
