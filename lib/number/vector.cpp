#include "lib/number/vector.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <ranges>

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

// A tie between irrationals may be undecided. So the search starts from the number that looks
// largest, and never compares two that both lose.
std::vector<Formula> are_largest_of_concrete(const RealVector& x) {
  const auto estimate = [](const Real& value) { return value.bounds(48).low; };
  auto leader = std::ranges::all_of(x, detail::as_fraction)
                    ? x.begin()
                    : std::ranges::max_element(x, {}, estimate);
  std::vector<std::size_t> leaders;
  for (auto each = x.begin(); each != x.end(); ++each) {
    const std::strong_ordering order = *each <=> *leader;
    if (std::is_gt(order)) {
      leader = each;
      leaders.clear();
    }
    if (std::is_gteq(order)) leaders.push_back(static_cast<std::size_t>(each - x.begin()));
  }
  std::vector<Formula> marks(x.size(), false);
  for (const std::size_t j : leaders) marks[j] = true;
  return marks;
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

RealVector joined(const std::vector<RealVector>& parts) {
  RealVector whole;
  for (const RealVector& part : parts) whole.insert(whole.end(), part.begin(), part.end());
  return whole;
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

std::vector<Formula> detail::are_largest(const RealVector& x) {
  if (is_concrete(x)) return are_largest_of_concrete(x);
  std::vector<Formula> marks(x.size(), true);
  for (std::size_t j = 0; j < x.size(); ++j) {
    for (const Real& other : x) marks[j] = marks[j] && other <= x[j];
  }
  return marks;
}

Real detail::argmax(const RealVector& x) {
  if (x.empty()) return 0;
  if (is_concrete(x)) {
    const std::vector<Formula> marks = are_largest_of_concrete(x);
    return std::ranges::find_if(marks, std::identity()) - marks.begin();
  }
  Real index = 0;
  Real highest = x.front();
  for (std::size_t j = 1; j < x.size(); ++j) {
    const Formula is_higher = x[j] > highest;
    index = choose(is_higher, j, index);
    highest = choose(is_higher, x[j], highest);
  }
  return index;
}

Real looked_up(const RealVector& table, std::size_t alphabet, const RealVector& symbols) {
  std::size_t size = 1;
  for (std::size_t k = 0; k < symbols.size() && size <= table.size(); ++k) size *= alphabet;
  if (size != table.size() || size == 0)
    detail::refuse("a table for {} symbols out of {} cannot have {} rows", symbols.size(), alphabet,
                   table.size());

  // Each symbol in turn, from the last, chooses within each run of adjacent rows.
  RealVector rows = table;
  for (const Real& x : std::views::reverse(symbols)) {
    RealVector fewer;
    for (std::size_t first = 0; first < rows.size(); first += alphabet) {
      Real& entry = fewer.emplace_back(rows[first + alphabet - 1]);
      for (Symbol symbol = alphabet - 1; symbol-- > 0;)
        entry = choose(x == symbol, rows[first + symbol], entry);
    }
    rows = std::move(fewer);
  }
  return rows.front();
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
    // A few equalities keep a solver's question free of integers, but many would slow it.
    constexpr std::size_t most_listed = 32;
    if (alphabet > most_listed) {
      each.push_back(0 <= value && value < alphabet && floor(value) == value);
      continue;
    }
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
