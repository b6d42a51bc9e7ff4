#include "lib/transformer/layout.hpp"

#include <stdexcept>
#include <utility>

#include <fmt/format.h>

namespace lemmacheck {

Coordinate Block::operator[](std::size_t i) const {
  if (i >= size) {
    throw std::out_of_range(fmt::format("a block of size {} has no coordinate {}", size, i));
  }
  return begin + i;
}

Block Block::part(std::size_t i, std::size_t part_size) const {
  if ((i + 1) * part_size > size) {
    throw std::out_of_range(
        fmt::format("a block of size {} has no part {} of size {}", size, i, part_size));
  }
  return {begin + i * part_size, part_size};
}

Block Block::through(const Block& last) const {
  if (last.end() < begin)
    throw std::out_of_range("the last block of a span comes before its first");
  return {begin, last.end() - begin};
}

Block::operator Matrix() const {
  Matrix matrix = Matrix::open(size, end());
  for (std::size_t i = 0; i < size; ++i) matrix.add(i, begin + i, 1);
  return matrix;
}

const std::vector<Layout::NamedBlock>& Layout::blocks() const {
  static const std::vector<NamedBlock> none;
  return blocks_ ? *blocks_ : none;
}

Block Layout::add(std::string name, std::size_t size) {
  const Block block{width_, size};
  if (blocks_.use_count() != 1) blocks_ = std::make_shared<std::vector<NamedBlock>>(blocks());
  blocks_->push_back({std::move(name), block});
  width_ += size;
  return block;
}

Matrix Layout::forms(const std::vector<Terms>& rows) const {
  Matrix matrix = Matrix::open(rows.size(), width_);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (const auto& [column, weight] : rows[i]) matrix.add(i, column, weight);
  }
  return matrix;
}

Matrix Layout::read(const Block& block) const {
  Matrix matrix = Matrix::open(block.size, width_);
  matrix.add(0, 0, block);
  return matrix;
}

Block Layout::add_array(const std::string& name, std::size_t count, std::size_t size_of_each) {
  const Block all{width_, count * size_of_each};
  for (std::size_t i = 1; i <= count; ++i) add(fmt::format("{}[{}]", name, i), size_of_each);
  return all;
}

}  // namespace lemmacheck
