#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "lib/fast/loaded_weights.hpp"
#include "lib/fast/sign_queries.hpp"

// The fast engine's keys. A query skips only those keys whose attention weight is provably 0.
//
// Keys are strings of digits, as in code_table.hpp. Given a query, a search over such strings folds
// the score exactly as (11) does. Rounding and saturation are monotone, so the search can drop a
// prefix that would not reach a useful score even with the best digit at every later place. The
// strings that remain are looked up in a hash table. For the keys of Lemma B.5 one string remains,
// so a query costs the same at any length.
//
// If too many strings remain, every key is scored. Once a coordinate takes a fifth value, the index
// becomes an ordinary list of keys.

namespace lemmacheck::detail {

/// One entry of a sparse vector, such as a key's index with its score.
template <class Value>
struct Weighted {
  std::size_t index;
  Value weight;
};

template <Arithmetic A>
class KeyIndex {
 public:
  using Value = typename A::Value;

  KeyIndex(const A& a, std::size_t key_size, std::size_t capacity)
      : places_(key_size),
        code_((key_size + digits_per_word - 1) / digits_per_word),
        latest_code_(code_),
        codes_(code_.size(), capacity) {
    branches_.reserve(key_size);
    if constexpr (SoftmaxArithmetic<A>) {
      // ln 2 < 0.7, so exp(x) < 2^-s / 2 rounds to 0 for x ≤ −0.7·(s + 1).
      const int s = a.precision();
      least_useful_ =
          a.encode(round_down(Rational(-7 * (s + 1), 10), s) + Rational::power_of_two(-s));
    }
  }

  void clear() {
    for (Place& place : places_) place.count = 0;
    codes_.clear();
    list_.clear();
  }

  void append(std::span<const Value> key) {
    if (list_.empty()) {
      if (encode(key)) {
        codes_.append(latest_code_);
        return;
      }
      turn_into_list();
    }
    list_.insert(list_.end(), key.begin(), key.end());
  }

  /// ⟨query, key⟩, in position order, for at least every key with a nonzero attention weight.
  void score(const A& a, std::span<const Value> query, std::vector<Weighted<Value>>& scores) {
    scores.clear();
    if (!list_.empty()) return score_list(a, query, scores);
    if constexpr (std::is_integral_v<Value>) {
      if (score_by_signs(a, query, scores)) return;
    }
    prepare(a, query);
    // Hardmax looks for the best possible score, which no cached key need have.
    if (!search(a, scores) || (!SoftmaxArithmetic<A> && scores.empty()))
      return score_all(a, scores);
    if (scores.size() > 1) std::ranges::sort(scores, {}, &Weighted<Value>::index);
  }

 private:
  using Place = KeyPlace<Value>;

  // Digits of a place that the search has yet to try.
  struct Branch {
    std::size_t place;
    unsigned digits;
    Value fold_before;
  };

  // Sets latest_code_. Returns false if a coordinate has a fifth value.
  bool encode(std::span<const Value> key) {
    for (std::size_t i = 0; i < places_.size(); ++i) {
      Place& place = places_[i];
      // Keys are often counters, so most digits are those of the key before.
      if (place.count > 0 && place.latest == key[i]) continue;
      unsigned equal = place.digits_where([&](std::size_t d) { return place.values[d] == key[i]; });
      if (equal == 0) [[unlikely]] {
        if (place.count == digit_base) return false;
        if (place.count == 0) place.values.fill(key[i]);
        place.values[place.count] = key[i];
        equal = 1U << place.count++;
        sign_queries_.forget();
      }
      const auto digit = static_cast<std::uint64_t>(std::countr_zero(equal));
      set_digit(latest_code_, i, digit);
      place.latest = key[i];
    }
    return true;
  }

  // Returns false if the short cut does not apply.
  bool score_by_signs(InLoop<A> a, std::span<const Value> query,
                      std::vector<Weighted<Value>>& scores) {
    const std::optional<Value> score = sign_queries_.best_score(
        query, places_, {Value{1} << a.precision(), a.largest(), least_useful_}, code_);
    if (!score) return false;
    codes_.for_each_equal(code_, [&](std::size_t j) { scores.push_back({j, *score}); });
    std::ranges::reverse(scores);
    return true;
  }

