#pragma once

#include <cstddef>
#include <optional>

namespace lemmacheck::detail {

constexpr std::size_t max_table_rows = std::size_t{1} << 20U;

/// |Σ|^length, unless that is above max_table_rows.
inline std::optional<std::size_t> count_words(std::size_t alphabet, std::size_t length) {
  if (alphabet <= 1) return length == 0 ? 1 : alphabet;
  std::size_t count = 1;
  for (std::size_t i = 0; i < length; ++i) {
    if (count > max_table_rows / alphabet) return {};
    count *= alphabet;
  }
  return count;
}

}  // namespace lemmacheck::detail
