// A formula is multiplied out into a sum of terms, each a fraction times powers of some bases.
// Sines and cosines become exponentials, by cos x = (e^(ix) + e^(−ix))/2. Then a product only adds
// exponents, and equal terms cancel. Each rule is an identity, so what cancels is truly 0. By
// Lindemann and Weierstrass, a sum of exponentials of distinct algebraic numbers is never 0, so for
// those nothing is missed. The logarithm of a product becomes a sum, and that of a fraction a sum
// over pairwise coprime numbers, whose logarithms are linearly independent over the rationals.

#include <algorithm>
#include <map>
#include <tuple>

#include "lib/number/formula/coprime_base.hpp"
#include "lib/number/formula/node.hpp"

namespace lemmacheck::detail {
namespace {

// One unit is a part of the formula or a term that is made. These take under a second.
constexpr std::size_t most_work = 400'000;
// Trial division is quick below this.
constexpr std::int64_t largest_factored = std::int64_t{1} << 20;
// Each squaring doubles the length of a coefficient, so two that are longer are not multiplied.
constexpr int most_coefficient_bits = 1 << 16;
// A sum of logarithms with a larger whole multiple is not turned into a product.
constexpr int most_repeated_factor = 256;

struct Base {
  enum Kind {
    number,  // a prime, or −1 with (−1)^q = e^(iπq). Its exponent is between 0 and 1
    atom,    // a part of the formula that is not taken apart. Its exponent is whole
    growth,  // e^m, for a monomial m
    turn,    // e^(im)
  };
  Kind kind;
  std::int64_t id;  // the number itself, or the index of the atom or the monomial
  friend auto operator<=>(const Base&, const Base&) = default;
};

// Each base has an exponent, and each monomial a coefficient. None of those is 0.
using Monomial = std::map<Base, Rational>;
using Polynomial = std::map<Monomial, Rational>;

// A function of a polynomial, or a named constant. A `divide` is 1 over its operand, and a `log` is
// the logarithm of its operand's absolute value.
struct Atom {
  Step step;
  Polynomial operand{};
  std::string name{};
  // libc++ 16 has no <=> for maps.
  friend bool operator<(const Atom& a, const Atom& b) {
    return std::tie(a.step, a.name, a.operand) < std::tie(b.step, b.name, b.operand);
  }
};

struct TooMuchWork {};

Polynomial constant_polynomial(const Rational& c) {
  return c == 0 ? Polynomial() : Polynomial{{{}, c}};
}

template <class Key>
void add_to_entry(std::map<Key, Rational>& entries, const Key& key, const Rational& amount) {
  const auto entry = entries.try_emplace(key).first;
  entry->second += amount;
  if (entry->second == 0) entries.erase(entry);
}

// The whole part of a number's exponent moves into the coefficient.
void multiply_by_power(Monomial& monomial, Rational& coefficient, Base base, Rational exponent) {
  if (base.kind == Base::number) {
    const Rational total = exponent + (monomial.contains(base) ? monomial.at(base) : 0);
    Rational whole = floor(total);
    exponent += -whole;
    if (base.id == -1) whole -= 2 * floor(whole / 2);
    for (; whole > 0; whole -= 1) coefficient *= base.id;
    for (; whole < 0; whole += 1) coefficient *= Rational(1, base.id);
  }
  add_to_entry(monomial, base, exponent);
}

class NormalForms {
 public:
  std::optional<Rational> fraction_of(const Real& x) {
    // A later logarithm may split a number that an earlier one has left whole.
    Polynomial whole;
    std::size_t splits_before = 0;
    do {
      splits_before = coprime_base_.splits();
      whole = multiplied_out(x);
    } while (coprime_base_.splits() != splits_before);
    if (whole.size() == 1 && whole.begin()->first.empty()) return whole.begin()->second;
    if (is_zero(whole) || is_logarithm_of_one(whole)) return 0;
    return {};
  }

