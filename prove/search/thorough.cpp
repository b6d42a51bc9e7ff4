#include "prove/search/thorough.hpp"

#include <algorithm>

#include "prove/kernel/mentions.hpp"
#include "prove/kernel/scans.hpp"
#include "prove/search/scan_lemmas.hpp"
#include "prove/search/token_cases.hpp"

namespace lemmacheck::detail {
namespace {

constexpr std::size_t most_induction_variables = 3;
constexpr std::size_t most_later_conclusions = 8;

// The whole unknowns on which the limits of the goal's scans depend.
RealVector induction_variables(const Goal& goal) {
  RealVector limits;
  for (const Scan& scan : scans_in(joined({{goal.failure()}, goal.statements()})))
    limits.push_back(scan.limit);
  RealVector variables = parts_of(
      limits, [](const Real& x) { return is_closed_part(x) || is_application(step_of(x)); });
  std::erase_if(variables,
                [](const Real& x) { return step_of(x) != Step::unknown || !is_surely_whole(x); });
  variables.resize(std::min(variables.size(), most_induction_variables));
  return variables;
}

// The property of k that the statements about the variable are not all true with k in its place.
// The steps of the scans keep the variable itself, so that each stays the same scan.
Property goal_as_a_property(const Goal& goal, const Real& variable) {
  Formula fails = true;
  for (const Formula& statement : goal.statements()) {
    const bool has_it_outside_steps = contains_formula(parts_of({statement}), variable);
    if (has_it_outside_steps || is_same_formula(statement, goal.failure()))
      fails = fails && statement;
  }
  RealVector kept;
  for (const Scan& scan : scans_in({fails})) kept.push_back(scan.function);
  return [=](const Real& k) {
    return !Formula(Substitution(joined({{variable}, kept}), joined({{k}, kept})).value_of(fails));
  };
}

// It tries an induction upwards from 0, and one downwards from the length. The length is the first
// whole input.
bool prove_by_induction(Attempts& attempts, Goal& goal, const std::function<void(Goal&)>& help) {
  const std::vector<Variable>& all = attempts.context().variables();
  const auto length = std::ranges::find_if(
      all, [](const Variable& x) { return x.is_input && x.sort == Sort::whole; });
  for (const Real& variable : induction_variables(goal)) {
    const Property holds = goal_as_a_property(goal, variable);
    if (attempts.add_by_induction(goal, holds, variable, help) && attempts.prove(goal)) return true;
    if (length == all.end() || is_same_formula(length->unknown, variable)) continue;
    const Real end = length->unknown + 1;
    const Property from_the_end = [&](const Real& k) { return holds(end - k); };
    if (attempts.add_by_induction(goal, from_the_end, end - variable, help) && attempts.prove(goal))
      return true;
  }
  return false;
}

// Brings in the facts about each sum one step earlier. For each search for a last position, it
// brings in those about the first position that has the property.
void mention_neighbours(Goal& goal) {
  for (const Scan& scan : scans_in({goal.failure()})) {
    if (scan.kind == Scan::sum) goal.mention(scan.after(scan.limit - 1));
    if (scan.kind != Scan::last) continue;
    const Real j = new_argument("j", Sort::whole);
    const Real first = first_of(function_of(j, scan.term_at(j)), scan.limit);
    for (const Real& position : {first, first - 1}) goal.mention(position + scan.term_at(position));
  }
}

bool prove_about_scans(Attempts& attempts, Goal& goal) {
  if (attempts.is_spent() || scans_in(goal.statements()).empty()) return false;
  mention_neighbours(goal);
  const auto with_lemmas = [&](Goal& step) { prove_with_scan_lemmas(attempts, step, 0); };
  return attempts.prove(goal) || prove_by_induction(attempts, goal, {}) ||
         prove_with_scan_lemmas(attempts, goal) || prove_by_induction(attempts, goal, with_lemmas);
}

// Each conjunct that is proved helps with the next.
bool prove_each_conjunct(Attempts& attempts, Goal& goal, const std::function<void(Goal&)>& tactic) {
  const std::vector<Formula> conjuncts = conjuncts_of(!goal.failure());
  if (conjuncts.size() == 1) return false;
  for (const Formula& conjunct : conjuncts) {
    if (attempts.is_spent()) return false;
    goal.cut(conjunct, tactic);
  }
  return attempts.prove(goal);
}

void prove_thoroughly(Attempts& attempts, Goal& goal, const Formula& later) {
  const auto directly = [&](Goal& part) { attempts.prove(part); };
  const auto in_every_way = [&](Goal& part) {
    std::ignore = attempts.prove(part) || prove_about_scans(attempts, part);
  };
  goal.recall();
  if (attempts.prove(goal) || prove_each_conjunct(attempts, goal, directly) ||
      prove_about_scans(attempts, goal) || prove_each_conjunct(attempts, goal, in_every_way) ||
      is_concrete(later))
    return;
  if (goal.cut(!goal.failure() && later, in_every_way)) attempts.prove(goal);
}

// Z3's time grows faster than the number of conjuncts. So a long conjunction, such as a statement
// about each element of a tensor, is proved in groups, if the groups have little in common.
void prove_in_groups(Goal& goal, unsigned effort) {
  constexpr std::size_t group_size = 32;
  const std::vector<Formula> conjuncts = conjuncts_of(!goal.failure());
  if (conjuncts.size() <= 2 * group_size) return;
  std::vector<Formula> groups((conjuncts.size() + group_size - 1) / group_size, true);
  for (std::size_t k = 0; k < conjuncts.size(); ++k)
    groups[k / group_size] = groups[k / group_size] && conjuncts[k];

  const std::size_t most_parts = 2 * parts_of({goal.failure()}).size();
  std::size_t parts = 0;
  for (const Formula& group : groups) {
    parts += parts_of({group}).size();
    if (parts > most_parts) return;
  }
  goal.cut(!goal.failure(), [&](Goal& whole) {
    std::set<Real, ByFormula> proved;
    for (const Formula& group : groups) {
      const auto alone = [&](Goal& part) {
        part.forget([&](const Formula& hypothesis) { return proved.contains(hypothesis); });
        attempt(part, effort / 10 + 1);
      };
      if (!whole.cut(group, alone)) return;
      proved.insert(group);
    }
    attempt(whole, effort);
  });
}

// Easier forms of the goal come first. None of them gives a counterexample.
smt::Result settle_directly(Context& context, Goal& goal, unsigned effort) {
  const auto try_form = [&](unsigned its_effort, const std::function<void(Goal&)>& change) {
    smt::Result::Status status = smt::Result::unsatisfiable;
    if (goal.is_proved()) return status;
    goal.cut(!goal.failure(), [&](Goal& easier) {
      try {
        change(easier);
      } catch (const std::domain_error&) {
        return;  // one of its cases has no value
      }
      status = attempt(easier, its_effort).status;
    });
    return status;
  };
  if (!goal.is_proved() && !context.needs_facts()) prove_in_groups(goal, effort);
  const auto is_costly = [&](const Formula& hypothesis) { return context.is_costly(hypothesis); };
  const auto shorten = [&](Goal& easier) { easier.forget(is_costly); };
  const bool has_costly = std::ranges::any_of(context.hypotheses(), is_costly);
  if (has_token_cases(goal.failure())) {
    if (try_form(effort / 5000, shorten) == smt::Result::unknown || has_costly) {
      try_form(effort, [&](Goal& easier) {
        easier.focus();
        split_on_tokens(context, easier);
      });
    }
  } else if (has_costly) {
    try_form(effort / 100, shorten);
  }
  if (has_costly) try_form(effort / 10, &Goal::focus);
  return settle(goal, effort);
}

smt::Result settle_by_z3(Context& context, Goal& goal, unsigned effort, Tactics tactics,
                         const Formula& later) {
  smt::Result result;
  context.without_rewrites([&] {
    result = settle_directly(context, goal, effort);
    // Without a length, values that Z3 has found are a real counterexample.
    const bool is_false = result.status == smt::Result::satisfiable && !context.has_whole_inputs();
    if (goal.is_proved() || is_false || tactics == Tactics::direct) return;

    const RunContext apart;  // a lemma that cannot be stated is no fault of the body
    Attempts attempts(context, effort);
    try {
      prove_thoroughly(attempts, goal, later);
    } catch (const std::logic_error&) {
      return;
    } catch (const Undecided&) {
      return;
    }
  });
  return goal.is_proved() ? smt::Result{smt::Result::unsatisfiable} : result;
}

Formula assertions_after(const Context& context, std::size_t k) {
  Formula all = true;
  for (std::size_t next = k + 1; next < context.obligations() && next <= k + most_later_conclusions;
       ++next) {
    const Obligation& obligation = context.obligation(next);
    if (obligation.purpose.kind == Purpose::assertion) all = all && !obligation.failure;
  }
  return all;
}

}  // namespace

std::vector<Formula> conjuncts_of(const Formula& statement) {
  std::vector<Formula> conjuncts;
  for (const Real& part :
       parts_of({statement}, [](const Real& x) { return step_of(x) != Step::both; })) {
    if (step_of(part) != Step::both) conjuncts.emplace_back(part);
  }
  return conjuncts;
}

Settlement settle(Context& context, Goal& goal, unsigned effort, Tactics tactics,
                  const Formula& later) {
  std::optional<Settlement> result = settle_if_finite(context, goal, effort, [&] {
    // The goal itself stays as it was written, in case bounds must try it again.
    smt::Result answer{smt::Result::unsatisfiable};
    goal.cut(!goal.failure(), [&](Goal& for_z3) {
      for_z3.rewrite();
      answer = settle_by_z3(context, for_z3, effort, Tactics::thorough, true);
    });
    return answer;
  });
  return result ? *std::move(result)
                : Settlement{settle_by_z3(context, goal, effort, tactics, later)};
}

Unproved first_unproved(Context& context, unsigned effort, Tactics tactics) {
  for (std::size_t k = 0; k < context.obligations(); ++k) {
    if (context.goal(k).is_proved()) continue;
    const Formula later =
        tactics == Tactics::thorough ? assertions_after(context, k) : Formula(true);
    Settlement result = settle(context, context.goal(k), effort, tactics, later);
    if (!context.goal(k).is_proved()) return {k, std::move(result)};
  }
  return {};
}

}  // namespace lemmacheck::detail
