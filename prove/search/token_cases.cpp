#include "prove/search/token_cases.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_map>

#include "prove/kernel/mentions.hpp"

namespace lemmacheck::detail {
namespace {

constexpr std::size_t least_parts = 200;
constexpr std::size_t most_values = 8;

using Constants = std::map<Real, Vector, ByFormula>;

// The constants with which each term is tested for equality.
Constants constants_among(const RealVector& parts) {
  Constants constants;
  for (const Real& part : parts) {
    if (step_of(part) != Step::equal) continue;
    RealVector sides = operands_of(part);
    if (is_concrete(sides[0])) std::ranges::reverse(sides);
    if (as_fraction(sides[1]) != nullptr) constants[sides[0]].push_back(*as_fraction(sides[1]));
  }
  return constants;
}

// How many paths lead from each part to the whole through at least one ReLU. The parts come with
// their operands first.
std::unordered_map<const RealNode*, double> paths_through_a_relu(const RealVector& parts) {
  std::unordered_map<const RealNode*, double> all{{RealNode::of(parts.back()), 1}}, through;
  for (const Real& part : std::views::reverse(parts)) {
    if (is_closed_part(part) || is_application(step_of(part))) continue;
    const RealNode* node = RealNode::of(part);
    const bool is_a_relu = node->step == Step::relu;
    for (const Real* operand : {&node->x, &node->y, &node->z}) {
      all[RealNode::of(*operand)] += all[node];
      through[RealNode::of(*operand)] += is_a_relu ? all[node] : through[node];
    }
  }
  return through;
}

// The values that the term can take. It is empty unless they are few.
Vector values_of(Context& context, const Real& term) {
  constexpr unsigned effort = 300'000;
  const smt::Result listed = list_values(context.short_problem_for(tautology_about(term)),
                                         linear_method(effort), term, most_values);
  return listed.status == smt::Result::unsatisfiable ? Vector(listed.watched) : Vector();
}

}  // namespace

bool has_token_cases(const Formula& statement) {
  const RealVector parts = parts_of({statement});
  if (parts.size() < least_parts) return false;
  auto paths = paths_through_a_relu(parts);
  return std::ranges::any_of(constants_among(parts), [&](const auto& entry) {
    return entry.second.size() > 1 && paths[RealNode::of(entry.first)] > 0;
  });
}

void split_on_tokens(Context& context, Goal& goal) {
  const RealVector parts = parts_of({goal.failure()});
  const Constants constants = constants_among(parts);
  auto paths = paths_through_a_relu(parts);
  // The hypotheses list the symbols of an unknown token, which saves a question to Z3.
  const Constants listed = constants_among(parts_of(context.hypotheses()));
  const auto few_values_of = [&](const Real& part) {
    if (step_of(part) == Step::unknown && listed.contains(part)) return listed.at(part);
    if (is_statement(step_of(part))) return Vector{0, 1};
    return constants.contains(part) ? values_of(context, part) : Vector();
  };

  // A part needs no cases of its own if it is concrete in the cases of those within it.
  std::vector<Selector> selectors;
  std::set<Real, ByFormula> settled;
  const auto is_settled = [&](const Real& x) {
    return is_concrete(x) || settled.contains(x) || is_same_formula(x, context.bits());
  };
  for (const Real& part : parts) {
    if (is_closed_part(part) || paths[RealNode::of(part)] == 0) continue;
    const RealVector operands = operands_of(part);
    const bool is_an_operation = step_of(part) != Step::unknown && !is_application(step_of(part));
    if (is_an_operation && std::ranges::all_of(operands, is_settled) &&
        std::ranges::any_of(operands, [&](const Real& x) { return settled.contains(x); })) {
      settled.insert(part);
    } else if (Vector values = few_values_of(part);
               !values.empty() && values.size() <= most_values) {
      settled.insert(part);
      selectors.push_back({part, std::move(values)});
    }
  }
  // What is read first has the most paths. In that order, a table's entry follows its arguments.
  std::ranges::stable_sort(selectors, std::greater(),
                           [&](const Selector& x) { return paths[RealNode::of(x.part)]; });
  goal.split(selectors);
}

}  // namespace lemmacheck::detail
