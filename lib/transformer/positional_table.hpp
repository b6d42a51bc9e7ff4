#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "lib/detail/compiled_once.hpp"
#include "lib/number/vector.hpp"
#include "lib/transformer/layout.hpp"

namespace lemmacheck {

namespace detail {
struct RawTable;
}

/// A place in the sequence, from 1.
using Position = std::size_t;

/// PE(1), …, PE(positions), zero outside one block.
///
/// The table is the one large part of a model and holds few distinct values, so a cell is an index
/// into a palette: one byte while there are at most 256 values. A wide row is cut into pages, of
/// which those that are still zero take no room.
class PositionalTable {
 public:
  LEMMACHECK_COMPILED_ONCE(PositionalTable);
  PositionalTable();
  PositionalTable(std::size_t positions, const Block& columns);

  std::size_t positions() const { return positions_; }
  const Block& columns() const { return columns_; }
  std::size_t nonzeros() const;

  /// These throw std::out_of_range outside the table.
  void set(Position position, Coordinate coordinate, const Rational& value);
  void set(Position position, const Block& block, const Vector& values);
  const Rational& at(Position position, Coordinate coordinate) const;

 private:
  friend struct detail::RawTable;
  static constexpr std::size_t page_size = 256;

  /// Column i of the block gets the palette's entry indices[bit i].
  void set_bits(Position position, const Block& block, std::size_t bits,
                std::array<std::uint32_t, 2> indices);
  void require_inside(Position position, Coordinate coordinate) const;
  std::size_t page_of(Position position, std::size_t column) const {
    return (position - 1) * pages_in_row_ + column / page_size;
  }
  std::uint32_t intern(const Rational& value);

  std::size_t positions_ = 0;
  Block columns_;
  Vector palette_{0};
  std::map<Rational, std::uint32_t> index_of_{{0, 0}};
  std::array<std::uint32_t, 2> signs_{};  // the indices of −1 and 1, once they are needed
  std::size_t pages_in_row_ = 0;
  std::vector<std::size_t> pages_;  // where each starts among the cells; the one at 0 stays zero
  std::vector<std::uint8_t> narrow_cells_;
  std::vector<std::uint32_t> wide_cells_;
};

namespace detail {

/// A positional table a row at a time, for the loops that touch all of it.
struct RawTable {
  /// Every value that has been stored. Entry 0 is 0.
  static const Vector& palette(const PositionalTable& table) { return table.palette_; }

  /// out[i] ← values[the palette index of PE(position) at column i of the block]. Unchecked.
  template <class Value>
  static void look_up(const PositionalTable& table, Position position, const Value* values,
                      Value* out) {
    const auto copy = [&, size = table.columns_.size](const auto* cells) {
      for (std::size_t first = 0; first < size; first += PositionalTable::page_size) {
        const auto* page = cells + table.pages_[table.page_of(position, first)];
        const std::size_t count = std::min(size - first, PositionalTable::page_size);
#pragma GCC unroll 4
        for (std::size_t i = 0; i < count; ++i) out[first + i] = values[page[i]];
      }
    };
    if (table.wide_cells_.empty()) {
      copy(table.narrow_cells_.data());
    } else {
      copy(table.wide_cells_.data());
    }
  }

  /// Coordinate i of the block gets 1 or −1, by bit i of `bits`.
  static void set_signs(PositionalTable& table, Position position, const Block& block,
                        std::size_t bits) {
    if (table.signs_[0] == 0) table.signs_ = {table.intern(-1), table.intern(1)};
    table.set_bits(position, block, bits, table.signs_);
  }
};

}  // namespace detail

}  // namespace lemmacheck
