#include "lib/transformer/matrix.hpp"

#include <algorithm>

#include "lib/detail/refuse.hpp"
#include "lib/number/formula/node.hpp"

namespace lemmacheck {

using detail::is_literally;
using detail::Sparse;

namespace {

// A weight of 0 is dropped and a symbolic one is kept, although it may be 0 on concrete inputs.
void allow_counting(const Matrix& matrix, const char* what) {
  for (const Terms& terms : Sparse(matrix).stored_rows().second) {
    for (const Term& term : terms) {
      if (detail::as_fraction(term.weight) == nullptr) detail::allow_inspection(term.weight, what);
    }
  }
}

}  // namespace

LEMMACHECK_COMPILE_HERE(Matrix);
Matrix::Matrix() = default;
Matrix::Matrix(std::size_t rows, std::size_t columns) : rows_(rows), columns_(columns) {}

Matrix Matrix::open(std::size_t rows, std::size_t columns) {
  Matrix matrix(rows, columns);
  matrix.has_open_width_ = true;
  return matrix;
}

Matrix Matrix::identity(std::size_t size) {
  Matrix matrix(size, size);
  for (std::size_t i = 0; i < size; ++i) matrix.add(i, i, 1);
  return matrix;
}

Matrix Matrix::ones(std::size_t rows, std::size_t columns) {
  Matrix matrix(rows, columns);
  for (std::size_t i = 0; i < rows; ++i) {
    for (std::size_t j = 0; j < columns; ++j) matrix.add(i, j, 1);
  }
  return matrix;
}

Matrix Matrix::from_rows(const std::vector<RealVector>& rows) {
  Matrix matrix(rows.size(), rows.empty() ? 0 : rows.front().size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].size() != matrix.columns()) {
      detail::refuse("row {} has {} entries, but row 1 has {}", i + 1, rows[i].size(),
                     matrix.columns());
    }
    for (std::size_t j = 0; j < rows[i].size(); ++j) matrix.add(i, j, rows[i][j]);
  }
  return matrix;
}

const Terms& Matrix::row(std::size_t index) const {
  const Terms& terms = Sparse(*this).row(index);
  for (const Term& term : terms) detail::allow_inspection(term.weight, "a matrix's row()");
  return terms;
}

bool Sparse::fits(std::size_t rows, std::size_t columns) const {
  const Matrix& m = matrix_;
  if ((rows != m.rows_ && !m.has_open_height_) || (columns != m.columns_ && !m.has_open_width_))
    return false;
  if (rows >= m.rows_ && columns >= m.columns_) return true;
  for (std::size_t i = 0; i < m.stored_.size(); ++i) {
    const Terms& terms = m.stored_[i];
    if (!terms.empty() && (m.first_ + i >= rows || terms.back().index >= columns)) return false;
  }
  return true;
}

Real Matrix::at(std::size_t row, std::size_t column) const {
  const Terms& terms = Sparse(*this).row(row);
  if (column >= columns_ && !has_open_width_)
    throw std::out_of_range(
        fmt::format("a matrix of {} columns has no column {}", columns_, column));
  const auto term = std::ranges::lower_bound(terms, column, {}, &Term::index);
  return term != terms.end() && term->index == column ? term->weight : 0;
}

std::size_t detail::stored_weights(const Matrix& matrix) {
  std::size_t count = 0;
  for (const Terms& terms : Sparse(matrix).stored_rows().second) count += terms.size();
  return count;
}

std::size_t Matrix::nonzeros() const {
  allow_counting(*this, "nonzeros()");
  return detail::stored_weights(*this);
}

bool operator==(const Matrix& a, const Matrix& b) {
  allow_counting(a, "== on matrices");
  allow_counting(b, "== on matrices");
  if (a.rows_ != b.rows_ || a.columns_ != b.columns_) return false;
  if (detail::stored_weights(a) != detail::stored_weights(b)) return false;
  for (std::size_t i = 0; i < a.stored_.size(); ++i) {
    if (a.stored_[i] != Sparse(b).row(a.first_ + i)) return false;
  }
  return true;
}

const Terms& Matrix::empty_row(std::size_t index) const {
  static const Terms none;
  if (index >= rows_ && !has_open_height_)
    throw std::out_of_range(fmt::format("a matrix of {} rows has no row {}", rows_, index));
  return none;
}

