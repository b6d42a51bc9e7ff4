#include "formats/logits.hpp"

#include <fmt/ranges.h>

namespace lemmacheck::detail {
namespace {

constexpr std::size_t decimal_places = 24;
constexpr std::size_t longest_short_fraction = 9;

// The decimal for a whole number of units of the last decimal place.
std::string decimal_text(const Rational& units) {
  std::string text = fmt::format("{:0>{}}", abs(units).to_string(), decimal_places + 1);
  text.insert(text.size() - decimal_places, ".");
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return units < 0 ? '-' + text : text;
}

std::string nearest_decimal(const Real& x) {
  static const Rational scale = Rational::parse('1' + std::string(decimal_places, '0'));
  return decimal_text(floor(x.bounds(90).low * scale + Rational(1, 2)));
}

}  // namespace

std::string short_text(const RealVector& x) {
  std::vector<std::string> texts;
  for (const Real& value : x) {
    const std::string fraction = as_fraction(value) != nullptr ? value.to_string() : "";
    const bool is_short = !fraction.empty() && fraction.size() <= longest_short_fraction;
    texts.push_back(is_short ? fraction : fmt::format("≈{:.7g}", value.to_double()));
  }
  return fmt::format("({})", fmt::join(texts, ", "));
}

std::string precise_text(const RealVector& x) {
  std::vector<std::string> texts;
  for (const Real& value : x) {
    const bool is_exact = as_fraction(value) != nullptr;
    texts.push_back('"' + (is_exact ? value.to_string() : nearest_decimal(value)) + '"');
  }
  return fmt::format("[{}]", fmt::join(texts, ", "));
}

std::string decimal_error() { return decimal_text(1); }

}  // namespace lemmacheck::detail
