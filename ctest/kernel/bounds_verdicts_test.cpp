// The verdicts of branch and bound, against statements of known truth and running every input.

#include <cfenv>

#include "ctest/kernel/choices.hpp"
#include "ctest/unit/random_model.hpp"
#include "ctest/unit/solving.hpp"
#include "prove/bounds/parts.hpp"
#include "prove/search/branching.hpp"

namespace lemmacheck::test {
namespace {

namespace bounds = detail::bounds;
using bounds::Range;
using Bounds = Solving;

// The bounds alone, since Z3 could settle some of these too.
bounds::Outcome outcome_of(const Solver& solver, const Formula& statement,
                           const bounds::Limits& limits = {}) {
  detail::Goal goal(detail::context_of(solver).problem_for(!statement));
  bounds::Outcome outcome = goal.attempt_bounds(bounds::advise, limits);
  EXPECT_EQ(goal.is_proved(), outcome.kind == bounds::Outcome::proved);
  return outcome;
}

const Claim least_logit{
    soundness("rule.bounds_agree_with_every_input",
              "On a random model, bounds prove that a logit is never below its least value on any "
              "word, and refute that it is always a little above it.",
              {.cases = 60}),
    Cases()
        .with("seed", [] { return gen::integer(0, 1'000'000); })
        .with("layers", std::vector{1U, 2U})
        .with("threads", std::vector{1U, 3U}),
    [](int seed, unsigned layers, unsigned threads) {
      const NumberSystem reals = NumberSystem::real();
      Transformer model =
          sampler(NumberSystem::float32(), static_cast<std::uint64_t>(seed)).any_model(3, layers);
      for (Layer& layer : model.layers) {
        for (Head& head : layer.heads) head.rule = Rule::softmax;
      }
      std::optional<Rational> least;
      try {
        for (Symbol k = 0; k < 81; ++k) {
          const Word word{k % 3, k / 3 % 3, k / 9 % 3, k / 27};
          const Rational logit = encode(model, word, reals).back().logits.at(0).bounds(60).low;
          least = std::min(least.value_or(logit), logit);
        }
      } catch (const std::domain_error&) {
        RC_DISCARD("it has no value");
      } catch (const Undecided&) {
        RC_DISCARD("it has a tie");
      }
      const detail::RunContext apart;
      const Solver solver(reals);
      const Real logit = encode(model, solver.tokens(4, 3), solver).back().logits.at(0);
      const Rational gap = Rational::power_of_two(-50);
      RC_ASSERT(outcome_of(solver, logit >= *least - gap, {.threads = threads}).kind ==
                bounds::Outcome::proved);
      RC_ASSERT(outcome_of(solver, logit >= *least + gap, {.threads = threads}).kind ==
                bounds::Outcome::refuted);
    }};

// Two numbers of 12 digits, and the carry out of their sum.
struct Addition {
  Addition() {
    for (std::size_t k = 0; k < a.size(); ++k) {
      carry = floor((a[k] + b[k] + carry) / 10);
      fraction = (fraction + (a[k] + b[k]) * sqrt(Real(2))) / 10;
    }
  }
  Solver solver{NumberSystem::real()};
  RealVector a = solver.tokens(12, 10), b = solver.tokens(12, 10);
  Real carry;
  Real fraction;  // √2·(a + b)/10^12
};

TEST_F(Bounds, FollowACarryThroughEveryDigit) {
  const Addition sum;
  const Real one = sqrt(Real(2)) * (1 - Real(1, 2'000'000'000'000));
  const bounds::Outcome outcome = outcome_of(sum.solver, (sum.fraction > one) == (sum.carry == 1));
  EXPECT_EQ(outcome.kind, bounds::Outcome::proved);
  EXPECT_LT(outcome.boxes, 20U);

  // This fails only where the sum is exactly 10^12.
  const Real more = sqrt(Real(2)) * (1 + Real(1, 2'000'000'000'000));
  const auto found = sum.solver.counterexample((sum.fraction > more) == (sum.carry == 1));
  EXPECT_TRUE(found.value().at(sum.fraction) == sqrt(Real(2)));
}

TEST_F(Bounds, TakeTheFirstOfTwoEqualCandidatesOfAnArgmax) {
  const Solver solver(NumberSystem::real());
  const RealVector t = solver.tokens(2, 4);
  const Real best = detail::argmax({t[0], t[1], 2});
  const Real first = choose(t[0] >= t[1] && t[0] >= 2, 0, choose(t[1] >= 2, 1, 2));
  const Real last = choose(t[0] > t[1] && t[0] > 2, 0, choose(t[1] > 2, 1, 2));
  EXPECT_EQ(outcome_of(solver, best == first).kind, bounds::Outcome::proved);
  EXPECT_EQ(outcome_of(solver, best == last).kind, bounds::Outcome::refuted);
  EXPECT_EQ(outcome_of(solver, best == first + 3 * Real(t[0] == 1)).kind, bounds::Outcome::refuted);
  // A part may assume those before it, but not itself.
  EXPECT_EQ(outcome_of(solver, best == first && best + 1 == first + 1).kind,
            bounds::Outcome::proved);
  EXPECT_EQ(outcome_of(solver, best + 1 == last + 1 && best == last).kind,
            bounds::Outcome::refuted);
}

TEST_F(Bounds, CompareAnArgmaxWithANumber) {
  const Solver solver(NumberSystem::real());
  const RealVector t = solver.tokens(2, 4);
  const Real best = detail::argmax({t[0], t[1], 2});
  for (const int index : {0, 1, 2})
    EXPECT_EQ(outcome_of(solver, best != index).kind, bounds::Outcome::refuted) << index;
  EXPECT_EQ(outcome_of(solver, best != 3).kind, bounds::Outcome::proved);
  // This looks like an argmax, but one of its indices is no number.
  const Real other = choose(t[1] <= t[0], t[0], 5);
  EXPECT_EQ(outcome_of(solver, other != 4).kind, bounds::Outcome::proved);
}

TEST_F(Bounds, TakeNoOtherChainOfChoicesForAnArgmax) {
  const Solver solver(NumberSystem::real());
  const RealVector t = solver.tokens(3, 3);
  // The last link compares with t[0], and not with the best so far. At (0, 2, 1) it gives 2.
  const Real unlinked = choose(t[2] <= t[0], choose(t[1] <= t[0], 0, 1), 2);
  // Its indices fall, so a tie goes to the higher one.
  const Real falling = choose(t[1] <= t[0], 1, 0);
  EXPECT_EQ(outcome_of(solver, falling == Real(t[1] < t[0])).kind, bounds::Outcome::refuted);
  solver.assume(t[0] == 0 && t[1] == 2 && t[2] == 1);
  EXPECT_EQ(outcome_of(solver, unlinked != 2).kind, bounds::Outcome::refuted);
}

TEST_F(Bounds, ReadATruthThatEqualsZeroAsFalse) {
  const Solver solver(NumberSystem::real());
  const Real t = solver.tokens(1, 3)[0];
  EXPECT_EQ(outcome_of(solver, Real(0) == Real(exp(t) > 0)).kind, bounds::Outcome::refuted);
  EXPECT_EQ(outcome_of(solver, Real(exp(t) < 50) == Real(0)).kind, bounds::Outcome::refuted);
}

TEST_F(Bounds, DoNotTakeARangeThatStartsAtZeroForPositive) {
  const Solver solver(NumberSystem::real());
  const RealVector t = solver.tokens(2, 5);
  EXPECT_EQ(outcome_of(solver, relu(sin(t[0]) + cos(t[1])) > 0).kind, bounds::Outcome::refuted);
}

TEST_F(Bounds, RefuteNothingByASuspectAtWhichTheStatementIsTrue) {
  const Solver solver(NumberSystem::real());
  const RealVector t = solver.tokens(2, 5);
  const Real x = sin(t[0]) + cos(t[1]);
  int suspects = 0;
  const auto always_suspecting = [&](bounds::Evaluation& evaluation) {
    bounds::Advice advice = bounds::advise(evaluation);
    advice.suspect = evaluation.box().highest_point({});
    ++suspects;
    return advice;
  };
  detail::Goal goal(detail::context_of(solver).problem_for(sin(x) * cos(x) > Real(3, 5)));
  EXPECT_EQ(goal.attempt_bounds(always_suspecting, {}).kind, bounds::Outcome::proved);
  EXPECT_GT(suspects, 0);
}

// Bounds on the sum and on the total, taken separately, would need many boxes.
TEST_F(Bounds, KnowThatASoftmaxGivesAMean) {
  const Solver solver(NumberSystem::real());
  Real sum;
  Real total;
  for (const Real& t : solver.tokens(12, 10)) {
    sum += exp(t) * sin(t);
    total += exp(t);
  }
  const bounds::Outcome outcome = outcome_of(solver, sum / total < 2);
  EXPECT_EQ(outcome.kind, bounds::Outcome::proved);
  EXPECT_LE(outcome.boxes, 1U);
}

TEST_F(Bounds, UseTheCauchySchwarzInequalityOnlyUnderARoot) {
  const Solver solver(NumberSystem::real());
  const RealVector t = solver.tokens(3, 10);
  const Real x = sin(sin(t[0]) + cos(t[1]));
  const Real y = sin(sin(t[1]) + cos(t[2]));
  const Real squares = x * x + y * y + Real(1, 1000);
  const bounds::Outcome outcome = outcome_of(solver, (x + y) / sqrt(squares) < Real(3, 2));
  EXPECT_EQ(outcome.kind, bounds::Outcome::proved);
  EXPECT_LE(outcome.boxes, 1U);
  EXPECT_EQ(outcome_of(solver, (x + y) / squares < Real(3, 2)).kind, bounds::Outcome::refuted);
}

TEST_F(Bounds, TakeNoOtherQuotientForASoftmax) {
  const Solver solver(NumberSystem::real());
  const RealVector t = solver.tokens(2, 3);
  const Real x = sin(t[0]);
  const Real y = sin(t[1]);
  // At (0, 0) these are 1/2 and 7.
  const Real mixed = exp(x) / (exp(x) + cos(y));
  const Real shifted_weight = (exp(x) / (exp(x) + exp(y)) + 3) * (cos(x) + cos(y));
  EXPECT_EQ(outcome_of(solver, mixed > Real(51, 100)).kind, bounds::Outcome::refuted);
  EXPECT_EQ(outcome_of(solver, shifted_weight < 6).kind, bounds::Outcome::refuted);
}

TEST_F(Bounds, TakeNoShiftedFactorForThatOfAGelu) {
  const Solver solver(NumberSystem::real());
  const Real x = sin(solver.tokens(1, 2)[0]);
  // It is 1 at x = 0, where −x·(1 + erf x) is 0.
  EXPECT_EQ(outcome_of(solver, (1 - x) * (1 + erf(x)) < Real(1, 2)).kind, bounds::Outcome::refuted);
}

TEST_F(Bounds, KeepALongConstantBesideAToken) {
  const Solver solver(NumberSystem::real());
  const Real t = solver.tokens(1, 3)[0];
  EXPECT_EQ(outcome_of(solver, floor(t + Rational::power_of_two(-80)) != t).kind,
            bounds::Outcome::refuted);
}

TEST_F(Bounds, ReadASumOfTruthsThatIsZeroAsNoneOfThem) {
  const Solver solver(NumberSystem::real());
  const Real t = solver.tokens(1, 3)[0];
  const Real never = exp(t) > 50;
  EXPECT_EQ(outcome_of(solver, never + Real(exp(t) > 60) <= 0).kind, bounds::Outcome::proved);
  EXPECT_EQ(outcome_of(solver, never + Real(exp(t) > 5) <= 0).kind, bounds::Outcome::refuted);
}

TEST_F(Bounds, ProveNothingWhereAPartHasNoValue) {
  const Solver solver(NumberSystem::real());
  const Real t = solver.tokens(1, 3)[0];
  const bounds::Outcome outcome = outcome_of(solver, 1 / (sin(t) - sin(Real(1))) != 100);
  EXPECT_EQ(outcome.kind, bounds::Outcome::refuted);
  EXPECT_EQ(outcome.inputs, std::vector(1, RealVector{1}));
}

TEST_F(Bounds, DoNotIgnoreARoundingToTheGrid) {
  const Solver solver(NumberSystem::fixed(2));
  detail::context_of(solver).stop_rewriting();
  const Real x = sqrt(solver.tokens(1, 3)[0]);
  // √2 rounds to 3/2.
  EXPECT_NE(outcome_of(solver, solver.nearest(x) < Real(29, 20)).kind, bounds::Outcome::proved);
}

TEST_F(Bounds, LoseNoBoxBetweenThreads) {
  const Solver solver(NumberSystem::real());
  Real x;
  for (int k = 1; const Real& t : solver.tokens(4, 10)) x += 5 * sin(t * k++);
  const bounds::Outcome outcome =
      outcome_of(solver, sin(x) * cos(x) < Real(51, 100), {.threads = 3});
  EXPECT_EQ(outcome.kind, bounds::Outcome::proved);
  EXPECT_NEAR(outcome.settled, 1, 1e-9);
}

TEST_F(Bounds, ReadEachAlphabetAndEachPrecondition) {
  for (const std::size_t symbols : {2U, 32U, 33U, 300U}) {
    const Solver solver(NumberSystem::real());
    const Real t = solver.tokens(1, symbols)[0];
    for (const Real& end : RealVector{0, symbols - 1}) {
      EXPECT_EQ(outcome_of(solver, exp(t) != exp(end)).inputs, std::vector(1, RealVector{end}));
    }
    EXPECT_EQ(outcome_of(solver, exp(t) != exp(Real(symbols))).kind, bounds::Outcome::proved);
    solver.assume(t != 0);
    EXPECT_EQ(outcome_of(solver, exp(t) > 2).kind, bounds::Outcome::proved);
  }
  const Solver solver(NumberSystem::real());
  const Real x = solver.unknowns(1)[0];
  solver.assume(0 <= x && x < 40);  // it need not be whole
  EXPECT_EQ(outcome_of(solver, x == floor(x)).kind, bounds::Outcome::open);
}

TEST_F(Bounds, RequireAValueAtEveryInput) {
  const Solver solver(NumberSystem::real());
  const RealVector t = solver.tokens(8, 10);
  std::ignore = 1 / (exp(dot(t, t) / 100) - exp(Real(8 * 81, 100)));
  const Answer answer = solver.prove(t[0] >= 0);
  EXPECT_TRUE(is(Answer::refuted, answer));
  EXPECT_EQ(answer.counterexample.value().values, RealVector(8, 9));
}

TEST_F(Bounds, LeaveATieOnManyTokensToZ3) {
  const Solver solver;
  const RealVector t = solver.tokens(24, 10);
  Real sum;
  for (std::size_t k = 0; k < t.size(); ++k) sum += t[k] * Real(1 + 97 * k * k, 13);
  EXPECT_TRUE(is(Answer::proved,
                 solver.prove(relu(sum - 9000) - relu(9000 - sum) == sum - 9000, 2'000'000)));
}

TEST_F(Bounds, StopAtTheirLimitsAndSayHowFarTheyGot) {
  const Addition sum;
  const Formula tie = sum.a[0] < 3 || exp(sum.fraction) * exp(-sum.fraction) <= 1;
  const bounds::Outcome outcome = outcome_of(sum.solver, tie, {.work = 20'000});
  EXPECT_EQ(outcome.kind, bounds::Outcome::open);
  EXPECT_LE(outcome.settled, 0.31);
  EXPECT_EQ(outcome_of(sum.solver, tie, {.deadline = std::chrono::steady_clock::now()}).boxes, 0U);
}

TEST_F(Bounds, DoNotDependOnTheHostsRoundingMode) {
  const Solver solver(NumberSystem::real());
  const Real t = solver.tokens(1, 2)[0];
  int mode = FE_UPWARD;
  std::fesetround(FE_UPWARD);
  outcome_of(solver, exp(t) > 2, {.on_progress = [&](double) { mode = std::fegetround(); }});
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(mode, FE_TONEAREST);
}

TEST_F(Bounds, OfArithmeticOnRoundingErrorsAreThoseOfTheirIntervals) {
  const auto context = context_in("real");
  const Real x = context->new_rounding_error(1, 2);
  const Real y = context->new_rounding_error(4, 8);
  const std::vector<std::pair<Real, Range>> results{
      {x + y, {5, 10}}, {x - y, {-7, -2}}, {x * y, {4, 16}}, {x / y, {0.125, 0.5}}};
  for (const auto& [formula, expected] : results) {
    const bounds::Parts parts = bounds::parts_in_order({formula <= 100});
    const bounds::Part& comparison = parts.all[parts.statements[0]];
    const Range range = parts.all[comparison.operands[0]].constant.value();
    EXPECT_TRUE(range.contains(expected.low) && range.contains(expected.high)) << formula;
    EXPECT_LT(range.width(), 1.001 * expected.width()) << formula;
  }
}

TEST_F(Bounds, MakeAnExceptionForEachValueOfATokenThatDoesNotMatter) {
  const auto context = context_in("real");
  const Solver solver = detail::solver_for(context);
  const Real rounded = solver.tokens(2, 3)[0] * context->new_rounding_error({99, 100}, {101, 100});
  EXPECT_TRUE(is(Answer::unknown, solver.prove(rounded <= 2)));
  EXPECT_EQ(context->theorem().value().exceptions(),
            (std::vector<RealVector>{{2, 0}, {2, 1}, {2, 2}}));
}

TEST_F(Bounds, MakeAnExceptionOfEachInputThatARoundingErrorDecides) {
  const auto context = context_in("real");
  const Solver solver = detail::solver_for(context);
  const Real t = solver.tokens(1, 3)[0];
  const Real rounded = t * context->new_rounding_error({99, 100}, {101, 100});
  EXPECT_TRUE(is(Answer::refuted, solver.prove(rounded < Real(3, 2))));
  EXPECT_TRUE(is(Answer::proved, solver.prove(rounded < 3)));
  EXPECT_TRUE(is(Answer::unknown, solver.prove(rounded <= 2)));
  const detail::Theorem theorem = context->theorem().value();
  EXPECT_EQ(theorem.exceptions(), std::vector(1, RealVector{2}));
  EXPECT_THROW(context_in("real")->apply(theorem, {2}, "it"), std::invalid_argument);
}

}  // namespace
}  // namespace lemmacheck::test
