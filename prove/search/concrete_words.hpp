#pragma once

#include "prove/search/concrete_cases.hpp"

// The concrete cases of a proof for every length. Some of them may not meet its preconditions.

namespace lemmacheck::detail {

/// Random cases, roughly from short to long, that need no solver. Each unknown element is 0.
std::vector<Counterexample> random_word_cases(const Context& context, const Inputs& inputs);

/// `count` random cases, and a few that Z3 has fitted to the preconditions. The shortest come
/// first.
std::vector<Counterexample> word_cases(Context& context, const Inputs& inputs, std::size_t count);

/// Short and long words that meet preconditions about scans, which few random words do. Z3 solves
/// for every symbol of the short ones. There are none if no precondition has a scan.
std::vector<Counterexample> solved_words(Context& context, const Inputs& inputs);

/// A few random and a few periodic words of that length. Each unknown position is the last one.
std::vector<Counterexample> words_of_length(const Context& context, const Inputs& inputs,
                                            std::size_t length);

/// A few of the suspected words below, which are quick to find. There are none unless the
/// obligation has a scan.
std::vector<Counterexample> likely_failures(Context& context, const Inputs& inputs,
                                            const Obligation& obligation);

/// Words on which the obligation may fail: those that Z3 has fitted to its failure, and those whose
/// length is a constant in it. The shortest come first. The search stops at about `longest`
/// positions, or at 2^20.
std::vector<Counterexample> suspected_words(Context& context, const Inputs& inputs,
                                            const Obligation& obligation, std::size_t longest);

}  // namespace lemmacheck::detail
