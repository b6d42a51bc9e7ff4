#pragma once

#include <cstddef>

#include <rapidcheck/Gen.h>

#include "generators/range.hpp"
#include "lib/number/rational.hpp"
#include "lib/number/symbol.hpp"

// Unlike rc::gen::inRange, these include both ends, favour them, ignore RapidCheck's size, and
// throw std::invalid_argument on an empty range. Like all of our generators they throw when drawn
// from, so that the error belongs to one claim.

namespace lemmacheck::gen {

/// Shrinks towards 0, or the end nearest to it.
rc::Gen<int> integer(int least, int most);
/// A count, an index or a symbol. Shrinks towards `least`.
rc::Gen<std::size_t> natural(std::size_t least, std::size_t most);
// A decimal would be rounded in silence.
template <class Least, class Most>
  requires std::floating_point<std::common_type_t<Least, Most>>
rc::Gen<int> integer(Least least, Most most) {
  return integer(0, lemmacheck::detail::no_decimal(least + most));
}
template <class Least, class Most>
  requires std::floating_point<std::common_type_t<Least, Most>>
rc::Gen<std::size_t> natural(Least least, Most most) {
  return natural(0, lemmacheck::detail::no_decimal(least + most));
}

/// An element of Σ^length.
rc::Gen<Word> word(std::size_t alphabet, std::size_t length);
/// The same, with a length in that range. Shrinks by leaving out symbols too.
rc::Gen<Word> word(std::size_t alphabet, Range length);

}  // namespace lemmacheck::gen
