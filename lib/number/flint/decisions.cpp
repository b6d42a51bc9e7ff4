// Roots of polynomials, and the sign, the bounds and the digits of a real.

#ifdef LEMMACHECK_HAS_FLINT

#include <algorithm>
#include <cmath>

#include <fmt/ranges.h>

#include "lib/number/formula/node.hpp"

// It comes last, because of its macros.
#include "lib/number/flint/constant.hpp"
#include "lib/number/flint/enclosures.hpp"

namespace lemmacheck {
namespace {

using detail::ConstantNode;
using detail::flint::Ball;
using detail::flint::calcium;
using detail::flint::Fraction;

constexpr slong most_bits = 1 << 14;
constexpr const char* unwritable = "too large, or cancels too much, to be written out";

// The distinct real roots of a polynomial that is not 0, in increasing order.
class RealRoots {
 public:
  explicit RealRoots(const fmpq_poly_struct* polynomial)
      : degree_(fmpq_poly_degree(polynomial)), all_(_qqbar_vec_init(degree_ + 1)) {
    qqbar_roots_fmpq_poly(all_, polynomial, 0);
    for (slong i = 0; i < degree_; ++i) {
      if (qqbar_is_real(all_ + i) != 0) roots.push_back(all_ + i);
    }
    std::ranges::sort(roots, [](auto* x, auto* y) { return qqbar_cmp_re(x, y) < 0; });
    const auto repeats =
        std::ranges::unique(roots, [](auto* x, auto* y) { return qqbar_equal(x, y) != 0; });
    roots.erase(repeats.begin(), repeats.end());
  }
  RealRoots(const RealRoots&) = delete;
  ~RealRoots() { _qqbar_vec_clear(all_, degree_ + 1); }

  std::vector<const qqbar_struct*> roots;

