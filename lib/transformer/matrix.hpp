#pragma once

#include <cstddef>
#include <vector>

#include "lib/detail/compiled_once.hpp"
#include "lib/number/vector.hpp"

namespace lemmacheck {

/// One term of a sparse linear form: weight × x[index].
struct Term {
  std::size_t index = 0;
  Real weight;
  friend bool operator==(const Term&, const Term&) = default;
};
using Terms = std::vector<Term>;

namespace detail {
class Sparse;
}  // namespace detail

/// A sparse matrix of exact weights. Each row keeps its nonzero terms in column order, which is
/// the order of the fold in Definition B.3, (9)-(10), and so part of a construction.
class Matrix {
 public:
  LEMMACHECK_COMPILED_ONCE(Matrix);
  Matrix();
  /// The zero matrix.
  Matrix(std::size_t rows, std::size_t columns);
  /// The same with an open width: zero columns follow, as many as its place needs. A matrix that
  /// reads blocks is open, so that more blocks may be added later.
  static Matrix open(std::size_t rows, std::size_t columns);
  static Matrix identity(std::size_t size);
  static Matrix ones(std::size_t rows, std::size_t columns);
  /// From dense rows of equal length: `Matrix::of({{1, -1}, {0, 2}})`.
  template <class Row = RealVector>
  static Matrix of(const std::vector<Row>& rows) {
    return from_rows({rows.begin(), rows.end()});
  }

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }
  /// Its nonzero terms. In a proof it is refused if one is symbolic, as `nonzeros` is.
  const Terms& row(std::size_t index) const;
  /// Throws std::out_of_range outside the matrix. Past an open side, every entry is 0.
  Real at(std::size_t row, std::size_t column) const;
  /// In a proof, this and == are refused if a weight is symbolic, since that may or may not be 0.
  std::size_t nonzeros() const;

  /// Adds to one entry. Throws std::out_of_range outside the matrix.
  void add(std::size_t row, std::size_t column, const Real& weight);
  /// Adds `part`, with its top left corner at the given entry.
  void add(std::size_t row, std::size_t column, Matrix part);
  /// Appends zero rows and zero columns.
  void grow(std::size_t more_rows, std::size_t more_columns);

  friend bool operator==(const Matrix& a, const Matrix& b);
  friend Matrix operator*(const Real& factor, Matrix matrix) {
    matrix.scale(factor);
    return matrix;
  }
  friend Matrix operator-(const Matrix& matrix) { return -1 * matrix; }
  friend Matrix transposed(const Matrix& matrix);

 private:
  friend struct FeedForward;
  friend class detail::Sparse;
  static Matrix from_rows(const std::vector<RealVector>& rows);
  void scale(const Real& factor);
  const Terms& empty_row(std::size_t index) const;
  Terms& stored_row(std::size_t row, std::size_t last_column);
  void add_to_row(std::size_t row, std::size_t column, Terms terms);

  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  bool has_open_height_ = false;
  bool has_open_width_ = false;
  // The rows before and after these are zero, as most of a head's O are.
  std::size_t first_ = 0;
  std::vector<Terms> stored_;
};

Matrix transposed(const Matrix& matrix);

/// A matrix that writes to the residual stream, as O and W2 do. Blocks stand for the transpose of
/// the matrix that reads them.
struct OutputMatrix : Matrix {
  using Matrix::Matrix;
  // NOLINTBEGIN(google-explicit-constructor)
  OutputMatrix(Matrix matrix) : Matrix(std::move(matrix)) {}
  template <class Blocks>
    requires requires(const Blocks& blocks) { blocks.operator Matrix(); }
  OutputMatrix(const Blocks& blocks) : Matrix(transposed(blocks)) {}
  // NOLINTEND(google-explicit-constructor)
};

/// A matrix written in blocks, as on paper: `block_matrix({{I, -B * I}})`.
/// Throws std::invalid_argument if the blocks do not line up.
Matrix block_matrix(const std::vector<std::vector<Matrix>>& blocks);

namespace detail {

/// A matrix as it is stored, where a symbolic weight counts as nonzero. A proof's body must not see
/// that, since the weight may be 0 on concrete inputs.
class Sparse {
 public:
  explicit Sparse(const Matrix& matrix) : matrix_(matrix) {}

  const Terms& row(std::size_t index) const {
    const std::size_t k = index - matrix_.first_;
    return k < matrix_.stored_.size() ? matrix_.stored_[k] : matrix_.empty_row(index);
  }
  /// The index of a row, and the rows from there on. All others are zero.
  std::pair<std::size_t, const std::vector<Terms>&> stored_rows() const {
    return {matrix_.first_, matrix_.stored_};
  }
  /// Whether it has this shape, or takes it where it is open.
  bool fits(std::size_t rows, std::size_t columns) const;

 private:
  const Matrix& matrix_;
};

/// How many weights are not literally 0. That counts each symbolic one.
std::size_t stored_weights(const Matrix& matrix);
}  // namespace detail

}  // namespace lemmacheck
