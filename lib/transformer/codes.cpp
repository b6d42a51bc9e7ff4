#include "lib/transformer/codes.hpp"

#include <algorithm>
#include <bit>

#include "lib/number/formula/node.hpp"

namespace lemmacheck::detail {

std::vector<Coordinate> codes_read_by(const Matrix& w, const std::vector<Coordinate>& codes) {
  std::vector<Coordinate> read;
  std::ranges::copy_if(codes, std::back_inserter(read), [&](Coordinate c) {
    return std::ranges::any_of(Sparse(w).stored_rows().second, [&](const Terms& row) {
      return std::ranges::binary_search(row, c, {}, &Term::index);
    });
  });
  return read;
}

bool reads_a_code(const Head& head, const std::vector<Coordinate>& codes) {
  return !codes_read_by(head.query, codes).empty() || !codes_read_by(head.key, codes).empty();
}

Widening::Widening(std::size_t width, const std::vector<Coordinate>& codes, std::size_t bits)
    : codes_(codes), bits_(bits), is_code_(width), starts_{0} {
  for (const Coordinate c : codes) is_code_.at(c) = true;
  for (Coordinate c = 0; c < width; ++c)
    starts_.push_back(starts_.back() + (is_code_[c] ? bits : 1));
}

Block Widening::wide(const Block& block) const {
  return {starts_[block.begin], starts_[block.end()] - starts_[block.begin]};
}

// Copy b of the rows reads bit b of each code.
Matrix Widening::reading(const Matrix& w, std::size_t copies) const {
  Matrix result(copies * w.rows(), starts_.back());
  for (std::size_t i = 0; i < result.rows(); ++i) {
    for (const auto& [c, weight] : Sparse(w).row(i % w.rows()))
      result.add(i, starts_[c] + (is_code_[c] ? i / w.rows() : 0), weight);
  }
  return result;
}

Matrix Widening::writing(const Matrix& w) const {
  Matrix result(starts_.back(), w.columns());
  const auto [first, rows] = Sparse(w).stored_rows();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (const auto& [unit, weight] : rows[i]) result.add(starts_[first + i], unit, weight);
  }
  return result;
}

Transformer Widening::weights(Transformer narrow) const {
  Transformer result{.word_embedding = reading(narrow.word_embedding),
                     .layers = std::move(narrow.layers),
                     .output = reading(narrow.output),
                     .output_bias = std::move(narrow.output_bias)};
  for (const auto& [name, block] : narrow.layout.blocks())
    result.layout.add(name, wide(block).size);
  for (Layer& layer : result.layers) {
    for (Head& head : layer.heads) {
      const std::size_t copies = reads_a_code(head, codes_) ? bits_ : 1;
      head.query = reading(head.query, copies);
      head.key = reading(head.key, copies);
      head.value = reading(head.value);
      head.output = writing(head.output);
    }
    layer.feed_forward.w1 = reading(layer.feed_forward.w1);
    layer.feed_forward.w2 = writing(layer.feed_forward.w2);
  }
  return result;
}

void Widening::write_position(PositionalTable& table, Position position, Coordinate first,
                              const RealVector& narrow) const {
  for (Coordinate c = first; const Real& x : narrow) {
    if (is_code_[c]) {
      const std::optional<std::int64_t> number = Rational(x).to_integer();
      const auto code = static_cast<std::size_t>(number.value_or(0));
      if (number.value_or(-1) < 0 || static_cast<std::size_t>(std::bit_width(code)) > bits_)
        throw std::domain_error("a code holds " + text_of(x) + ", and no whole number from 0 to B");
      RawTable::set_signs(table, position, {starts_[c], bits_}, code);
    } else if (!is_literally(x, 0)) {
      table.set(position, starts_[c], Rational(x));
    }
    ++c;
  }
}

RealVector Widening::narrowed(const RealVector& x, RealVector with_the_codes) const {
  for (Coordinate c = 0; c < is_code_.size(); ++c) {
    if (!is_code_[c]) with_the_codes[c] = x[starts_[c]];
  }
  return with_the_codes;
}

}  // namespace lemmacheck::detail
