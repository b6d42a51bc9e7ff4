// A solver's answers. encoding_test.cpp compares its operations with concrete numbers.

#include <csignal>

#include "ctest/unit/errors.hpp"
#include "ctest/unit/solving.hpp"
#include "prove/search/goal_text.hpp"

namespace lemmacheck::test {
namespace {

// x − ReLU(x − 1) = min(x, 1).
FeedForward at_most_one() { return {Matrix::of({{1}}), {-1}, Matrix::of({{-1}})}; }

testing::AssertionResult is_unknown(const Answer& answer, const std::string& cause) {
  const testing::AssertionResult result = is(Answer::unknown, answer);
  return result ? contains(answer.reason, cause) : result;
}

TEST_F(Solving, ProvesWhatIsTrueAndFindsTheOnePointThatIsNot) {
  const Solver solver;
  const RealVector x = solver.unknowns(1);
  const Real y = apply_layer(at_most_one(), x, solver)[0];
  EXPECT_FALSE(solver.counterexample(y <= 1));
  solver.assume(x[0] <= 1 || x[0] == Rational(7, 3));
  const Counterexample found = solver.counterexample(y == x[0]).value();
  EXPECT_EQ(found.of(x), (Vector{{7, 3}}));
  EXPECT_EQ(found.at(y), 1);
}

TEST_F(Solving, NeverTakesUnknownOrContradictionForAProof) {
  const Solver solver = Solver::every_precision(2);
  const RealVector x = solver.unknowns(1);
  const Real y = apply_layer(at_most_one(), x, solver)[0];
  EXPECT_TRUE(is_unknown(solver.prove(y <= 1, /*effort=*/1), "Z3 answered unknown"));
  solver.assume(3 * x[0] == 1);  // a real number, but in no F_s
  EXPECT_TRUE(is_unknown(solver.prove(y <= 1), "in no F_s"));
  EXPECT_TRUE(refuses([&] { return solver.counterexample(y <= 1); }, "in no F_s"));
  solver.assume(x[0] == 0);
  EXPECT_TRUE(is_unknown(solver.prove(y <= -9), "never be met"));
}

TEST_F(Solving, ProvesNothingFromHypothesesThatOnlyItsEncodingMeets) {
  const auto given = [](const NumberSystem& numbers, const auto& precondition) {
    const Solver solver(numbers);
    const Real x = solver.unknowns(1)[0];
    solver.assume(precondition(solver, x));
    return solver.prove(x < 100);
  };
  const auto is_around_pi = [](auto&, auto& x) { return x > Real::pi() && x < Real::pi(); };
  EXPECT_TRUE(is_unknown(given(NumberSystem::real(), is_around_pi), "never be met"));
  const auto is_root_of_two = [](auto&, auto& x) { return x * x == 2; };
  EXPECT_TRUE(is_unknown(given(NumberSystem::exact(), is_root_of_two), "no fractions"));
  EXPECT_TRUE(is(Answer::proved, given(NumberSystem::real(), is_root_of_two)));
  const auto rounds_a_tie_up = [](auto& solver, auto& x) {
    return 4 * x == 1 && solver.round(x / 2) == x;
  };
  EXPECT_TRUE(is_unknown(given(NumberSystem::fixed(2), rounds_a_tie_up), "never be met"));
  const auto is_e_exactly = [](auto&, auto& x) { return x == exp(Real(1)); };
  EXPECT_TRUE(is(Answer::proved, given(NumberSystem::real(), is_e_exactly)));
  EXPECT_TRUE(is(Answer::unknown, given(NumberSystem::exact(), is_e_exactly)));
}

TEST_F(Solving, AWeightMayMentionSAndNothingIsGuessedFromItsSize) {
  const Solver solver = Solver::every_precision(2);
  const auto held = [&](const Real& weight) {
    return multiply(Matrix::of({{weight}}), {1}, solver)[0];
  };
  EXPECT_TRUE(is(Answer::proved, solver.prove(held(solver.largest()) == solver.largest())));
  EXPECT_TRUE(is(Answer::proved, solver.prove(held(2 / solver.step()) == solver.largest())));
  EXPECT_TRUE(is(Answer::proved, solver.prove(held(solver.step()) > 0)));

  // These are B and 2^-s at one precision alone.
  const NumberSystem widest = NumberSystem::fixed(FixedPoint::max_precision);
  EXPECT_NE(solver.prove(held(widest.largest()) == solver.largest()).verdict, Answer::proved);
  EXPECT_TRUE(is(Answer::refuted, solver.prove(held(widest.step()) == solver.step())));
}

TEST_F(Solving, FollowsMapsAndUnknownTokens) {
  Layout h;
  const Block token = h.add("token", 3);
  const Block code = h.add("code", 1);
  const auto map = [=](RealVector x) {
    x[code[0]] = choose(x[token[2]] == 1, 7, x[token[1]]);
    return x;
  };
  const Transformer model{.layout = h,
                          .word_embedding = token,
                          .layers = {{.map = map, .feed_forward_residual = false}}};
  const Solver solver;
  const RealVector word = solver.unknowns(1);
  solver.assume(are_symbols(word, 3));
  const Real y = encode(model, word, solver)[0][code][0];
  EXPECT_TRUE(is(Answer::proved, solver.prove(y == word[0] || (word[0] == 2 && y == 7))));
  EXPECT_EQ(solver.counterexample(y == word[0]).value().of(word), Vector{2});
}

TEST_F(Solving, FindsTheLeastPrecisionThatFails) {
  const Solver solver = Solver::every_precision(1);
  const RealVector x = solver.unknowns(1);
  const Counterexample found = solver.counterexample(x[0] < 5).value();
  EXPECT_EQ(found.numbers, NumberSystem::fixed(3));
  EXPECT_TRUE(found.numbers.contains(Rational(found.of(x)[0])));
  EXPECT_TRUE(is(Answer::refuted, solver.prove(x[0] < Rational::power_of_two(100))));
}

// Loosely, x could be 1/4 at s = 1. That precision is settled on its grid, and the rest at once.
TEST_F(Solving, SettlesTheLeastPrecisionsOneByOne) {
  const Solver solver = Solver::every_precision(1);
  const Real x = solver.unknowns(1)[0];
  EXPECT_TRUE(is(Answer::proved, solver.prove(4 * x != 1 || solver.largest() > 2)));
  EXPECT_TRUE(is(Answer::refuted, solver.prove(4 * x != 1 || solver.largest() > 4)));
}

TEST_F(Solving, RoundsAProductOfFractionsAndSaturatesASum) {
  const Solver solver = Solver::every_precision(2);
  const RealVector x = solver.unknowns(1);
  const auto there_and_back = [&](const Rational& w) {
    return evaluate({Matrix::of({{w}}), {0}, Matrix::of({{1 / w}})}, x, solver)[0];
  };
  solver.assume(x[0] >= 0);
  EXPECT_TRUE(solver.counterexample(there_and_back({1, 2}) == x[0]));
  EXPECT_TRUE(solver.counterexample(inner_product({1, 1, -1}, {x[0], x[0], x[0]}, solver) == x[0]));
  solver.assume(x[0] <= 1);
  EXPECT_FALSE(
      solver.counterexample(inner_product({1, 1, -1}, {x[0], x[0], x[0]}, solver) == x[0]));
}

TEST_F(Solving, TakesAFactorForASignOnlyIfItMustBeOne) {
  for (const Rational& other : Vector{2, -2, {1, 2}}) {
    const Solver solver(NumberSystem::fixed(3));
    const RealVector x = solver.unknowns(2);
    solver.assume(x[1] == 1 + Rational(1, 8) && (x[0] == 1 || x[0] == -1 || x[0] == other));
    const Real product = solver.round(x[0] * x[1]);
    const Counterexample found = solver.counterexample(product == x[1] || product == -x[1]).value();
    EXPECT_EQ(found.at(x[0]), other);
  }
}

TEST_F(Solving, MustShowThatADivisorIsNotZero) {
  const Solver solver(NumberSystem::real());
  const RealVector x = solver.unknowns(1);
  const Answer answer = solver.prove(2 * x[0] / x[0] == 2);
  EXPECT_EQ(answer.counterexample.value().of(x), Vector{0});
  EXPECT_EQ(answer.reason, "a divisor is 0");
}

TEST_F(Solving, AHypothesisExcusesOnlyWhatIsComputedAfterIt) {
  for (const bool is_late : {false, true}) {
    const Solver solver(NumberSystem::real());
    const Real x = solver.unknowns(1)[0];
    if (!is_late) solver.assume(x > 0);
    const Formula conclusion = 2 * x / x == 2 && sqrt(x) * sqrt(x) == x;
    solver.assume(x > 0);
    EXPECT_TRUE(is(is_late ? Answer::refuted : Answer::proved, solver.prove(conclusion)));
  }
}

TEST_F(Solving, ARootInTheRationalsMustBeAFraction) {
  const auto root_given = [](const auto& precondition) {
    const Solver solver;
    const Real x = solver.unknowns(1)[0];
    solver.assume(precondition(x));
    return solver.prove(sqrt(x) >= 0);
  };
  const Answer any = root_given([](auto& x) { return x >= 0; });
  EXPECT_TRUE(is(Answer::refuted, any));
  EXPECT_EQ(any.reason, "a number is no fraction");
  EXPECT_TRUE(is(Answer::proved, root_given([](auto& x) { return x == 4 || 9 * x == 1; })));
  EXPECT_TRUE(is(Answer::refuted, root_given([](auto& x) { return x == 4 || x == 5 || x == 9; })));
}

TEST_F(Solving, AnIrrationalFactorLeavesTheRationals) {
  const Solver solver;
  const Real x = solver.unknowns(1)[0];
  solver.round(x * sqrt(Real(2)));
  EXPECT_EQ(solver.prove(true).reason, "a number is no fraction");
}

TEST_F(Solving, OneIrrationalIsOneUnknown) {
  const Solver solver(NumberSystem::real());
  const Real x = solver.unknowns(1)[0];
  const Real root = sqrt(Real(2)), pi = Real::pi();
  EXPECT_TRUE(is(Answer::proved, solver.prove(x * pi + pi == (x + 1) * pi)));
  EXPECT_TRUE(is(Answer::proved, solver.prove(x * root * root == 2 * x)));
  EXPECT_TRUE(is(Answer::proved, solver.prove(x * sqrt(Real(8)) == 2 * x * root)));
  EXPECT_TRUE(is(Answer::proved, solver.prove(x / pi * pi == x)));
  EXPECT_TRUE(is(Answer::proved, solver.prove(x + (pi + root) - (pi - root) == x + root + root)));
  const Real cube_root = Real::root_of({-2, 0, 0, 1}, 0);
  EXPECT_TRUE(is(Answer::proved, solver.prove(x * cube_root * cube_root * cube_root == 2 * x)));
  const Real nearly = root + Rational::power_of_two(-200);
  EXPECT_TRUE(is(Answer::refuted, solver.prove(x * root == x * nearly)));
  EXPECT_TRUE(is(Answer::refuted, solver.prove(2 * x < pi)));
}

TEST_F(Solving, ACounterexampleMayBeAlgebraic) {
  for (const int sign : {-1, 1}) {
    const Solver solver(NumberSystem::real());
    const RealVector x = solver.unknowns(1);
    const Counterexample found = solver.counterexample(x[0] * x[0] != 2 || sign * x[0] < 0).value();
    EXPECT_EQ(found.at(x[0]), sign * sqrt(Real(2)));
    EXPECT_EQ(found.of(x)[0].to_rational(), std::nullopt);
  }
}

TEST_F(Solving, FindsFractionsOnACircle) {
  const Solver solver;
  const RealVector v = solver.unknowns(2);
  solver.assume(v[0] * v[0] + v[1] * v[1] == 1);
  EXPECT_TRUE(is(Answer::proved, solver.prove(2 * (v[0] + v[1]) < 3)));
  const Vector point = solver.counterexample(v[0] + v[1] <= 1).value().of(v);
  EXPECT_EQ(point[0] * point[0] + point[1] * point[1], 1);
}

TEST_F(Solving, LeavesTheProgramsHandlerOfCtrlCInPlace) {
  void (*const own)(int) = [](int) {};
  const auto before = std::signal(SIGINT, own);
  const Solver solver;
  const Real x = solver.unknowns(1).front();
  EXPECT_TRUE(is(Answer::proved, solver.prove(relu(x) >= x)));
  EXPECT_EQ(std::signal(SIGINT, before), own);
}

TEST_F(Solving, TakesManyUnknowns) {
  const Solver solver = Solver::every_precision(2);
  const RealVector x = solver.unknowns(20'000);
  EXPECT_TRUE(is(Answer::proved, solver.prove(x.back() <= solver.largest())));
  Real sum;
  for (const Real& each : x) sum = sum + each;  // which is freed without recursion
}

TEST_F(Solving, AGoalIsShownWithoutOuterBracketsAndALongOneIsCutShort) {
  const Solver solver;
  const RealVector x = solver.unknowns(200);
  const detail::Inputs inputs{{.unknown = x[0], .name = "x"}};
  EXPECT_EQ(detail::goal_text(x[0] > 1, inputs), "x > 1");
  const std::string text = detail::goal_text(dot(x, x) > 1, inputs);
  EXPECT_TRUE(text.size() > 200 && text.size() < 410 && text.ends_with(" …")) << text;
}

TEST_F(Solving, RefusesWhatItCannotFollow) {
  const Solver solver;
  const RealVector x = solver.unknowns(1);
  const Solver other;
  EXPECT_TRUE(refuses([&] { return x[0] + other.unknowns(1)[0]; }, "one Solver"));
  EXPECT_TRUE(refuses([&] { return choose(x[0] > 0, 1, other.unknowns(1)[0]); }, "one Solver"));
  EXPECT_TRUE(refuses([&] { other.assume(x[0] > 0); }, "one Solver"));
  EXPECT_TRUE(refuses([&] { return (x[0] < 0).is(true); }, "choose"));
  EXPECT_TRUE(refuses([] { return Solver(NumberSystem::float16()); }, "no float"));
  EXPECT_TRUE(refuses([] { return Solver::every_precision(2).numbers().precision(); }, "no one s"));
}

}  // namespace
}  // namespace lemmacheck::test
