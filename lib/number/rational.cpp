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

bool is_power_of_two(const BigInteger& positive) { return mp::lsb(positive) == mp::msb(positive); }

// Boost would read "010" as octal and "" as 0.
std::optional<BigInteger> parse_digits(std::string_view digits) {
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string_view::npos) return {};
  digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size() - 1));
  return BigInteger(std::string(digits));
}

}  // namespace

struct BigTerms {
  BigInteger numerator;
  BigInteger denominator;  // positive
};

struct Rational::Held : BigTerms, detail::Counted {
  explicit Held(BigTerms terms) : BigTerms(std::move(terms)) {}
};

struct Rational::Big {
  /// The terms of x, which live in x or in `storage`.
  static const BigTerms& of(const Rational& x, BigTerms&& storage = {}) {
    if (x.big_) return *x.big_;
    storage = {x.numerator_, x.denominator_};
    return storage;
  }

  static Rational from_lowest_terms(BigInteger top, BigInteger bottom) {
    Rational result;
    if (top >= -inline_limit && top <= inline_limit && bottom <= inline_limit) {
      result.numerator_ = top.convert_to<std::int64_t>();
      result.denominator_ = bottom.convert_to<std::int64_t>();
    } else {
      result.numerator_ = top.sign();
      result.denominator_ = 0;
      result.big_ = detail::Shared<const Held>(new Held({std::move(top), std::move(bottom)}));
    }
    return result;
  }

  static Rational reduce(const BigInteger& top, const BigInteger& bottom) {
    if (top == 0) return {};
    if (is_power_of_two(bottom)) {  // every element of F_s: a shift does the work of a gcd
      const BigInteger size = mp::abs(top);
      const auto twos = std::min(mp::lsb(size), mp::lsb(bottom));
      return from_lowest_terms(top.sign() * (size >> twos), bottom >> twos);
    }
    const BigInteger divisor = mp::gcd(top, bottom);
    return from_lowest_terms(top / divisor, bottom / divisor);
  }

  static Rational reduce(Wide top, Wide bottom) {
    if (!fits_inline(top) || !fits_inline(bottom)) {
      return reduce(BigInteger(top), BigInteger(bottom));
    }
    Rational result;
    result.numerator_ = static_cast<std::int64_t>(top);
    result.denominator_ = static_cast<std::int64_t>(bottom);
    if (bottom == 1) return result;
    if ((bottom & (bottom - 1)) == 0) {
      const int twos = std::countr_zero(static_cast<std::uint64_t>(top | bottom));
      result.numerator_ >>= twos;
      result.denominator_ >>= twos;
    } else {
      const std::int64_t divisor = std::gcd(result.numerator_, result.denominator_);
      result.numerator_ /= divisor;
      result.denominator_ /= divisor;
    }
    return result;
  }

  static Rational sum(const BigTerms& x, const BigTerms& y) {
    if (x.denominator == y.denominator) return reduce(x.numerator + y.numerator, x.denominator);
    return reduce(x.numerator * y.denominator + y.numerator * x.denominator,
                  x.denominator * y.denominator);
  }

  static Rational product(const BigTerms& x, const BigTerms& y) {
    return reduce(x.numerator * y.numerator, x.denominator * y.denominator);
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
    throw std::invalid_argument('"' + std::string(text) + "\" is not a fraction such as 3 or -7/4");
  }
  return Big::reduce(negative ? -*top : *top, *bottom);
}

Rational Rational::power_of_two(int exponent) {
  if (exponent < 0) return 1 / power_of_two(-exponent);
  if (exponent < 63) return std::int64_t{1} << exponent;
  return Big::from_lowest_terms(BigInteger(1) << exponent, 1);
}

Rational Rational::numerator() const {
  return big_ ? Big::from_lowest_terms(big_->numerator, 1) : numerator_;
}

Rational Rational::denominator() const {
  return big_ ? Big::from_lowest_terms(big_->denominator, 1) : denominator_;
}

bool Rational::fits_fixed_point(int bits) const {
  if (big_) {
    if (!is_power_of_two(big_->denominator)) return false;
    const auto fraction = static_cast<int>(mp::lsb(big_->denominator));
    return fraction <= bits &&
           static_cast<int>(mp::msb(mp::abs(big_->numerator))) < fraction + bits;
  }
  const int fraction = std::countr_zero(static_cast<std::uint64_t>(denominator_));
  const auto length =
      static_cast<int>(std::bit_width(static_cast<std::uint64_t>(std::abs(numerator_))));
  return denominator_ >> fraction == 1 && fraction <= bits && length <= fraction + bits;
}

