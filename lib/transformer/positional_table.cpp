#include "lib/transformer/positional_table.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>

#include "lib/detail/refuse.hpp"

namespace lemmacheck {

LEMMACHECK_COMPILE_HERE(PositionalTable);
PositionalTable::PositionalTable() = default;

PositionalTable::PositionalTable(std::size_t positions, const Block& columns)
    : positions_(positions),
      columns_(columns),
      pages_in_row_((columns.size + page_size - 1) / page_size),
      pages_(positions * pages_in_row_),
      narrow_cells_(page_size) {
  if (pages_in_row_ == 1) narrow_cells_.reserve(page_size + positions * columns.size);
}

std::size_t PositionalTable::nonzeros() const {
  // Eight cells at a time: the top bit of a byte of `any` is set unless that cell is 0.
  constexpr std::uint64_t low_bits = 0x7F7F'7F7F'7F7F'7F7F;
  std::size_t count =
      wide_cells_.size() - static_cast<std::size_t>(std::ranges::count(wide_cells_, 0));
  for (std::size_t i = 0; i < narrow_cells_.size(); i += 8) {
    std::uint64_t cells = 0;
    if (i + 8 <= narrow_cells_.size()) {
      std::memcpy(&cells, &narrow_cells_[i], 8);
    } else {
      std::memcpy(&cells, &narrow_cells_[i], narrow_cells_.size() - i);
    }
    const std::uint64_t any = (((cells & low_bits) + low_bits) | cells) & ~low_bits;
    count += (any >> 7U) * 0x0101'0101'0101'0101 >> 56U;
  }
  return count;
}

void PositionalTable::set(Position position, Coordinate coordinate, const Rational& value) {
  set_bits(position, {coordinate, 1}, 0, {intern(value)});
}

void PositionalTable::set_bits(Position position, const Block& block, std::size_t bits,
                               std::array<std::uint32_t, 2> indices) {
  if (block.size == 0) return;
  for (const Coordinate end : {block.begin, block.end() - 1}) require_inside(position, end);
  const auto write = [&]<class Cell>(std::vector<Cell>& cells) {
    // Copies, since the store of a byte could change whatever a reference reads.
    const std::array values{static_cast<Cell>(indices[0]), static_cast<Cell>(indices[1])};
    std::size_t rest = bits;
    for (std::size_t c = block.begin - columns_.begin, end = c + block.size; c < end;) {
      std::size_t& page = pages_[page_of(position, c)];
      if (page == 0) {
        page = cells.size();
        cells.resize(page + std::min(page_size, columns_.size));
      }
      Cell* cell = &cells[page + c % page_size];
      const std::size_t count = std::min(end - c, page_size - c % page_size);
#pragma GCC unroll 4
      for (std::size_t i = 0; i < count; ++i, rest /= 2) cell[i] = values[rest % 2];
      c += count;
    }
  };
  if (wide_cells_.empty()) {
    write(narrow_cells_);
  } else {
    write(wide_cells_);
  }
}

void PositionalTable::set(Position position, const Block& block, const Vector& values) {
  detail::require_size("the vector for the block", values.size(), block.size);
  for (std::size_t i = 0; i < block.size; ++i) set(position, block.begin + i, values[i]);
}

const Rational& PositionalTable::at(Position position, Coordinate coordinate) const {
  require_inside(position, coordinate);
  const std::size_t column = coordinate - columns_.begin;
  const std::size_t cell = pages_[page_of(position, column)] + column % page_size;
  return palette_[wide_cells_.empty() ? narrow_cells_[cell] : wide_cells_[cell]];
}

void PositionalTable::require_inside(Position position, Coordinate coordinate) const {
  if (position < 1 || position > positions_ || coordinate < columns_.begin ||
      coordinate >= columns_.end()) {
    throw std::out_of_range(fmt::format(
        "the positional table has no position {}, coordinate {}: it has positions 1 to {} and {} "
        "coordinates from {}",
        position, coordinate, positions_, columns_.size, columns_.begin));
  }
}

std::uint32_t PositionalTable::intern(const Rational& value) {
  constexpr std::size_t few = 4;  // a scan of the usual 0, 1 and −1 is quicker than the map
  for (std::uint32_t i = 0; i < std::min(few, palette_.size()); ++i) {
    if (palette_[i] == value) return i;
  }
  // The values of a trained table are all different, and looking for each would be wasted.
  constexpr std::size_t most_indexed = 4096;
  auto index = static_cast<std::uint32_t>(palette_.size());
  if (palette_.size() < most_indexed) index = index_of_.try_emplace(value, index).first->second;
  if (index == palette_.size()) palette_.push_back(value);
  if (wide_cells_.empty() && index > std::numeric_limits<std::uint8_t>::max()) {
    wide_cells_.assign(narrow_cells_.begin(), narrow_cells_.end());
    narrow_cells_ = std::vector<std::uint8_t>();
  }
  return index;
}

}  // namespace lemmacheck
