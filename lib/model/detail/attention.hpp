#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "lib/model/detail/key_cache.hpp"
#include "lib/model/detail/loaded_weights.hpp"
#include "lib/model/trace.hpp"
#include "lib/model/transformer.hpp"

namespace lemmacheck::detail {

template <OrderedArithmetic A>
Vector decode_all(std::span<const typename A::Value> x, const A& a) {
  Vector decoded;
  decoded.reserve(x.size());
  for (const auto& value : x) decoded.push_back(a.decode(value));
  return decoded;
}

/// Turns scores into attention weights. Returns false if the weights are 0/0.
template <OrderedArithmetic A>
bool normalise(const A& a, std::vector<Weighted<typename A::Value>>& keys) {
  using Value = typename A::Value;
  using Key = Weighted<Value>;
  if constexpr (SoftmaxArithmetic<A>) {
    // (1): [[exp x_j] / sum([exp x])]. The maximum is not subtracted first.
    for (Key& key : keys) key.weight = a.exp(key.weight);
  } else {
    // (2): equal weight on the best scores.
    const Value best = std::ranges::max(keys, {}, &Key::weight).weight;
    for (Key& key : keys) key.weight = a.encode(key.weight == best ? 1 : 0);
  }
  std::erase_if(keys, [](const Key& key) { return key.weight == Value{}; });
  Value total{};
  for (const Key& key : keys) total = a.add(total, key.weight);
  for (Key& key : keys) key.weight = a.divide(key.weight, total);
  return !keys.empty();
}

/// One head in an arithmetic, with its key-value cache.
template <OrderedArithmetic A>
class LoadedHead {
 public:
  using Value = typename A::Value;

  LoadedHead(const Head& head, const A& a)
      : q_(head.query, a),
        k_(head.key, a),
        v_(head.value, a),
        keys_(head.key.rows(), a),
        query_(head.query.rows()),
        key_(head.key.rows()),
        value_(head.value.rows()) {}

  std::size_t value_size() const { return value_.size(); }

  /// Caches the key and the value of the next position.
  void remember(const A& a, std::span<const Value> x) {
    k_.multiply(a, x, key_);
    v_.multiply(a, x, value_);
    keys_.append(key_);
    values_.insert(values_.end(), value_.begin(), value_.end());
  }

  /// attended ← the weighted values, folded in position order. Returns false on 0/0.
  bool attend(const A& a, std::span<const Value> x, std::span<Value> attended) {
    q_.multiply(a, x, query_);
    keys_.score(a, query_, weights_);
    if (!normalise(a, weights_)) return false;
    std::ranges::fill(attended, Value{});
    for (const auto& [j, weight] : weights_) {
      for (std::size_t i = 0; i < attended.size(); ++i) {
        attended[i] = a.add(attended[i], a.multiply(weight, values_[j * attended.size() + i]));
      }
    }
    return true;
  }

  HeadTrace trace(const A& a, std::span<const Value> attended) const {
    return {decode_all(query_, a), decode_all(key_, a), decode_all(value_, a),
            decode_all(attended, a)};
  }

 private:
  LoadedMatrix<A> q_, k_, v_;
  KeyList<A> keys_;
  std::vector<Value> values_;
  std::vector<Value> query_, key_, value_;  // of the latest position
  std::vector<Weighted<Value>> weights_;
};

/// The heads of one layer and their output projection.
template <OrderedArithmetic A>
class LoadedAttention {
 public:
  using Value = typename A::Value;

  LoadedAttention(const Transformer& model, std::size_t layer, const A& a)
      : layer_(layer), o_(projection(model, layer), a) {
    for (const Head& head : model.layers[layer].heads) {
      heads_.emplace_back(head, a);
      attended_.resize(attended_.size() + head.value.rows());
    }
  }

  void remember(const A& a, std::span<const Value> x) {
    for (LoadedHead<A>& head : heads_) head.remember(a, x);
  }

  /// x ← x + O·(a_1, …, a_H), over the positions remembered so far.
  void apply(const A& a, Position position, std::span<Value> x, LayerTrace* trace) {
    std::span<Value> rest = attended_;
    for (std::size_t h = 0; h < heads_.size(); ++h) {
      const std::span<Value> attended = rest.first(heads_[h].value_size());
      if (!heads_[h].attend(a, x, attended)) throw UndefinedSoftmax(position, layer_ + 1, h + 1);
      if (trace != nullptr) trace->heads.push_back(heads_[h].trace(a, attended));
      rest = rest.subspan(attended.size());
    }
    o_.add_product(a, attended_, x);
  }

 private:
  // O is one matrix, so each coordinate folds over all heads before it meets the residual.
  static Matrix projection(const Transformer& model, std::size_t layer) {
    std::vector<Matrix> columns{Matrix(model.width(), 0)};
    for (const Head& head : model.layers[layer].heads) columns.push_back(head.output);
    return block_matrix({columns});
  }

  std::size_t layer_;
  std::vector<LoadedHead<A>> heads_;
  LoadedMatrix<A> o_;
  std::vector<Value> attended_;
};

}  // namespace lemmacheck::detail
