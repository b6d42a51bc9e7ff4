#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "lib/model/detail/loaded_weights.hpp"

namespace lemmacheck::detail {

/// A cached key, by its index from 0, with its score or its attention weight.
template <class Value>
struct Weighted {
  std::size_t index;
  Value weight;
};

/// The reference engine's keys, scored one by one.
template <OrderedArithmetic A>
class KeyList {
 public:
  using Value = typename A::Value;

  KeyList(const A& /*a*/, std::size_t key_size, std::size_t capacity)
      : key_size_(key_size), capacity_(capacity) {}

  void clear() {
    keys_.clear();
    count_ = 0;
  }

  void append(std::span<const Value> key) {
    keys_.reserve(capacity_ * key_size_);
    keys_.insert(keys_.end(), key.begin(), key.end());
    ++count_;
  }

  /// ⟨query, key⟩ for every key, in position order.
  void score(InLoop<A> a, std::span<const Value> query,
             std::vector<Weighted<Value>>& scores) const {
    scores.clear();
    for (std::size_t j = 0; j < count_; ++j) {
      Value sum{};
      for (std::size_t i = 0; i < key_size_; ++i) {
        sum = a.add(sum, a.multiply(query[i], keys_[j * key_size_ + i]));
      }
      scores.push_back({j, std::move(sum)});
    }
  }

 private:
  std::size_t key_size_;
  std::size_t capacity_;
  std::size_t count_ = 0;
  std::vector<Value> keys_;
};

}  // namespace lemmacheck::detail
