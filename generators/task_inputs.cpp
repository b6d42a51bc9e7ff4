#include <algorithm>
#include <numeric>

#include "generators/detail/require_range.hpp"
#include "generators/detail/structural.hpp"
#include "generators/integers.hpp"
#include "generators/tasks.hpp"

namespace lemmacheck::gen {
namespace {

using detail::Dice;

// Zero is a valid symbol at every place of these inputs.
std::vector<Word> with_a_zero(const Word& x) {
  std::vector<Word> candidates;
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (x[i] != 0) candidates.emplace_back(x)[i] = 0;
  }
  return candidates;
}

Word shuffled(Dice& dice, std::size_t count) {
  Word order(count);
  std::iota(order.begin(), order.end(), 0);
  dice.shuffle(order);
  return order;
}

}  // namespace

rc::Gen<Word> word_problem_input(std::size_t permutations) {
  return detail::structural<Word>(
      [=](Dice& dice) {
        Word x;
        for (std::size_t k = 0; k < permutations; ++k) {
          for (const Symbol image : shuffled(dice, 5)) x.push_back(image);
        }
        return x;
      },
      [](const Word& x) {  // one permutation becomes the identity
        std::vector<Word> candidates;
        for (std::ptrdiff_t first = 0; first < std::ssize(x); first += 5) {
          const auto begin = candidates.emplace_back(x).begin() + first;
          std::sort(begin, begin + 5);
        }
        std::erase(candidates, x);
        return candidates;
      });
}

rc::Gen<Word> connectivity_input(std::size_t vertices) {
  return detail::structural<Word>(
      [=](Dice& dice) {
        detail::require_range(Range{1, vertices}, "vertices");
        // Near one edge for each vertex, both answers are common. A path through every vertex
        // needs all of the graph's rounds.
        const bool is_path = dice.one_in(4);
        Word place = shuffled(dice, vertices);
        std::iter_swap(place.begin(), std::ranges::min_element(place));
        std::iter_swap(place.end() - 1, std::ranges::max_element(place));
        Word x;
        for (std::size_t i = 0; i < vertices; ++i) {
          for (std::size_t j = i + 1; j < vertices; ++j) {
            const bool are_adjacent = place[i] + 1 == place[j] || place[j] + 1 == place[i];
            x.push_back((is_path ? are_adjacent : dice.below(2 * vertices) < 3) ? 1 : 0);
          }
        }
        return x;
      },
      with_a_zero);
}

rc::Gen<Word> expression_input(std::size_t operands, std::size_t prime) {
  return detail::structural<Word>(
      [=](Dice& dice) {
        detail::require_range(Range{1, operands}, "operands");
        Word x(2 * operands - 1);
        for (std::size_t i = 0; i < x.size(); ++i) x[i] = dice.below(i % 2 == 0 ? prime : 4);
        return x;
      },
      with_a_zero);
}

rc::Gen<Word> edit_distance_input(std::size_t length) { return word(3, 2 * length); }

}  // namespace lemmacheck::gen
