#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <rapidcheck/Random.h>

namespace lemmacheck::gen::detail {

/// Plain draws from RapidCheck's random stream.
///
/// Never make two draws in one expression, unless in braces: compilers order them differently,
/// and a seed must mean the same cases under all of them.
class Dice {
 public:
  /// `size` is RapidCheck's, from 0 to 100.
  Dice(const rc::Random& random, int size) : random_(random), size_(size) {}

  std::uint64_t bits() { return random_.next(); }
  /// Uniform from `low` to `high`, both included.
  std::size_t between(std::size_t low, std::size_t high) {
    const std::size_t span = high - low + 1;
    return span == 0 ? bits() : low + bits() % span;
  }
  std::size_t below(std::size_t count) { return between(0, count - 1); }
  bool one_in(std::size_t count) { return below(count) == 0; }
  /// From `low` to a limit that reaches `high` at full size.
  std::size_t sized(std::size_t low, std::size_t high) {
    const auto percent = static_cast<std::size_t>(size_ < 100 ? size_ : 100);
    return between(low, low + ((high - low) * percent + 99) / 100);
  }

  template <class T>
  T pick(const std::vector<T>& options) {
    return options[below(options.size())];
  }

  template <class T>
  void shuffle(std::vector<T>& items) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

 private:
  rc::Random random_;
  int size_;
};

}  // namespace lemmacheck::gen::detail