 private:
  slong degree_;
  qqbar_struct* all_;
};

std::vector<Rational> minimal_polynomial(const qqbar_struct* x) {
  std::vector<Rational> coefficients;
  for (slong k = 0; k <= qqbar_degree(x); ++k) {
    Fraction coefficient;
    fmpz_set(&coefficient.value.num, QQBAR_COEFFS(x) + k);
    coefficients.push_back(coefficient.get());
  }
  return coefficients;
}

// A ball whose middle has 96 right bits, or a ball around 0 that is narrower than any double.
// Null if there is none within `most_bits`.
const arb_struct* sharp_ball(ConstantNode& node) {
  for (slong bits = 160; bits <= most_bits; bits *= 4) {
    const arb_struct* ball = node.enclosed(bits);
    const bool is_negligible = arb_is_finite(ball) != 0 && arb_contains_zero(ball) != 0 &&
                               mag_cmp_2exp_si(arb_radref(ball), -2048) < 0;
    if (is_negligible || arb_rel_accuracy_bits(ball) >= 96) return ball;
  }
  return nullptr;
}

// "2x^3 - x + 1", for whole coefficients of which the last is positive.
std::string polynomial_text(const std::vector<Rational>& coefficients) {
  std::string text;
  for (std::size_t k = coefficients.size(); k-- > 0;) {
    const Rational& coefficient = coefficients[k];
    if (coefficient == 0) continue;
    if (!text.empty()) text += coefficient < 0 ? " - " : " + ";
    if (k == 0 || abs(coefficient) != 1) text += abs(coefficient).to_string();
    if (k > 0) text += k == 1 ? "x" : fmt::format("x^{}", k);
  }
  return text;
}

std::pair<double, double> ends_of(const arb_struct* ball) {
  if (arb_is_finite(ball) == 0) return {-HUGE_VAL, HUGE_VAL};
  constexpr slong bits_of_a_double = 53;
  Ball end;
  arb_get_lbound_arf(&end.value.mid, ball, bits_of_a_double);
  const double low = arf_get_d(&end.value.mid, ARF_RND_FLOOR);
  arb_get_ubound_arf(&end.value.mid, ball, bits_of_a_double);
  return {low, arf_get_d(&end.value.mid, ARF_RND_CEIL)};
}

}  // namespace

std::string detail::without_flint() { return ""; }

Real Real::root_of(const std::vector<Rational>& coefficients, std::size_t index) {
  detail::flint::Polynomial polynomial;
  for (std::size_t k = 0; k < coefficients.size(); ++k)
    fmpq_poly_set_coeff_fmpq(polynomial, static_cast<slong>(k), Fraction(coefficients[k]));
  if (fmpq_poly_degree(polynomial) < 0)
    throw std::domain_error("every number is a root of the polynomial 0");
  const RealRoots real(polynomial);
  if (index >= real.roots.size())
    throw std::domain_error(
        fmt::format("there is no root of index {} among the {} real roots of the polynomial", index,
                    real.roots.size()));

  const qqbar_struct* value = real.roots[index];
  const Vector minimal = minimal_polynomial(value);
  if (minimal.size() == 2) return -minimal[0] / minimal[1];
  // Its name has the minimal polynomial, so that one root has one name. The other roots of that
  // are roots of the given polynomial too.
  std::size_t lower_roots = 0;
  for (std::size_t i = 0; i < index; ++i) {
    if (fmpz_poly_equal(QQBAR_POLY(real.roots[i]), QQBAR_POLY(value)) != 0) ++lower_roots;
  }
  std::vector<std::string> terms;
  for (const Rational& coefficient : minimal) terms.push_back(coefficient.to_string());
  auto root = std::make_unique<ConstantNode>();
  root->step = Step::root_of;
  root->name = fmt::format("root_of({};{})", fmt::join(terms, ","), lower_roots);
  root->root = std::make_unique<detail::flint::Algebraic>();
  qqbar_set(*root->root, value);
  return ConstantNode::shared(std::move(root));
}

Vector detail::minimal_polynomial_of(const Real& root) {
  return minimal_polynomial(*ConstantNode::of(root)->root);
}

Real detail::irrational(Step step, const Real& x, const Real& y) {
  if (step == Step::relu && arb_contains_zero(ConstantNode::of(x)->enclosed(64)) == 0)
    return x > 0 ? x : 0;
  if (step == Step::sqrt && detail::as_fraction(x) != nullptr) {
    Fraction root(*detail::as_fraction(x));
    for (fmpz* term : {&root.value.num, &root.value.den}) fmpz_sqrt(term, term);
    if (Rational r = root.get(); r * r == *detail::as_fraction(x)) return r;
  }
  return ConstantNode::make(step, x, y);
}

int detail::apparent_sign(const Real& x) {
  ConstantNode* formula = ConstantNode::of(x);
  if (formula == nullptr) return x.sign();
  const int sign = arb_sgn_nonzero(formula->enclosed(64));
  return sign != 0 ? sign : arb_sgn_nonzero(formula->enclosed(256));
}

int Real::sign_of_formula() const {
  ConstantNode& formula = *ConstantNode::of(*this);
  const auto is_zero = [](ca_struct* x) { return ca_check_is_zero(x, calcium()) == T_TRUE; };
  for (slong bits = 64; bits <= most_bits; bits *= 4) {
    arb_struct* ball = formula.enclosed(bits);
    if (const int sign = arb_sgn_nonzero(ball)) return sign;
    if (bits == 256 && (detail::fraction_by_identities(*this) == 0 || formula.is_shown(is_zero)))
      arb_zero(ball);
    if (arb_is_zero(ball) != 0) return 0;
  }
  throw Undecided("undecided: two reals agree to 16384 bits, and cannot be proved equal");
}

Interval Real::bounds(int bits) const {
  if (is_fraction()) return {value_, value_};
  const slong least = std::max(bits, 0) + 64;
  for (slong precision = least; precision <= least + most_bits; precision *= 2) {
    Ball scaled;
    arb_mul_2exp_si(scaled, ConstantNode::of(*this)->enclosed(precision), bits + 2);
    if (arb_is_finite(scaled) == 0 || mag_cmp_2exp_si(&scaled.value.rad, 0) > 0 ||
        arf_cmpabs_2exp_si(&scaled.value.mid, bits + most_bits) > 0)
      continue;
    Fraction middle;
    arf_get_fmpz(&middle.value.num, &scaled.value.mid, ARF_RND_NEAR);
    const Rational unit = Rational::power_of_two(-bits - 2);
    const Rational centre = middle.get() * unit;
    return {centre - 2 * unit, centre + 2 * unit};
  }
  throw Undecided(fmt::format("undecided: a real is {}", unwritable));
}

double Real::double_of_formula() const {
  const arb_struct* ball = sharp_ball(*ConstantNode::of(*this));
  if (ball == nullptr) throw Undecided(fmt::format("undecided: a real is {}", unwritable));
  return arb_contains_zero(ball) != 0 ? 0 : arf_get_d(arb_midref(ball), ARF_RND_NEAR);
}

std::pair<double, double> detail::doubles_around(const Real& x) {
  return ends_of(ConstantNode::of(x)->enclosed(256));
}

detail::HelperThread::~HelperThread() { flint_cleanup(); }

std::pair<double, double> detail::doubles_around(Step function, double low, double high) {
  constexpr slong bits = 80;
  Ball x, other_end;
  arb_set_d(x, low);
  arb_set_d(other_end, high);
  if (function == Step::log) {
    arb_log(x, x, bits);
    arb_log(other_end, other_end, bits);
    return {ends_of(x).first, ends_of(other_end).second};
  }
  arb_union(x, x, other_end, bits);
  (function == Step::sin ? arb_sin : arb_cos)(x, x, bits);
  return ends_of(x);
}

std::string detail::digits_of(const Real& x) {
  constexpr int digits = 12;
  const arb_struct* ball = sharp_ball(*ConstantNode::of(x));
  if (ball == nullptr) return fmt::format("a real that is {}", unwritable);
  std::string text = "≈";
  if (const double value = x.to_double(); std::isnormal(value) || arb_contains_zero(ball) != 0) {
    text += fmt::format("{:.{}g}", value, digits);
  } else {
    text += detail::flint::Text(arb_get_str(ball, digits, ARB_STR_NO_RADIUS), flint_free).get();
  }
  if (step_of(x) == Step::root_of)
    text += fmt::format(" (a root of {})", polynomial_text(minimal_polynomial_of(x)));
  return text;
}

}  // namespace lemmacheck

#endif
