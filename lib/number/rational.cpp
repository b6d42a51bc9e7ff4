#include "lib/number/rational.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <ostream>
#include <stdexcept>

#include <boost/multiprecision/cpp_int.hpp>

namespace lemmacheck {
namespace {

namespace mp = boost::multiprecision;

// Expression templates are off: they hold references to temporaries.
using BigInteger = mp::number<mp::cpp_int_backend<>, mp::et_off>;
__extension__ using Wide = __int128;

constexpr std::int64_t inline_limit = std::numeric_limits<std::int64_t>::max();

bool fits_inline(Wide value) { return -inline_limit <= value && value <= inline_limit; }

bool is_power_of_two(std::int64_t positive) { return (positive & (positive - 1)) == 0; }
bool is_power_of_two(const BigInteger& positive) { return mp::lsb(positive) == mp::msb(positive); }

// The greatest common divisor of x, which is not 0, and a denominator. For the denominators of F_s
// and of the floats, counting zeros does that work.
BigInteger common_factor(const BigInteger& x, const BigInteger& denominator) {
  if (!is_power_of_two(denominator)) return mp::gcd(x, denominator);
  return BigInteger(1) << std::min(mp::lsb(mp::abs(x)), mp::lsb(denominator));
}

[[gnu::always_inline]] inline std::int64_t common_factor(std::int64_t x, std::int64_t denominator) {
  const std::int64_t either = x | denominator;
  if (is_power_of_two(denominator)) return either & -either;
  return std::gcd(x % denominator, denominator);
}

// x divided by one of its factors.
BigInteger over(const BigInteger& x, const BigInteger& factor) {
  if (factor == 1) return x;
  return is_power_of_two(factor) ? x.sign() * (mp::abs(x) >> mp::lsb(factor)) : x / factor;
}

std::int64_t over(std::int64_t x, std::int64_t factor) {
  return is_power_of_two(factor) ? x >> std::countr_zero(static_cast<std::uint64_t>(factor))
                                 : x / factor;
}

// Boost would read "010" as octal and "" as 0.
std::optional<BigInteger> parse_digits(std::string_view digits) {
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string_view::npos) return {};
  digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size() - 1));
  return BigInteger(std::string(digits));
}

}  // namespace

void detail::Counted::release() const {
  if (--owners_ == 0) delete this;
}

struct BigTerms {
  BigInteger numerator;
  BigInteger denominator;  // positive
};

struct Rational::Big : BigTerms, detail::Counted {
  explicit Big(BigTerms terms) : BigTerms(std::move(terms)) {}

  /// The terms of x, which live in x or in `storage`.
  static const BigTerms& of(const Rational& x, BigTerms&& storage = {}) {
    if (x.is_large()) return *static_cast<const Big*>(x.held());
    storage = {x.numerator_, x.denominator_};
    return storage;
  }

  static Rational from_lowest_terms(BigInteger top, BigInteger bottom) {
    if (top >= -inline_limit && top <= inline_limit && bottom <= inline_limit)
      return {top.convert_to<std::int64_t>(), bottom.convert_to<std::int64_t>(), Reduced{}};
    const std::int64_t mark = top.sign() > 0 ? large_positive : large_negative;
    return holding(new Big({std::move(top), std::move(bottom)}), mark);
  }

  [[gnu::always_inline]] static Rational from_wide_terms(Wide top, Wide bottom) {
    if (!fits_inline(top) || !fits_inline(bottom)) [[unlikely]]
      return from_lowest_terms(BigInteger(top), BigInteger(bottom));
    return {static_cast<std::int64_t>(top), static_cast<std::int64_t>(bottom), Reduced{}};
  }

  static Rational reduce(const BigInteger& top, const BigInteger& bottom) {
    if (top == 0) return {};
    const BigInteger common = common_factor(top, bottom);
    return from_lowest_terms(over(top, common), over(bottom, common));
  }

  // With g = gcd(b, d), a/b + c/d is (a·d/g + c·b/g) / (b·d/g), and only a factor of g can cancel.
  static Rational sum(const BigTerms& x, const BigTerms& y) {
    if (x.denominator == y.denominator) return reduce(x.numerator + y.numerator, x.denominator);
    const BigInteger common = common_factor(x.denominator, y.denominator);
    const BigInteger x_rest = over(x.denominator, common);
    const BigInteger top = x.numerator * over(y.denominator, common) + y.numerator * x_rest;
    const BigInteger cancelled = common_factor(top, common);
    return from_lowest_terms(over(top, cancelled), x_rest * over(y.denominator, cancelled));
  }

