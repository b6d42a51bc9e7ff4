#include "prove/search/finite.hpp"

#include <fmt/format.h>

#include "prove/search/branching.hpp"

namespace lemmacheck::detail {
namespace {

// Bounds know nothing of the rounding in F_s, so there they only run the inputs one by one.
constexpr double most_inputs_in_fixed_point = 1 << 16;
constexpr std::size_t most_parts_for_z3 = 200'000;
constexpr std::size_t most_parts_with_functions = 3'000;
// Z3 gets its turn after this share of the effort, since bounds cannot prove a tie.
constexpr unsigned share_before_z3 = 200;

bool suits_z3(const Context& context, const Goal& goal) {
  if (context.has_rounding_errors() || context.operations() > most_parts_for_z3) return false;
  const RealVector parts = parts_of({goal.failure()});
  return parts.size() <= most_parts_with_functions ||
         std::ranges::none_of(parts, [](const Real& part) {
           return !is_concrete(part) && is_function(step_of(part));
         });
}

std::string progress_text(const bounds::Outcome& outcome) {
  // A share that is not whole must not be rounded up to it.
  const double percent = std::min(100 * outcome.settled, 99.9);
  return fmt::format(
      "after {} boxes, bounds had settled {:.3g}% of the inputs{}", outcome.boxes, percent,
      outcome.parts > 1 ? fmt::format(", on average over {} comparisons", outcome.parts) : "");
}

Settlement search(Context& context, Goal& goal, const std::vector<bounds::Token>& tokens,
                  std::uint64_t work) {
  bounds::Limits limits = context.options().limits;
  limits.work = std::min(limits.work, work);
  Settlement result{{.numbers = context.numbers()}, goal.attempt_bounds(bounds::advise, limits)};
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

}  // namespace

std::optional<Settlement> settle_if_finite(Context& context, Goal& goal, unsigned effort,
                                           const std::function<smt::Result()>& ask_z3) {
  if (context.needs_facts() || !is_concrete(context.bits())) return {};
  const bounds::Hypotheses given = goal.hypotheses();
  if (given.tokens.empty() || given.tokens.size() != context.variables().size()) return {};

  if (context.numbers().is_fixed()) {
    if (given.inputs() > most_inputs_in_fixed_point) return {};
    if (smt::Result result = ask_z3(); result.status != smt::Result::unknown)
      return Settlement{std::move(result)};
  } else if (suits_z3(context, goal)) {
    Settlement first = search(context, goal, given.tokens, effort / share_before_z3 + 1);
    if (first.status != smt::Result::unknown) return first;
    if (smt::Result result = ask_z3(); result.status != smt::Result::unknown)
      return Settlement{std::move(result)};
  }
  // With a deadline, time is the only limit.
  return search(context, goal, given.tokens,
                context.options().limits.deadline ? UINT64_MAX : effort);
}

}  // namespace lemmacheck::detail
