#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "lib/fast/code_table.hpp"

// A short cut for a query whose coordinates are all −1 or 1, as in Lemma B.5. Values here are the
// machine integers that stand for elements of F_s.
//
// The best string has, at each place, the digit with the largest product. If its fold stays within
// ±B, nothing saturates, and its score is the exact sum of those products. Any other string has a
// worse digit somewhere, and there are two cases:
//
//   - Its fold never saturates at −B. Then it scores at most that sum minus the lead, which is the
//     least gap between a best product and a second best.
//   - Its fold does saturate at −B. The later places then add at most the sum minus the lowest fold
//     of the best string, so it scores at most −B + sum − lowest.
//
// If both bounds are too low to give a weight, only keys that equal the best string matter. This
// halves the instructions that decoding a circuit takes.

namespace lemmacheck::detail {

template <class Value>
class SignQueries {
 public:
  /// The arithmetic's 1 and B, and the least score whose exponential may not round to 0.
  struct Limits {
    Value one;
    Value largest;
    Value least_useful;
  };

  /// Call this whenever a place takes a new value.
  void forget() { chunks_.clear(); }

  /// If only the best string can matter, this writes it to `code` and returns its score.
  std::optional<Value> best_score(std::span<const Value> query,
                                  std::span<const KeyPlace<Value>> places, Limits limits,
                                  std::vector<std::uint64_t>& code) {
    if (chunks_.empty())
      chunks_.resize((places.size() + chunk_size - 1) / chunk_size * sign_patterns);
    Stretch whole{.lead = 2 * limits.largest};
    for (std::size_t first = 0; first < query.size(); first += chunk_size) {
      unsigned signs = 0;
      Value is_no_sign = 0;
#pragma GCC unroll 4
      for (std::size_t i = 0; i < chunk_size; ++i) {
        const Value q = query[std::min(first + i, query.size() - 1)];
        signs |= static_cast<unsigned>(q > 0) << i;
        is_no_sign |= (q + limits.one) & ~(2 * limits.one);  // q + 1 is 0 or 2 only for a sign
      }
      if (is_no_sign != 0) return {};

      std::optional<Stretch>& chunk = chunks_[first / chunk_size * sign_patterns + signs];
      if (!chunk) chunk = best_chunk(places, first, signs, limits.largest);
      if (first % digits_per_word == 0) whole.digits = 0;
      whole.append(*chunk);
      if (whole.saturates(limits.largest)) return {};
      code[first / digits_per_word] = whole.digits;
    }

    const bool other_is_near = whole.lead <= std::max<Value>(whole.sum - limits.least_useful, 0);
    const bool other_may_recover = whole.sum - whole.lowest >= limits.least_useful + limits.largest;
    if (other_is_near || other_may_recover) return {};
    return whole.sum;
  }

 private:
  // The best digits of so many places are worked out once for each pattern of signs, and kept.
  static constexpr std::size_t chunk_size = 4;
  static constexpr std::size_t sign_patterns = 1U << chunk_size;

  // The best digits over a run of places.
  struct Stretch {
    Value sum{};
    Value lowest{};  // of the folds on the way
    Value highest{};
    Value lead{};
    std::uint64_t digits = 0;

    void append(const Stretch& next) {
      lowest = std::min(lowest, sum + next.lowest);
      highest = std::max(highest, sum + next.highest);
      sum += next.sum;
      lead = std::min(lead, next.lead);
      digits |= next.digits;
    }
    bool saturates(Value largest) const { return lowest < -largest || highest > largest; }
  };

  static Stretch best_digit(const KeyPlace<Value>& place, std::size_t index, Value sign,
                            Value largest) {
    std::size_t best = 0;
    for (std::size_t d = 1; d < place.count; ++d) {
      if (sign * place.values[d] > sign * place.values[best]) best = d;
    }
    const Value product = sign * place.values[best];
    Value lead = 2 * largest;
    for (std::size_t d = 0; d < place.count; ++d) {
      if (d != best) lead = std::min(lead, product - sign * place.values[d]);
    }
    return {product, product, product, lead, std::uint64_t{best} << shift_of_digit(index)};
  }

  // A chunk that saturates on its own gets the lead 0, so that the short cut is not taken.
  static Stretch best_chunk(std::span<const KeyPlace<Value>> places, std::size_t first,
                            unsigned signs, Value largest) {
    Stretch chunk{.lead = 2 * largest};
    for (std::size_t i = first; i < std::min(first + chunk_size, places.size()); ++i) {
      const bool is_positive = (signs >> (i - first)) % 2 == 1;
      chunk.append(best_digit(places[i], i, is_positive ? 1 : -1, largest));
      if (chunk.saturates(largest)) return {};
    }
    return chunk;
  }

  std::vector<std::optional<Stretch>> chunks_;
};

}  // namespace lemmacheck::detail
