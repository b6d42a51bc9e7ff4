#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "lib/fast/code_table.hpp"
#include "lib/fast/loaded_weights.hpp"

// The fast engine's keys. It leaves out only those whose attention weight is provably 0.
//
// While each coordinate has taken at most four values, a key is a string of base-4 digits. Given a
// query, a search over digit strings folds the score exactly as (11) does. Rounding and saturation
// are monotone, so it can drop a prefix that would not reach a useful score even with the best
// digit at every later place. The strings that remain are looked up in a hash table. For the keys
// of Lemma B.5 one string remains, so a query costs the same at any length.
//
// A query of signs has a short cut, which shows in one pass that only its best string can remain.
// If too many remain, every key is scored. A fifth value turns the index into a plain list.

namespace lemmacheck::detail {

/// A cached key, by its index from 0, with its score or its attention weight.
template <class Value>
struct Weighted {
  std::size_t index;
  Value weight;
};

template <OrderedArithmetic A>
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
    if (list_.empty() && encode(key)) return codes_.append(latest_code_);
    if (list_.empty()) turn_into_list();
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
  static constexpr std::size_t base = 4;
  static constexpr std::size_t digits_per_word = 32;

  // One coordinate of the keys.
  struct Place {
    std::size_t count = 0;
    std::array<Value, base> values{};  // those past `count` repeat the first
    Value latest{};                    // in the key that came last
    // For the current query:
    std::array<Value, base> products{};
    Value needed{};  // the least fold, after this place, from which a useful score can be reached

    // One bit for each digit that passes. Two are always tried, so that no branch depends on data.
    template <class Test>
    unsigned digits_where(Test test) const {
      unsigned digits = static_cast<unsigned>(test(0)) | static_cast<unsigned>(test(1)) << 1U;
      for (std::size_t d = 2; d < count; ++d) digits |= static_cast<unsigned>(test(d)) << d;
      return digits & ((1U << count) - 1);
    }
  };

  // The best digits for a query of signs, over some places: the sum of their products, the range
  // of its folds, and the least by which another digit loses.
  struct Best {
    Value sum{}, lowest{}, highest{}, lead{};
    std::uint64_t digits = 0;
  };
  static constexpr std::size_t chunk = 4;  // places whose Best is kept, for each pattern of signs

  // Digits of a place that the search has yet to try.
  struct Branch {
    std::size_t place;
    unsigned digits;
    Value fold_before;
  };

  static std::size_t digit_of(CodeTable::Code code, std::size_t i) {
    return code[i / digits_per_word] >> 2 * (i % digits_per_word) & 3U;
  }

  static void set_digit(std::vector<std::uint64_t>& code, std::size_t i, std::uint64_t digit) {
    const std::size_t shift = 2 * (i % digits_per_word);
    std::uint64_t& word = code[i / digits_per_word];
    word = (word & ~(std::uint64_t{3} << shift)) | digit << shift;
  }

  // Sets latest_code_. Returns false if a coordinate has a fifth value.
  bool encode(std::span<const Value> key) {
    for (std::size_t i = 0; i < places_.size(); ++i) {
      Place& place = places_[i];
      if (place.count > 0 && place.latest == key[i]) continue;  // as most are, in a counter
      unsigned equal = place.digits_where([&](std::size_t d) { return place.values[d] == key[i]; });
      if (equal == 0) [[unlikely]] {
        if (place.count == base) return false;
        if (place.count == 0) place.values.fill(key[i]);
        place.values[place.count] = key[i];
        equal = 1U << place.count++;
        best_.clear();
      }
      const auto digit = static_cast<std::uint64_t>(std::countr_zero(equal));
      set_digit(latest_code_, i, digit);
      place.latest = key[i];
    }
    return true;
  }

  static Best none(const A& a) { return {0, 0, 0, 2 * a.largest()}; }

  // Returns false if the fold leaves ±B.
  static bool extend(Best& whole, const Best& part, Value largest) {
    whole = {whole.sum + part.sum, std::min(whole.lowest, whole.sum + part.lowest),
             std::max(whole.highest, whole.sum + part.highest), std::min(whole.lead, part.lead),
             whole.digits | part.digits};
    return whole.lowest >= -largest && whole.highest <= largest;
  }

