#include "lib/number/formula/substitution.hpp"

#include <algorithm>

#include "lib/detail/refuse.hpp"

namespace lemmacheck::detail {
namespace {

// p && q is choose(p, q, false), and the node's z is 0.
bool is_a_choice(const RealNode& node) {
  return node.step == Step::choice || node.step == Step::both;
}

}  // namespace

Substitution::Substitution(const RealVector& unknowns, const RealVector& values)
    : kept_(unknowns), replaces_only_arguments_(std::ranges::all_of(unknowns, has_argument)) {
  require_size("the vector of values", values.size(), unknowns.size());
  for (std::size_t i = 0; i < unknowns.size(); ++i) {
    results_[RealNode::of(unknowns[i])] = {values[i]};
    if (has_argument(values[i]) && RealNode::of(values[i])->may_lack_value)
      partial_values_.push_back(values[i]);
  }
}

Real Substitution::operator()(const Real& formula) {
  const Result result = result_of(formula);
  if (result.fault) std::rethrow_exception(result.fault);
  // Inside a callback only the formula can carry a side condition. So it gets a guard, unless its
  // own operations give the very same condition. It also keeps the values that it does not use.
  const bool carries_it =
      has_argument(result.has_value) &&
      is_same_formula(result.has_value, Substitution({}, {}).result_of(result.value).has_value);
  Real value =
      carries_it ? result.value : guarded(result.value, {result.has_value, "a map has no value"});
  for (const Real& partial : partial_values_) value += 0 * partial;
  return value;
}

Real Substitution::value_of(const Real& formula) {
  const Result result = result_of(formula);
  if (result.fault) std::rethrow_exception(result.fault);
  return result.value;
}

std::optional<Real> Substitution::concrete_value(const Real& formula) {
  const Result result = result_of(formula);
  if (result.fault || !is_concrete(result.has_value) || !is_concrete(result.value)) return {};
  return result.value;
}

bool Substitution::meets(const Formula& statement) {
  const std::optional<Real> truth = concrete_value(statement);
  return truth && Formula(*truth);
}

// Whether it is an operation whose result the values may change.
bool Substitution::may_change(const Real& formula) const {
  if (is_concrete(formula)) return false;
  const RealNode* node = RealNode::of(formula);
  if (node->step == Step::unknown || node->step == Step::bound) return false;
  return node->has_argument || !replaces_only_arguments_;
}

bool Substitution::is_waiting(const Real& formula) const {
  return may_change(formula) && !results_.contains(RealNode::of(formula));
}

Substitution::Result Substitution::finished(const Real& formula) const {
  const auto found = is_concrete(formula) ? results_.end() : results_.find(RealNode::of(formula));
  return found != results_.end() ? found->second : Result{formula};
}

// The operands that are needed, as far as that is known yet. The first to be computed comes last.
std::array<const Real*, 3> Substitution::needed_operands(const RealNode& node) const {
  if (node.step == Step::function) return {};
  if (!is_a_choice(node)) return {&node.z, &node.y, &node.x};
  if (is_waiting(node.x)) return {&node.x};
  const Real condition = finished(node.x).value;
  if (!is_concrete(condition)) return {&node.z, &node.y};
  return {Formula(condition) ? &node.y : &node.z};
}

Substitution::Result Substitution::of_choice(const RealNode& node) const {
  Result condition = finished(node.x);
  if (condition.fault) return condition;
  if (is_concrete(condition.value)) {
    Result chosen = finished(Formula(condition.value) ? node.y : node.z);
    chosen.has_value = condition.has_value && chosen.has_value;
    return chosen;
  }
  Result then = finished(node.y);
  const Result otherwise = finished(node.z);
  if (then.fault && otherwise.fault) return then;
  const Formula is_then(condition.value);
  return {compute(node.step, is_then, then.value, otherwise.value),
          condition.has_value && Formula(choose(is_then, then.has_value, otherwise.has_value))};
}

// The body gets a new variable, since the values may have the function's own in them.
Substitution::Result Substitution::of_function(RealNode& node) const {
  RealVector variables{node.x};
  RealVector values{argument_like(node.x)};
  for (const Real& open : node.items) {
    if (!results_.contains(RealNode::of(open))) continue;
    variables.push_back(open);
    values.push_back(finished(open).value);
  }
  if (variables.size() == 1) return {RealNode::held(&node)};

  Result body = Substitution(variables, values).result_of(node.y);
  if (body.fault) return body;
  // What depends on the variable is checked where the function is applied.
  const Real& variable = values.front();
  const auto is_the_variable = [&](const Real& part) { return is_same_formula(part, variable); };
  if (std::ranges::any_of(parts_of({body.has_value}), is_the_variable))
    return {function_of(variable, guarded(body.value, {body.has_value}))};
  return {function_of(variable, body.value), body.has_value};
}

Substitution::Result Substitution::of_operation(const RealNode& node) const {
  Result x = finished(node.x);
  Result y = finished(node.y);
  if (x.fault) return x;
  Result z = finished(node.z);
  if (y.fault) return y;
  if (z.fault) return z;
  try {
    return {compute(node.step, x.value, y.value, z.value),
            x.has_value && y.has_value && z.has_value &&
                side_condition_of(node.step, x.value, y.value).condition};
  } catch (const std::domain_error&) {
    return {0, false, std::current_exception()};
  }
}

Substitution::Result Substitution::result_of(const Real& formula) {
  if (!is_waiting(formula)) return finished(formula);
  kept_.push_back(formula);
  const auto is_done = [&](const RealNode* node) { return results_.contains(node); };
  const auto for_operands = [&](const RealNode* node, const auto& wait_for) {
    for (const Real* operand : needed_operands(*node)) {
      if (operand != nullptr && may_change(*operand)) wait_for(RealNode::of(*operand));
    }
  };
  walk(RealNode::of(formula), is_done, for_operands, [&](RealNode* node) {
    if (node->step == Step::function) {
      results_.emplace(node, of_function(*node));
    } else {
      results_.emplace(node, is_a_choice(*node) ? of_choice(*node) : of_operation(*node));
    }
  });
  return finished(formula);
}

}  // namespace lemmacheck::detail
