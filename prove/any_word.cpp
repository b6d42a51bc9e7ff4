#include "prove/any_word.hpp"

#include "lib/detail/refuse.hpp"
#include "prove/detail/theory.hpp"

namespace lemmacheck {
namespace {

using detail::Fold;

std::int64_t count_of(const Real& whole) {
  const std::optional<std::int64_t> count = Rational(whole).to_integer();
  if (!count) detail::refuse("{} positions are too many to run", whole.to_string());
  return *count;
}

// By halves, so that a position which becomes known later is found quickly.
Real entry_among(const RealVector& entries, std::size_t first, std::size_t last, const Real& j) {
  if (first == last) return entries[first - 1];
  const std::size_t middle = (first + last) / 2;
  const Formula is_left = j <= middle;
  if (detail::is_concrete(is_left))
    return is_left ? entry_among(entries, first, middle, j)
                   : entry_among(entries, middle + 1, last, j);
  return choose(is_left, entry_among(entries, first, middle, j),
                entry_among(entries, middle + 1, last, j));
}

}  // namespace

AnyWord::AnyWord(const Real& length, std::function<Real(const Real&)> at)
    : length_(floor(length)), at_(std::move(at)) {}

AnyWord::AnyWord(RealVector entries) : length_(entries.size()) {
  at_ = [held = std::make_shared<const RealVector>(std::move(entries))](const Real& j) {
    return held->empty() ? 0 : entry_among(*held, 1, held->size(), j);
  };
}

Real AnyWord::operator[](const Real& j) const {
  const Real position = floor(j);
  const Formula is_inside = 1 <= position && position <= length_;
  if (detail::is_concrete(is_inside) && !is_inside) return 0;
  const detail::NoHypotheses inside_a_function;
  return choose(is_inside, at_(position), 0);
}

AnyWord AnyWord::after(const Real& first) const {
  return {length_ + 1,
          [first, rest = *this](const Real& j) { return choose(j == 1, first, rest[j - 1]); }};
}

RealVector AnyWord::entries() const {
  RealVector all;
  for (std::int64_t j = 1, n = count_of(length_); j <= n; ++j) all.push_back((*this)[j]);
  return all;
}

Real sum_up_to(const Real& limit, const std::function<Real(const Real&)>& term) {
  const detail::NoHypotheses inside_a_function;
  if (!detail::is_concrete(limit)) return detail::unknown_fold(Fold::sum, floor(limit), term);
  Real sum;
  for (std::int64_t j = 1, n = count_of(floor(limit)); j <= n; ++j) sum += term(j);
  return sum;
}

Real last_up_to(const Real& limit, const std::function<Formula(const Real&)>& property) {
  const detail::NoHypotheses inside_a_function;
  if (!detail::is_concrete(limit)) return detail::unknown_fold(Fold::last, floor(limit), property);
  Real last;
  for (std::int64_t j = 1, n = count_of(floor(limit)); j <= n; ++j)
    last = choose(property(j), j, last);
  return last;
}

Formula all_up_to(const Real& limit, const std::function<Formula(const Real&)>& property) {
  return last_up_to(limit, [&](const Real& j) { return !property(j); }) == 0;
}

}  // namespace lemmacheck
