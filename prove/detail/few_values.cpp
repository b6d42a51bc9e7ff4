#include "prove/detail/few_values.hpp"

#include <algorithm>

namespace lemmacheck::detail {
namespace {

constexpr std::size_t most_values = 16;
constexpr std::size_t most_combinations = 256;
constexpr unsigned effort_for_values = 10'000'000;

bool is_irrational(const Real& x) { return is_concrete(x) && as_fraction(x) == nullptr; }

// In F_s, a fraction that is not whole may take a product off the grid.
bool is_easy_factor(const Theory& theory, const Real& x) {
  return as_fraction(x) != nullptr &&
         (!theory.numbers.is_fixed() || as_fraction(x)->denominator() == 1);
}

// The operands, any of which would make the operation easy if it were a number.
RealVector hard_operands(const Theory& theory, const RealNode& node) {
  if (node.step == Step::multiply && !is_easy_factor(theory, node.x) &&
      !is_easy_factor(theory, node.y))
    return {node.x, node.y};
  if (node.step == Step::divide && as_fraction(node.y) == nullptr)
    return {is_concrete(node.y) ? node.x : node.y};
  if (is_function(node.step) || node.step == Step::floor) return {node.x};
  if (node.step == Step::rounded_exp && !theory.is_every_precision()) return {node.x};
  return {};
}

const std::optional<Vector>& few_values_of(Theory& theory, const Real& x) {
  const auto [entry, is_new] = theory.few_values.try_emplace(x);
  if (is_new && is_statement(step_of(x))) {
    entry->second = Vector{0, 1};
  } else if (is_new && std::ranges::none_of(parts_of({x}), is_irrational)) {
    // The statement is always true. It brings in the facts about x.
    const Query query = theory.query_for(theory.is_defined && (x <= 0 || x > 0), effort_for_values);
    entry->second = list_values(theory.z3, query, x, most_values);
  }
  return entry->second;
}

// The last value needs no test, since there is no other left.
Real choice_among(const Real& x, const Vector& values,
                  const std::function<Real(const Real&)>& result_at) {
  Real result = result_at(values.back());
  for (std::size_t k = values.size() - 1; k-- > 0;)
    result = choose(x == values[k], result_at(values[k]), result);
  return result;
}

// Where an operation has no value its need is not met, so any number may stand for it.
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
Real table_of(Theory& theory, const Real& formula, const RealVector& unknowns,
              const RealVector& chosen) {
  if (chosen.size() == unknowns.size())
    return Substitution(unknowns, chosen).concrete_value(formula).value_or(0);
  const Real& next = unknowns[chosen.size()];
  return choice_among(next, *few_values_of(theory, next), [&](const Real& value) {
    return table_of(theory, formula, unknowns, joined({chosen, {value}}));
  });
}

std::optional<Real> split_on_unknowns(Theory& theory, const Real& formula) {
  RealVector unknowns;
  std::size_t combinations = 1;
  for (const Real& part : parts_of({formula})) {
    if (step_of(part) == Step::applied) return {};
    if (step_of(part) != Step::unknown) continue;
    const std::optional<Vector>& values = few_values_of(theory, part);
    if (!values) return {};
    combinations *= values->size();
    if (combinations > most_combinations) return {};
    unknowns.push_back(part);
  }
  return table_of(theory, formula, unknowns, {});
}

}  // namespace

std::optional<Real> split_into_cases(Theory& theory, const Real& formula) {
  const RealNode& node = *RealNode::of(formula);
  RealVector operands = hard_operands(theory, node);
  if (operands.empty()) return {};
  // A statement is known to be 0 or 1 without a question to Z3.
  if (is_statement(step_of(operands.back()))) std::ranges::reverse(operands);
  try {
    for (const Real& operand : operands) {
      if (is_concrete(operand)) continue;
      if (const std::optional<Vector> values = few_values_of(theory, operand))
        return choice_among(operand, *values,
                            [&](const Real& x) { return with_operand(node, operand, x); });
      if (theory.length && is_a_choice_of_numbers(operand))
        return split_on_choice(node, operand, operand);
    }
    return split_on_unknowns(theory, formula);
  } catch (const Undecided&) {
    return {};
  }
}

}  // namespace lemmacheck::detail
