#include "lib/number/number_system.hpp"

#include <charconv>
#include <cmath>

#include "lib/detail/names.hpp"
#include "lib/detail/refuse.hpp"
#include "lib/number/formula/node.hpp"
#include "lib/number/machine_floats.hpp"

namespace lemmacheck {

NumberSystem NumberSystem::fixed(int s) {
  NumberSystem numbers(Kind::fixed);
  numbers.fixed_.emplace(s);
  numbers.bits_ = s;
  return numbers;
}

NumberSystem NumberSystem::and_above(const Real& s) const {
  NumberSystem numbers = *this;
  numbers.bits_ = s;
  return numbers;
}

NumberSystem NumberSystem::named(std::string_view name) {
  if (name.starts_with("F_")) {
    int s = 0;
    const auto [end, error] = std::from_chars(name.data() + 2, name.data() + name.size(), s);
    if (error == std::errc() && end == name.data() + name.size()) return fixed(s);
  }
  for (const NumberSystem& numbers :
       {exact(), real(), float64(), float32(), float16(), bfloat16()}) {
    if (name == numbers.name()) return numbers;
  }
  detail::refuse(R"(expected "exact", "real", a float, or a name such as "F_3")");
}

std::string NumberSystem::name() const {
  constexpr detail::Names<Kind, 6> names{{{Kind::exact, "exact"},
                                          {Kind::real, "real"},
                                          {Kind::float64, "float64"},
                                          {Kind::float32, "float32"},
                                          {Kind::float16, "float16"},
                                          {Kind::bfloat16, "bfloat16"}}};
  if (!fixed_) return std::string(detail::name_in(names, kind_));
  if (detail::is_concrete(bits_)) return fmt::format("F_{}", fixed_->precision());
  detail::allow_inspection(bits_, "the name of the arithmetic");
  return fmt::format("F_{} and above", fixed_->precision());
}

void NumberSystem::refuse_precision() const {
  if (!is_fixed())
    throw std::logic_error(name() + " arithmetic has no precision s and no largest element");
  detail::refuse(
      "a proof for every precision has no one s: use bits(), largest(), step() and nearest(x), "
      "which give reals, or list the precisions");
}

const Real& NumberSystem::bits() const {
  if (!is_fixed()) refuse_precision();
  return bits_;
}

Real NumberSystem::largest() const {
  if (!detail::is_concrete(bits())) return detail::apply(detail::Step::largest, bits_);
  return fixed_point().largest();
}

Real NumberSystem::step() const {
  if (!detail::is_concrete(bits())) return detail::apply(detail::Step::grid_step, bits_);
  return Rational::power_of_two(-precision());
}

FloatFormat NumberSystem::float_format() const {
  switch (kind_) {
    case Kind::float64:
      return {.digits = 53, .most_exponent = 1023};
    case Kind::float32:
      return {.digits = 24, .most_exponent = 127};
    case Kind::float16:
      return {.digits = 11, .most_exponent = 15};
    case Kind::bfloat16:
      return {.digits = 8, .most_exponent = 127};
    default:
      throw std::logic_error(name() + " is no float");
  }
}

void detail::throw_overflow(double x, const NumberSystem& numbers) {
  const std::string size =
      std::isfinite(x) ? fmt::format("{:.6g}", x) : "a number of over 308 digits";
  throw std::domain_error(size + " overflows " + numbers.name());
}

Rational NumberSystem::round_float(const Rational& x) const {
  const FloatFormat format = float_format();
  const detail::DoubleRounding machine(format);
  const double value = x.to_double();
  if (machine.fits(value) && detail::exactly(value) == x)
    return machine.is_narrow() ? detail::exactly(machine.nearest(value)) : x;

  Rational rounded = detail::round_to_float(x, format.digits, format.least_exponent());
  if (!machine.fits(rounded.to_double())) detail::throw_overflow(value, *this);
  return rounded;
}

Real NumberSystem::nearest(const Real& x) const {
  if (detail::as_fraction(x) != nullptr && detail::as_fraction(bits_) != nullptr)
    return round(*detail::as_fraction(x));
  if (is_real()) return x;
  if (detail::is_concrete(x) && detail::is_concrete(bits_)) return nearest_irrational(x);
  if (is_float()) detail::refuse("an unknown cannot be rounded to a float, such as {}", name());
  // An element of the least F_s is an element of all.
  if (fixed_ && detail::as_fraction(x) != nullptr && fixed_->round(*detail::as_fraction(x)) == x)
    return x;
  return detail::apply(detail::Step::rounded, x, bits_);
}

Real NumberSystem::nearest_irrational(const Real& x) const {
  if (is_exact()) return Rational(x);
  // A number far beyond every F_s and every float may have too many digits for `bounds`.
  if (std::isinf(x.to_double())) {
    const Rational far = Rational::power_of_two(1025);
    if (x > far || x < -far) return round(x.sign() * far);
  }
  // An end of the interval may overflow though x does not, so the ends get unbounded exponents.
  const auto round_end = [&](const Rational& end) {
    if (is_fixed()) return round(end);
    return detail::round_to_float(end, float_format().digits, float_format().least_exponent());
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

bool operator==(const NumberSystem& a, const NumberSystem& b) {
  if (a.kind_ != b.kind_) return false;
  if (detail::is_same_formula(a.bits_, b.bits_)) return true;
  if (!detail::is_concrete(a.bits_) || !detail::is_concrete(b.bits_)) a.refuse_precision();
  return false;
}

std::ostream& operator<<(std::ostream& out, const NumberSystem& numbers) {
  if (!numbers.is_fixed() || detail::is_concrete(numbers.bits())) return out << numbers.name();
  detail::allow_printing(out, numbers.bits());
  return out << "F_" << numbers.fixed_->precision() << " and above";
}

}  // namespace lemmacheck
