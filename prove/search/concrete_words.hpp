#pragma once

#include "prove/search/concrete_cases.hpp"

// The concrete cases of a proof for every length. They may miss the preconditions.

namespace lemmacheck::detail {

using Inputs = std::vector<Input>;

/// A word of this length counts as long.
constexpr std::size_t long_length = 64;
constexpr unsigned effort_for_a_word = 10'000'000;

/// A case keeps the values of these two kinds apart, each in this order.
Inputs words_among(Inputs inputs);
Inputs numbers_among(Inputs inputs);

const Real& unknown_length(const Inputs& inputs);
std::size_t length_of(const Counterexample& values, const Inputs& inputs);

/// Some cases, from short to long, that need no solver. Unknown elements are 0 in them.
std::vector<Counterexample> random_word_cases(const Context& context, const Inputs& inputs);
/// `count` random cases, and a few that Z3 fitted to the preconditions.
std::vector<Counterexample> word_cases(Context& context, const Inputs& inputs, std::size_t count);
/// Words of a few short and long lengths that meet preconditions about scans, which few random
/// words do. At a known length a scan is an ordinary formula, and so Z3 can solve for every symbol.
std::vector<Counterexample> solved_words(Context& context, const Inputs& inputs);
/// A few random and regular words of that length, in which each position is the last.
std::vector<Counterexample> words_of_length(const Context& context, const Inputs& inputs,
                                            std::size_t length);
/// Those that Z3 fitted to the failure of an obligation, and those whose length is a constant in
/// it. The shortest come first, and none has more positions than `longest` or 2^20.
std::vector<Counterexample> suspected_words(Context& context, const Inputs& inputs,
                                            const Obligation& obligation, std::size_t longest);

/// The case with words of that length, which are cut or repeated.
Counterexample resized(Counterexample values, const Inputs& inputs, std::size_t length);

/// Whether the preconditions are shown to keep a length or a number of steps below some bound.
bool is_bounded(Context& context, const Real& count);

/// Whether Z3 finds the goal false on a word of a few positions, where it knows each scan exactly.
/// Then no induction will prove it, although the claim may be true and only its hint wrong.
bool fails_on_a_short_word(Context& context, const std::vector<Input>& inputs, const Goal& goal);

}  // namespace lemmacheck::detail
