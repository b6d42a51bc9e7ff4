#include "prove/kernel/rewrites.hpp"

#include <algorithm>

#include "lib/number/formula/substitution.hpp"

namespace lemmacheck::detail {
namespace {

// cos kπ = (−1)^k and sin kπ = 0, for a whole k.
std::optional<Real> at_a_multiple_of_pi(Step step, const Real& angle) {
  if (step_of(angle) != Step::multiply) return {};
  const RealNode& product = *RealNode::of(angle);
  const bool is_pi_first = step_of(product.x) == Step::pi;
  const Real& k = is_pi_first ? product.y : product.x;
  if (step_of(is_pi_first ? product.x : product.y) != Step::pi || !is_surely_whole(k)) return {};
  return step == Step::sin ? 0 : choose(2 * floor(k / 2) == k, 1, -1);
}

// exp(c·log x + y) = x^c·exp(y), for a small whole c.
std::optional<Real> without_logarithms(const Real& exponent) {
  constexpr int highest_power = 64;
  const Step step = step_of(exponent);
  RealVector parts = operands_of(exponent);
  if (step == Step::log) return parts[0];
  if (step == Step::add || step == Step::subtract) {
    const std::optional<Real> left = without_logarithms(parts[0]);
    const std::optional<Real> right = without_logarithms(parts[1]);
    if (!left && !right) return {};
    const auto or_exp = [&](const std::optional<Real>& power, const Real& part) {
      return power ? *power : compute(Step::exp, part);
    };
    return compute(step == Step::add ? Step::multiply : Step::divide, or_exp(left, parts[0]),
                   or_exp(right, parts[1]));
  }
  if (step != Step::multiply) return {};
  if (as_fraction(parts[1]) != nullptr) std::ranges::reverse(parts);
  if (!is_concrete(parts[0]) || !is_surely_whole(parts[0]) || abs(parts[0]) > highest_power)
    return {};
  const std::optional<Real> base = without_logarithms(parts[1]);
  if (!base) return {};
  Real power = 1;
  for (int k = 0; k < abs(parts[0]); ++k) power *= *base;
  return parts[0] > 0 ? power : compute(Step::divide, 1, power);
}

// `without_logarithms` recurses, so it may be given only a short formula.
bool is_short_with_a_logarithm(const Real& x) {
  constexpr std::size_t most_parts = 64;
  std::size_t count = 0;
  const auto is_leaf = [&](const Real& part) {
    return ++count > most_parts || step_of(part) == Step::log || step_of(part) == Step::function;
  };
  const RealVector parts = parts_of({x}, is_leaf);
  return count <= most_parts &&
         std::ranges::any_of(parts, [](const Real& part) { return step_of(part) == Step::log; });
}

// Two numbers over one unknown denominator that is positive. Either may be 0.
struct Fractions {
  Real first, second, denominator;
};

std::optional<Fractions> over_one_denominator(Context& context, const Real& x, const Real& y) {
  const Real& quotient = is_literally(x, 0) ? y : x;
  if (step_of(quotient) != Step::divide) return {};
  const Real& denominator = RealNode::of(quotient)->y;
  const auto numerator_of = [&](const Real& z) -> std::optional<Real> {
    if (is_literally(z, 0)) return z;
    if (step_of(z) != Step::divide || !is_same_formula(RealNode::of(z)->y, denominator)) return {};
    return RealNode::of(z)->x;
  };
  const std::optional<Real> first = numerator_of(x);
  const std::optional<Real> second = numerator_of(y);
  if (!first || !second || is_concrete(denominator) || !context.implies(denominator > 0)) return {};
  return Fractions{*first, *second, denominator};
}

constexpr std::size_t most_combinations = 256;

bool is_irrational(const Real& x) { return is_concrete(x) && as_fraction(x) == nullptr; }

// In F_s, a fraction that is not whole may take a product off the grid.
bool is_easy_factor(const Context& context, const Real& x) {
  return as_fraction(x) != nullptr &&
         (!context.numbers().is_fixed() || as_fraction(x)->denominator() == 1);
}

// The operands, any of which would make the operation easy if it were a number.
RealVector hard_operands(const Context& context, const RealNode& node) {
  if (node.step == Step::multiply && !is_easy_factor(context, node.x) &&
      !is_easy_factor(context, node.y))
    return {node.x, node.y};
  if (node.step == Step::divide && as_fraction(node.y) == nullptr)
    return {is_concrete(node.y) ? node.x : node.y};
  if (is_function(node.step) || node.step == Step::floor) return {node.x};
  if (node.step == Step::rounded_exp && is_concrete(context.bits())) return {node.x};
  return {};
}

// A statement is known to be 0 or 1 without a question to Z3.
std::optional<Vector> few_values_of(Context& context, const Real& x) {
  if (is_surely_a_truth(x)) return Vector{0, 1};
  if (std::ranges::any_of(parts_of({x}), is_irrational)) return {};
  return context.few_values_of(x);
}

// The last value needs no test, since there is no other left.
Real choice_among(const Real& x, const Vector& values,
                  const std::function<Real(const Real&)>& result_at) {
  Real result = result_at(values.back());
  for (std::size_t k = values.size() - 1; k-- > 0;)
    result = choose(x == values[k], result_at(values[k]), result);
  return result;
}

// Where an operation has no value its side condition is not met, so any number may stand for it.
Real with_operand(const RealNode& node, const Real& operand, const Real& value) {
  const auto replaced = [&](const Real& x) { return is_same_formula(x, operand) ? value : x; };
  try {
    return compute(node.step, replaced(node.x), replaced(node.y));
  } catch (const std::domain_error&) {
    return 0;
  }
}

bool is_a_choice_of_numbers(const Real& x, std::size_t depth = 3) {
  if (is_concrete(x)) return true;
  return depth > 0 && step_of(x) == Step::choice &&
         is_a_choice_of_numbers(RealNode::of(x)->y, depth - 1) &&
         is_a_choice_of_numbers(RealNode::of(x)->z, depth - 1);
}

// f(choose(p, a, b)) = choose(p, f(a), f(b)).
Real split_on_choice(const RealNode& node, const Real& operand, const Real& choice) {
  if (is_concrete(choice)) return with_operand(node, operand, choice);
  const RealNode& branches = *RealNode::of(choice);
  const Real then = split_on_choice(node, operand, branches.y);
  return choose(Formula(branches.x), then, split_on_choice(node, operand, branches.z));
}

// A choice on each unknown in turn, after those whose values are `chosen`.
Real table_of(Context& context, const Real& formula, const RealVector& unknowns,
              const RealVector& chosen) {
  if (chosen.size() == unknowns.size())
    return Substitution(unknowns, chosen).concrete_value(formula).value_or(0);
  const Real& next = unknowns[chosen.size()];
  return choice_among(next, *few_values_of(context, next), [&](const Real& value) {
    return table_of(context, formula, unknowns, joined({chosen, {value}}));
  });
}

std::optional<Real> split_on_unknowns(Context& context, const Real& formula) {
  RealVector unknowns;
  std::size_t combinations = 1;
  for (const Real& part : parts_of({formula})) {
    if (is_application(step_of(part))) return {};
    if (step_of(part) != Step::unknown) continue;
    const std::optional<Vector> values = few_values_of(context, part);
    if (!values) return {};
    combinations *= values->size();
    if (combinations > most_combinations) return {};
    unknowns.push_back(part);
  }
  return table_of(context, formula, unknowns, {});
}

}  // namespace

std::optional<Real> by_an_identity(Step step, const Real& x, const Real& y) {
  // 1/2^-s = B + 2^-s, which is linear.
  if (step == Step::divide && step_of(y) == Step::grid_step)
    return compute(Step::multiply, x, compute(Step::largest, RealNode::of(y)->x) + y);
  if (step == Step::exp && is_short_with_a_logarithm(x)) return without_logarithms(x);
  if (step == Step::cos || step == Step::sin) return at_a_multiple_of_pi(step, x);
  return {};
}

std::optional<Real> with_the_division_last(Context& context, Step step, const Real& x,
                                           const Real& y, const Real& z) {
  const auto over = [](const Real& numerator, const Fractions& both) {
    return compute(Step::divide, numerator, both.denominator);
  };
  switch (step) {
    case Step::add:
    case Step::subtract:
    case Step::relu:
      if (const auto both = over_one_denominator(context, x, y))
        return over(compute(step, both->first, both->second), *both);
      break;
    case Step::at_most:
    case Step::equal:
      if (const auto both = over_one_denominator(context, x, y))
        return compute(step, both->first, both->second);
      break;
    case Step::choice:
      if (const auto both = over_one_denominator(context, y, z))
        return over(compute(step, x, both->first, both->second), *both);
      break;
    case Step::multiply:
      if (const auto both = over_one_denominator(context, x, 0))
        return over(both->first * y, *both);
      if (const auto both = over_one_denominator(context, y, 0))
        return over(x * both->first, *both);
      break;
    default:
      break;
  }
  return {};
}

std::optional<Real> split_into_cases(Context& context, const Real& formula) {
  const RealNode& node = *RealNode::of(formula);
  RealVector operands = hard_operands(context, node);
  if (operands.empty()) return {};
  if (!is_concrete(operands.back()) && is_surely_a_truth(operands.back()))
    std::ranges::reverse(operands);
  try {
    for (const Real& operand : operands) {
      if (is_concrete(operand)) continue;
      if (const std::optional<Vector> values = few_values_of(context, operand))
        return choice_among(operand, *values,
                            [&](const Real& x) { return with_operand(node, operand, x); });
      if (context.has_whole_inputs() && is_a_choice_of_numbers(operand))
        return split_on_choice(node, operand, operand);
    }
    return split_on_unknowns(context, formula);
  } catch (const Undecided&) {
    return {};
  }
}

}  // namespace lemmacheck::detail
