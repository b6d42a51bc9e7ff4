#pragma once

#include "prove/search/concrete_cases.hpp"

// The concrete cases of a proof for every length. They may miss the preconditions.

namespace lemmacheck::detail {

using Inputs = std::vector<Input>;

/// A word of this length counts as long.
constexpr std::size_t long_length = 64;
constexpr unsigned effort_for_a_word = 10'000'000;

const Real& unknown_length(const Inputs& inputs);
std::size_t length_of(const Counterexample& values, const Inputs& inputs);

/// Some cases, from short to long, that need no solver. Unknown numbers are 0 in them.
std::vector<Counterexample> random_word_cases(const Context& context, const Inputs& inputs);
/// `count` random cases, and a few that Z3 fitted to the preconditions.
std::vector<Counterexample> word_cases(Context& context, const Inputs& inputs, std::size_t count);
/// Those that Z3 fitted to the failure of an obligation, the shortest first.
std::vector<Counterexample> suspected_words(Context& context, const Inputs& inputs,
                                            const Obligation& obligation);

/// Whether the preconditions are shown to rule out all words beyond some length.
bool has_a_longest_word(Context& context, const Inputs& inputs);

/// A case with fewer positions or lower symbols that still fails, if there is one.
Counterexample shrunk(Counterexample values, const Inputs& inputs,
                      const std::function<bool(const Counterexample&)>& fails);

}  // namespace lemmacheck::detail
