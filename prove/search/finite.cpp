#include "prove/search/finite.hpp"

#include <fmt/format.h>

#include "lib/number/formula/substitution.hpp"
#include "prove/search/branching.hpp"

namespace lemmacheck::detail {
namespace {

// Bounds know nothing of the rounding in F_s, so there they only run the inputs one by one.
constexpr double most_inputs_in_fixed_point = 1 << 16;
constexpr std::size_t most_operations_for_z3 = 200'000;
constexpr std::size_t most_parts_with_functions = 3'000;
// The usual effort, divided by these, gives bounds about 0.3 s, 3 s and 15 s.
constexpr unsigned divisor_before_z3 = 200;
constexpr unsigned divisor_before_z3_with_functions = 20;
constexpr unsigned divisor_after_z3 = 4;

// Bounds cannot prove a tie, so Z3 gets a turn after this much work, if it has any chance.
std::optional<unsigned> work_before_z3(const Context& context, const Goal& goal, unsigned effort) {
  if (context.has_rounding_errors() || context.operations() > most_operations_for_z3) return {};
  const RealVector parts = parts_of({goal.failure()});
  const auto is_a_function = [](const Real& part) {
    return !is_concrete(part) && is_function(step_of(part));
  };
  if (std::ranges::none_of(parts, is_a_function)) return effort / divisor_before_z3 + 1;
  if (parts.size() <= most_parts_with_functions)
    return effort / divisor_before_z3_with_functions + 1;
  return {};
}

// Z3 gets half of the time that is left, and bounds keep the rest.
smt::Result in_half_the_time(const Context& context, const std::function<smt::Result()>& ask_z3) {
  const auto deadline = context.options().limits.deadline;
  const auto now = std::chrono::steady_clock::now();
  if (deadline) smt::set_deadline(context.session(), now + (*deadline - now) / 2);
  smt::Result result = ask_z3();
  smt::set_deadline(context.session(), deadline);
  return result;
}

std::string progress_text(const bounds::Outcome& outcome) {
  // A share below 100% must not be rounded up to that.
  const double percent = std::min(100 * outcome.settled, 99.9);
  return fmt::format(
      "after {} boxes, bounds had settled {:.3g}% of the inputs{}", outcome.boxes, percent,
      outcome.parts > 1 ? fmt::format(", on average over {} comparisons", outcome.parts) : "");
}

// The number of boxes counts only between searches that have settled the same share.
std::pair<double, std::uint64_t> progress_of(const Settlement& result) {
  const bounds::Outcome& outcome = result.by_bounds.value();
  return {outcome.settled, outcome.boxes};
}

bounds::Limits limits_within(const Context& context, std::uint64_t work) {
  bounds::Limits limits = context.options().limits;
  limits.work = std::min(limits.work, work);
  return limits;
}

Settlement search_by_bounds(Context& context, Goal& goal, const std::vector<bounds::Token>& tokens,
                            std::uint64_t work) {
  Settlement result{{.numbers = context.numbers()},
                    goal.attempt_bounds(bounds::advise, limits_within(context, work))};
  if (goal.is_proved()) {
    result.status = smt::Result::unsatisfiable;
  } else if (result.by_bounds->kind == bounds::Outcome::refuted) {
    result.status = smt::Result::satisfiable;
    for (const bounds::Token& token : tokens) result.unknowns.push_back(token.unknown);
    result.values = result.by_bounds->inputs.back();
  } else {
    result.reason = progress_text(*result.by_bounds);
  }
  return result;
}

// Where rounding errors leave many inputs open, one that fails without those errors is the best to
// run.
void add_a_suspect(Context& context, const Goal& goal, std::uint64_t work,
                   bounds::Outcome& outcome) {
  RealVector errors = parts_of({goal.failure()});
  std::erase_if(errors, [](const Real& part) { return !is_a_rounding_error(part); });
  RealVector middles;
  for (const Real& error : errors) middles.push_back(dot(RealNode::of(error)->items, {1, 1}) / 2);
  Goal exact(context.problem_for(Formula(Substitution(errors, middles).value_of(goal.failure()))));
  const bounds::Outcome found = exact.attempt_bounds(bounds::advise, limits_within(context, work));
  if (found.kind == bounds::Outcome::refuted) outcome.inputs.push_back(found.inputs.back());
}

}  // namespace

std::optional<Settlement> settle_if_finite(Context& context, Goal& goal, unsigned effort,
                                           const std::function<smt::Result()>& ask_z3) {
  if (context.needs_facts() || !is_concrete(context.bits())) return {};
  const bounds::Hypotheses given = goal.hypotheses();
  if (given.tokens.empty() || given.tokens.size() != context.variables().size()) return {};

  std::optional<Settlement> first;
  if (context.numbers().is_fixed()) {
    if (given.inputs() > most_inputs_in_fixed_point) return {};
  } else if (const std::optional<unsigned> early_work = work_before_z3(context, goal, effort)) {
    first = search_by_bounds(context, goal, given.tokens, *early_work);
    if (first->status != smt::Result::unknown) return first;
  }
  if (first || context.numbers().is_fixed()) {
    if (smt::Result result = in_half_the_time(context, ask_z3);
        result.status != smt::Result::unknown)
      return Settlement{std::move(result)};
  }
  // With a deadline, time is the only limit.
  const std::uint64_t work =
      context.options().limits.deadline ? UINT64_MAX : effort / divisor_after_z3 + 1;
  Settlement last = search_by_bounds(context, goal, given.tokens, work);
  if (last.status == smt::Result::unknown && context.has_rounding_errors() &&
      !last.by_bounds.value().inputs.empty())
    add_a_suspect(context, goal, work, *last.by_bounds);
  // The deadline may have stopped the second search before it caught up with the first.
  const bool got_less_far =
      first && last.status == smt::Result::unknown && progress_of(last) < progress_of(*first);
  return got_less_far ? *first : last;
}

}  // namespace lemmacheck::detail
