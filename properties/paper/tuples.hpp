#pragma once

#include "properties/paper/notation.hpp"

// Several functions on one alphabet, each with its own arguments x_j, as in (19) and (47).
// One word holds x_1, x_2, … one after another.

namespace lemmacheck::paper {

using Operations = std::vector<Operation>;

inline std::size_t total_arity(const Operations& functions) {
  std::size_t total = 0;
  for (const Operation& f : functions) total += f.arity;
  return total;
}

inline rc::Gen<Word> any_arguments(const Operations& functions) {
  return gen::word(functions.front().alphabet, total_arity(functions));
}

/// x_1, x_2, …. Discards the case if the word does not fit the functions.
inline std::vector<Word> split_arguments(const Operations& functions, const Word& x) {
  RC_PRE(!functions.empty() && is_word(x, functions.front().alphabet, total_arity(functions)));
  std::vector<Word> tuples;
  auto next = x.begin();
  for (const Operation& f : functions) {
    RC_PRE(f.alphabet == functions.front().alphabet);
    tuples.emplace_back(next, next + static_cast<std::ptrdiff_t>(f.arity));
    next += static_cast<std::ptrdiff_t>(f.arity);
  }
  return tuples;
}

}  // namespace lemmacheck::paper
