#include "lib/number/number_system.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "lib/detail/refuse.hpp"

namespace lemmacheck {

constexpr std::array<std::string_view, 7> arithmetic_names{
    "exact", "F_s", "real", "float64", "float32", "float16", "bfloat16"};

NumberSystem NumberSystem::named(std::string_view name) {
  int s = 0;
  if (name.starts_with("F_") &&
      std::from_chars(name.data() + 2, name.data() + name.size(), s).ptr ==
          name.data() + name.size())
    return fixed(s);
  for (std::size_t i = 0; i < arithmetic_names.size(); ++i) {
    if (name == arithmetic_names.at(i) && name != "F_s") return NumberSystem(static_cast<Kind>(i));
  }
  detail::refuse(R"(expected "exact", "real", a float, or a name such as "F_3")");
}

std::string NumberSystem::name() const {
  return is_fixed() ? fmt::format("F_{}", precision())
                    : std::string(arithmetic_names.at(static_cast<std::size_t>(kind_)));
}

const FixedPoint& NumberSystem::fixed_point() const {
  if (!fixed_)
    throw std::logic_error(name() + " arithmetic has no precision s and no largest element");
  return *fixed_;
}

FloatFormat NumberSystem::float_format() const {
  constexpr std::array<FloatFormat, 4> formats{{{53, 1023}, {24, 127}, {11, 15}, {8, 127}}};
  if (!is_float()) throw std::logic_error(name() + " is no float");
  return formats.at(static_cast<std::size_t>(kind_) - static_cast<std::size_t>(Kind::float64));
}

Rational NumberSystem::round_float(const Rational& x) const {
  const FloatFormat format = float_format();
  Rational rounded = round_to_float(x, format.digits, format.least_exponent());
  if (abs(rounded) > 60'000 &&
      abs(rounded) > format.largest()) {  // the first test is the quick one
    const double value = x.to_double();
    throw std::domain_error(std::isinf(value) ? "a number of over 308 digits overflows " + name()
                                              : fmt::format("{:.6g} overflows {}", value, name()));
  }
  return rounded;
}

Real NumberSystem::nearest(const Real& x) const {
  if (x.fraction() != nullptr) return round(*x.fraction());
  if (is_real()) return x;
  if (is_exact()) {
    if (const auto fraction = x.to_rational()) return *fraction;
    throw std::domain_error(x.to_string() + " is no fraction, so exact arithmetic cannot hold it");
  }
  // A number far beyond every F_s and every float may have too many digits for `bounds`.
  if (std::isinf(x.to_double())) {
    const Rational far = Rational::power_of_two(1025);
    if (x > far || x < -far) return round(x.sign() * far);
  }
  // An end of the interval may overflow though x does not, so the ends get unbounded exponents.
  const auto round_end = [&](const Rational& end) {
    if (is_fixed()) return round(end);
    return round_to_float(end, float_format().digits, float_format().least_exponent());
  };
  Rational below, above;
  for (const int bits : {96, 384, 1536}) {
    const Interval around = x.bounds(bits);
    below = round_end(around.low);
    above = round_end(around.high);
    if (below == above) return round(below);
  }
  // The last interval is narrower than any step, so these two are neighbours.
  const Rational tie = (below + above) / 2;
  const std::strong_ordering order = x <=> tie;
  if (std::is_eq(order)) return round(tie);
  return round(std::is_lt(order) ? below : above);
}

std::ostream& operator<<(std::ostream& out, const NumberSystem& numbers) {
  return out << numbers.name();
}

}  // namespace lemmacheck
