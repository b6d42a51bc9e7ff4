#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "lib/number/number_system.hpp"
#include "lib/number/symbol.hpp"

namespace lemmacheck {

/// Fractions, as generators draw them and cases store them.
using Vector = std::vector<Rational>;

/// What models take and give. A Vector or a Word converts to one.
class RealVector : public std::vector<Real> {
 public:
  using std::vector<Real>::vector;
  // NOLINTBEGIN(google-explicit-constructor)
  template <std::convertible_to<Real> Number>
  RealVector(const std::vector<Number>& x) : std::vector<Real>(x.begin(), x.end()) {}
  /// Throws std::domain_error if a coordinate is no fraction.
  operator Vector() const;
  // NOLINTEND(google-explicit-constructor)

  /// Whether `Real::is_known` is true of each coordinate.
  bool is_known() const;
  friend Formula operator==(const RealVector& x, const RealVector& y);
  friend Formula operator!=(const RealVector& x, const RealVector& y) { return !(x == y); }
};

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
/// e(x) of a symbol that may be unknown. It is all zeros if x is no symbol.
template <std::same_as<Real> Unknown>
RealVector one_hot(const Unknown& x, std::size_t alphabet) {
  RealVector code;
  for (Symbol symbol = 0; symbol < alphabet; ++symbol) code.emplace_back(x == symbol);
  return code;
}
bool is_one_hot(const Vector& x);

/// sbin_k(x) = 2·bin_k(x) − 1, least significant bit first. Bits of x past k are dropped.
Vector sbin(int k, std::size_t x);
/// x ⌢ (c, …, c) = (x_1, c, x_2, c, …).
Vector interleave(const Vector& x, const Rational& c);

/// The parts, one after another.
RealVector joined(const std::vector<RealVector>& parts);
inline Vector concatenate(const std::vector<Vector>& parts) {
  return joined(std::vector<RealVector>(parts.begin(), parts.end()));
}

namespace detail {
bool is_concrete(const RealVector& x);
std::string text_of(const RealVector& x);

/// What a callback gave when it was called on unknowns.
struct Formulas {
  RealVector arguments;
  RealVector results;

  /// The results with x in place of the arguments.
  RealVector at(const RealVector& x) const;
};

RealVector added(RealVector x, const RealVector& y);
RealVector scaled(const Real& factor, RealVector x);
RealVector chosen(const Formula& condition, RealVector then, const RealVector& otherwise);

/// Whether each coordinate is as large as all the others.
std::vector<Formula> are_largest(const RealVector& x);
/// The index of the largest coordinate, the first on a tie. It may be symbolic.
Real argmax(const RealVector& x);
}  // namespace detail

// These are exact. Each that takes two vectors throws std::invalid_argument if their sizes differ.
// If both sides hold fractions, so does the result.

inline Vector operator+(const Vector& x, const Vector& y) { return detail::added(x, y); }
inline Vector operator*(const Rational& factor, const Vector& x) {
  return detail::scaled(factor, x);
}
template <std::convertible_to<RealVector> Left, std::convertible_to<RealVector> Right>
  requires std::same_as<Left, RealVector> || std::same_as<Right, RealVector>
RealVector operator+(const Left& x, const Right& y) {
  return detail::added(x, y);
}
template <std::convertible_to<Real> Left, std::convertible_to<RealVector> Right>
  requires std::same_as<Left, Real> || std::same_as<Right, RealVector>
RealVector operator*(const Left& factor, const Right& x) {
  return detail::scaled(factor, x);
}
/// `then` where the condition is true, and `otherwise` elsewhere.
template <std::same_as<RealVector> Reals>
RealVector choose(const Formula& condition, const Reals& then, const Reals& otherwise) {
  return detail::chosen(condition, then, otherwise);
}
Real dot(const RealVector& x, const RealVector& y);
/// The index of the largest coordinate, the first on a tie.
inline std::size_t index_of_largest(const RealVector& x) {
  return detail::as_count(detail::argmax(x));
}

/// The entry of a table in the row of these symbols, which may be unknown. The first is the most
/// significant, as in a function's Table. A number that is no symbol counts as the last.
Real looked_up(const RealVector& table, std::size_t alphabet, const RealVector& symbols);

/// [x], coordinate by coordinate.
Vector rounded(const Vector& x, const NumberSystem& numbers);

// Statements about each coordinate.

/// As x == y, but it throws std::invalid_argument if the sizes differ.
Formula are_equal(const RealVector& x, const RealVector& y);
Formula are_within(const RealVector& x, const Real& low, const Real& high);
/// Whether each is one of 0, …, alphabet − 1.
Formula are_symbols(const RealVector& x, std::size_t alphabet);
inline Formula are_bits(const RealVector& x) { return are_symbols(x, 2); }

/// "(1, -7/4)".
std::string to_string(const RealVector& x);

}  // namespace lemmacheck
