#pragma once

#include "lib/number/real.hpp"

namespace lemmacheck::detail {

/// What an unknown word holds at position j.
struct WordKind {
  enum Entries {
    symbols,    ///< one from 0 to alphabet − 1
    positions,  ///< one from 1 to j
    elements,   ///< any number of the arithmetic
  };
  Entries entries = symbols;
  std::size_t alphabet = 0;

  /// The entry that every position allows.
  Real least() const { return entries == positions ? 1 : 0; }
  /// Whether x may stand at position j, if it is a number of the right sort. Before the word
  /// nothing is read, so there a position is 1.
  Formula allows(const Real& x, const Real& j) const {
    if (entries == elements) return true;
    if (entries == symbols) return 0 <= x && x < alphabet;
    return 1 <= x && (x == 1 || x <= j);
  }
};

}  // namespace lemmacheck::detail
