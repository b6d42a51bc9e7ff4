#pragma once

#include "prove/kernel/word_kind.hpp"
#include "prove/search/counterexample.hpp"

namespace lemmacheck::detail {

/// One of the values that a case gives to a body.
struct Input {
  enum Role { element, token, length, position, count, word };
  Role role;
  Real unknown;
  WordKind kind{};     ///< of a word or a token
  std::string name{};  ///< for messages, if the claim gave it one
};

using Inputs = std::vector<Input>;

// A case stores its words and its numbers in separate lists. These give the inputs of each list, in
// its order.

Inputs words_among(Inputs inputs);
Inputs numbers_among(Inputs inputs);

// The rest is only for a proof for every length.

/// A word of at least this length counts as long.
constexpr std::size_t long_length = 64;

/// The unknown that stands for the length of the words.
const Real& unknown_length(const Inputs& inputs);
/// The length of the words in this case.
std::size_t length_of(const Counterexample& values, const Inputs& inputs);
/// Puts the shortest first, and keeps the order of those that have one length.
void sort_by_length(std::vector<Counterexample>& cases, const Inputs& inputs);

/// The same case, with its words cut or repeated to that length.
Counterexample resized(Counterexample values, const Inputs& inputs, std::size_t length);

}  // namespace lemmacheck::detail
