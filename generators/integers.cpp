#include "generators/integers.hpp"

#include <algorithm>
#include <cstdint>
#include <stdexcept>

#include <fmt/format.h>

#include "generators/detail/require_range.hpp"
#include "generators/detail/shorter.hpp"
#include "generators/detail/structural.hpp"

namespace lemmacheck::gen {
namespace {

std::size_t favouring_ends(detail::Dice& dice, std::size_t least, std::size_t most) {
  if (dice.one_in(5)) return dice.one_in(2) ? least : most;
  return dice.between(least, most);
}

// The target, then ever closer to the value.
template <class T>
std::vector<T> towards(T value, T target) {
  std::vector<T> candidates;
  for (T gap = value - target; gap != 0; gap /= 2) candidates.push_back(value - gap);
  return candidates;
}

}  // namespace

rc::Gen<int> integer(int least, int most) {
  const auto span = static_cast<std::size_t>(std::int64_t{most} - least);
  return detail::structural<int>(
      [=](detail::Dice& dice) {
        if (least > most)
          throw std::invalid_argument(
              fmt::format("there is no integer from {} to {}", least, most));
        return static_cast<int>(least + static_cast<std::int64_t>(favouring_ends(dice, 0, span)));
      },
      [=](int value) { return towards(value, std::clamp(0, least, most)); });
}

rc::Gen<std::size_t> natural(std::size_t least, std::size_t most) {
  return detail::structural<std::size_t>(
      [=](detail::Dice& dice) {
        detail::require_range(Range{least, most}, "natural numbers");
        return favouring_ends(dice, least, most);
      },
      [=](std::size_t value) { return towards(value, least); });
}

rc::Gen<Word> word(std::size_t alphabet, std::size_t length) {
  return word(alphabet, Range{length, length});
}

rc::Gen<Word> word(std::size_t alphabet, Range length) {
  return detail::structural<Word>(
      [=](detail::Dice& dice) {
        detail::require_range(Range{1, alphabet}, "symbols");
        detail::require_range(length, "lengths");
        const std::size_t size = length.least == length.most
                                     ? length.least
                                     : favouring_ends(dice, length.least, length.most);
        // A long uniform word is almost never constant, and AND and OR need words that nearly are.
        const bool mostly_one_symbol = dice.one_in(3);
        Word x(size, dice.below(alphabet));
        for (Symbol& symbol : x) {
          if (!mostly_one_symbol || dice.one_in(size)) symbol = dice.below(alphabet);
        }
        return x;
      },
      [=](const Word& x) {
        std::vector<Word> candidates = detail::without_a_run(x, length.least);
        for (std::size_t i = 0; i < x.size(); ++i) {
          for (const Symbol lower : towards(x[i], Symbol{0})) candidates.emplace_back(x)[i] = lower;
        }
        return candidates;
      });
}

}  // namespace lemmacheck::gen