 private:
  void spend(std::size_t work) {
    work_ += work;
    if (work_ > most_work) throw TooMuchWork();
  }

  Polynomial multiplied_out(const Real& whole) {
    const RealVector parts = parts_of({whole}, [&](const Real& part) {
      spend(4);
      return as_fraction(part) != nullptr;
    });
    std::map<Real, std::size_t, ByFormula> uses;
    for (const Real& part : parts) {
      for (const Real& operand : operands_of(part)) ++uses[operand];
    }
    // The last use of a form takes it, so that a long sum is not copied for each of its terms.
    std::map<Real, Polynomial, ByFormula> forms;
    for (const Real& part : parts) {
      std::vector<Polynomial> operands;
      for (const Real& operand : operands_of(part)) {
        Polynomial& form = forms.at(operand);
        const bool is_last_use = --uses.at(operand) == 0;
        if (!is_last_use) spend(form.size());
        operands.push_back(is_last_use ? std::move(form) : Polynomial(form));
      }
      operands.resize(2);
      forms[part] = form_of(part, std::move(operands[0]), operands[1]);
    }
    return std::move(forms.at(whole));
  }

  Polynomial form_of(const Real& part, Polynomial x, const Polynomial& y) {
    switch (step_of(part)) {
      case Step::fraction:
        return constant_polynomial(*as_fraction(part));
      case Step::add:
        return sum(std::move(x), 1, y);
      case Step::subtract:
        return sum(std::move(x), -1, y);
      case Step::multiply:
        return product(x, y);
      case Step::divide:
        return product(x, inverse(y));
      case Step::dot:
      case Step::item:
        return x;
      case Step::relu:
        return rectified(RealNode::of(part)->x, std::move(x));
      case Step::sqrt:
        return square_root(RealNode::of(part)->x, std::move(x));
      case Step::exp:
        return exponential(Base::growth, 1, x);
      case Step::log:
        return logarithm(x);
      case Step::sin:
        return cosine(sum(std::move(x), Rational(-1, 2), atom({Step::pi})));
      case Step::cos:
        return cosine(x);
      default:
        return atom({step_of(part), std::move(x), RealNode::of(part)->name});
    }
  }

  // x + factor·y.
  Polynomial sum(Polynomial x, const Rational& factor, const Polynomial& y) {
    spend(y.size());
    for (const auto& [monomial, coefficient] : y) add_to_entry(x, monomial, factor * coefficient);
    return x;
  }

  Polynomial product(const Polynomial& x, const Polynomial& y) {
    Polynomial result;
    for (const auto& [left, left_coefficient] : x) {
      for (const auto& [right, right_coefficient] : y) {
        spend(1 + (left.size() + right.size()) / 4);
        if (exceeds_bits(left_coefficient, most_coefficient_bits) &&
            exceeds_bits(right_coefficient, most_coefficient_bits))
          throw TooMuchWork();
        Monomial monomial = left;
        Rational coefficient = left_coefficient * right_coefficient;
        for (const auto& [base, exponent] : right)
          multiply_by_power(monomial, coefficient, base, exponent);
        add_to_entry(result, monomial, coefficient);
      }
    }
    return result;
  }

  // A formula divides only by what is proved not to be 0.
  Polynomial inverse(const Polynomial& x) {
    if (x.size() != 1) return atom({Step::divide, x});
    Monomial monomial;
    Rational coefficient = 1 / x.begin()->second;
    for (const auto& [base, exponent] : x.begin()->first)
      multiply_by_power(monomial, coefficient, base, -exponent);
    return {{monomial, coefficient}};
  }

  Polynomial rectified(const Real& operand, Polynomial x) {
    const Interval around = operand.bounds(192);
    if (around.low > 0) return x;
    if (around.high < 0 || is_zero(x)) return {};
    return atom({Step::relu, std::move(x)});
  }

