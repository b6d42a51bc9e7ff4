#include "prove/search/attempts.hpp"

#include "prove/kernel/mentions.hpp"

namespace lemmacheck::detail {

Attempts::Attempts(Context& context, unsigned effort)
    : context_(context), effort_(effort / 10 + 1), parts_left_(effort / 400) {}

bool Attempts::prove(Goal& goal) {
  constexpr std::int64_t parts_for_no_answer = 20'000;
  if (goal.is_proved() || is_spent()) return goal.is_proved();
  parts_left_ -= std::ssize(parts_of(goal.problem().statements));
  const bool can_be_refined = context_.numbers().is_fixed() || !context_.has_whole_inputs();
  const smt::Result result = can_be_refined ? settle(goal, effort_) : attempt(goal, effort_);
  if (result.status == smt::Result::unknown) parts_left_ -= parts_for_no_answer;
  return goal.is_proved();
}

bool Attempts::add_by_induction(Goal& goal, const Property& property, const Real& limit,
                                const std::function<void(Goal&)>& help) {
  if (is_spent() || is_concrete(limit)) return false;
  const Real k = new_argument("k", Sort::whole);
  const auto is_a_lemma = [&](const Formula& statement) {
    return !contains_formula(context_.hypotheses(), statement);
  };
  return goal.cut_by_induction(function_of(k, property(k)), limit, [&](Goal& step) {
    step.forget(is_a_lemma);  // they are about other positions
    if (!prove(step) && help) help(step);
  });
}

}  // namespace lemmacheck::detail
