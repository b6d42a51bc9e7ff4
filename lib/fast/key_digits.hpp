#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "lib/fast/code_table.hpp"

// While each coordinate of a head's keys has taken at most four values, a key is a string of base-4
// digits, packed into words. A digit says which of its coordinate's values the key has.

namespace lemmacheck::detail {

inline constexpr std::size_t digit_base = 4;
inline constexpr std::size_t digits_per_word = 32;

inline std::size_t shift_of_digit(std::size_t place) { return 2 * (place % digits_per_word); }

inline std::size_t digit_of(CodeTable::Code code, std::size_t place) {
  return (code[place / digits_per_word] >> shift_of_digit(place)) % digit_base;
}

inline void set_digit(std::vector<std::uint64_t>& code, std::size_t place, std::uint64_t digit) {
  std::uint64_t& word = code[place / digits_per_word];
  word &= ~(std::uint64_t{digit_base - 1} << shift_of_digit(place));
  word |= digit << shift_of_digit(place);
}

/// One coordinate of the keys.
template <class Value>
struct KeyPlace {
  /// How many values it has taken. The entries of `values` past that repeat the first.
  std::size_t count = 0;
  std::array<Value, digit_base> values{};
  Value latest{};  ///< its value in the key that came last

  /// Each value times the current query's coordinate.
  std::array<Value, digit_base> products{};
  /// The least that the fold must be after this place, if a useful score is still to be reached.
  Value needed{};

  /// A bit for each digit that passes the test. The first two digits are tested even if there is
  /// only one, because a branch that depends on the data would cost more.
  template <class Test>
  unsigned digits_where(Test test) const {
    unsigned digits = static_cast<unsigned>(test(0)) | static_cast<unsigned>(test(1)) << 1U;
    for (std::size_t d = 2; d < count; ++d) digits |= static_cast<unsigned>(test(d)) << d;
    return digits & ((1U << count) - 1);
  }
};

}  // namespace lemmacheck::detail