  Polynomial square_root(const Real& operand, Polynomial x) {
    const Rational* fraction = as_fraction(operand);
    std::int64_t rest = fraction != nullptr ? fraction->to_integer().value_or(0) : 0;
    if (rest <= 0 || rest >= largest_factored) return atom({Step::sqrt, std::move(x)});
    Monomial monomial;
    Rational coefficient = 1;
    for (std::int64_t prime = 2; rest > 1; ++prime) {
      if (prime * prime > rest) prime = rest;
      for (; rest % prime == 0; rest /= prime)
        multiply_by_power(monomial, coefficient, {Base::number, prime}, Rational(1, 2));
    }
    return {{monomial, coefficient}};
  }

  // e^(sign·x), or e^(i·sign·x) if it is a turn.
  Polynomial exponential(Base::Kind kind, int sign, const Polynomial& x) {
    spend(x.size());
    const Monomial pi = atom({Step::pi}).begin()->first;
    Monomial monomial;
    Rational coefficient = 1;
    for (const auto& [term, multiple] : x) {
      const auto [entry, is_new] = monomial_ids_.try_emplace(term, std::ssize(monomials_));
      if (is_new) monomials_.push_back({&entry->first, is_real(term)});
      Base base{kind, entry->second};
      if (kind == Base::turn && term == pi) base = {Base::number, -1};
      multiply_by_power(monomial, coefficient, base, sign * multiple);
    }
    return {{monomial, coefficient}};
  }

  // Whether each of its bases is a real number.
  bool is_real(const Monomial& monomial) const {
    return std::ranges::all_of(monomial, [&](const auto& power) {
      const Base base = power.first;
      if (base.kind == Base::growth) return monomials_[static_cast<std::size_t>(base.id)].is_real;
      return base.kind == Base::atom || (base.kind == Base::number && base.id > 0);
    });
  }

  // log |x|, for an x that is not 0. The factors of a single term are then not 0 either.
  Polynomial logarithm(const Polynomial& x) {
    Polynomial result;
    std::vector<std::pair<Polynomial, Rational>> powers{{x, 1}};
    while (!powers.empty()) {
      const auto [factor, multiple] = std::move(powers.back());
      powers.pop_back();
      const auto add = [&result, this](const Rational& amount, const Polynomial& term) {
        result = sum(std::move(result), amount, term);
      };
      if (factor.empty()) throw std::logic_error("the operand of a logarithm is not 0");
      const auto& [monomial, coefficient] = *factor.begin();
      add(multiple, logarithm_of_fraction(coefficient));
      if (factor.size() > 1 || !is_real(monomial)) {
        add(multiple, atom({Step::log, sum({}, 1 / coefficient, factor)}));
        continue;
      }
      for (const auto& [base, exponent] : monomial) {
        spend(1);
        const Rational amount = multiple * exponent;
        const auto index = static_cast<std::size_t>(base.id);
        if (base.kind == Base::number) {
          add(amount, logarithm_of_fraction(base.id));
        } else if (base.kind == Base::growth) {
          add(amount, {{*monomials_[index].monomial, 1}});
        } else if (atoms_[index]->step == Step::sqrt) {
          powers.emplace_back(atoms_[index]->operand, amount / 2);
        } else if (atoms_[index]->step == Step::divide) {
          powers.emplace_back(atoms_[index]->operand, -amount);
        } else {
          add(amount, atom({Step::log, {{{{base, 1}}, 1}}}));
        }
      }
    }
    return result;
  }

  Polynomial logarithm_of_fraction(const Rational& x) {
    Polynomial result;
    for (const auto& [factor, exponent] : coprime_base_.factors_of(x, [this] { spend(1); }))
      result = sum(std::move(result), exponent, atom({Step::log, constant_polynomial(factor)}));
    return result;
  }

