#include "lib/number/vector.hpp"

#include <algorithm>
#include <numeric>

#include "lib/detail/refuse.hpp"
#include "lib/number/formula/node.hpp"

namespace lemmacheck {
namespace {

// As a balanced tree, since Z3 recurses along a long chain.
Formula all_of(std::vector<Formula> parts) {
  for (std::size_t gap = 1; gap < parts.size(); gap *= 2) {
    for (std::size_t i = 0; i + gap < parts.size(); i += 2 * gap)
      parts[i] = parts[i] && parts[i + gap];
  }
  return parts.empty() ? Formula(true) : parts.front();
}

}  // namespace

RealVector::operator Vector() const {
  Vector fractions;
  fractions.reserve(size());
  for (const Real& x : *this) fractions.emplace_back(x);
  return fractions;
}

bool RealVector::is_known() const { return std::ranges::all_of(*this, &Real::is_known); }

bool detail::is_concrete(const RealVector& x) {
  return std::ranges::all_of(x, [](const Real& value) { return is_concrete(value); });
}

Formula operator==(const RealVector& x, const RealVector& y) {
  if (x.size() != y.size()) return false;
  std::vector<Formula> open;
  for (std::size_t i = 0; i < x.size(); ++i) {
    Formula is_equal = x[i] == y[i];
    if (detail::is_concrete(is_equal) && !is_equal) return false;
    if (!detail::is_concrete(is_equal)) open.push_back(std::move(is_equal));
  }
  return all_of(std::move(open));
}

Vector one_hot(Symbol symbol, std::size_t alphabet) {
  if (symbol >= alphabet)
    detail::refuse("symbol {} is outside an alphabet of {} symbols", symbol, alphabet);
  Vector code = zeros(alphabet);
  code[symbol] = 1;
  return code;
}

Vector one_hot(const Word& word, std::size_t alphabet) {
  std::vector<Vector> codes;
  for (const Symbol symbol : word) codes.push_back(one_hot(symbol, alphabet));
  return concatenate(codes);
}

bool is_one_hot(const Vector& x) {
  return std::ranges::count(x, 1) == 1 && std::ranges::count(x, 0) + 1 == std::ssize(x);
}

Vector sbin(int k, std::size_t x) {
  Vector code;
  for (int i = 0; i < k; ++i, x /= 2) code.push_back(2 * Rational(x % 2) - 1);
  return code;
}

Vector interleave(const Vector& x, const Rational& c) {
  Vector both;
  for (const Rational& value : x) both.insert(both.end(), {value, c});
  return both;
}

Vector concatenate(const std::vector<Vector>& parts) {
  Vector whole;
  for (const Vector& part : parts) whole.insert(whole.end(), part.begin(), part.end());
  return whole;
}

RealVector joined(const std::vector<RealVector>& parts) {
  RealVector whole;
  for (const RealVector& part : parts) whole.insert(whole.end(), part.begin(), part.end());
  return whole;
}

Vector operator+(const Vector& x, const Vector& y) {
  detail::require_size("the second vector", y.size(), x.size());
  Vector sum = x;
  for (std::size_t i = 0; i < y.size(); ++i) sum[i] += y[i];
  return sum;
}

Vector operator*(const Rational& factor, const Vector& x) {
  Vector product = x;
  for (Rational& value : product) value *= factor;
  return product;
}

RealVector detail::added(RealVector x, const RealVector& y) {
  require_size("the second vector", y.size(), x.size());
  for (std::size_t i = 0; i < y.size(); ++i) x[i] += y[i];
  return x;
}

RealVector detail::scaled(const Real& factor, RealVector x) {
  for (Real& value : x) value = factor * value;
  return x;
}

RealVector detail::chosen(const Formula& condition, RealVector then, const RealVector& otherwise) {
  require_size("the second vector", otherwise.size(), then.size());
  for (std::size_t i = 0; i < then.size(); ++i) then[i] = choose(condition, then[i], otherwise[i]);
  return then;
}

Real dot(const RealVector& x, const RealVector& y) {
  detail::require_size("the second vector", y.size(), x.size());
  return std::inner_product(x.begin(), x.end(), y.begin(), Real());
}

std::size_t index_of_largest(const RealVector& x) {
  return static_cast<std::size_t>(std::ranges::max_element(x) - x.begin());
}

Vector rounded(const Vector& x, const NumberSystem& numbers) {
  Vector result = x;
  for (Rational& value : result) value = numbers.round(value);
  return result;
}

Formula are_equal(const RealVector& x, const RealVector& y) {
  detail::require_size("the vector", x.size(), y.size());
  return x == y;
}

Formula are_within(const RealVector& x, const Real& low, const Real& high) {
  std::vector<Formula> each;
  for (const Real& value : x) each.push_back(low <= value && value <= high);
  return all_of(std::move(each));
}

Formula are_symbols(const RealVector& x, std::size_t alphabet) {
  std::vector<Formula> each;
  for (const Real& value : x) {
    detail::require_room_for_symbols(value, alphabet);
    Formula is_symbol = false;
    for (Symbol symbol = 0; symbol < alphabet; ++symbol) is_symbol = is_symbol || value == symbol;
    each.push_back(is_symbol);
  }
  return all_of(std::move(each));
}

std::string to_string(const RealVector& x) {
  for (const Real& value : x) detail::allow_inspection(value, "to_string()");
  return detail::text_of(x);
}

std::string detail::text_of(const RealVector& x) {
  std::string text;
  for (const Real& value : x) text += (text.empty() ? "" : ", ") + text_of(value);
  return '(' + text + ')';
}

}  // namespace lemmacheck
