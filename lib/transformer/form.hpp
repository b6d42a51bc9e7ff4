#pragma once

#include <memory>

#include "lib/transformer/feed_forward.hpp"
#include "lib/transformer/layout.hpp"

// Weights written in blocks, as papers print them: `2 * x - y`, or `relu(3 * z - t - 1)`.

namespace lemmacheck {

/// A vector in which each coordinate is a sum of the stream's coordinates, a constant and hidden
/// units. Beside a longer form, one of a single coordinate is repeated.
class Form {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  Form(const Block& block);
  template <std::convertible_to<Real> Number>
  Form(const Number& constant) : rows_{Row{.constant = constant}} {
    static_assert(
        !std::is_unsigned_v<Number>,
        "block[i] is an index: write block.part(i) for its value, or Real(n) for a count");
  }
  /// The matrix that computes it. Throws std::invalid_argument if it has a constant or a unit.
  operator Matrix() const;
  // NOLINTEND(google-explicit-constructor)

  std::size_t size() const { return rows_.size(); }
  /// A hidden unit for each coordinate. Throws std::invalid_argument if it has units already.
  Form activated(Activation activation) const;

 private:
  struct Unit {
    Terms reads;
    Real bias;
    Activation activation;
  };
  struct Row {
    Terms terms{};
    Real constant{};
    /// Each with its weight. Rows share a unit, so that a network computes it once.
    std::vector<std::pair<Real, std::shared_ptr<const Unit>>> units{};

    bool is_constant() const { return terms.empty() && units.empty(); }
    void add(const Real& weight, const Row& other);
  };

  Form() = default;
  const Row& repeated_row(std::size_t i) const { return rows_[size() == 1 ? 0 : i]; }
  Form multiplied_by(const Matrix& matrix) const;

  friend Form operator+(const Form& x, const Form& y);
  friend Form operator*(const Form& x, const Form& y);
  friend Form operator/(const Form& x, const Form& y);
  template <std::derived_from<Matrix> Weights>
  friend Form operator*(const Weights& matrix, const Form& x);
  friend Form stacked(std::vector<Form> parts);
  friend FeedForward network(const Layout& layout,
                             const std::vector<std::pair<Block, Form>>& updates);

  std::vector<Row> rows_;
};

Form operator+(const Form& x, const Form& y);
/// One factor must be a constant, and so must a divisor.
Form operator*(const Form& x, const Form& y);
Form operator/(const Form& x, const Form& y);
template <std::derived_from<Matrix> Weights>
Form operator*(const Weights& matrix, const Form& x) {
  return x.multiplied_by(matrix);
}
inline Form operator-(const Form& x) { return Form(-1) * x; }
inline Form operator-(const Form& x, const Form& y) { return x + -y; }

template <class Blocks>
  requires std::same_as<Blocks, Block> || std::same_as<Blocks, Form>
Form relu(const Blocks& x) {
  return Form(x).activated(Activation::relu);
}
template <class Blocks>
  requires std::same_as<Blocks, Block> || std::same_as<Blocks, Form>
Form abs(const Blocks& x) {
  return relu(x) + relu(-x);
}
/// 1[x ≥ y], as units with the step activation.
inline Form operator>=(const Form& x, const Form& y) { return (x - y).activated(Activation::step); }

/// The parts, one after another.
Form stacked(std::vector<Form> parts);
/// The sum of the coordinates.
inline Form sum(const Form& x) { return Matrix::ones(1, x.size()) * x; }

/// The network that writes each form to its block. W1, b and W2 follow from the formulas, with the
/// units in the order in which they are written, coordinate by coordinate. A term x outside any
/// unit becomes ReLU(x) − ReLU(−x).
FeedForward network(const Layout& layout, const std::vector<std::pair<Block, Form>>& updates);

}  // namespace lemmacheck
