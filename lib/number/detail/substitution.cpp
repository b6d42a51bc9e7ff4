#include "lib/number/detail/substitution.hpp"

#include "lib/detail/refuse.hpp"

namespace lemmacheck::detail {
namespace {

// p && q is choose(p, q, false), and the node's z is 0.
bool is_a_choice(const RealNode& node) {
  return node.step == Step::choice || node.step == Step::both;
}

}  // namespace

Substitution::Substitution(const RealVector& unknowns, const RealVector& values) : kept_(unknowns) {
  require_size("the vector of values", values.size(), unknowns.size());
  for (std::size_t i = 0; i < unknowns.size(); ++i)
    results_[RealNode::of(unknowns[i])] = {values[i]};
}

Real Substitution::operator()(const Real& formula) {
  const Result result = result_of(formula);
  if (result.lack) std::rethrow_exception(result.lack);
  require({result.has_value, "a map has no value"});
  return result.value;
}

std::optional<Real> Substitution::known_value(const Real& formula) {
  const Result result = result_of(formula);
  if (result.lack || !result.has_value.is_known() || !result.value.is_known()) return {};
  return result.value;
}

bool Substitution::meets(const Formula& statement) {
  const std::optional<Real> truth = known_value(statement);
  return truth && Formula(*truth);
}

bool Substitution::is_waiting(const Real& formula) const {
  const RealNode* node = RealNode::of(formula);
  return !formula.is_known() && node->step != Step::unknown && !results_.contains(node);
}

Substitution::Result Substitution::finished(const Real& formula) const {
  const auto found = formula.is_known() ? results_.end() : results_.find(RealNode::of(formula));
  return found != results_.end() ? found->second : Result{formula};
}

// The next operand that is needed and is not finished, or null.
const Real* Substitution::next_operand(const RealNode& node) const {
  if (is_waiting(node.x)) return &node.x;
  if (const Real condition = finished(node.x).value; is_a_choice(node) && condition.is_known()) {
    const Real& chosen = Formula(condition) ? node.y : node.z;
    return is_waiting(chosen) ? &chosen : nullptr;
  }
  if (is_waiting(node.y)) return &node.y;
  return is_waiting(node.z) ? &node.z : nullptr;
}

Substitution::Result Substitution::of_choice(const RealNode& node) const {
  Result condition = finished(node.x);
  if (condition.lack) return condition;
  if (condition.value.is_known()) {
    Result chosen = finished(Formula(condition.value) ? node.y : node.z);
    chosen.has_value = condition.has_value && chosen.has_value;
    return chosen;
  }
  Result then = finished(node.y);
  const Result otherwise = finished(node.z);
  if (then.lack && otherwise.lack) return then;
  const Formula is_then(condition.value);
  return {compute(node.step, is_then, then.value, otherwise.value),
          condition.has_value && Formula(choose(is_then, then.has_value, otherwise.has_value))};
}

Substitution::Result Substitution::of_operation(const RealNode& node) const {
  Result x = finished(node.x);
  Result y = finished(node.y);
  if (x.lack) return x;
  if (y.lack) return y;
  try {
    return {compute(node.step, x.value, y.value),
            x.has_value && y.has_value && need_of(node.step, x.value, y.value).condition};
  } catch (const std::domain_error&) {
    return {0, false, std::current_exception()};
  }
}

Substitution::Result Substitution::result_of(const Real& formula) {
  if (!is_waiting(formula)) return finished(formula);
  kept_.push_back(formula);
  for (std::vector<const RealNode*> path{RealNode::of(formula)}; !path.empty();) {
    const RealNode& node = *path.back();
    if (const Real* operand = next_operand(node)) {
      path.push_back(RealNode::of(*operand));
    } else {
      results_.emplace(&node, is_a_choice(node) ? of_choice(node) : of_operation(node));
      path.pop_back();
    }
  }
  return finished(formula);
}

}  // namespace lemmacheck::detail
