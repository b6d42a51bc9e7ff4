// Callbacks as formulas, and functions of a position.

#include <algorithm>

#include "lib/detail/refuse.hpp"
#include "lib/number/formula/substitution.hpp"

namespace lemmacheck::detail {
namespace {

struct FunctionNode : RealNode {
  static FunctionNode& of(const Real& x) { return *static_cast<FunctionNode*>(RealNode::of(x)); }

  std::size_t depth = 0;
  /// The states of its latest scan after 0, 1, 2 and more steps, as far as they are concrete and
  /// were needed. A scan inside another asks for each of them in turn.
  RealVector states;
};

// What a variable ranges over, from the narrowest to the widest.
enum Range { whole_numbers, fractions, reals };

Range range_of(const Real& x) {
  if (is_surely_whole(x)) return whole_numbers;
  return is_surely_a_fraction(x) ? fractions : reals;
}

void set_range(RealNode& variable, Range range) {
  variable.is_whole = range == whole_numbers;
  variable.is_fraction = range != reals;
}

Real new_argument_in(Range range) {
  Real argument = new_argument("x");
  set_range(*RealNode::of(argument), range);
  return argument;
}

// The variable of a function in whose body functions are nested that deep. So it differs from the
// variables of all the functions inside it.
Real bound_variable(std::size_t depth, Range range) {
  auto node = std::make_unique<RealNode>();
  node->step = Step::bound;
  node->x = depth;
  node->y = static_cast<int>(range);
  node->is_concrete = false;
  node->has_argument = true;
  set_range(*node, range);
  return RealNode::shared(std::move(node));
}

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

Real folded(const Real& function, std::size_t count, const Real& start) {
  FunctionNode& node = FunctionNode::of(function);
  RealVector of_this_call;
  RealVector& states = node.items.empty() && is_concrete(start) ? node.states : of_this_call;
  if (states.empty() || !is_same_formula(states.front(), start)) states = {start};
  while (states.size() <= count)
    states.push_back(next_state(function, states.back(), states.size()));
  return states[count];
}

// c, if each step only adds that to the state.
std::optional<Real> constant_increase(const RealNode& of_the_state) {
  const Real& next = of_the_state.y;
  if (is_same_formula(next, of_the_state.x)) return 0;
  if (step_of(next) != Step::add) return {};
  RealVector terms = operands_of(next);
  if (is_same_formula(terms[1], of_the_state.x)) std::ranges::reverse(terms);
  if (!is_same_formula(terms[0], of_the_state.x) || has_argument(terms[1])) return {};
  return terms[1];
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
        "only on its arguments, so write a running total with sum_up_to or scan",
        what);
  return first;
}

Real traced_function(const std::function<Real(const Real&)>& callback, const char* what) {
  const auto on_vectors = [&](const RealVector& j) { return RealVector{callback(j.front())}; };
  const Formulas formulas =
      traced_without_state({new_argument("j", Sort::whole)}, on_vectors, what);
  return function_of(formulas.arguments.front(), formulas.results.front());
}

Real argument_like(const Real& variable) { return new_argument_in(range_of(variable)); }

Real function_of(const Real& variable, const Real& body) {
  if (!is_a_variable(variable)) refuse("a function needs a variable");
  auto node = std::make_unique<FunctionNode>();
  node->step = Step::function;
  node->is_concrete = false;
  const auto [variables, depth] = variables_and_depth(body);
  node->depth = depth;
  node->x = bound_variable(depth, range_of(variable));
  node->y = Substitution({variable}, {node->x}).value_of(body);

  std::set<Real, ByFormula> seen{variable};
  for (const Real& open : variables) {
    if (!seen.insert(open).second) continue;
    node->items.push_back(open);
    node->has_argument = node->has_argument || has_argument(open);
  }
  node->scope = scope_of(node->y);
  node->is_whole = is_surely_whole(node->y);
  node->is_fraction = is_surely_a_fraction(node->y);
  node->may_lack_value = !is_concrete(node->y) && RealNode::of(node->y)->may_lack_value;
  return RealNode::shared(std::move(node));
}

std::size_t positions_up_to(const Real& limit) {
  const std::optional<std::int64_t> count = Rational(relu(limit)).to_integer();
  if (!count) refuse("{} positions are too many to run", text_of(limit));
  return static_cast<std::size_t>(*count);
}

// By induction, the states stay in a range that has the start and that no step leaves.
Real step_function(const Formulas& next, const Real& start) {
  const Real& j = next.arguments.at(1);
  for (int range = range_of(start);; ++range) {
    const Real state = new_argument_in(static_cast<Range>(range));
    const Real body = Substitution({next.arguments.at(0)}, {state}).value_of(next.results.at(0));
    if (range_of(body) <= range) return function_of(j, function_of(state, body));
  }
}

Real next_state(const Real& step_function, const Real& state, const Real& j) {
  const RealNode& of_j = *RealNode::of(step_function);
  const RealNode& of_the_state = *RealNode::of(of_j.y);
  return Substitution({of_j.x, of_the_state.x}, {j, state})(of_the_state.y);
}

std::optional<Real> evaluated_application(const Real& function, const Real& position) {
  if (step_of(function) == Step::unknown) return {};
  if (step_of(function) != Step::function) refuse("only a function can be applied");
  const RealNode& node = *RealNode::of(function);
  return Substitution({node.x}, {position})(node.y);
}

std::optional<Real> evaluated_scan(const Real& step_function, const Real& limit,
                                   const Real& start) {
  constexpr int most_steps = 1 << 20;
  if (is_concrete(limit) && limit > most_steps)
    throw Undecided(fmt::format("{} terms are too many to add up", text_of(limit)));
  const RealNode& node = *RealNode::of(step_function);
  if (is_concrete(limit)) return folded(step_function, positions_up_to(floor(limit)), start);

  if (const std::optional<Real> increase = constant_increase(*RealNode::of(node.y)))
    return start + relu(limit) * *increase;
  if (node.may_lack_value && !node.has_argument && !has_argument(limit))
    refuse(
        "the term of a sum or the step of a scan must have a value at every j and state, so it "
        "cannot take a root or a logarithm of those, divide by them or by an unknown, or embed a "
        "token that depends on them");
  return {};
}

}  // namespace lemmacheck::detail
