#include "generators/sequences.hpp"

#include <algorithm>
#include <ostream>

#include "generators/detail/require_range.hpp"
#include "generators/detail/shorter.hpp"
#include "generators/detail/structural.hpp"
#include "lib/detail/refuse.hpp"

namespace lemmacheck {

void validate(const Sequence& sequence) {
  if (sequence.alphabet == 0 ||
      std::ranges::any_of(sequence.word, [&](Symbol x) { return x >= sequence.alphabet; }))
    detail::refuse("the word is not on an alphabet of {} symbols", sequence.alphabet);
}

void classify(Classes& classes, const Sequence& sequence) {
  const Word& word = sequence.word;
  const auto occurs = [&](auto test) {
    return std::ranges::any_of(word, [&](Symbol x) { return test(std::ranges::count(word, x)); });
  };
  classes.count("alphabet", sequence.alphabet);
  classes.count("length", word.size());
  classes.has(word.size() > 1 && occurs([](auto times) { return times == 1; }),
              "a symbol that never recurs");
  classes.has(occurs([](auto times) { return times >= 3; }), "a symbol three times");
  classes.has(std::ranges::adjacent_find(word) != word.end(), "a symbol twice in a row");
}

std::ostream& operator<<(std::ostream& out, const Sequence& sequence) {
  return out << fmt::format("({}) on {} symbols", fmt::join(sequence.word, ", "),
                            sequence.alphabet);
}

rc::Gen<Sequence> gen::sequence(Range alphabet, Range length) {
  const auto sample = [=](detail::Dice& dice) {
    detail::require_range({std::max<std::size_t>(alphabet.least, 1), alphabet.most},
                          "the alphabet");
    detail::require_range(length, "the length");
    Sequence drawn{dice.between(std::max<std::size_t>(alphabet.least, 1), alphabet.most)};
    Word& word = drawn.word;
    word.resize(dice.one_in(4) ? length.most : dice.between(length.least, length.most));
    const bool has_unique_symbol = drawn.alphabet > 1 && !word.empty() && dice.one_in(3);
    const std::size_t period = dice.between(1, 4);
    const auto rarity_of_changes = dice.pick<std::size_t>({1, 1, 2, 8});
    const std::size_t common_symbols = drawn.alphabet - (has_unique_symbol ? 1 : 0);
    for (std::size_t i = 0; i < word.size(); ++i) {
      const bool is_drawn = i < period || dice.one_in(rarity_of_changes);
      word[i] = is_drawn ? dice.below(common_symbols) : word[i - period];
    }
    if (has_unique_symbol) word[dice.below(word.size())] = drawn.alphabet - 1;
    return drawn;
  };
  return detail::structural<Sequence>(sample, [=](const Sequence& x) {
    std::vector<Sequence> smaller;
    for (const Word& word : detail::without_a_run(x.word, length.least))
      smaller.push_back({x.alphabet, word});
    for (Symbol gone = 1; gone < x.alphabet && x.alphabet > alphabet.least; ++gone) {
      --smaller.emplace_back(x).alphabet;
      for (Symbol& symbol : smaller.back().word) symbol -= symbol >= gone ? 1 : 0;
    }
    for (std::size_t i = 0; i < x.word.size(); ++i) {
      if (x.word[i] > 0) --smaller.emplace_back(x).word[i];
    }
    return smaller;
  });
}

}  // namespace lemmacheck
