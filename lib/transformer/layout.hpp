#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "lib/transformer/matrix.hpp"

namespace lemmacheck {

/// An index into the residual stream.
using Coordinate = std::size_t;

/// A run of adjacent coordinates.
struct Block {
  Coordinate begin = 0;
  std::size_t size = 0;

  /// Coordinate i of the block, from 0. Throws std::out_of_range past its end.
  Coordinate operator[](std::size_t i) const;
  Coordinate end() const { return begin + size; }
  /// Part i, from 0, when the block is cut into parts of the given size.
  Block part(std::size_t i, std::size_t part_size = 1) const;
  /// This block, `last`, and everything between them.
  Block through(const Block& last) const;

  /// The matrix that reads it: row i picks its coordinate i.
  operator Matrix() const;  // NOLINT(google-explicit-constructor)

  friend bool operator==(const Block&, const Block&) = default;
};

/// The coordinates of x that the block covers.
template <class Values = Vector>
Values slice(const Values& x, const Block& block) {
  Values part;
  part.reserve(std::min(block.size, x.size()));
  for (Coordinate i = block.begin; i < block.end(); ++i) part.push_back(x.at(i));
  return part;
}

/// Names for the coordinates of a residual stream.
class Layout {
 public:
  struct NamedBlock {
    std::string name;
    Block block;
  };

  /// Appends a block.
  Block add(std::string name, std::size_t size);
  /// Appends `name[1]` to `name[count]`, and returns the block that spans them.
  Block add_array(const std::string& name, std::size_t count, std::size_t size_of_each);

  /// The matrix that reads a block, with a column for each coordinate so far.
  Matrix read(const Block& block) const;
  /// Its transpose, which writes there.
  Matrix write(const Block& block) const { return transposed(read(block)); }

  /// A row for each linear form.
  Matrix forms(const std::vector<Terms>& rows) const;

  std::size_t width() const { return width_; }
  const std::vector<NamedBlock>& blocks() const;

 private:
  std::shared_ptr<std::vector<NamedBlock>> blocks_;  // copies share it, since each trace has one
  std::size_t width_ = 0;
};

}  // namespace lemmacheck
