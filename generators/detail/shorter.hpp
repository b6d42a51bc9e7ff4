#pragma once

#include <cstddef>
#include <vector>

// The ways in which shrinkers shorten a list.

namespace lemmacheck::gen::detail {

template <class T>
void erase_at(std::vector<T>& items, std::size_t first, std::size_t count = 1) {
  const auto begin = items.begin() + static_cast<std::ptrdiff_t>(first);
  items.erase(begin, begin + static_cast<std::ptrdiff_t>(count));
}

/// The list without each of its items in turn. There are none if it has `least` items or fewer.
template <class T>
std::vector<std::vector<T>> without_an_item(const std::vector<T>& items, std::size_t least) {
  std::vector<std::vector<T>> shorter;
  if (items.size() <= least) return shorter;
  for (std::size_t i = 0; i < items.size(); ++i) erase_at(shorter.emplace_back(items), i);
  return shorter;
}

/// The list without a run of adjacent items, longest runs first. At least `least` items remain.
template <class T>
std::vector<std::vector<T>> without_a_run(const std::vector<T>& items, std::size_t least) {
  std::vector<std::vector<T>> shorter;
  if (items.size() <= least) return shorter;
  for (std::size_t run = items.size() - least; run > 0; run /= 2) {
    for (std::size_t first = 0; first + run <= items.size(); first += run)
      erase_at(shorter.emplace_back(items), first, run);
  }
  return shorter;
}

}  // namespace lemmacheck::gen::detail