double Rational::to_double() const {
  if (!big_ && std::max(std::abs(numerator_), denominator_) <= std::int64_t{1} << 53)
    return static_cast<double>(numerator_) / static_cast<double>(denominator_);
  const BigTerms nearest = Big::of(round_to_float(*this, 53, -1074));
  if (nearest.numerator == 0) return 0;
  const BigInteger size = mp::abs(nearest.numerator);
  const auto twos = static_cast<int>(mp::lsb(size));
  return sign() * std::ldexp((size >> twos).convert_to<double>(),
                             twos - static_cast<int>(mp::lsb(nearest.denominator)));
}

Rational round_to_float(const Rational& x, int digits, int least_exponent) {
  const auto bits = [&](std::int64_t small, BigInteger BigTerms::*big) {
    if (x.big_) return static_cast<int>(mp::msb(mp::abs((*x.big_).*big))) + 1;
    return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(std::abs(small))));
  };
  int exponent =
      bits(x.numerator_, &BigTerms::numerator) - bits(x.denominator_, &BigTerms::denominator);
  if (abs(x) < Rational::power_of_two(exponent)) --exponent;
  const Rational unit = Rational::power_of_two(std::max(exponent - digits + 1, least_exponent));
  const Rational units = abs(x) / unit + Rational(1, 2);
  std::int64_t nearest = floor(units).numerator_;
  if (nearest == units) nearest -= nearest % 2;
  return x.sign() * nearest * unit;
}

std::string Rational::to_string() const {
  const std::string top = big_ ? big_->numerator.str() : std::to_string(numerator_);
  const std::string bottom = big_ ? big_->denominator.str() : std::to_string(denominator_);
  return bottom == "1" ? top : top + '/' + bottom;
}

Rational operator-(const Rational& x) {
  if (x.big_) return Rational::Big::from_lowest_terms(-x.big_->numerator, x.big_->denominator);
  Rational negated = x;
  negated.numerator_ = -x.numerator_;
  return negated;
}

Rational operator+(const Rational& x, const Rational& y) {
  using Big = Rational::Big;
  if (x.sign() == 0) return y;
  if (y.sign() == 0) return x;
  if (x.big_ || y.big_) return Big::sum(Big::of(x), Big::of(y));
  if (x.denominator_ == y.denominator_) {
    return Big::reduce(Wide{x.numerator_} + y.numerator_, Wide{x.denominator_});
  }
  return Big::reduce(Wide{x.numerator_} * y.denominator_ + Wide{y.numerator_} * x.denominator_,
                     Wide{x.denominator_} * y.denominator_);
}

Rational operator*(const Rational& x, const Rational& y) {
  using Big = Rational::Big;
  if (x.sign() == 0 || y.sign() == 0) return {};
  if (x == 1) return y;
  if (y == 1) return x;
  if (x.big_ || y.big_) return Big::product(Big::of(x), Big::of(y));
  return Big::reduce(Wide{x.numerator_} * y.numerator_, Wide{x.denominator_} * y.denominator_);
}

Rational operator/(const Rational& x, const Rational& y) {
  using Big = Rational::Big;
  if (y.sign() == 0) throw std::domain_error("division of " + x.to_string() + " by zero");
  if (y.big_) {
    return x * Big::from_lowest_terms(y.sign() * y.big_->denominator, mp::abs(y.big_->numerator));
  }
  Rational inverse;
  inverse.numerator_ = y.sign() * y.denominator_;
  inverse.denominator_ = y.sign() * y.numerator_;
  return x * inverse;
}

std::strong_ordering operator<=>(const Rational& x, const Rational& y) {
  using Big = Rational::Big;
  if (x.sign() != y.sign()) return x.sign() <=> y.sign();
  if (x.big_ || y.big_) return Big::compare(Big::of(x), Big::of(y)) <=> 0;
  return Wide{x.numerator_} * y.denominator_ <=> Wide{y.numerator_} * x.denominator_;
}

Rational floor(const Rational& x) {
  // Integer division truncates, which overshoots exactly on negative non-integers.
  const Rational truncated =
      x.big_ ? Rational::Big::from_lowest_terms(x.big_->numerator / x.big_->denominator, 1)
             : x.numerator_ / x.denominator_;
  return x.sign() < 0 && truncated != x ? truncated - 1 : truncated;
}

Rational round_down(const Rational& x, int bits) {
  const Rational scale = Rational::power_of_two(bits);
  return floor(x * scale) / scale;
}

std::ostream& operator<<(std::ostream& out, const Rational& x) { return out << x.to_string(); }

}  // namespace lemmacheck
