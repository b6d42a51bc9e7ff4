#include "prove/search/word_shrinking.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "lib/number/formula/node.hpp"

namespace lemmacheck::detail {
namespace {

// Shrinking runs at most so many positions in all.
constexpr std::size_t most_positions_in_shrinking = 40'000;

// The same case without that many positions after `kept`. Whatever named one of them names the one
// before.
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

}  // namespace

Counterexample shrunk(Counterexample values, const Inputs& inputs,
                      const std::function<bool(const Counterexample&)>& fails) {
  std::size_t spent = 0;
  const auto take_if_it_fails = [&](const Counterexample& smaller) {
    spent += length_of(smaller, inputs);
    const bool is_taken = spent <= most_positions_in_shrinking && fails(smaller);
    if (is_taken) values = smaller;
    return is_taken;
  };
  for (std::size_t count = std::bit_floor(length_of(values, inputs)); count > 0; count /= 2) {
    for (std::size_t end = length_of(values, inputs);
         end >= count && spent <= most_positions_in_shrinking; end -= count) {
      if (length_of(values, inputs) > count &&
          take_if_it_fails(without(values, inputs, end - count, count)))
        continue;
      if (length_of(values, inputs) > 4 * long_length && end + count < length_of(values, inputs))
        break;
    }
  }
  for (std::size_t k = 0; const Input& input : numbers_among(inputs)) {
    const bool is_lowered = input.role == Input::count || input.role == Input::token;
    for (std::size_t less = is_lowered ? std::bit_floor(as_count(values.values[k])) : 0; less > 0;
         less /= 2) {
      Counterexample lower = values;
      lower.values[k] -= less;
      if (lower.values[k] >= 0) take_if_it_fails(lower);
    }
    ++k;
  }
  for (std::size_t w = 0; const Input& input : words_among(inputs)) {
    const Real least = input.kind.least();
    for (std::size_t j = 0; j < values.words[w].size() && spent <= most_positions_in_shrinking;
         ++j) {
      Counterexample lower = values;
      if (!is_same_formula(std::exchange(lower.words[w][j], least), least)) take_if_it_fails(lower);
    }
    ++w;
  }
  return values;
}

}  // namespace lemmacheck::detail
