// What a solver knows of its unknowns and of loosely known functions, and which concrete cases it
// runs.

#include "ctest/unit/errors.hpp"
#include "ctest/unit/solving.hpp"
#include "prove/check_proof.hpp"
#include "prove/search/word_shrinking.hpp"

namespace lemmacheck::test {
namespace {

using Knowledge = Solving;

// A split into cases would compute the function, and so hide the facts about it.
bool is_proved(const std::function<Formula(const Real&, const Real&)>& statement) {
  const Solver solver(NumberSystem::real());
  detail::context_of(solver).stop_rewriting();
  const RealVector v = solver.unknowns(2);
  return solver.prove(statement(v[0], v[1])).verdict == Answer::proved;
}

TEST_F(Knowledge, AllowsTheTrueValueOfEachFunction) {
  const Real pi = Real::pi();
  const std::vector<std::function<Real(const Real&)>> functions{
      [](const Real& x) { return exp(x); }, [](const Real& x) { return log(x + 4); },
      [](const Real& x) { return sin(x); }, [](const Real& x) { return cos(x); },
      [](const Real& x) { return erf(x); }};
  for (const auto& f : functions) {
    for (const Real& at : RealVector{0, 1, -1, -3, pi, pi / 2, -pi / 2})
      EXPECT_FALSE(is_proved([&](const Real& x, const Real&) { return x != at || f(x) != f(at); }))
          << f(at);
  }
  EXPECT_FALSE(is_proved([](const Real& x, const Real&) { return sin(x) > -1; }));
  EXPECT_FALSE(is_proved([](const Real& x, const Real&) { return sin(x) < 1; }));
}

TEST_F(Knowledge, KnowsThatTheExponentialRises) {
  EXPECT_TRUE(is_proved([](const Real& x, const Real&) { return exp(x) > 0 && exp(x) >= 1 + x; }));
  EXPECT_TRUE(
      is_proved([](const Real& x, const Real& y) { return (x == y) == (exp(x) == exp(y)); }));
}

TEST_F(Knowledge, KnowsThatTheLogarithmIsBelowItsTangent) {
  EXPECT_TRUE(is_proved([](const Real& x, const Real&) { return log(1 + relu(x)) <= relu(x); }));
}

TEST_F(Knowledge, KnowsThatErfRisesStrictlyFromANumber) {
  EXPECT_TRUE(
      is_proved([](const Real& x, const Real&) { return x <= 1 || erf(x) > erf(Real(1)); }));
}

TEST_F(Knowledge, KnowsTheEquationOfAnIrrationalQuotient) {
  const Real pi = Real::pi();
  EXPECT_TRUE(is_proved([&](const Real& x, const Real&) { return x != 1 / pi || x * pi == 1; }));
}

TEST_F(Knowledge, KnowsWhatIsAFraction) {
  const NumberSystem fractions = NumberSystem::exact();
  EXPECT_FALSE(is_proved([&](const Real& x, const Real&) { return fractions.nearest(x) == x; }));
  EXPECT_TRUE(
      is_proved([&](const Real& x, const Real&) { return fractions.nearest(floor(x)) <= x; }));
  const VectorMap held = [&](const RealVector& x) { return RealVector{fractions.nearest(x[0])}; };
  EXPECT_EQ(held({sin(Real::pi() / 6)}), RealVector{Real(1, 2)});
}

TEST_F(Knowledge, RoundsAConstantUnlessEveryPrecisionHoldsIt) {
  const Solver solver = Solver::every_precision(1);
  EXPECT_EQ(solver.nearest({1, 2}).to_rational(), Rational(1, 2));
  EXPECT_TRUE(is(Answer::refuted, solver.prove(solver.nearest({1, 3}) == Real(1, 3))));
}

TEST_F(Knowledge, NamesUnknownsInOrderAndSeesThatProductsCommute) {
  const Solver solver;
  const RealVector v = solver.unknowns(2);
  EXPECT_EQ(to_string(v), "(u1, u2)");
  EXPECT_TRUE((v[0] * v[1] - v[1] * v[0]).is_known());
  EXPECT_FALSE(v == RealVector{v[0]});
}

TEST_F(Knowledge, ConcreteCasesReachTheLargestPrecisionAndALateUnknown) {
  std::set<Rational> precisions;
  std::set<Rational> late_values;
  const auto body = [&](const Solver& solver) {
    expect_at_most({"first"}, solver.unknowns(1).front(), solver.largest());
    const Real late = solver.unknowns(1).front();
    if (detail::is_concrete(late)) precisions.emplace(solver.precision());
    if (detail::is_concrete(late) && solver.precision() == 2) late_values.emplace(late);
    return detail::Ending{};
  };
  EXPECT_TRUE(detail::check_proof({Solver::every_precision(2), body}).theorem);
  EXPECT_EQ(precisions, (std::set<Rational>{2, 3, 8, 32, 256}));
  EXPECT_TRUE(late_values.contains(-1));
}

TEST_F(Knowledge, PointersMoveWithThePositionsAsAWordShrinks) {
  using detail::Input;
  const Solver solver;
  const std::vector<Input> inputs{{Input::length, solver.unknowns(1).front()},
                                  {Input::word, 0, {detail::WordKind::positions}}};
  const auto ends_on_itself = [](const Counterexample& values) {
    return values.words[0].size() >= 2 && values.words[0].back() == values.words[0].size();
  };
  const Counterexample least = shrunk({solver, {5}, {{1, 1, 2, 3, 5}}}, inputs, ends_on_itself);
  EXPECT_EQ(least.words[0], (RealVector{1, 2}));
}

}  // namespace
}  // namespace lemmacheck::test