  void turn_into_list() {
    for (std::size_t j = 0; j < codes_.size(); ++j) {
      for (std::size_t i = 0; i < places_.size(); ++i)
        list_.push_back(places_[i].values[digit_of(codes_.at(j), i)]);
    }
  }

  void score_list(InLoop<A> a, std::span<const Value> query,
                  std::vector<Weighted<Value>>& scores) const {
    for (auto key = list_.begin(); key != list_.end();) {
      Value fold{};
      for (const Value& q : query) fold = a.add(fold, a.multiply(q, *key++));
      scores.push_back({scores.size(), std::move(fold)});
    }
  }

  // Sets each place's products and what it needs, from the last place backwards.
  void prepare(InLoop<A> a, std::span<const Value> query) {
    Value needed = least_useful_;
    for (std::size_t i = places_.size(); i-- > 0;) {
      Place& place = places_[i];
      place.products[0] = a.multiply(query[i], place.values[0]);
      Value best = place.products[0];
      place.products[1] = place.count == 1 ? best : a.multiply(query[i], place.values[1]);
      best = std::max(best, place.products[1]);
      for (std::size_t d = 2; d < place.count; ++d) {
        place.products[d] = a.multiply(query[i], place.values[d]);
        best = std::max(best, place.products[d]);
      }
      place.needed = needed;
      if constexpr (SoftmaxArithmetic<A>) {
        // Any fold meets a need of −B or less, and none meets a need above B, so those needs stay.
        // For a need n between them, [x + best] ≥ n holds exactly if x ≥ n − best.
        if (needed > -a.largest() && needed <= a.largest()) needed = needed - best;
      } else {
        needed = needed - best;
      }
    }
    // Under hardmax only the best possible score is useful, and −needed is now that score.
    if constexpr (!SoftmaxArithmetic<A>) {
      for (Place& place : places_) place.needed = place.needed - needed;
    }
  }

  // Depth first. Returns false once it has cost more than scoring every key would.
  bool search(const A& a, std::vector<Weighted<Value>>& scores) {
    branches_.clear();
    Branch next{0, ~0U, Value{}};
    for (std::size_t descents = 0; descents <= codes_.size(); ++descents) {
      Value fold = next.fold_before;
      if (descend(a, next.place, next.digits, fold)) {
        codes_.for_each_equal(code_, [&](std::size_t j) { scores.push_back({j, fold}); });
      }
      if (branches_.empty()) return true;
      next = std::move(branches_.back());
      branches_.pop_back();
    }
    return false;
  }

  // Completes code_ from place `first` on with the lowest useful digits, and notes the other useful
  // ones as branches. Only `allowed` digits count at `first`. Returns false at a dead end.
  bool descend(InLoop<A> a, std::size_t first, unsigned allowed, Value& result) {
    Value fold = result;
    for (std::size_t i = first; i < places_.size(); ++i, allowed = ~0U) {
      const Place& place = places_[i];
      const unsigned useful = allowed & place.digits_where([&](std::size_t d) {
        return a.add(fold, place.products[d]) >= place.needed;
      });
      if (useful == 0) return false;
      if (const unsigned others = useful & (useful - 1); others != 0)
        branches_.push_back({i, others, fold});
      const auto digit = static_cast<std::uint64_t>(std::countr_zero(useful));
      set_digit(code_, i, digit);
      fold = a.add(fold, place.products[digit]);
    }
    result = std::move(fold);
    return true;
  }

  void score_all(const A& a, std::vector<Weighted<Value>>& scores) const {
    scores.clear();
    for (std::size_t j = 0; j < codes_.size(); ++j) {
      Value fold{};
      for (std::size_t i = 0; i < places_.size(); ++i)
        fold = a.add(fold, places_[i].products[digit_of(codes_.at(j), i)]);
      scores.push_back({j, std::move(fold)});
    }
  }

  Value least_useful_{};
  std::vector<Place> places_;
  std::vector<std::uint64_t> code_;  // the string that the search is at
  std::vector<std::uint64_t> latest_code_;
  CodeTable codes_;
  std::vector<Branch> branches_;
  SignQueries<Value> sign_queries_;
  std::vector<Value> list_;  // every key, once they are too varied to index
};

}  // namespace lemmacheck::detail
