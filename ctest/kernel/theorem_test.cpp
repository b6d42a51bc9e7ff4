// When the kernel gives a Theorem, and when it does not.

#include "ctest/kernel/choices.hpp"
#include "ctest/unit/errors.hpp"
#include "ctest/unit/solving.hpp"
#include "prove/kernel/rewrites.hpp"
#include "prove/kernel/scans.hpp"
#include "prove/search/thorough.hpp"

namespace lemmacheck::test {
namespace {

using detail::Context;
using detail::Goal;
using detail::Sort;
using detail::Theorem;
using Kernel = Solving;

static_assert(!std::is_default_constructible_v<Theorem> && !std::is_aggregate_v<Theorem>);
static_assert(!std::is_copy_assignable_v<Goal>, "a proved goal cannot take the place of another");
static_assert(!std::is_constructible_v<detail::Deduction, Context&>, "only a rule adds facts");

const detail::smt::Method usual{{}, [](const auto&) { return detail::smt::Strategy{1'000'000}; }};

std::optional<Theorem> settled(Context& context) {
  context.conclude_side_conditions();
  detail::first_unproved(context, Solver::usual_effort);
  return context.theorem();
}

TEST_F(Kernel, GivesNoTheoremWhileAGoalOrASideConditionIsOpen) {
  const auto context = context_in("exact");
  const Real x = context->new_input(Sort::element);
  context->assume(x > 0);
  context->conclude(2 * x > x, {});
  EXPECT_FALSE(context->theorem());
  EXPECT_TRUE(settled(*context));
  std::ignore = 1 / x;
  EXPECT_FALSE(context->theorem());
  EXPECT_TRUE(settled(*context));
  context->conclude(x != 777, {});
  context->assume(x != 777);  // too late to help
  EXPECT_FALSE(settled(*context));
}

TEST_F(Kernel, KeepsNothingOfAReplayOrOfAFailedAttempt) {
  const auto context = context_in("exact");
  const Real x = context->new_input(Sort::element);
  context->replay([&] {
    EXPECT_TRUE(detail::is_same_formula(context->new_input(Sort::element), x));
    context->assume(x > 5);
    context->conclude(x > 9, {});
    EXPECT_FALSE(context->theorem());
  });
  context->conclude_if_proved(x > 5,
                              [](detail::Obligation& open) { open.goal.attempt_all(usual); });
  EXPECT_TRUE(settled(*context).value().statements().empty());
}

TEST_F(Kernel, AReplayGivesNoTheoremAndAddsNoVariable) {
  const auto context = context_in("exact");
  context->replay([&] {
    context->new_input(Sort::element);
    EXPECT_FALSE(context->theorem());
  });
  EXPECT_TRUE(context->variables().empty());
}

TEST_F(Kernel, AReplayGetsTheSameRoundingErrorOnlyForTheSameInterval) {
  const auto context = context_in("real");
  const Real error = context->new_rounding_error(-1, 1);
  const auto is_given_again = [&](const Rational& low, const Rational& high) {
    Real again;
    context->replay([&] { again = context->new_rounding_error(low, high); });
    return detail::is_same_formula(again, error);
  };
  EXPECT_TRUE(is_given_again(-1, 1));
  EXPECT_FALSE(is_given_again(-2, 1));
  EXPECT_FALSE(is_given_again(-1, 2));
}

TEST_F(Kernel, ATheoremKeepsTheScriptOfTheQuestionThatProvedIt) {
  const auto context = Context::create(NumberSystem::exact(), {.keeps_scripts = true});
  const Real x = context->new_input(Sort::element);
  context->conclude(x + 777 > x, {});
  context->goal(0).attempt_all(usual);
  const std::vector<std::string> scripts = context->theorem().value().scripts();
  EXPECT_EQ(std::ranges::count_if(scripts, [](Name text) { return text.find("777") != text.npos; }),
            1);
}

TEST_F(Kernel, ClosingTheLargestPrecisionDoesNotProveThoseAboveIt) {
  const auto context = context_in("F_" + std::to_string(FixedPoint::max_precision) + " and above");
  context->conclude(context->new_input(Sort::element) <= context->numbers().largest(), {});
  EXPECT_EQ(context->goal(0).attempt_least(usual).status, detail::smt::Result::unsatisfiable);
  EXPECT_FALSE(context->goal(0).is_proved());
}

TEST_F(Kernel, ClosesOnePrecisionAtATime) {
  const auto context = context_in("F_1 and above");
  context->conclude(context->new_input(Sort::element) < 5, {});  // true in F_1 and F_2
  for (int attempt = 0; attempt < 4; ++attempt) context->goal(0).attempt_least(usual);
  EXPECT_FALSE(context->goal(0).is_proved());
  EXPECT_EQ(context->goal(0).problem().numbers, NumberSystem::fixed(3));
}

TEST_F(Kernel, RefinementLemmasAreTrueOnBothSidesOfTheirPoint) {
  const std::vector<std::function<Real(At)>> functions{
      [](At x) { return exp(x); }, [](At x) { return log(x); }, [](At x) { return erf(x); },
      [](At x) { return sin(x); }, [](At x) { return cos(x); }};
  for (const auto& f : functions) {
    const auto context = context_in("real");
    const Real x = context->new_input(Sort::element);
    Goal goal(context->problem_for(true));
    ASSERT_TRUE(goal.refine(f(x), 2));
    const Formula lemma = goal.least_problem().statements.back();
    for (const Real& at : RealVector{{1, 2}, {199, 100}, 2, {201, 100}, 5})
      EXPECT_TRUE(detail::Substitution({x}, {at}).meets(lemma)) << f(at);
  }
}

TEST_F(Kernel, ARefinementLemmaEndsWithItsPrecision) {
  const auto context = context_in("F_1 and above");
  const Real x = context->new_input(Sort::element);
  const Real y = apply(detail::Step::rounded_exp, x, context->bits());
  Goal goal(context->problem_for(x == 1 && y > 2));  // [e] is 3/2 in F_1, and 11/4 in F_2
  ASSERT_TRUE(goal.refine(y, 1));
  EXPECT_EQ(goal.attempt_least(usual).status, detail::smt::Result::unsatisfiable);
  EXPECT_EQ(goal.attempt_least(usual).status, detail::smt::Result::satisfiable);
}

// Whether a tactic and then Z3 prove the statement about a whole number n ≥ −1.
bool is_proved_with(const std::function<Formula(At n)>& statement,
                    const std::function<void(Goal&, At n)>& tactic) {
  const auto context = context_in("exact");
  const Real n = context->new_input(Sort::whole);
  context->assume(n >= -1);
  context->conclude(statement(n), {});
  tactic(context->goal(0), n);
  context->goal(0).attempt_all(usual);
  return context->theorem().has_value();
}

void ask_z3(Goal& goal) { goal.attempt_all(usual); }

TEST_F(Kernel, ASplitMustHaveAllTheCases) {
  const auto split = [](Goal& goal, At n) { goal.split({{n > 5, {0, 1}}, {relu(-n), {0}}}); };
  EXPECT_FALSE(is_proved_with([](At n) { return relu(-n) == 0; }, split));
  const auto split_fully = [](Goal& goal, At n) { goal.split({{relu(-n), {0, 1}}}); };
  EXPECT_TRUE(is_proved_with([](At n) { return relu(-n) <= 1; }, split_fully));
}

TEST_F(Kernel, ACutAddsOnlyALemmaThatIsProved) {
  const auto statement = [](At n) { return n != 7; };
  EXPECT_FALSE(
      is_proved_with(statement, [](Goal& goal, At n) { EXPECT_FALSE(goal.cut(n < 7, ask_z3)); }));
  EXPECT_FALSE(
      is_proved_with(statement, [](Goal& goal, At n) { EXPECT_TRUE(goal.cut(n > -7, ask_z3)); }));
}

TEST_F(Kernel, AForgottenHypothesisIsGoneFromAProblemThatWasAskedBefore) {
  const auto statement = [](At n) { return n > -2; };
  EXPECT_TRUE(is_proved_with(statement, [](Goal&, At) {}));
  EXPECT_FALSE(is_proved_with(statement, [](Goal& goal, At) {
    std::ignore = goal.problem();
    goal.forget([](const Formula&) { return true; });
  }));
}

TEST_F(Kernel, ATacticsInductionStartsAtZeroAndEndsAtItsLimit) {
  const auto by_induction_on = [](const std::function<Formula(At k)>& property) {
    return [=](Goal& goal, At n) {
      const Real k = detail::new_argument("k", Sort::whole);
      goal.cut_by_induction(detail::function_of(k, property(k)), n, ask_z3);
    };
  };
  const auto is_proved_from = [&](const std::function<Formula(At)>& statement,
                                  const std::function<Formula(At)>& property) {
    return is_proved_with(statement, by_induction_on(property));
  };
  const auto is_natural = [](At k) { return k >= 0; };
  EXPECT_FALSE(is_proved_from(is_natural, is_natural));  // the limit may be −1
  EXPECT_FALSE(is_proved_from([](At n) { return n != 0; }, [](At k) { return k >= 1; }));
  EXPECT_FALSE(is_proved_from([](At n) { return n != 1; }, [](At k) { return k != 1; }));

  const auto doubled = [](At k) {
    const Real state = detail::new_argument("state");
    const detail::Formulas step{{state, detail::new_argument("j", Sort::whole)}, {2 * state}};
    return apply(detail::Step::scan, detail::step_function(step, 1), k, 1) > k;
  };
  EXPECT_FALSE(is_proved_with(doubled, [](Goal&, At) {}));
  EXPECT_TRUE(is_proved_from(doubled, doubled));
}

TEST_F(Kernel, AnIdentityAppliesOnlyToItsOwnFunction) {
  using detail::Step;
  const auto context = context_in("real");
  const Real k = context->new_input(Sort::whole);
  context->stop_rewriting();
  const auto at_three = [&](Step step, At operand) {
    return detail::Substitution({k}, {3}).value_of(
        detail::by_an_identity(step, operand, 0).value());
  };
  EXPECT_TRUE(detail::is_literally(at_three(Step::sin, k * Real::pi()), 0));
  EXPECT_TRUE(detail::is_literally(at_three(Step::cos, k * Real::pi()), -1));
  EXPECT_TRUE(detail::is_literally(at_three(Step::exp, 2 * log(k)), 9));
  for (const Step other : {Step::exp, Step::erf, Step::floor})
    EXPECT_FALSE(detail::by_an_identity(other, k * Real::pi(), 0));
}

TEST_F(Kernel, TakesNoStatementAboutTheArgumentOfACallback) {
  const auto context = context_in("exact");
  const Real x = context->new_input(Sort::element);
  const Real j = detail::new_argument("j", Sort::whole);
  EXPECT_TRUE(refuses([&] { context->assume(x < j); }, "the argument of a callback"));
  EXPECT_TRUE(refuses([&] { context->conclude(x < j, {}); }, "the argument of a callback"));
  // The callback may never be applied, so its divisor need not be shown to differ from 0 yet.
  std::ignore = j / x;
  context->conclude_side_conditions();
  EXPECT_EQ(context->obligations(), 0U);
}

TEST_F(Kernel, AnOnlyValueHoldsAtEveryPrecisionAndWithoutTheHypotheses) {
  const auto context = context_in("F_1 and above");
  const Real x = context->new_input(Sort::element);
  const Real largest = detail::solver_for(context).largest();
  context->assume(x == 1);
  EXPECT_TRUE(detail::is_literally(context->only_value_of(largest > 1), 1));
  const Real is_above_two = largest > 2;  // it is false only in F_1
  for (const Real& varies : {x, largest, is_above_two})
    EXPECT_TRUE(detail::is_same_formula(context->only_value_of(varies), varies)) << varies;
}

TEST_F(Kernel, AFocusKeepsOnlyTheFactsAboutTheEntriesThatTheGoalReads) {
  const auto context = context_in("exact");
  const Real n = context->new_input(Sort::whole);
  const Real i = context->new_input(Sort::whole);
  const Real word = context->new_word({.alphabet = 2});
  const auto entry = [&](At j) { return apply(detail::Step::applied, word, j); };
  const Real j = detail::new_argument("j", Sort::whole);
  const Real last_one = detail::last_of(detail::function_of(j, entry(j) == 1), n);
  context->assume(1 <= i && i <= n && last_one == 0);

  const auto is_proved_in_focus = [&](const Formula& statement) {
    context->conclude(statement, {});
    Goal& goal = context->goal(context->obligations() - 1);
    const std::size_t with_all_facts = goal.problem().statements.size();
    goal.focus();
    EXPECT_LT(goal.problem().statements.size(), with_all_facts);
    ask_z3(goal);
    return goal.is_proved();
  };
  EXPECT_TRUE(is_proved_in_focus(entry(i) == 0));
  EXPECT_FALSE(is_proved_in_focus(entry(i + 1) == 0));  // it may be past the end
}

// For every whole k and every element x ≥ 0 of F_2 and above, 2k ≠ 1 and x + 1 ≥ 1.
Theorem small_lemma() {
  const auto context = context_in("F_2 and above");
  const Real k = context->new_input(Sort::whole);
  const Real x = context->new_input(Sort::element);
  context->assume(x >= 0);
  context->conclude(2 * k != 1 && x + 1 >= 1, {});
  return settled(*context).value();
}

TEST_F(Kernel, AppliesALemmaOnlyWithinItsDomain) {
  const auto applies = [](Name arithmetic, const RealVector& inputs) {
    const auto context = context_in(arithmetic);
    context->apply(small_lemma(), inputs, "the lemma");
    return settled(*context).has_value();
  };
  EXPECT_TRUE(applies("F_3", {7, {1, 8}}));
  EXPECT_FALSE(applies("F_3", {{1, 2}, 0}));   // k is not whole
  EXPECT_FALSE(applies("F_2", {7, {1, 8}}));   // x is no element
  EXPECT_FALSE(applies("F_3", {7, {-1, 8}}));  // the precondition is false
  for (const char* elsewhere : {"F_1", "F_1 and above", "exact"})
    EXPECT_THROW(applies(elsewhere, {0, 0}), std::invalid_argument) << elsewhere;
}

TEST_F(Kernel, AppliesNoLemmaToTheUnknownsOfAnotherProof) {
  const auto of_lemma = context_in("real");
  const Real x = of_lemma->new_input(Sort::element);
  of_lemma->conclude(relu(x) >= x, {});
  const Theorem lemma = settled(*of_lemma).value();
  const auto other = context_in("real");
  const Real foreign = other->new_input(Sort::element);
  EXPECT_TRUE(refuses([&] { context_in("real")->apply(lemma, {foreign}, ""); }, "one Solver"));
}

TEST_F(Kernel, AppliesALemmaOnlyToAWordOfItsKind) {
  const auto of_lemma = context_in("exact");
  const Real i = of_lemma->new_input(Sort::whole);
  of_lemma->conclude(apply(detail::Step::applied, of_lemma->new_word({.alphabet = 2}), i) <= 1, {});
  const Theorem lemma = settled(*of_lemma).value();
  const auto applies = [&](const RealVector& word) {
    const auto context = context_in("exact");
    context->apply(lemma, {context->new_input(Sort::whole), detail::function_of(word)}, "");
    return settled(*context).has_value();
  };
  EXPECT_TRUE(applies({0, 1, 1}));
  EXPECT_FALSE(applies({0, 2, 1}));
  EXPECT_FALSE(applies({0, {1, 2}, 1}));
}

}  // namespace
}  // namespace lemmacheck::test