  // Each numerator can share a factor only with the other denominator.
  static Rational product(const BigTerms& x, const BigTerms& y) {
    const BigInteger first = common_factor(x.numerator, y.denominator);
    const BigInteger second = common_factor(y.numerator, x.denominator);
    return from_lowest_terms(over(x.numerator, first) * over(y.numerator, second),
                             over(x.denominator, second) * over(y.denominator, first));
  }

  static int compare(const BigTerms& x, const BigTerms& y) {
    if (x.denominator == y.denominator) return x.numerator.compare(y.numerator);
    return (x.numerator * y.denominator).compare(y.numerator * x.denominator);
  }
};

Rational Rational::parse(std::string_view text) {
  const bool negative = text.starts_with('-');
  const std::string_view size = text.substr(negative ? 1 : 0);
  const std::size_t slash = size.find('/');
  const auto top = parse_digits(size.substr(0, slash));
  const auto bottom = parse_digits(slash == std::string_view::npos ? "1" : size.substr(slash + 1));
  if (!top || !bottom || *bottom == 0) {
    constexpr std::size_t most_quoted = 60;
    throw std::invalid_argument('"' + std::string(text.substr(0, most_quoted)) +
                                (text.size() > most_quoted ? "…" : "") +
                                "\" is not a fraction such as 3 or -7/4");
  }
  return Big::reduce(negative ? -*top : *top, *bottom);
}

Rational Rational::holding(detail::Counted* held, std::int64_t mark) {
  held->retain();
  return {std::bit_cast<std::int64_t>(held), mark, Reduced{}};
}

Rational Rational::beyond_63_bits(std::uint64_t size, bool is_negative) {
  return Big::from_wide_terms(is_negative ? -Wide{size} : Wide{size}, 1);
}

Rational Rational::power_of_two(int exponent) {
  const int size = std::abs(exponent);
  if (size < 63) {
    const std::int64_t power = std::int64_t{1} << size;
    return exponent < 0 ? Rational(1, power, Reduced{}) : power;
  }
  const BigInteger power = BigInteger(1) << size;
  return exponent < 0 ? Big::from_lowest_terms(1, power) : Big::from_lowest_terms(power, 1);
}

Rational Rational::numerator() const {
  return is_large() ? Big::from_lowest_terms(Big::of(*this).numerator, 1) : numerator_;
}

Rational Rational::denominator() const {
  return is_large() ? Big::from_lowest_terms(Big::of(*this).denominator, 1) : denominator_;
}

bool Rational::large_fits_fixed_point(int bits) const {
  const BigTerms& terms = *static_cast<const Big*>(held());
  if (!is_power_of_two(terms.denominator)) return false;
  const auto fraction = static_cast<int>(mp::lsb(terms.denominator));
  return fraction <= bits && static_cast<int>(mp::msb(mp::abs(terms.numerator))) < fraction + bits;
}

double Rational::nearest_double() const {
  BigTerms terms = Big::of(*this);
  if (mp::abs(terms.numerator) > most_in_a_double || !is_power_of_two(terms.denominator))
    terms = Big::of(detail::round_to_float(*this, 53, -1074));
  if (terms.numerator == 0) return 0;
  const BigInteger size = mp::abs(terms.numerator);
  const auto twos = static_cast<int>(mp::lsb(size));
  return sign() * std::ldexp((size >> twos).convert_to<double>(),
                             twos - static_cast<int>(mp::lsb(terms.denominator)));
}

Rational Rational::scaled_by_two_to(std::int64_t odd, int exponent) {
  if (exponent >= 0) return odd * power_of_two(exponent);
  return Big::from_lowest_terms(BigInteger(odd), BigInteger(1) << -exponent);
}

std::size_t detail::hash_of(const Rational& x) {
  constexpr std::size_t odd = 0x9E37'79B9'7F4A'7C15;
  if (!x.is_large())
    return static_cast<std::size_t>(x.numerator_) * odd + static_cast<std::size_t>(x.denominator_);
  const std::hash<BigInteger> hash;
  return hash(Rational::Big::of(x).numerator) * odd + hash(Rational::Big::of(x).denominator);
}

