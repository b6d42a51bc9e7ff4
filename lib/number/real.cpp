#include "lib/number/real.hpp"

#include <algorithm>
#include <numeric>

#include "lib/detail/refuse.hpp"
#include "lib/number/detail/structure.hpp"

namespace lemmacheck {
namespace {

// The word of a formula that stands for its last operation.
std::string last_word(const Real& x, const detail::Structure& structure) {
  using enum detail::RealStep;
  switch (structure.step) {
    case fraction:
      return x.to_string();
    case pi:
      return "pi";
    case add:
      return "+";
    case subtract:
      return "-";
    case multiply:
      return "*";
    case divide:
      return "/";
    case relu:
      return "relu";
    case sqrt:
      return "sqrt";
    case exp:
      return "exp";
    case log:
      return "log";
    case sin:
      return "sin";
    case cos:
      return "cos";
    case erf:
      return "erf";
    case root_of:
      break;
  }
  std::vector<std::string> coefficients;
  for (const Rational& each : structure.root.polynomial) coefficients.push_back(each.to_string());
  return fmt::format("root_of({};{})", fmt::join(coefficients, ","), structure.root.index);
}

}  // namespace

// Keeps to fractions wherever that is free, and refuses what is undefined.
Real Real::apply(Step step, const Real& x, const Real& y) {
  const auto is = [](const Real& z, int n) { return !z.node_ && z.fraction_ == n; };
  const bool are_fractions = !x.node_ && !y.node_;
  switch (step) {
    case Step::add:
      if (are_fractions) return x.fraction_ + y.fraction_;
      if (is(x, 0)) return y;
      return is(y, 0) ? x : irrational(step, x, y);
    case Step::subtract:
      if (x.node_ == y.node_) return x.fraction_ - y.fraction_;
      return is(y, 0) ? x : irrational(step, x, y);
    case Step::multiply:
      if (are_fractions || is(x, 0) || is(y, 0)) return x.fraction_ * y.fraction_;
      if (is(x, 1)) return y;
      return is(y, 1) ? x : irrational(step, x, y);
    case Step::divide:
      if (y == 0) throw std::domain_error("division of " + x.to_string() + " by zero");
      if (x.node_ == y.node_) return are_fractions ? x.fraction_ / y.fraction_ : 1;
      return is(x, 0) || is(y, 1) ? x : irrational(step, x, y);
    case Step::relu:
      return are_fractions ? lemmacheck::relu(x.fraction_) : irrational(step, x, y);
    case Step::sqrt:
      if (x < 0) throw std::domain_error("the square root of " + x.to_string());
      return x == 0 ? 0 : irrational(step, x, y);
    case Step::log:
      if (x <= 0) throw std::domain_error("the logarithm of " + x.to_string());
      return is(x, 1) ? 0 : irrational(step, x, y);
    default:
      if (step == Step::pi || !is(x, 0)) return irrational(step, x, y);
      return step == Step::exp || step == Step::cos ? 1 : 0;
  }
}

// The words are found from the last to the first, so that a long sum needs no recursion.
std::string Real::formula() const {
  std::vector<std::string> words;
  for (RealVector waiting{*this}; !waiting.empty();) {
    const detail::Structure structure = detail::structure_of(waiting.back());
    words.push_back(last_word(waiting.back(), structure));
    waiting.pop_back();
    waiting.insert(waiting.end(), structure.operands.begin(), structure.operands.end());
  }
  return fmt::format("{}", fmt::join(words.rbegin(), words.rend(), " "));
}

Real dot(const RealVector& x, const RealVector& y) {
  detail::require_size("the second vector", y.size(), x.size());
  return std::inner_product(x.begin(), x.end(), y.begin(), Real());
}

std::size_t index_of_largest(const RealVector& x) {
  return static_cast<std::size_t>(std::ranges::max_element(x) - x.begin());
}

Rational nearest_whole(const Real& x) {
  const Rational half(1, 2);
  const Interval around = x.bounds(32);
  const Rational above = floor(around.high + half);
  const Rational tie = above - half;
  return around.low >= tie || x >= tie ? above : above - 1;
}

#ifndef LEMMACHECK_HAS_FLINT
std::string detail::without_flint() { return "this build has no FLINT"; }
Real Real::irrational(Step /*step*/, const Real& /*x*/, const Real& /*y*/) {
  throw std::runtime_error("a number that may be no fraction needs FLINT, which this build lacks");
}
Real Real::root_of(const std::vector<Rational>& /*coefficients*/, std::size_t /*index*/) {
  return irrational(Step::root_of, 0, 0);
}
std::optional<Rational> Real::to_rational() const { return fraction_; }
Interval Real::bounds(int /*bits*/) const { return {fraction_, fraction_}; }
int Real::sign() const { return fraction_.sign(); }
double Real::to_double() const { return fraction_.to_double(); }
std::string Real::to_string() const { return fraction_.to_string(); }
detail::Structure detail::structure_of(const Real& /*x*/) { return {}; }
#endif

}  // namespace lemmacheck
