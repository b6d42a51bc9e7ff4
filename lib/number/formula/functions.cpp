// Callbacks as formulas, and functions of a position.

#include <algorithm>

#include "lib/detail/refuse.hpp"
#include "lib/number/formula/substitution.hpp"

namespace lemmacheck::detail {
namespace {

struct FunctionNode : RealNode {
  static FunctionNode& of(const Real& x) { return *static_cast<FunctionNode*>(RealNode::of(x)); }

  std::size_t depth = 0;
  /// Its sums and searches up to 0, 1, 2 and so on, as far as they are concrete and were needed. A
  /// sum inside another asks for each of them in turn.
  RealVector sums{0}, searches{0};
};

bool is_a_variable(const Real& part) {
  return step_of(part) == Step::unknown || step_of(part) == Step::bound;
}

// The variables that the body leaves open, and how deep functions are nested in it.
std::pair<RealVector, std::size_t> variables_and_depth(const Real& body) {
  RealVector variables;
  std::size_t depth = 0;
  for (const Real& part : parts_of({body})) {
    if (is_a_variable(part)) variables.push_back(part);
    if (step_of(part) != Step::function) continue;
    const FunctionNode& inner = FunctionNode::of(part);
    variables.insert(variables.end(), inner.items.begin(), inner.items.end());
    depth = std::max(depth, inner.depth + 1);
  }
  return {variables, depth};
}

Real value_at(const Real& function, const Real& position) {
  const RealNode& node = *RealNode::of(function);
  return Substitution({node.x}, {position})(node.y);
}

Real folded(Step step, const Real& function, std::size_t count) {
  FunctionNode& node = FunctionNode::of(function);
  RealVector& known = step == Step::sum ? node.sums : node.searches;
  if (count < known.size()) return known[count];
  Real result = known.back();
  for (std::size_t j = known.size(); j <= count; ++j) {
    const Real term = value_at(function, j);
    result = step == Step::sum ? result + term : choose(Formula(term), j, result);
    if (known.size() == j && node.items.empty()) known.push_back(result);
  }
  return result;
}

struct WhileTracing {
  WhileTracing() { ++RunContext::current().traced_callbacks; }
  WhileTracing(const WhileTracing&) = delete;
  ~WhileTracing() { --RunContext::current().traced_callbacks; }
};

}  // namespace

RealVector Formulas::at(const RealVector& x) const {
  Substitution at_x(arguments, x);
  RealVector values;
  values.reserve(results.size());
  for (const Real& result : results) values.push_back(at_x(result));
  return values;
}

Formulas traced(RealVector arguments, const Callback& callback) {
  const WhileTracing while_it_runs;
  RealVector results = callback(arguments);
  return {std::move(arguments), std::move(results)};
}

Formulas traced_without_state(RealVector arguments, const Callback& callback, const char* what) {
  Formulas first = traced(arguments, callback);
  const Formulas second = traced(std::move(arguments), callback);
  if (!std::ranges::equal(first.results, second.results, is_same_formula))
    refuse(
        "{} keeps state: two calls with the same arguments gave different results. It must depend "
        "only on its arguments, so write a running total with sum_up_to",
        what);
  return first;
}

Real traced_function(const std::function<Real(const Real&)>& callback, const char* what) {
  const auto on_vectors = [&](const RealVector& j) { return RealVector{callback(j.front())}; };
  const Formulas formulas =
      traced_without_state({new_argument("j", Sort::whole)}, on_vectors, what);
  return function_of(formulas.arguments.front(), formulas.results.front());
}

Real bound_variable(const Real& depth) {
  auto node = std::make_unique<RealNode>();
  node->step = Step::bound;
  node->x = depth;
  node->is_concrete = false;
  node->is_whole = node->is_fraction = node->has_argument = true;
  return RealNode::shared(std::move(node));
}

Real function_of(const Real& variable, const Real& body) {
  if (!is_a_variable(variable) || !is_surely_whole(variable))
    refuse("a function needs a variable that is a whole number");
  auto node = std::make_unique<FunctionNode>();
  node->step = Step::function;
  node->is_concrete = false;
  const auto [variables, depth] = variables_and_depth(body);
  node->depth = depth;
  node->x = bound_variable(depth);
  node->y = Substitution({variable}, {node->x}).value_of(body);

  std::set<Real, ByFormula> seen{variable};
  for (const Real& open : variables) {
    if (!seen.insert(open).second) continue;
    node->items.push_back(open);
    node->has_argument = node->has_argument || has_argument(open);
  }
  node->scope = scope_of(node->y);
  node->is_whole = is_surely_whole(node->y);
  node->is_fraction = as_fraction(node->y) != nullptr || RealNode::of(node->y)->is_fraction;
  node->may_lack_value = has_argument(node->y) && RealNode::of(node->y)->may_lack_value;
  return RealNode::shared(std::move(node));
}

std::size_t positions_up_to(const Real& limit) {
  const std::optional<std::int64_t> count = Rational(relu(limit)).to_integer();
  if (!count) refuse("{} positions are too many to run", text_of(limit));
  return static_cast<std::size_t>(*count);
}

std::optional<Real> evaluated_application(Step step, const Real& function, const Real& position) {
  if (step == Step::applied && step_of(function) == Step::unknown) return {};
  if (step_of(function) != Step::function) refuse("only a function can be applied or summed");
  if (step == Step::applied) return value_at(function, position);
  constexpr int most_terms = 1 << 20;
  if (is_concrete(position) && position > most_terms)
    throw Undecided(fmt::format("{} terms are too many to add up", text_of(position)));
  if (is_concrete(position)) return folded(step, function, positions_up_to(floor(position)));

  const RealNode& node = *RealNode::of(function);
  if (step == Step::sum && !has_argument(node.y)) return relu(position) * node.y;
  if (node.may_lack_value && !node.has_argument && !has_argument(position))
    refuse(
        "the term of a sum must have a value at every j, so it cannot take a root or a logarithm "
        "of j, divide it by an unknown, or embed a token that depends on it");
  return {};
}

}  // namespace lemmacheck::detail
