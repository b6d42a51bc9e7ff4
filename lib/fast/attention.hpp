#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "lib/fast/key_index.hpp"
#include "lib/fast/loaded_weights.hpp"
#include "lib/transformer/trace.hpp"
#include "lib/transformer/transformer.hpp"

namespace lemmacheck::detail {

template <Arithmetic A>
RealVector decode_all(std::span<const typename A::Value> x, const A& a) {
  RealVector decoded(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (x[i] != typename A::Value{}) decoded[i] = a.decode(x[i]);
  }
  return decoded;
}

template <class Value>
void append_nonzeros(std::vector<Weighted<Value>>& sparse, std::span<const Value> x) {
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (x[i] != Value{}) sparse.push_back({i, x[i]});
  }
}

/// Turns scores into attention weights. Returns false if the weights are 0/0.
template <Arithmetic A>
bool to_weights(const A& a, std::vector<Weighted<typename A::Value>>& keys) {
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

/// The keys and values of one head, at the positions so far.
template <Arithmetic A>
class KeyValueCache {
 public:
  using Value = typename A::Value;

  KeyValueCache(const Head& head, std::size_t positions, const A& a)
      : k_(head.key, a),
        v_(head.value, a),
        keys_(a, head.key.rows(), positions),
        key_(head.key.rows()),
        value_(head.value.rows()) {
    ends_.reserve(positions + 1);
    values_.reserve(positions);
  }

  void clear() {
    keys_.clear();
    values_.clear();
    ends_.resize(1);
  }

  void remember(const A& a, std::span<const Value> x) {
    k_.multiply(a, x, key_);
    v_.multiply(a, x, value_);
    keys_.append(key_);
    append_nonzeros<Value>(values_, value_);
    ends_.push_back(values_.size());
    has_answer_ = false;
  }

  /// attended ← the weighted values, folded in position order. Returns false on 0/0.
  bool attend(const A& a, std::span<const Value> query, std::span<Value> attended) {
    if (has_answer_ && std::ranges::equal(query, last_query_)) {
      std::ranges::copy(last_answer_, attended.begin());
      return true;
    }
    keys_.score(a, query, weights_);
    if (!to_weights(a, weights_)) return false;
    for (Value& sum : attended) sum = Value{};
    for (const auto& [j, weight] : weights_) {
      for (std::size_t v = ends_[j]; v < ends_[j + 1]; ++v) {
        Value& sum = attended[values_[v].index];
        sum = a.add(sum, a.multiply(weight, values_[v].weight));
      }
    }
    has_answer_ = weights_.size() > 1;  // worth keeping, as for uniform attention
    if (has_answer_) {
      last_query_.assign(query.begin(), query.end());
      last_answer_.assign(attended.begin(), attended.end());
    }
    return true;
  }

  /// The key and the value of the state x.
  HeadTrace trace(const A& a, std::span<const Value> x) {
    k_.multiply(a, x, key_);
    v_.multiply(a, x, value_);
    return {.key = decode_all(key_, a), .value = decode_all(value_, a)};
  }

 private:
  LoadedMatrix<A, true> k_;
  LoadedMatrix<A> v_;
  KeyIndex<A> keys_;
  std::vector<Weighted<Value>> values_;  // their nonzero coordinates, position after position
  std::vector<std::size_t> ends_{0};
  std::vector<Value> key_, value_, last_query_, last_answer_;
  bool has_answer_ = false;
  std::vector<Weighted<Value>> weights_;
};

/// The heads of one layer and their output projection.
template <Arithmetic A>
class LoadedAttention {
 public:
  using Value = typename A::Value;

  LoadedAttention(const Transformer& model, std::size_t layer, const A& a)
      : layer_(layer), o_(projection(model, layer), a) {
    const Head* previous = nullptr;
    for (const Head& head : model.layers[layer].heads) {
      const bool shares_cache =
          previous != nullptr && previous->key == head.key && previous->value == head.value;
      if (!shares_cache) caches_.emplace_back(head, model.positional.positions(), a);
      heads_.push_back({{head.query, a},
                        std::vector<Value>(head.query.rows()),
                        caches_.size() - 1,
                        {attended_.size(), head.value.rows()}});
      attended_.resize(heads_.back().attended.end());
      previous = &head;
    }
  }

  void clear() {
    for (auto& cache : caches_) cache.clear();
  }

  void remember(const A& a, std::span<const Value> x) {
    for (auto& cache : caches_) cache.remember(a, x);
  }

  bool has_heads() const { return !heads_.empty(); }

  /// (a_1, …, a_H), over the positions remembered so far.
  const std::vector<Value>& attend(const A& a, Position position, std::span<const Value> x,
                                   LayerTrace* trace) {
    for (std::size_t h = 0; h < heads_.size(); ++h) {
      LoadedHead& head = heads_[h];
      const std::span<Value> attended(attended_.data() + head.attended.begin, head.attended.size);
      head.q.multiply(a, x, head.query);
      if (!caches_[head.cache].attend(a, head.query, attended))
        throw UndefinedSoftmax(position, layer_ + 1, h + 1);
      if (trace == nullptr) continue;
      HeadTrace& traced = trace->heads.emplace_back(caches_[head.cache].trace(a, x));
      traced.query = decode_all(head.query, a);
      traced.attended = decode_all(attended, a);
    }
    return attended_;
  }

  /// x ← x + O·(what `attend` last gave).
  void add_attended(const A& a, std::span<Value> x) const { o_.add_product(a, attended_, x); }

 private:
  struct LoadedHead {
    LoadedMatrix<A, true> q;
    std::vector<Value> query;
    std::size_t cache;
    Block attended;
  };

  // O is one matrix, so each coordinate folds over all heads before it meets the residual.
  static Matrix projection(const Transformer& model, std::size_t layer) {
    Matrix o(model.width(), 0);
    for (const Head& head : model.layers[layer].heads) {
      o.grow(0, head.output.columns());
      o.add(0, o.columns() - head.output.columns(), head.output);
    }
    return o;
  }

  std::size_t layer_;
  std::vector<KeyValueCache<A>> caches_;
  std::vector<LoadedHead> heads_;
  LoadedMatrix<A> o_;
  std::vector<Value> attended_;
};

}  // namespace lemmacheck::detail
