// A formula may mention a logarithm that has no value, as in the side of a choice that is not
// taken. So each law is stated only where its operands are in their domains.

#include <algorithm>
#include <deque>

#include "prove/kernel/function_facts.hpp"
#include "prove/kernel/mentions.hpp"

namespace lemmacheck::detail {
namespace {

constexpr std::size_t most_uses = 32;

bool is_a_logarithm(const Real& x) { return step_of(x) == Step::log; }

// Nothing if an operand is a number outside the domain.
std::optional<Formula> law_of_logarithm(const Real& log_x) {
  const Real& x = RealNode::of(log_x)->x;
  const RealVector parts = operands_of(x);
  if (step_of(x) == Step::exp) return log_x == parts[0];
  if (step_of(x) != Step::multiply && step_of(x) != Step::divide && step_of(x) != Step::sqrt)
    return {};

  Formula are_positive = true;
  RealVector logs;
  for (const Real& part : parts) {
    if (is_concrete(part) && part <= 0) return {};
    are_positive = are_positive && part > 0;
    logs.push_back(compute(Step::log, part));
  }
  if (step_of(x) == Step::sqrt) return !are_positive || 2 * log_x == logs[0];
  return !are_positive ||
         log_x == (step_of(x) == Step::multiply ? logs[0] + logs[1] : logs[0] - logs[1]);
}

std::optional<Formula> law_of_exponential(const Real& exp_x) {
  constexpr int highest_power = 8;
  const Real& x = RealNode::of(exp_x)->x;
  if (std::ranges::any_of(parts_of({x}), is_a_logarithm)) return {};  // a rewrite takes those apart
  RealVector parts = operands_of(x);
  const auto exp_of = [&](std::size_t k) { return compute(Step::exp, parts[k]); };
  if (step_of(x) == Step::add) return exp_x == exp_of(0) * exp_of(1);
  if (step_of(x) == Step::subtract) return exp_x * exp_of(1) == exp_of(0);
  if (step_of(x) != Step::multiply) return {};

  if (is_concrete(parts[1])) std::ranges::reverse(parts);
  if (!is_concrete(parts[0]) || !is_surely_whole(parts[0]) || abs(parts[0]) > highest_power)
    return {};
  Real power = 1;
  for (int k = 0; k < abs(parts[0]); ++k) power *= exp_of(1);
  return parts[0] > 0 ? exp_x == power : exp_x * power == 1;
}

// For two uses of one function.
Formula law_of_pair(const Real& f_x, const Real& f_y) {
  const Real& x = RealNode::of(f_x)->x;
  const Real& y = RealNode::of(f_y)->x;
  const Formula rises = (x <= y) == (f_x <= f_y) && (y <= x) == (f_y <= f_x);
  if (is_a_logarithm(f_x)) return x <= 0 || y <= 0 || rises;
  return step_of(f_x) == Step::erf ? rises : x != y || f_x == f_y;
}

}  // namespace

std::vector<Formula> laws_of_real_functions(const RealVector& formulas) {
  std::vector<Formula> laws;
  std::deque<Real> uses;  // it grows while it is read
  const auto add_uses_in = [&](const RealVector& wholes) {
    for (const Real& part : parts_of(wholes)) {
      if (is_function(step_of(part)) && step_of(part) != Step::sqrt && uses.size() < most_uses &&
          !contains_formula(uses, part))
        uses.push_back(part);
    }
  };
  add_uses_in(formulas);
  for (std::size_t k = 0; k < uses.size(); ++k) {
    const Real& use = uses[k];
    const Step step = step_of(use);
    for (std::size_t earlier = 0; earlier < k && step != Step::exp; ++earlier) {
      if (step_of(uses[earlier]) == step && !(is_concrete(use) && is_concrete(uses[earlier])))
        laws.push_back(law_of_pair(uses[earlier], use));
    }
    if (is_concrete(use)) continue;
    std::optional<Formula> law;
    if (step == Step::log) law = law_of_logarithm(use);
    if (step == Step::exp) law = law_of_exponential(use);
    if (step == Step::sin) {
      const Real cosine = compute(Step::cos, RealNode::of(use)->x);
      law = use * use + cosine * cosine == 1;
    }
    if (law) add_uses_in({laws.emplace_back(*law)});
  }
  return laws;
}

}  // namespace lemmacheck::detail