Rational detail::round_to_float(const Rational& x, int digits, int least_exponent) {
  if (x.sign() == 0) return x;
  const BigTerms terms = Rational::Big::of(x);
  int exponent = static_cast<int>(mp::msb(mp::abs(terms.numerator))) -
                 static_cast<int>(mp::msb(terms.denominator));
  if (abs(x) < Rational::power_of_two(exponent)) --exponent;
  const Rational unit = Rational::power_of_two(std::max(exponent - digits + 1, least_exponent));
  const Rational units = abs(x) / unit + Rational(1, 2);
  Rational nearest = floor(units);
  if (nearest == units) nearest = 2 * floor(nearest / 2);
  return x.sign() * nearest * unit;
}

std::string Rational::to_string() const {
  std::string top = is_large() ? Big::of(*this).numerator.str() : std::to_string(numerator_);
  if (denominator() == 1) return top;
  return top + '/' + (is_large() ? Big::of(*this).denominator.str() : std::to_string(denominator_));
}

Rational operator-(const Rational& x) {
  using Big = Rational::Big;
  if (x.is_large()) return Big::from_lowest_terms(-Big::of(x).numerator, Big::of(x).denominator);
  return {-x.numerator_, x.denominator_, Rational::Reduced{}};
}

// These two are Big's sum and product, in machine integers.

Rational Rational::sum(const Rational& x, const Rational& y) {
  if (x.sign() == 0) return y;
  if (y.sign() == 0) return x;
  if (x.is_large() || y.is_large()) return Big::sum(Big::of(x), Big::of(y));
  const std::int64_t common = common_factor(x.denominator_, y.denominator_);
  const std::int64_t x_rest = over(x.denominator_, common);
  const Wide top = Wide{x.numerator_} * over(y.denominator_, common) + Wide{y.numerator_} * x_rest;
  if (top == 0) return {};
  if (!fits_inline(top))
    return Big::reduce(BigInteger(top), BigInteger(Wide{x_rest} * y.denominator_));
  const std::int64_t cancelled = common_factor(static_cast<std::int64_t>(top), common);
  return Big::from_wide_terms(Wide{over(static_cast<std::int64_t>(top), cancelled)},
                              Wide{x_rest} * over(y.denominator_, cancelled));
}

Rational Rational::product(const Rational& x, const Rational& y) {
  if (x.sign() == 0 || y.sign() == 0) return {};
  if (x.equals(1)) return y;
  if (y.equals(1)) return x;
  if (x.is_large() || y.is_large()) return Big::product(Big::of(x), Big::of(y));
  const std::int64_t first = common_factor(x.numerator_, y.denominator_);
  const std::int64_t second = common_factor(y.numerator_, x.denominator_);
  return Big::from_wide_terms(Wide{over(x.numerator_, first)} * over(y.numerator_, second),
                              Wide{over(x.denominator_, second)} * over(y.denominator_, first));
}

Rational operator/(const Rational& x, const Rational& y) {
  using Big = Rational::Big;
  if (y.sign() == 0) throw std::domain_error("division of " + x.to_string() + " by zero");
  if (y.is_large()) {
    return x *
           Big::from_lowest_terms(y.sign() * Big::of(y).denominator, mp::abs(Big::of(y).numerator));
  }
  return x * Rational(y.sign() * y.denominator_, y.sign() * y.numerator_, Rational::Reduced{});
}

std::strong_ordering operator<=>(const Rational& x, const Rational& y) {
  using Big = Rational::Big;
  if (!x.is_large() && !y.is_large())
    return Wide{x.numerator_} * y.denominator_ <=> Wide{y.numerator_} * x.denominator_;
  if (x.sign() != y.sign()) return x.sign() <=> y.sign();
  return Big::compare(Big::of(x), Big::of(y)) <=> 0;
}

Rational floor(const Rational& x) {
  using Big = Rational::Big;
  // Integer division truncates, which overshoots exactly on negative non-integers.
  const Rational truncated =
      x.is_large() ? Big::from_lowest_terms(Big::of(x).numerator / Big::of(x).denominator, 1)
                   : x.numerator_ / x.denominator_;
  return x.sign() < 0 && truncated != x ? truncated - 1 : truncated;
}

bool detail::exceeds_bits(const Rational& x, int bits) {
  const Rational top = abs(x.numerator());
  const Rational bottom = x.denominator();
  if (top.to_integer() && bottom.to_integer()) return false;
  const Rational bound = Rational::power_of_two(bits);
  return top >= bound || bottom >= bound;
}

Rational round_down(const Rational& x, int bits) {
  const Rational scale = Rational::power_of_two(bits);
  return floor(x * scale) / scale;
}

std::ostream& operator<<(std::ostream& out, const Rational& x) { return out << x.to_string(); }

}  // namespace lemmacheck
