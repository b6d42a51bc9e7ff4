#include "lib/model/positional_table.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>

#include <fmt/core.h>

#include "lib/model/detail/loaded_weights.hpp"

namespace lemmacheck {

PositionalTable::PositionalTable(std::size_t positions, const Block& columns)
    : positions_(positions), columns_(columns), narrow_cells_(positions * columns.size) {}

std::size_t PositionalTable::nonzeros() const {
  const auto zero_cells = std::ranges::count(narrow_cells_, 0) + std::ranges::count(wide_cells_, 0);
  return positions_ * columns_.size - static_cast<std::size_t>(zero_cells);
}

void PositionalTable::set(Position position, Coordinate coordinate, const Rational& value) {
  const std::size_t cell = cell_of(position, coordinate);
  const std::uint32_t index = intern(value);
  if (wide_cells_.empty() && index > std::numeric_limits<std::uint8_t>::max()) {
    wide_cells_.assign(narrow_cells_.begin(), narrow_cells_.end());
    narrow_cells_ = std::vector<std::uint8_t>();
  }
  if (wide_cells_.empty()) {
    narrow_cells_[cell] = static_cast<std::uint8_t>(index);
  } else {
    wide_cells_[cell] = index;
  }
}

void PositionalTable::set(Position position, const Block& block, const Vector& values) {
  detail::require_size("the vector for the block", values.size(), block.size);
  for (std::size_t i = 0; i < block.size; ++i) set(position, block.begin + i, values[i]);
}

const Rational& PositionalTable::at(Position position, Coordinate coordinate) const {
  const std::size_t cell = cell_of(position, coordinate);
  return palette_[wide_cells_.empty() ? narrow_cells_[cell] : wide_cells_[cell]];
}

std::size_t PositionalTable::cell_of(Position position, Coordinate coordinate) const {
  if (position < 1 || position > positions_ || coordinate < columns_.begin ||
      coordinate >= columns_.end()) {
    throw std::out_of_range(fmt::format(
        "the positional table has no position {}, coordinate {}: it has positions 1 to {} and {} "
        "coordinates from {}",
        position, coordinate, positions_, columns_.size, columns_.begin));
  }
  return (position - 1) * columns_.size + coordinate - columns_.begin;
}

std::uint32_t PositionalTable::intern(const Rational& value) {
  const auto [entry, is_new] =
      index_of_.try_emplace(value, static_cast<std::uint32_t>(palette_.size()));
  if (is_new) palette_.push_back(value);
  return entry->second;
}

}  // namespace lemmacheck
