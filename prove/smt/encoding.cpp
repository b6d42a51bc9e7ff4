#include "prove/smt/encoding.hpp"

#ifdef LEMMACHECK_HAS_Z3

#include <algorithm>

#include "lib/detail/refuse.hpp"

namespace lemmacheck::detail::smt {
namespace {

// Each pair of exponentials gets a fact, so the later ones are compared with the first few only.
constexpr std::size_t most_compared_exponentials = 32;

// One that `prepare_for_copies` has made, and no session has taken yet.
std::unique_ptr<z3::context>& unused_context() {
  static auto& context = *new std::unique_ptr<z3::context>;
  return context;
}

// Only a short formula is worth an exact comparison, or its equations.
bool is_short(const Real& x) {
  constexpr std::size_t most_parts = 24;
  std::size_t parts = 0;
  parts_of({x}, [&](const Real& /*part*/) { return ++parts > most_parts; });
  return parts <= most_parts;
}

// One number is one variable however it is written, as √8 and 2·√2 are. Two variables for one
// number would lose a fact, but add no false one.
Real find_representative(Session& session, const Real& x) {
  if (!is_short(x)) return x;
  const Interval around = x.bounds(64);
  try {
    for (const auto& [bounds, other] : session.irrationals) {
      if (bounds.low <= around.high && around.low <= bounds.high && x == other) return other;
    }
    if (const std::optional<Rational> fraction = x.to_rational()) return *fraction;
  } catch (const Undecided&) {
    return x;
  }
  session.irrationals.emplace_back(around, x);
  return x;
}

// A positive whole number that makes x whole when it multiplies it, if the top of x shows one.
std::optional<Rational> common_denominator(const Real& x, int depth = 3) {
  if (as_fraction(x) != nullptr) return as_fraction(x)->denominator();
  if (is_surely_whole(x)) return 1;
  const Step step = step_of(x);
  if (depth == 0 || step < Step::add || step > Step::divide) return {};
  const RealNode& node = *RealNode::of(x);
  if (step == Step::divide && (as_fraction(node.y) == nullptr || is_literally(node.y, 0)))
    return {};
  const std::optional<Rational> left = common_denominator(node.x, depth - 1);
  const std::optional<Rational> right =
      common_denominator(step == Step::divide ? 1 / node.y : node.y, depth - 1);
  if (!left || !right) return {};
  return step <= Step::subtract && *left == *right ? *left : *left * *right;
}

}  // namespace

Rational fraction_of(const z3::expr& numeral) {
  return Rational::parse(Z3_get_numeral_string(numeral.ctx(), numeral));
}

// It is never freed, since it must outlive every static Solver.
z3::context& Session::for_writing() {
  static z3::context& context = *new z3::context;
  return context;
}

z3::context& Session::for_solving() {
  if (!solving) solving = std::move(unused_context());
  if (!solving) solving = std::make_unique<z3::context>();
  return *solving;
}

void prepare_for_copies() {
  Session::for_writing();
  if (!unused_context()) unused_context() = std::make_unique<z3::context>();
}

z3::expr Encoding::term_for(const Real& x) {
  z3::context& solving = session_.for_solving();
  return {solving, Z3_translate(z3_, number_of(x), solving)};
}

z3::expr_vector Encoding::facts() {
  z3::expr_vector written(z3_);
  for (const z3::expr& fact : facts_) written.push_back(fact);
  if (shape_.has_products && problem_.is_every_precision)
    written.push_back(step_ * (largest_ + step_) == 1);
  return {session_.for_solving(), written};
}

Encoding::Encoding(const Problem& problem, const Abstraction& abstraction)
    : session_(*problem.session),
      z3_(Session::for_writing()),
      problem_(problem),
      abstraction_(abstraction),
      bits_(z3_),
      largest_(z3_),
      step_(z3_) {
  if (problem.numbers.is_fixed()) describe_precision();
  for (const Formula& statement : problem.statements) facts_.push_back(truth_of(statement));
  for (const Real& x : problem.watched) add(x);
}

// For every precision, s is either the least one, or at least the next.
void Encoding::describe_precision() {
  const int least = problem_.numbers.precision();
  const auto step_at = [&](int s) { return numeral(Rational::power_of_two(-s)); };
  const auto largest_at = [&](int s) {
    return numeral(Rational::power_of_two(s) - Rational::power_of_two(-s));
  };
  bits_ = problem_.is_every_precision ? z3_.real_const("s") : numeral(least);
  largest_ = problem_.is_every_precision ? z3_.real_const("B") : largest_at(least);
  step_ = problem_.is_every_precision ? z3_.real_const("step") : step_at(least);
  if (!problem_.is_every_precision) return;
  const z3::expr is_least =
      bits_ == least && largest_ == largest_at(least) && step_ == step_at(least);
  const z3::expr is_higher =
      bits_ >= least + 1 && largest_ >= largest_at(least + 1) && step_ <= step_at(least + 1);
  facts_.push_back((is_least || is_higher) && step_ > 0 && largest_ > bits_);
}

void Encoding::require_own_precision(const Real& bits) const {
  if (!is_same_formula(bits, problem_.bits))
    refuse("an unknown is rounded in another arithmetic than its Solver's");
}

z3::expr Encoding::number_of(const Real& x) {
  add(x);
  const z3::expr& encoded = encoded_.at(x).expression;
  return encoded.is_bool() ? z3::ite(encoded, numeral(1), numeral(0)) : encoded;
}

z3::expr Encoding::truth_of(const Real& statement) {
  add(statement);
  const z3::expr& encoded = encoded_.at(statement).expression;
  return encoded.is_bool() ? encoded : encoded != 0;
}

void Encoding::add(const Real& formula) {
  if (encoded_.contains(formula)) return;
  const auto is_leaf = [&](const Real& part) {
    return is_closed_part(part) || encoded_.contains(part);
  };
  for (const Real& part : parts_of({formula}, is_leaf)) {
    if (encoded_.contains(part)) continue;
    if (is_concrete(part)) {
      encoded_.emplace(part, Encoded{constant(part), grid_of(part)});
      continue;
    }
    if (step_of(part) == Step::function) {  // only its applications are numbers
      encoded_.emplace(part, Encoded{numeral(0), Grid::none, true});
      continue;
    }
    bool has_an_element = step_of(part) == Step::unknown && !is_same_formula(part, problem_.bits);
    for (const Real& operand : operands_of(part))
      has_an_element |= encoded_.at(operand).has_an_element;
    // At one s, whatever depends only on s is a number, which keeps its products linear.
    std::optional<Real> value;
    if (!has_an_element && !problem_.is_every_precision)
      value = Substitution({problem_.bits}, {problem_.numbers.bits()}).concrete_value(part);
    const z3::expr expression = value ? number_of(*value) : encode(*RealNode::of(part), part);
    encoded_.emplace(part, Encoded{expression, grid_of(value.value_or(part)), has_an_element});
  }
}

Encoding::Grid Encoding::grid_of(const Real& formula) const {
  if (!problem_.numbers.is_fixed()) return Grid::none;
  if (const Rational* fraction = as_fraction(formula)) {
    if (fraction->denominator() == 1) return Grid::one;
    return round_down(*fraction, problem_.numbers.precision()) == *fraction ? Grid::step
                                                                            : Grid::none;
  }
  if (is_concrete(formula)) return Grid::none;
  const RealNode& node = *RealNode::of(formula);
  if (node.is_whole) return Grid::one;
  const auto of = [&](const Real& operand) { return encoded_.at(operand).grid; };
  switch (node.step) {
    case Step::unknown:
      if (is_same_formula(formula, problem_.bits)) return Grid::one;
      return is_literally(node.y, 0) ? Grid::none : Grid::step;
    case Step::applied:
      return of(node.x);
    case Step::add:
    case Step::subtract:
      return std::min(of(node.x), of(node.y));
    case Step::multiply:
      return std::max(of(node.x), of(node.y)) == Grid::one ? std::min(of(node.x), of(node.y))
                                                           : Grid::none;
    case Step::relu:
      return of(node.x);
    case Step::choice:
      return std::min(of(node.y), of(node.z));
    case Step::largest:
    case Step::grid_step:
    case Step::rounded_exp:
      return Grid::step;
    case Step::rounded:
      return is_literally(node.y, 0) ? of(node.x) : Grid::step;
    default:
      return Grid::none;
  }
}

z3::expr Encoding::encode(const RealNode& node, const Real& formula) {
  // The operands are encoded already, so the order in which they are named here does not matter.
  switch (node.step) {
    case Step::unknown:
      if (is_same_formula(formula, problem_.bits)) return bits_;
      unknowns_.push_back(formula);
      return any_value_of(node);
    case Step::applied:
      return any_value_of(*RealNode::of(node.x));
    case Step::scan:
      return any_value(node.is_whole, false);
    case Step::add:
      return number_of(node.x) + number_of(node.y);
    case Step::subtract:
      return number_of(node.x) - number_of(node.y);
    case Step::multiply:
      return times(number_of(node.x), number_of(node.y));
    case Step::divide:
      return quotient(number_of(node.x), number_of(node.y));
    case Step::relu:
      return z3::ite(number_of(node.x) <= 0, numeral(0), number_of(node.x));
    case Step::floor:
      return whole_part(node.x);
    case Step::choice:
      return z3::ite(truth_of(node.x), number_of(node.y), number_of(node.z));
    case Step::largest:
      require_own_precision(node.x);
      return largest_;
    case Step::grid_step:
      require_own_precision(node.x);
      return step_;
    case Step::rounded:
      return rounded(node);
    case Step::rounded_exp:
      require_own_precision(node.y);
      [[fallthrough]];
    case Step::exp:
      return exponential(node.step, number_of(node.x));
    case Step::at_most:
    case Step::equal:
      return comparison(node);
    case Step::is_fraction:
      return is_fraction(node.x);
    case Step::both:
      return truth_of(node.x) && truth_of(node.y);
    case Step::negation:
      return !truth_of(node.x);
    default:
      if (!is_function(node.step)) throw std::logic_error("Z3 has no term for this operation");
      return function(node.step, number_of(node.x));
  }
}

z3::expr Encoding::variable(const z3::sort& sort) {
  return z3_.constant(z3_.int_symbol(variables_++), sort);
}

z3::expr Encoding::on_grid() {
  if (!problem_.grid) return variable(z3_.real_sort());
  shape_.has_integers = true;
  return numeral(*problem_.grid) * z3::to_real(variable(z3_.int_sort()));
}

z3::expr Encoding::any_whole() {
  if (abstraction_.relaxes_integers) return variable(z3_.real_sort());
  shape_.has_integers = true;
  return z3::to_real(variable(z3_.int_sort()));
}

void Encoding::keep_apart(const z3::expr& x, const z3::expr& y) {
  if (abstraction_.relaxes_integers) facts_.push_back(x == y || x >= y + 1 || x <= y - 1);
}

z3::expr Encoding::comparison(const RealNode& node) {
  const z3::expr x = number_of(node.x);
  const z3::expr y = number_of(node.y);
  if (is_surely_whole(node.x) && is_surely_whole(node.y)) keep_apart(x, y);
  return node.step == Step::equal ? x == y : x <= y;
}

z3::expr Encoding::any_value_of(const RealNode& unknown) {
  return any_value(unknown.is_whole, !is_literally(unknown.y, 0));
}

z3::expr Encoding::any_value(bool is_whole, bool is_in_fixed_point) {
  if (is_whole) return any_whole();
  if (!problem_.numbers.is_fixed()) return on_grid();
  if (!is_in_fixed_point) return variable(z3_.real_sort());
  z3::expr element = on_grid();
  facts_.push_back(-largest_ <= element && element <= largest_);
  return element;
}

z3::expr Encoding::times(const z3::expr& x, const z3::expr& y) {
  if (x.is_numeral() || y.is_numeral()) return x * y;
  if (abstraction_.drops_products) return variable(z3_.real_sort());
  shape_.has_products = true;
  return x * y;
}

// An irrational is a variable within 2^-64 of its value.
z3::expr Encoding::constant(const Real& x) {
  if (as_fraction(x) != nullptr) return numeral(*as_fraction(x));
  if (!session_.representatives.contains(x))
    session_.representatives.emplace(x, find_representative(session_, x));
  const Real& same = session_.representatives.at(x);
  if (!is_same_formula(same, x)) return number_of(same);

  const Interval around = x.bounds(64);
  z3::expr y = variable(z3_.real_sort());
  facts_.push_back(numeral(around.low) <= y && y <= numeral(around.high));
  irrationals_.push_back(x);
  // An operand may have x as its representative, so x must be encoded before its equation is.
  encoded_.emplace(x, Encoded{y});
  if (abstraction_.has_equations && is_short(x)) add_equation(x, y);
  return y;
}

void Encoding::add_equation(const Real& x, const z3::expr& y) {
  const RealNode& node = *RealNode::of(x);
  if (node.step == Step::root_of) {
    const Vector coefficients = minimal_polynomial_of(x);
    z3::expr value = numeral(0);
    for (std::size_t k = coefficients.size(); k-- > 0;)
      value = times(value, y) + numeral(coefficients[k]);
    facts_.push_back(value == 0);
  } else if (node.step == Step::sqrt) {
    const z3::expr square = number_of(node.x);
    facts_.push_back(times(y, y) == square);
  } else if (Step::add <= node.step && node.step <= Step::divide) {
    add(node.x);
    add(node.y);
    const z3::expr result = encode(node, x);
    facts_.push_back(y == result);
  }
}

// A norm divides many numbers by one length. They share its inverse, since each further variable
// makes a nonlinear question much harder. In F_s each quotient is rounded on its own anyway, and
// there Z3 does better without the inverse.
z3::expr Encoding::quotient(const z3::expr& x, const z3::expr& y) {
  if (y.is_numeral() && fraction_of(y) != 0) return x * numeral(1 / fraction_of(y));
  if (problem_.numbers.is_fixed()) {
    z3::expr result = variable(z3_.real_sort());
    facts_.push_back(y == 0 || times(result, y) == x);
    return result;
  }
  const auto is_of_y = [&](const auto& entry) { return z3::eq(entry.first, y); };
  if (const auto known = std::ranges::find_if(inverses_, is_of_y); known != inverses_.end())
    return times(x, known->second);
  const z3::expr inverse = variable(z3_.real_sort());
  facts_.push_back(y == 0 || times(inverse, y) == 1);
  inverses_.emplace_back(y, inverse);
  return times(x, inverse);
}

// Z3 does not find by itself that a whole number over d leaves one of d remainders.
z3::expr Encoding::whole_part(const Real& formula) {
  constexpr int most_listed_remainders = 16;
  const z3::expr x = number_of(formula);
  z3::expr whole = any_whole();
  facts_.push_back(whole <= x && x < whole + 1);
  if (const std::optional<Rational> d = common_denominator(formula)) {
    facts_.push_back(x <= whole + numeral(1 - 1 / *d));
    z3::expr_vector remainders(z3_);
    for (int r = 0; r < *d && *d <= most_listed_remainders; ++r)
      remainders.push_back(x == whole + numeral(r / *d));
    if (!remainders.empty()) facts_.push_back(z3::mk_or(remainders));
  }
  keep_apart(whole, numeral(0));
  for (const z3::expr& other : whole_parts_) keep_apart(whole, other);
  whole_parts_.push_back(whole);
  return whole;
}

z3::expr Encoding::function(Step step, const z3::expr& x) {
  z3::expr y = variable(z3_.real_sort());
  if (step == Step::sqrt) {
    facts_.push_back(y >= 0 && (x < 0 || times(y, y) == x));
  } else if (step == Step::log) {
    facts_.push_back(y <= x - 1 && (x <= 1 || y > 0) && (x != 1 || y == 0));
  } else if (step == Step::erf) {
    facts_.push_back(-1 < y && y < 1 && (x > 0) == (y > 0) && (x < 0) == (y < 0));
  } else {
    facts_.push_back(-1 <= y && y <= 1 && (x != 0 || y == (step == Step::cos ? 1 : 0)));
  }
  return y;
}

// In F_s it is 0 at −B, since exp(−B) < 2^-s / 2 for every s, and it may be flat elsewhere too.
z3::expr Encoding::exponential(Step step, const z3::expr& x) {
  const bool is_rounded = step == Step::rounded_exp;
  const z3::expr y = is_rounded ? on_grid() : variable(z3_.real_sort());
  facts_.push_back(is_rounded ? 0 <= y && y <= largest_ : y > 0 && y >= 1 + x);
  const auto rises_from = [&](const z3::expr& x0, const z3::expr& y0) {
    facts_.push_back(z3::implies(x <= x0, y <= y0) && z3::implies(x >= x0, y >= y0));
    if (!is_rounded) facts_.push_back(z3::implies(y == y0, x == x0));
  };
  rises_from(numeral(0), numeral(1));
  auto& earlier = exponentials_[step];
  for (const auto& [x0, y0] : earlier) rises_from(x0, y0);
  if (earlier.size() < most_compared_exponentials) earlier.emplace_back(x, y);
  z3::expr near_zero = z3::ite(x == 0, numeral(1), y);
  return is_rounded ? z3::ite(x <= -largest_, numeral(0), near_zero) : near_zero;
}

// The nearest multiple of 2^-s, cut off at ±B. On the grid that is exact, with ties towards 0. Off
// it, this is within half a step of x, and no nearer than a step to −1, 0 or 1 unless it is that.
z3::expr Encoding::rounded(const RealNode& node) {
  z3::expr x = number_of(node.x);
  if (is_literally(node.y, 0)) return x;
  require_own_precision(node.y);
  z3::expr y = x;
  if (encoded_.at(node.x).grid == Grid::none) {
    y = on_grid();
    const z3::expr twice_error = 2 * (y - x);
    facts_.push_back(-step_ <= twice_error && twice_error <= step_);
    if (problem_.grid) {
      facts_.push_back(z3::ite(x >= 0, twice_error != step_, twice_error != -step_));
    } else {
      for (const int n : {-1, 0, 1}) facts_.push_back(y == n || y >= n + step_ || y <= n - step_);
    }
  }
  return z3::ite(y >= largest_, largest_, z3::ite(y <= -largest_, -largest_, y));
}

// Z3's numbers are the reals, so it knows nothing of this. But by Lindemann's theorem, the
// exponential of a fraction is a fraction only at 0.
z3::expr Encoding::is_fraction(const Real& x) {
  const RealNode& node = *RealNode::of(x);
  if (node.step == Step::exp && RealNode::of(node.x)->is_fraction) return number_of(node.x) == 0;
  return variable(z3_.bool_sort());
}

}  // namespace lemmacheck::detail::smt

#endif
