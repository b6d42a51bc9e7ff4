#include "prove/search/messages.hpp"

#include <fmt/format.h>

#include "lib/detail/names.hpp"
#include "prove/kernel/mentions.hpp"
#include "prove/search/goal_text.hpp"
#include "prove/search/word_maker.hpp"

namespace lemmacheck::detail {
namespace {

// In each, {0} is the purpose's name, and {1} the number of its class.
constexpr Names<Purpose::Kind, 30> doubts{{
    {Purpose::assertion, "{0}"},
    {Purpose::side_conditions, "something may have no value"},
    {Purpose::lemma_domain, "a value may be outside the domain of {0}"},
    {Purpose::lemma_precondition, "a precondition of {0} may be false where it is used"},
    {Purpose::position_in_word, "the position may be outside the word"},
    {Purpose::code_in_range, "a code may hold no whole number from 0 to B"},
    {Purpose::codes_tell_apart, "its score may not tell equal codes from all others"},
    {Purpose::target_is_seen, "the target may not be a position that the head sees"},
    {Purpose::target_wins, "another position may get some weight"},
    {Purpose::target_has_weight, "the target's own exponential may round to 0"},
    {Purpose::target_leads, "the target may not lead by the margin"},
    {Purpose::values_within_spread, "a value may be further from the target's than the spread"},
    {Purpose::in_some_class, "a position may be in no class"},
    {Purpose::in_one_class, "a position may be in two classes"},
    {Purpose::class_has_one_score, "class {1} may have two scores"},
    {Purpose::class_has_one_value, "class {1} may have two values"},
    {Purpose::softmax_is_rational, "a softmax of unequal scores is no fraction"},
    {Purpose::values_have_one_sign,
     "values of both signs may saturate in F_s, which needs an invariant"},
    {Purpose::softmax_is_defined, "the softmax may be 0/0"},
    {Purpose::scores_are_equal, "two scores may differ"},
    {Purpose::invariant_starts, "the invariant may be false of the empty sum"},
    {Purpose::invariant_steps, "one more position may break the invariant"},
    {Purpose::property_starts, "the property of an induction may be false at 0"},
    {Purpose::property_steps, "the property of an induction may hold at k − 1 and not at k"},
    {Purpose::prompt_and_steps, "the prompt may be empty, or the number of steps below 0"},
    {Purpose::token_is_decoded,
     "a step may not emit the token that was passed to chain_of_thought as the continuation"},
    {Purpose::state_starts, "the block {0} may differ from state 0 before the first loop"},
    {Purpose::state_steps, "the block {0} may differ from the next state after a loop"},
    {Purpose::state_ends, "the block {0} may differ from the last state after the last layers"},
    {Purpose::thought_steps, "the block {0} may differ from the next thought"},
}};

// What most often helps, if the claim is true.
const char* cure_for(const Purpose& purpose, const Context& context) {
  switch (purpose.kind) {
    case Purpose::side_conditions:
    case Purpose::lemma_domain:
    case Purpose::lemma_precondition:
    case Purpose::position_in_word:
    case Purpose::code_in_range:
    case Purpose::prompt_and_steps:
      return "Rule that case out with an RC_PRE before it";
    case Purpose::target_is_seen:
      return "Correct the hint, or else the head's mask or window";
    case Purpose::invariant_steps:
    case Purpose::property_steps:
      return "Make the property stronger, so that it has all that its next step needs";
    case Purpose::token_is_decoded:
      return "Compare the continuation with what the decoder gives, and check that the hints say "
             "enough about the heads that it depends on";
    case Purpose::state_starts:
    case Purpose::state_steps:
    case Purpose::state_ends:
    case Purpose::thought_steps:
      return "Compare that block with a concrete run, as `replay --trace` shows it. The hint must "
             "give every coordinate exactly";
    default:
      break;
  }
  if (purpose.head > 0)
    return "Compare the hint with what the head does at that position. If the hint is right but "
           "needs a fact about a scan, state that before it with by_induction";
  if (!context.has_whole_inputs())
    return "Assert smaller steps before it, or list some of the unknowns' values";
  return "If it needs a fact about a scan, state that before it with by_induction. If it needs "
         "more about a head, add that to the head's invariant";
}

smt::Problem with_statement(smt::Problem problem, const Formula& statement) {
  problem.statements.push_back(statement);
  return problem;
}

// "input length 3, position 3, other position 1": a short word on which Z3 finds that it fails.
std::string place_of_failure(const Obligation& obligation, const Real& length) {
  smt::Problem problem = obligation.goal.problem();
  std::vector<const char*> names{"input length"};
  problem.watched = {length};
  const RealVector mentioned = parts_of({obligation.failure});
  for (const auto& [name, x] : obligation.purpose.named) {
    if (step_of(x) == Step::unknown && !contains_formula(mentioned, x)) continue;
    names.push_back(name);
    problem.watched.push_back(x);
  }

  smt::Result found;
  for (const Formula& is_short : {length <= 2, length <= 8, length <= 128, Formula(true)}) {
    found = suggest_values(with_statement(problem, is_short), effort_for_a_word);
    if (found.status == smt::Result::satisfiable || found.ran_out_of_time) break;
  }
  std::string place;
  for (std::size_t k = 0; k < found.watched.size(); ++k)
    place += fmt::format("{}{} {}", k == 0 ? "" : ", ", names[k], text_of(found.watched[k]));
  return place;
}

// The first conjunct that is false where Z3 doubts the obligation, or else all of it.
Formula remaining_goal(const Obligation& obligation) {
  smt::Problem problem = obligation.goal.problem();
  const std::vector<Formula> conjuncts = conjuncts_of(!obligation.failure);
  problem.watched = conjuncts;
  const smt::Result found =
      conjuncts.size() > 1 ? suggest_values(problem, effort_for_a_word) : smt::Result();
  for (std::size_t k = 0; k < found.watched.size(); ++k) {
    if (is_literally(found.watched[k], 0)) return conjuncts[k];
  }
  return !obligation.failure;
}

// An obligation is proved together with its side conditions, one of which may be what failed.
std::string doubt_with_a_length(const Obligation& obligation) {
  for (const SideCondition& side_condition : obligation.side_conditions) {
    Goal goal(with_statement(obligation.goal.problem(), !side_condition.condition));
    if (settle(goal, effort_for_a_word).status == smt::Result::satisfiable)
      return fmt::format("something may have no value, since {}", side_condition.fault);
  }
  return doubt_of(obligation.purpose);
}

std::string loosest_text(const bounds::Instruction& loosest, const std::string& place) {
  using bounds::Function;
  using bounds::Operation;
  constexpr Names<Function, 13> functions{{{Function::reciprocal, "a division"},
                                           {Function::sqrt, "a square root"},
                                           {Function::reciprocal_sqrt, "a norm"},
                                           {Function::exp, "an exponential"},
                                           {Function::sigmoid, "a sigmoid"},
                                           {Function::erf, "an error function"},
                                           {Function::silu, "a SiLU"},
                                           {Function::gelu, "a GELU"},
                                           {Function::log, "a logarithm"},
                                           {Function::sin, "a sine"},
                                           {Function::cos, "a cosine"},
                                           {Function::relu, "a ReLU"},
                                           {Function::floor, "a floor"}}};
  std::string_view what = "a comparison";
  if (loosest.operation == Operation::function) what = name_in(functions, loosest.function);
  if (loosest.operation == Operation::product) what = "a product";
  if (loosest.operation == Operation::softmax) what = "a softmax";
  return fmt::format("The bounds were loosest at {}{}{}.", what, place.empty() ? "" : ", in ",
                     place);
}

}  // namespace

std::string doubt_of(const Purpose& purpose) {
  std::string doubt =
      fmt::format(fmt::runtime(name_in(doubts, purpose.kind)), purpose.name, purpose.class_number);
  if (purpose.head == 0) return doubt;
  return fmt::format("the hint for layer {}, head {}: {}", purpose.layer, purpose.head, doubt);
}

std::string doubt_about(const Context& context, const Unproved& open, const Inputs& inputs) {
  const Obligation& obligation = context.obligation(open.obligation.value());
  if (context.has_whole_inputs()) {
    std::string text = "not proved: " + doubt_with_a_length(obligation);
    const std::string place = place_of_failure(obligation, unknown_length(inputs));
    if (!place.empty()) text += " (" + place + ')';
    return open.result.reason.empty() ? text : text + ". " + open.result.reason;
  }
  if (open.result.status == smt::Result::unknown) return "not settled: " + open.result.reason;
  if (const SideCondition* unmet = unmet_side_condition(obligation, open.result))
    return fmt::format(
        "not proved: the body computes something that has no value in {} arithmetic, since {}",
        open.result.numbers.name(), unmet->fault);
  return "not proved: " + doubt_of(obligation.purpose);
}

std::string advice_about(const Context& context, const Unproved& open, const Inputs& inputs) {
  const Obligation& obligation = context.obligation(open.obligation.value());
  std::string text =
      fmt::format("\nThe goal that remains: {}\n{}.", goal_text(remaining_goal(obligation), inputs),
                  cure_for(obligation.purpose, context));
  if (context.has_whole_inputs() && shape_of(obligation.goal.problem(), {}).has_products)
    text += " It has a product of unknowns, which Z3 seldom settles when they have no bound.";
  if (open.result.status == smt::Result::unknown)
    text += " A higher .effort in the claim's Spec gives Z3 more work for each goal.";
  return text;
}

std::string doubt_about_bounds(const Context& context, const Unproved& open, const Inputs& inputs,
                               const std::string& place) {
  const bounds::Outcome& outcome = open.result.by_bounds.value();
  std::string reason = doubt_about(context, open, inputs) + '.';
  if (!outcome.inputs.empty()) {
    reason +=
        context.has_rounding_errors()
            ? " Rounding errors could change the result at more inputs than can be run, such as "
            : " A comparison of reals is undecided at ";
    reason += text_of(outcome.inputs.front()) + '.';
  }
  if (outcome.loosest) reason += ' ' + loosest_text(*outcome.loosest, place);
  if (!context.options().limits.deadline)
    reason += " A higher .effort in the claim's Spec gives the search more work.";
  return reason;
}

const SideCondition* unmet_side_condition(const Obligation& obligation, const smt::Result& found) {
  Substitution here = substitution_at(found, obligation.goal.problem().bits);
  for (const SideCondition& side_condition : obligation.side_conditions) {
    if (!here.meets(side_condition.condition)) return &side_condition;
  }
  return nullptr;
}

std::string why_no_witness(const smt::Result& result) {
  if (result.status == smt::Result::unsatisfiable)
    return "the preconditions can never be met, so they would prove anything";
  return "no concrete case could be found to meet the preconditions: " + result.reason;
}

}  // namespace lemmacheck::detail
