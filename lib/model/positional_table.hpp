#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "lib/detail/compiled_once.hpp"
#include "lib/model/layout.hpp"
#include "lib/number/vector.hpp"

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

}  // namespace lemmacheck
