#include "prove/search/unrolling.hpp"

#include <algorithm>

#include "prove/search/tactics.hpp"
#include "prove/search/word_maker.hpp"

namespace lemmacheck::detail {

smt::Result solution_of_length(const Context& context, smt::Problem problem,
                               const Formula& is_of_the_length) {
  problem.statements.push_back(is_of_the_length);
  smt::Result found;
  for (const NumberSystem& numbers : arithmetics_from(context.numbers(), context)) {
    found = suggest_values(in_one_arithmetic(problem, numbers), effort_for_a_word);
    if (found.status != smt::Result::unsatisfiable) break;
  }
  return found;
}

std::optional<Unrolled> unrolled(Context& context, const Inputs& inputs,
                                 const std::vector<Formula>& statements, std::size_t length) {
  constexpr std::size_t most_parts = 30'000;
  Formula all = true;
  for (const Formula& statement : statements) all = all && statement;
  const smt::Result loose =
      solution_of_length(context, context.problem_for(all), unknown_length(inputs) == length);
  if (loose.status != smt::Result::satisfiable) return {};

  // That first solution fixes the positions, and with them the limits of the scans.
  RealVector unknowns;
  RealVector values;
  for (std::size_t k = 0; k < loose.unknowns.size(); ++k) {
    const auto is_this_word = [&](const Input& input) {
      return input.role == Input::word && is_same_formula(input.unknown, loose.unknowns[k]);
    };
    if (!is_surely_whole(loose.unknowns[k]) || std::ranges::any_of(inputs, is_this_word) ||
        abs(loose.values[k]) > 4 * length)
      continue;
    unknowns.push_back(loose.unknowns[k]);
    values.push_back(loose.values[k]);
  }
  const Formula there(Substitution(unknowns, values).value_of(all));
  if (parts_of({there}).size() > most_parts) return {};
  return Unrolled{there && unknowns == values, loose.numbers};
}

bool fails_on_a_short_word(Context& context, const Inputs& inputs, const Goal& goal) {
  const auto is_loose = [](const Real& x) {
    return step_of(x) == Step::scan || is_function(step_of(x));
  };
  for (const std::size_t length : {2U, 3U, 4U, 6U}) {
    const auto there = unrolled(context, inputs, goal.statements(), length);
    if (!there || std::ranges::any_of(parts_of({there->statement}), is_loose)) continue;
    const smt::Problem problem =
        in_one_arithmetic(context.problem_for(there->statement), there->numbers);
    if (!shape_of(problem, {}).has_products &&
        suggest_values(problem, effort_for_a_word).status == smt::Result::satisfiable)
      return true;
  }
  return false;
}

}  // namespace lemmacheck::detail
