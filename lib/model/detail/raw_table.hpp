#pragma once

#include "lib/model/positional_table.hpp"

namespace lemmacheck::detail {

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

}  // namespace lemmacheck::detail