  // Whether x is a sum of multiples of logarithms whose operands multiply to 1 or −1. That decides
  // the logarithm of a product of sums, which has been multiplied out.
  bool is_logarithm_of_one(const Polynomial& x) {
    Rational scale = 1;
    for (const auto& [monomial, coefficient] : x) {
      if (monomial.size() != 1) return false;
      const auto& [base, exponent] = *monomial.begin();
      if (base.kind != Base::atom || exponent != 1 || atom_of(base).step != Step::log) return false;
      scale *= (scale * coefficient).denominator();
    }
    Polynomial above = constant_polynomial(1);
    Polynomial below = constant_polynomial(1);
    for (const auto& [monomial, coefficient] : x) {
      const Rational count = abs(scale * coefficient);
      if (count > most_repeated_factor) return false;
      Polynomial& side = coefficient > 0 ? above : below;
      for (int k = 0; k < count; ++k)
        side = product(side, atom_of(monomial.begin()->first).operand);
    }
    return is_zero(sum(above, -1, below)) || is_zero(sum(above, 1, below));
  }

  const Atom& atom_of(Base base) const { return *atoms_[static_cast<std::size_t>(base.id)]; }

  Polynomial cosine(const Polynomial& x) {
    Polynomial result;
    for (const int sign : {1, -1})
      result = sum(std::move(result), Rational(1, 2), exponential(Base::turn, sign, x));
    return result;
  }

  Polynomial atom(Atom wanted) {
    const auto [entry, is_new] = atom_ids_.try_emplace(std::move(wanted), std::ssize(atoms_));
    if (is_new) atoms_.push_back(&entry->first);
    return {{{{Base{Base::atom, entry->second}, 1}}, 1}};
  }

  // An atom's operand has only earlier atoms, so the latest are cleared first.
  bool is_zero(Polynomial x) {
    for (std::size_t id = atoms_.size(); id-- > 0 && !x.empty();) {
      const Atom& latest = *atoms_[id];
      if (latest.step == Step::divide || latest.step == Step::sqrt)
        x = cleared(x, {Base::atom, static_cast<std::int64_t>(id)}, latest);
    }
    return x.empty();
  }

  // A multiple of x by a number that is not 0. With t = 1/D it has no t, and with t = √D no t².
  Polynomial cleared(const Polynomial& x, Base t, const Atom& definition) {
    spend(x.size());
    std::map<std::int64_t, Polynomial> by_exponent;
    for (const auto& [monomial, coefficient] : x) {
      Monomial rest = monomial;
      const auto power = rest.extract(t);
      if (power && abs(power.mapped()) > most_work) throw TooMuchWork();
      by_exponent[power ? power.mapped().to_integer().value() : 0][rest] = coefficient;
    }
    const std::int64_t least = std::min<std::int64_t>(by_exponent.begin()->first, 0);
    const std::int64_t most = by_exponent.rbegin()->first;
    const bool is_root = definition.step == Step::sqrt;
    Polynomial result;
    for (auto& [exponent, terms] : by_exponent) {
      if (is_root && (exponent - least) % 2 == 1) terms = product(terms, {{{{t, 1}}, 1}});
      for (std::int64_t k = is_root ? (exponent - least) / 2 : most - exponent; k > 0; --k)
        terms = product(terms, definition.operand);
      result = sum(std::move(result), 1, terms);
    }
    return result;
  }

  std::map<Atom, std::int64_t> atom_ids_;
  std::vector<const Atom*> atoms_;
  struct Exponent {
    const Monomial* monomial;
    bool is_real;
  };
  std::map<Monomial, std::int64_t> monomial_ids_;
  std::vector<Exponent> monomials_;
  CoprimeBase coprime_base_;
  std::size_t work_ = 0;
};

}  // namespace

std::optional<Rational> fraction_by_identities(const Real& x) {
  try {
    return NormalForms().fraction_of(x);
  } catch (const TooMuchWork&) {
    return {};
  } catch (const Undecided&) {
    return {};
  }
}

}  // namespace lemmacheck::detail
