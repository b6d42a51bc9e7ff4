#include "lib/transformer/form.hpp"

#include <algorithm>
#include <map>

#include "lib/detail/refuse.hpp"
#include "lib/number/formula/node.hpp"

namespace lemmacheck {
namespace {

std::size_t common_size(const Form& x, const Form& y) {
  if (x.size() != y.size() && x.size() != 1 && y.size() != 1)
    detail::refuse("forms of sizes {} and {} do not fit together", x.size(), y.size());
  return x.size() == 1 ? y.size() : x.size();
}

// Returns the index of the new unit, which writes nothing yet.
std::size_t append_unit(FeedForward& network, Terms reads, const Real& bias,
                        Activation activation) {
  if (network.units() == 0) network.activation = activation;
  if (network.activation != activation)
    detail::refuse("the units of one network must share their activation");
  network.add_unit(std::move(reads), bias, {});
  return network.units() - 1;
}

}  // namespace

void Form::Row::add(const Real& weight, const Row& other) {
  if (terms.empty()) terms.reserve(other.terms.size());
  for (const Term& term : other.terms) terms.push_back({term.index, weight * term.weight});
  constant += weight * other.constant;
  for (const auto& [its_weight, unit] : other.units) units.emplace_back(weight * its_weight, unit);
}

Form::Form(const Block& block) {
  rows_.reserve(block.size);
  for (std::size_t i = 0; i < block.size; ++i) rows_.push_back({.terms = {{block[i], 1}}});
}

Form::operator Matrix() const {
  Matrix matrix = Matrix::open(size(), 0);
  for (std::size_t i = 0; i < size(); ++i) {
    if (!rows_[i].units.empty())
      detail::refuse("a form with hidden units is no matrix: give it to network()");
    if (!detail::is_literally(rows_[i].constant, 0))
      detail::refuse("a matrix cannot add the constant {}: give it as a bias",
                     detail::text_of(rows_[i].constant));
    for (const Term& term : rows_[i].terms) matrix.add(i, term.index, term.weight);
  }
  return matrix;
}

Form Form::activated(Activation activation) const {
  Form result;
  for (const Row& row : rows_) {
    if (!row.units.empty()) detail::refuse("a unit inside a unit needs a second layer");
    const auto unit = std::make_shared<const Unit>(Unit{row.terms, row.constant, activation});
    result.rows_.push_back({.units = {{1, unit}}});
  }
  return result;
}

Form Form::multiplied_by(const Matrix& matrix) const {
  if (!detail::Sparse(matrix).fits(matrix.rows(), size()))
    detail::refuse("a matrix of {} columns cannot multiply a form of size {}", matrix.columns(),
                   size());
  Form product;
  for (std::size_t i = 0; i < matrix.rows(); ++i) {
    Row& row = product.rows_.emplace_back();
    for (const Term& term : detail::Sparse(matrix).row(i)) row.add(term.weight, rows_[term.index]);
  }
  return product;
}

Form operator+(const Form& x, const Form& y) {
  Form total;
  for (std::size_t i = 0; i < common_size(x, y); ++i)
    total.rows_.emplace_back(x.repeated_row(i)).add(1, y.repeated_row(i));
  return total;
}

Form operator*(const Form& x, const Form& y) {
  Form product;
  product.rows_.reserve(common_size(x, y));
  for (std::size_t i = 0; i < common_size(x, y); ++i) {
    const Form::Row& left = x.repeated_row(i);
    const Form::Row& right = y.repeated_row(i);
    if (left.is_constant()) {
      product.rows_.emplace_back().add(left.constant, right);
    } else if (right.is_constant()) {
      product.rows_.emplace_back().add(right.constant, left);
    } else {
      detail::refuse("weights cannot multiply one block by another: use a map");
    }
  }
  return product;
}

Form operator/(const Form& x, const Form& y) {
  Form inverse = y;
  for (Form::Row& row : inverse.rows_) {
    if (!row.is_constant()) detail::refuse("weights cannot divide by a block: use a map");
    row.constant = 1 / row.constant;
  }
  return x * inverse;
}

Form stacked(std::vector<Form> parts) {
  Form whole;
  whole.rows_.reserve(parts.size());
  for (Form& part : parts) std::ranges::move(part.rows_, std::back_inserter(whole.rows_));
  return whole;
}

FeedForward network(const Layout& layout, const std::vector<std::pair<Block, Form>>& updates) {
  FeedForward whole{
      Matrix::open(0, layout.width()), {}, transposed(Matrix::open(0, layout.width()))};
  std::map<const Form::Unit*, std::size_t> index_of_unit;
  for (const auto& [block, form] : updates) {
    if (form.size() != 1) detail::require_size("the form for a block", form.size(), block.size);
    for (std::size_t i = 0; i < block.size; ++i) {
      const Form::Row& row = form.repeated_row(i);
      for (const auto& [weight, unit] : row.units) {
        const auto [entry, is_new] = index_of_unit.try_emplace(unit.get());
        if (is_new) entry->second = append_unit(whole, unit->reads, unit->bias, unit->activation);
        whole.w2.add(block[i], entry->second, weight);
      }
      for (const auto& [coordinate, weight] : row.terms) {
        for (const int sign : {1, -1}) {
          const std::size_t unit = append_unit(whole, {{coordinate, sign}}, 0, Activation::relu);
          whole.w2.add(block[i], unit, sign * weight);
        }
      }
      if (detail::is_literally(row.constant, 0)) continue;
      whole.output_bias.resize(whole.outputs());
      whole.output_bias.at(block[i]) += row.constant;
    }
  }
  return whole;
}

}  // namespace lemmacheck