Terms& Matrix::stored_row(std::size_t row, std::size_t last_column) {
  if (has_open_height_) rows_ = std::max(rows_, row + 1);
  if (has_open_width_) columns_ = std::max(columns_, last_column + 1);
  if (row >= rows_ || last_column >= columns_)
    throw std::out_of_range(
        fmt::format("a {} × {} matrix has no entry ({}, {})", rows_, columns_, row, last_column));
  if (stored_.empty()) first_ = row;
  if (row < first_) {  // by doubling, in case the rows come in descending order
    const std::size_t more = std::min(first_, std::max(first_ - row, stored_.size()));
    stored_.insert(stored_.begin(), more, {});
    first_ -= more;
  }
  if (row - first_ >= stored_.size()) stored_.resize(row - first_ + 1);
  return stored_[row - first_];
}

// The terms are in any order, and start at `column`.
void Matrix::add_to_row(std::size_t row, std::size_t column, Terms terms) {
  std::erase_if(terms, [](const Term& term) { return is_literally(term.weight, 0); });
  if (terms.empty()) return;
  for (Term& term : terms) term.index += column;
  Terms& target = stored_row(row, terms.back().index);
  if (target.empty() &&
      std::ranges::adjacent_find(terms, std::greater_equal(), &Term::index) == terms.end()) {
    target = std::move(terms);
    return;
  }
  for (const Term& term : terms) add(row, term.index, term.weight);
}

void Matrix::add(std::size_t row, std::size_t column, const Real& weight) {
  Terms& terms = stored_row(row, column);
  if (terms.empty() || terms.back().index < column) {  // rows are mostly built from left to right
    if (!is_literally(weight, 0)) terms.push_back({column, weight});
    return;
  }
  auto term = std::ranges::lower_bound(terms, column, {}, &Term::index);
  if (term == terms.end() || term->index != column) term = terms.insert(term, {column, 0});
  term->weight += weight;
  if (is_literally(term->weight, 0)) terms.erase(term);
}

void Matrix::add(std::size_t row, std::size_t column, Matrix part) {
  for (std::size_t i = 0; i < part.stored_.size(); ++i)
    add_to_row(row + part.first_ + i, column, std::move(part.stored_[i]));
}

void Matrix::grow(std::size_t more_rows, std::size_t more_columns) {
  rows_ += more_rows;
  columns_ += more_columns;
}

void Matrix::scale(const Real& factor) {
  if (is_literally(factor, 0)) stored_.clear();
  for (Terms& terms : stored_) {
    for (Term& term : terms) term.weight *= factor;
  }
}

Matrix transposed(const Matrix& matrix) {
  Matrix result(matrix.columns(), matrix.rows());
  result.has_open_height_ = matrix.has_open_width_;
  result.has_open_width_ = matrix.has_open_height_;
  for (std::size_t i = 0; i < matrix.rows(); ++i)
    for (const Term& term : Sparse(matrix).row(i)) result.add(term.index, i, term.weight);
  return result;
}

Matrix block_matrix(const std::vector<std::vector<Matrix>>& blocks) {
  if (blocks.empty() || blocks.front().empty()) return {};
  std::vector<std::size_t> heights(blocks.size());
  std::vector<std::size_t> widths(blocks.front().size());
  for (std::size_t i = 0; i < heights.size(); ++i) {
    if (blocks[i].size() != widths.size()) {
      detail::refuse("block row {} has {} blocks, but block row 1 has {}", i + 1, blocks[i].size(),
                     widths.size());
    }
    for (std::size_t j = 0; j < widths.size(); ++j) {
      heights[i] = std::max(heights[i], blocks[i][j].rows());
      widths[j] = std::max(widths[j], blocks[i][j].columns());
    }
  }

  const auto ends_open = [](const std::vector<Matrix>& row) {
    return Sparse(row.back()).fits(row.back().rows(), SIZE_MAX);
  };
  Matrix whole = std::ranges::all_of(blocks, ends_open) ? Matrix::open(0, 0) : Matrix();
  for (const std::size_t width : widths) whole.grow(0, width);
  for (std::size_t i = 0; i < heights.size(); ++i) {
    const std::size_t top = whole.rows();
    whole.grow(heights[i], 0);
    for (std::size_t j = 0, left = 0; j < widths.size(); left += widths[j++]) {
      const Matrix& block = blocks[i][j];
      if (!Sparse(block).fits(heights[i], widths[j])) {
        detail::refuse("block ({}, {}) is {} × {}, but its place is {} × {}", i + 1, j + 1,
                       block.rows(), block.columns(), heights[i], widths[j]);
      }
      whole.add(top, left, block);
    }
  }
  return whole;
}

}  // namespace lemmacheck
