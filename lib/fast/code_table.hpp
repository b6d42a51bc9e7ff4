#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace lemmacheck::detail {

/// A list of bit strings of one length, and a hash table from each to the places where it occurs.
class CodeTable {
 public:
  using Code = std::span<const std::uint64_t>;

  /// Takes fewer than 2^30 codes, and up to `capacity` of them without allocating again.
  CodeTable(std::size_t words, std::size_t capacity)
      : words_(words), slots_(std::bit_ceil(2 * capacity + 1)) {
    codes_.reserve(capacity * words);
    earlier_.reserve(capacity);
  }

  std::size_t size() const { return earlier_.size(); }
  Code at(std::size_t index) const { return {codes_.data() + index * words_, words_}; }

  void clear() {
    std::ranges::fill(slots_, 0);
    codes_.clear();
    earlier_.clear();
  }

  void append(Code code) {
    if (2 * size() + 1 >= slots_.size()) [[unlikely]] {
      CodeTable larger(words_, 2 * size() + 1);
      for (std::size_t i = 0; i < size(); ++i) larger.append(at(i));
      *this = std::move(larger);
    }
    const std::uint32_t hash = hash_of(code);
    std::uint32_t& slot = slots_[slot_of(code, hash)];
    for (const std::uint64_t word : code) codes_.push_back(word);
    earlier_.push_back(slot & link_mask());
    has_repeats_ = has_repeats_ || slot != 0;
    slot = (hash & ~link_mask()) | static_cast<std::uint32_t>(size());
  }

  /// Calls `visit` with the index of each equal code, latest first.
  template <class Visit>
  void for_each_equal(Code code, Visit visit) const {
    for (std::uint32_t link = slots_[slot_of(code, hash_of(code))] & link_mask(); link != 0;
         link = has_repeats_ ? earlier_[link - 1] : 0)
      visit(link - 1);
  }

 private:
  // A link is an index plus 1, or 0 for none. A slot keeps the top of the hash beside its link, so
  // that a collision rarely has to read a code.
  std::uint32_t link_mask() const { return static_cast<std::uint32_t>(slots_.size() - 1); }

  static std::uint32_t hash_of(Code code) {
    std::uint64_t hash = 0;
    for (const std::uint64_t word : code) hash = std::rotl(hash, 23) + word * 0x9E37'79B9'7F4A'7C15;
    return static_cast<std::uint32_t>((hash ^ hash >> 32U) * 0xD6E8'FEB8'6659'FD93 >> 32U);
  }

  std::size_t slot_of(Code code, std::uint32_t hash) const {
    for (std::uint32_t i = hash;; ++i) {
      i &= link_mask();
      const std::uint32_t slot = slots_[i];
      const bool has_same_hash = (slot ^ hash) <= link_mask();
      if (slot == 0 || (has_same_hash &&
                        std::ranges::equal(code, at((slot & link_mask()) - 1), std::equal_to())))
        return i;
    }
  }

  std::size_t words_;
  std::vector<std::uint32_t> slots_;
  std::vector<std::uint64_t> codes_;
  std::vector<std::uint32_t> earlier_;  // for each code, the link to the equal one before it
  bool has_repeats_ = false;
};

// While each coordinate of a head's keys has taken at most four values, a key is a string of base-4
// digits, packed into words. A digit says which of its coordinate's values the key has.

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
