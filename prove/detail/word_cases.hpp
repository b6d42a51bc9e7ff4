#pragma once

#include "prove/detail/theory.hpp"

// Real words for a proof for every length: to run before it is believed, and to refute a claim
// whose proof does not go through. They are the same on every run, and may miss the hypotheses.

namespace lemmacheck::detail {

/// A word of this length counts as long.
constexpr std::size_t long_length = 64;

std::size_t length_of(const Counterexample& values, const Theory& theory);

/// Some cases, from short to long, that need no solver. Unknown numbers are 0 in them.
std::vector<Counterexample> random_word_cases(Theory& theory);
/// `count` random cases, and a few that Z3 fitted to the hypotheses.
std::vector<Counterexample> word_cases(Theory& theory, std::size_t count);

/// What Z3 suggests of the step that did not go through.
struct Suspects {
  std::vector<Counterexample> cases;
  /// "length 3, position 3, rival 1", or empty.
  std::string place;
};
Suspects suspects_of(Theory& theory);

/// Whether the hypotheses are shown to rule out all words beyond some length.
bool has_a_longest_word(Theory& theory);

/// A case with fewer positions or lower symbols that still fails, if there is one.
Counterexample shrunk(Counterexample values, const Theory& theory,
                      const std::function<bool(const Counterexample&)>& fails);

}  // namespace lemmacheck::detail
