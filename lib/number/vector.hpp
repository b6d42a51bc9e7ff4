#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "lib/number/number_system.hpp"
#include "lib/number/rational.hpp"
#include "lib/number/symbol.hpp"

namespace lemmacheck {

using Vector = std::vector<Rational>;

/// (value, …, value). Unlike `Vector{n, 1}`, it cannot be misread as a list of two.
inline Vector filled(std::size_t size, const Rational& value) {
  Vector result(size, value);
  return result;
}
inline Vector zeros(std::size_t size) { return filled(size, 0); }

/// e(x).
Vector one_hot(Symbol symbol, std::size_t alphabet);
/// (e(x_1), …, e(x_l)).
Vector one_hot(const Word& word, std::size_t alphabet);
bool is_one_hot(const Vector& x);

/// sbin_k(x) = 2·bin_k(x) − 1, least significant bit first. Bits of x past k are dropped.
Vector sbin(int k, std::size_t x);
/// x ⌢ (c, …, c) = (x_1, c, x_2, c, …).
Vector interleave(const Vector& x, const Rational& c);

/// The parts, one after another.
Vector concatenate(const std::vector<Vector>& parts);

/// Exact. `+` throws std::invalid_argument if the lengths differ.
Vector operator+(const Vector& x, const Vector& y);
Vector operator*(const Rational& factor, const Vector& x);

/// [x], coordinate by coordinate.
Vector rounded(const Vector& x, const NumberSystem& numbers);
/// ⟨x, y⟩ of (11): round each product, then fold from the left.
Rational inner_product(const Vector& x, const Vector& y, const NumberSystem& numbers);

/// "(1, -7/4)".
std::string to_string(const Vector& x);

}  // namespace lemmacheck
