#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace lemmacheck::detail {

/// A list of bit strings of one length, and a hash table from each to the places where it occurs.
class CodeTable {
 public:
  using Code = std::span<const std::uint64_t>;

  /// Takes fewer than 2^32 codes, and up to `capacity` of them without allocating again.
  CodeTable(std::size_t words, std::size_t capacity)
      : words_(words), slots_(std::bit_ceil(2 * capacity + 1)) {
    records_.reserve(capacity * (words + 1));
  }

  std::size_t size() const { return size_; }
  Code at(std::size_t index) const { return {records_.data() + index * (words_ + 1), words_}; }

  void clear() {
    std::ranges::fill(slots_, 0);
    records_.clear();
    size_ = 0;
  }

  void append(Code code) {
    if (2 * size_ + 1 >= slots_.size()) [[unlikely]] {
      CodeTable larger(words_, 2 * size_ + 1);
      for (std::size_t i = 0; i < size_; ++i) larger.append(at(i));
      *this = std::move(larger);
    }
    const std::uint64_t hash = hash_of(code);
    std::uint64_t& slot = slots_[slot_of(code, hash)];
    for (const std::uint64_t word : code) records_.push_back(word);
    records_.push_back(slot & link_mask);
    slot = (hash & ~link_mask) | ++size_;
  }

  /// Calls `visit` with the index of each equal code, latest first.
  template <class Visit>
  void for_each_equal(Code code, Visit visit) const {
    std::uint64_t link = slots_[slot_of(code, hash_of(code))] & link_mask;
    for (; link != 0; link = records_[link * (words_ + 1) - 1]) visit(link - 1);
  }

 private:
  // A link is an index plus 1, or 0 for none. A slot keeps the top of the hash beside its link, so
  // that a collision rarely has to read a record. A record is a code and the link to the one
  // before.
  static constexpr std::uint64_t link_mask = 0xFFFF'FFFF;

  static std::uint64_t hash_of(Code code) {
    std::uint64_t hash = 0;
    for (const std::uint64_t word : code) {
      for (int round = 0; round < 2; ++round) {
        hash = (hash ^ (round == 0 ? word : 0)) * 0x9E37'79B9'7F4A'7C15;
        hash ^= hash >> 32U;
      }
    }
    return hash;
  }

  std::size_t slot_of(Code code, std::uint64_t hash) const {
    for (std::size_t i = hash;; ++i) {
      const std::uint64_t slot = slots_[i &= slots_.size() - 1];
      if (slot == 0 ||
          ((slot ^ hash) <= link_mask && std::ranges::equal(code, at((slot & link_mask) - 1))))
        return i;
    }
  }

  std::size_t words_;
  std::size_t size_ = 0;
  std::vector<std::uint64_t> slots_;
  std::vector<std::uint64_t> records_;
};

}  // namespace lemmacheck::detail
