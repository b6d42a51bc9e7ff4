#pragma once

#include <cstddef>
#include <vector>

#include "lib/number/rational.hpp"
#include "lib/number/vector.hpp"

namespace lemmacheck {

/// One term of a sparse linear form: weight × x[index].
struct Term {
  std::size_t index = 0;
  Rational weight;

  friend bool operator==(const Term&, const Term&) = default;
};
using Terms = std::vector<Term>;

/// A sparse matrix of exact weights. Each row keeps its nonzero terms in column order, which is
/// the order of the fold in Definition B.3, (9)-(10), and so part of a construction.
class Matrix {
 public:
  Matrix() = default;
  /// The zero matrix.
  Matrix(std::size_t rows, std::size_t columns) : rows_(rows), columns_(columns) {}

  static Matrix identity(std::size_t size);
  static Matrix ones(std::size_t rows, std::size_t columns);
  /// From dense rows of equal length: `Matrix::of({{1, -1}, {0, 2}})`.
  static Matrix of(const std::vector<Vector>& rows);

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }
  const Terms& row(std::size_t index) const {
    return index - first_ < stored_.size() ? stored_[index - first_] : empty_row(index);
  }
  Rational at(std::size_t row, std::size_t column) const;
  std::size_t nonzeros() const;

  /// Adds to one entry. Throws std::out_of_range outside the matrix.
  void add(std::size_t row, std::size_t column, const Rational& weight);
  /// Adds `part`, with its top left corner at the given entry.
  void add(std::size_t row, std::size_t column, Matrix part);
  /// Appends zero rows and zero columns.
  void grow(std::size_t more_rows, std::size_t more_columns);

  friend bool operator==(const Matrix& a, const Matrix& b);

 private:
  friend struct FeedForward;
  const Terms& empty_row(std::size_t index) const;
  Terms& stored_row(std::size_t row, std::size_t last_column);
  void add_to_row(std::size_t row, std::size_t column, Terms terms);

  std::size_t rows_ = 0, columns_ = 0;
  // Rows before and after these are zero, as most of a head's O are.
  std::size_t first_ = 0;
  std::vector<Terms> stored_;
};

Matrix operator*(const Rational& factor, const Matrix& matrix);
inline Matrix operator-(const Matrix& matrix) { return -1 * matrix; }
Matrix transposed(const Matrix& matrix);

/// A matrix written in blocks, as on paper: `block_matrix({{I, -B * I}})`.
/// Throws std::invalid_argument if the blocks do not line up.
Matrix block_matrix(const std::vector<std::vector<Matrix>>& blocks);

/// The product (11), with the weights rounded into `numbers`.
Vector multiply(const Matrix& matrix, const Vector& x, const NumberSystem& numbers);

}  // namespace lemmacheck