  Best best_of(const A& a, std::size_t first, unsigned signs) const {
    Best whole = none(a);
    for (std::size_t i = first; i < std::min(first + chunk, places_.size()); ++i, signs /= 2) {
      std::array<std::pair<Value, std::uint64_t>, base> ranked{};
      const std::size_t count = places_[i].count;
      for (std::size_t d = 0; d < base; ++d)
        ranked[d] = {d >= count       ? -a.largest() - 1
                     : signs % 2 == 1 ? places_[i].values[d]
                                      : -places_[i].values[d],
                     d};
      std::ranges::sort(ranked, std::greater());
      const auto [product, digit] = ranked[0];
      const Value lead = count == 1 ? whole.lead : product - ranked[1].first;
      if (!extend(whole, {product, product, product, lead, digit << 2 * (i % digits_per_word)},
                  a.largest()))
        return {};  // a lead of 0 settles nothing
    }
    return whole;
  }

  // Let the best string's fold stay within ±B, so that it is the plain sum. Another string loses
  // at least the least lead, and can win that back only by saturating at −B, which leaves it at
  // most −B + sum − the lowest fold. Returns false unless both are too low to be useful.
  bool score_by_signs(InLoop<A> a, std::span<const Value> query,
                      std::vector<Weighted<Value>>& scores) {
    if (best_.empty()) best_.resize((places_.size() + chunk - 1) / chunk << chunk);
    const Value one = Value{1} << a.precision();
    Best whole = none(a);
    for (std::size_t first = 0; first < query.size(); first += chunk) {
      unsigned signs = 0;
      Value others = 0;
#pragma GCC unroll 4
      for (std::size_t i = 0; i < chunk; ++i) {
        const Value q = query[std::min(first + i, query.size() - 1)];
        signs |= static_cast<unsigned>(q > 0) << i;
        others |= (q + one) & ~(2 * one);  // 0 only at −1 and 1
      }
      if (others != 0) return false;
      std::optional<Best>& part = best_[first / chunk << chunk | signs];
      if (!part) part = best_of(a, first, signs);
      if (first % digits_per_word == 0) whole.digits = 0;
      if (!extend(whole, *part, a.largest())) return false;
      code_[first / digits_per_word] = whole.digits;
    }
    const auto [sum, lowest, highest, lead, digits] = whole;
    if (lead <= std::max<Value>(sum - least_useful_, 0) ||
        sum - lowest >= least_useful_ + a.largest())
      return false;
    codes_.for_each_equal(code_, [&](std::size_t j) { scores.push_back({j, sum}); });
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

  void prepare(InLoop<A> a, std::span<const Value> query) {
    Value needed = least_useful_;
    for (std::size_t i = places_.size(); i-- > 0;) {
      Place& place = places_[i];
      Value best = place.products[0] = a.multiply(query[i], place.values[0]);
      place.products[1] = place.count == 1 ? best : a.multiply(query[i], place.values[1]);
      best = std::max(best, place.products[1]);
      for (std::size_t d = 2; d < place.count; ++d) {
        place.products[d] = a.multiply(query[i], place.values[d]);
        best = std::max(best, place.products[d]);
      }
      place.needed = needed;
      if constexpr (SoftmaxArithmetic<A>) {
        // Every fold reaches −B and none passes B. Between them, [x + best] ≥ n means x ≥ n − best.
        if (needed > -a.largest() && needed <= a.largest()) needed = needed - best;
      } else {
        needed = needed - best;
      }
    }
    if constexpr (!SoftmaxArithmetic<A>) {  // −needed is now the best possible score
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
  std::vector<std::uint64_t> code_, latest_code_;
  CodeTable codes_;
  std::vector<Branch> branches_;
  std::vector<std::optional<Best>> best_;  // emptied when a place gets a new value
  std::vector<Value> list_;                // every key, once they are too varied to index
};

}  // namespace lemmacheck::detail
