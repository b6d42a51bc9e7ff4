#pragma once

#include <iosfwd>

#include <rapidcheck/Gen.h>

#include "generators/class_list.hpp"
#include "generators/range.hpp"
#include "lib/members.hpp"
#include "lib/number/symbol.hpp"

namespace lemmacheck {

/// A word with its alphabet.
struct Sequence {
  std::size_t alphabet = 1;
  Word word;
  friend bool operator==(const Sequence&, const Sequence&) = default;
};
LEMMACHECK_MEMBERS(Sequence, alphabet, word);

/// Throws std::invalid_argument if a symbol is outside the alphabet.
void validate(const Sequence& sequence);
void classify(Classes& classes, const Sequence& sequence);
std::ostream& operator<<(std::ostream& out, const Sequence& sequence);

namespace gen {

/// Words with repeats: runs, periods, copied stretches, and symbols that never recur. Shrinks by
/// leaving out stretches, merging symbols and lowering them.
rc::Gen<Sequence> sequence(Range alphabet = {1, 5}, Range length = {0, 12});

}  // namespace gen
}  // namespace lemmacheck
