#include "prove/search/word_shrinking.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "lib/number/formula/node.hpp"

namespace lemmacheck::detail {
namespace {

// Shrinking runs at most so many positions in all.
constexpr std::size_t most_positions_in_shrinking = 40'000;

// The same case without that many positions after `kept`. Whatever pointed to one of them now
// points to the position before them.
Counterexample without(Counterexample values, const Inputs& inputs, std::size_t kept,
                       std::size_t count) {
  const auto moved = [&](const Real& j) {
    return j <= kept ? j : std::max<Real>(std::max<Real>(j - count, kept), 1);
  };
  const Inputs numbers = numbers_among(inputs);
  for (std::size_t k = 0; k < numbers.size(); ++k) {
    if (numbers[k].role == Input::length) values.values[k] -= count;
    if (numbers[k].role == Input::position) values.values[k] = moved(values.values[k]);
  }
  for (std::size_t w = 0; const Input& input : words_among(inputs)) {
    RealVector& word = values.words[w++];
    const auto first = word.begin() + static_cast<std::ptrdiff_t>(kept);
    word.erase(first, first + static_cast<std::ptrdiff_t>(count));
    if (input.kind.entries == WordKind::positions)
      std::ranges::transform(word, word.begin(), moved);
  }
  return values;
}

class WordShrinker {
 public:
  WordShrinker(Counterexample values, const Inputs& inputs,
               const std::function<bool(const Counterexample&)>& fails)
      : values_(std::move(values)), inputs_(inputs), fails_(fails) {}

  Counterexample smallest() && {
    remove_positions();
    lower_counts_and_tokens();
    lower_entries();
    return std::move(values_);
  }

 private:
  std::size_t length() const { return length_of(values_, inputs_); }
  bool has_budget() const { return positions_run_ <= most_positions_in_shrinking; }

  bool take_if_it_fails(const Counterexample& smaller) {
    positions_run_ += length_of(smaller, inputs_);
    const bool is_taken = has_budget() && fails_(smaller);
    if (is_taken) values_ = smaller;
    return is_taken;
  }

  // It removes large blocks first, each from the end of the word towards its start. In a very long
  // word, it gives up on a size once a few blocks have had to stay.
  void remove_positions() {
    for (std::size_t count = std::bit_floor(length()); count > 0; count /= 2) {
      for (std::size_t end = length(); end >= count && has_budget(); end -= count) {
        if (length() > count && take_if_it_fails(without(values_, inputs_, end - count, count)))
          continue;
        if (length() > 4 * long_length && end + count < length()) break;
      }
    }
  }

  void lower_counts_and_tokens() {
    const Inputs numbers = numbers_among(inputs_);
    for (std::size_t k = 0; k < numbers.size(); ++k) {
      if (numbers[k].role != Input::count && numbers[k].role != Input::token) continue;
      for (std::size_t less = std::bit_floor(as_count(values_.values[k])); less > 0; less /= 2) {
        Counterexample lower = values_;
        lower.values[k] -= less;
        if (lower.values[k] >= 0) take_if_it_fails(lower);
      }
    }
  }

  void lower_entries() {
    const Inputs words = words_among(inputs_);
    for (std::size_t w = 0; w < words.size(); ++w) {
      const Real least = words[w].kind.least();
      for (std::size_t j = 0; j < values_.words[w].size() && has_budget(); ++j) {
        if (is_same_formula(values_.words[w][j], least)) continue;
        Counterexample lower = values_;
        lower.words[w][j] = least;
        take_if_it_fails(lower);
      }
    }
  }

  Counterexample values_;
  const Inputs& inputs_;
  const std::function<bool(const Counterexample&)>& fails_;
  std::size_t positions_run_ = 0;
};

}  // namespace

Counterexample shrunk(Counterexample values, const Inputs& inputs,
                      const std::function<bool(const Counterexample&)>& fails) {
  return WordShrinker(std::move(values), inputs, fails).smallest();
}

}  // namespace lemmacheck::detail
