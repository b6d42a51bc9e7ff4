#include "lib/number/formula/coprime_base.hpp"

#include <algorithm>

namespace lemmacheck::detail {
namespace {

constexpr std::int64_t largest_trial_divisor = 1024;

bool divides(const Rational& divisor, const Rational& whole) {
  const std::optional<std::int64_t> small_divisor = divisor.to_integer();
  const std::optional<std::int64_t> small_whole = whole.to_integer();
  if (small_divisor && small_whole) return *small_whole % *small_divisor == 0;
  return (whole / divisor).denominator() == 1;
}

Rational greatest_common_divisor(const Rational& a, const Rational& b) {
  return b / (a / b).denominator();
}

}  // namespace

std::map<Rational, int> CoprimeBase::factors_of(const Rational& x,
                                                const std::function<void()>& on_step) {
  std::map<Rational, int> exponents;
  for (const int sign : {1, -1}) {
    Rational rest = sign > 0 ? abs(x.numerator()) : x.denominator();
    const auto divide_out = [&](const Rational& factor) {
      for (; divides(factor, rest); rest = rest / factor) {
        on_step();
        exponents[factor] += sign;
      }
    };
    for (std::int64_t divisor = 2; divisor <= largest_trial_divisor && rest != 1; ++divisor)
      divide_out(divisor);
    if (rest == 1) continue;
    insert(rest, on_step);
    for (const Rational& member : members_) divide_out(member);
  }
  return exponents;
}

// Two numbers a and b with a common factor g give way to g, a/g and b/g, whose product is smaller.
void CoprimeBase::insert(const Rational& whole, const std::function<void()>& on_step) {
  for (std::vector<Rational> waiting{whole}; !waiting.empty();) {
    const Rational next = std::move(waiting.back());
    waiting.pop_back();
    if (next == 1) continue;
    on_step();
    const auto member = std::ranges::find_if(
        members_, [&](const Rational& each) { return greatest_common_divisor(each, next) != 1; });
    if (member == members_.end()) {
      members_.push_back(next);
      continue;
    }
    const Rational common = greatest_common_divisor(*member, next);
    waiting.push_back(next / common);
    if (common == *member) continue;
    waiting.insert(waiting.end(), {*member / common, common});
    members_.erase(member);
    ++splits_;
  }
}

}  // namespace lemmacheck::detail
