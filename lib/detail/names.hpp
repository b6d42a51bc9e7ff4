#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace lemmacheck::detail {

/// What files and messages call an enumerator.
template <class Enum>
struct Named {
  Enum value;
  std::string_view name;
};

template <class Enum, std::size_t Count>
using Names = std::array<Named<Enum>, Count>;

template <class Enum, std::size_t Count>
std::string_view name_in(const Names<Enum, Count>& names, Enum value) {
  return std::ranges::find(names, value, &Named<Enum>::value)->name;
}

}  // namespace lemmacheck::detail
