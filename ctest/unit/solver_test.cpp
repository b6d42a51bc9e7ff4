#include <gtest/gtest.h>
#include <lemmacheck.hpp>

#include "ctest/unit/errors.hpp"
#include "lib/prove/detail/theory.hpp"

namespace lemmacheck::test {
namespace {

class Solving : public testing::Test {
 protected:
  void SetUp() override {
    if (!detail::without_z3().empty()) GTEST_SKIP() << detail::without_z3();
  }

  // x − ReLU(x − 1) = min(x, 1).
  FeedForward clamp_{Matrix::of({{1}}), {-1}, Matrix::of({{-1}})};
};

TEST_F(Solving, ProvesWhatIsTrueAndFindsTheOnePointThatIsNot) {
  const Solver solver;
  const SymbolicVector x = solver.unknowns(1);
  const Symbolic y = apply_layer(clamp_, x, solver)[0];
  EXPECT_FALSE(solver.counterexample(y <= 1));
  solver.assume(x[0] <= 1 || x[0] == Rational(7, 3));
  EXPECT_EQ(solver.counterexample(y == x[0]).value().of(x), (Vector{{7, 3}}));
}

TEST_F(Solving, NeverTakesUnknownOrContradictionForAProof) {
  const Solver solver = Solver::every_precision(2);
  const SymbolicVector x = solver.unknowns(1);
  const Symbolic y = apply_layer(clamp_, x, solver)[0];
  EXPECT_TRUE(refuses([&] { solver.counterexample(y <= 1, /*effort=*/1); }, "unknown"));
  solver.assume(3 * x[0] == 1);  // a real number, but in no F_s
  EXPECT_TRUE(refuses([&] { solver.counterexample(y <= 1); }, "in no F_s"));
  solver.assume(x[0] == 0);
  EXPECT_TRUE(refuses([&] { solver.counterexample(y <= -9); }, "never be met"));
}

TEST_F(Solving, RefusesAWeightThatDependsOnSAndDoesNotSaturate) {
  const Solver solver = Solver::every_precision(2);
  const auto times_power = [&](int exponent) {
    const FeedForward network{
        Matrix::of({{Rational::power_of_two(exponent)}}), {0}, Matrix::of({{1}})};
    return evaluate(network, {1}, solver)[0];
  };
  EXPECT_TRUE(refuses([&] { times_power(FixedPoint::max_precision - 1); }, "depend on s"));
  EXPECT_TRUE(refuses([&] { times_power(-FixedPoint::max_precision); }, "depend on s"));
  EXPECT_FALSE(solver.counterexample(times_power(FixedPoint::max_precision) == solver.largest()));
}

TEST_F(Solving, FindsTheLeastPrecisionThatFails) {
  const Solver solver = Solver::every_precision(1);
  const SymbolicVector x = solver.unknowns(1);
  const Counterexample found = solver.counterexample(x[0] < 5).value();
  EXPECT_EQ(found.numbers, NumberSystem::fixed(3));
  EXPECT_TRUE(found.numbers.contains(found.of(x)[0]));
}

TEST_F(Solving, RoundsAProductOfFractionsAndSaturatesASum) {
  const Solver solver = Solver::every_precision(2);
  const SymbolicVector x = solver.unknowns(1);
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

TEST_F(Solving, MustShowThatADivisorIsNotZero) {
  const Solver solver;
  const SymbolicVector x = solver.unknowns(1);
  EXPECT_EQ(solver.counterexample(x[0] / x[0] == 1).value().of(x), Vector{0});
  solver.assume(x[0] > 0);
  EXPECT_FALSE(solver.counterexample(x[0] / x[0] == 1 && sqrt(x[0]) * sqrt(x[0]) == x[0]));
}

TEST_F(Solving, RefusesWhatItCannotFollow) {
  const Solver solver;
  const SymbolicVector x = solver.unknowns(1);
  clamp_.activation = Activation::gelu;
  EXPECT_TRUE(refuses([&] { apply_layer(clamp_, x, solver); }, "GELU"));
  const Solver other;
  EXPECT_TRUE(refuses([&] { return x[0] + other.unknowns(1)[0]; }, "one Solver"));
  EXPECT_TRUE(refuses([] { return Solver(NumberSystem::float16()); }, "no float"));
}

Graph one_gate(Family family, std::size_t inputs, std::size_t first = 1, std::size_t alphabet = 2) {
  Graph graph{.alphabet = alphabet, .inputs = inputs};
  std::vector<Node> arguments;
  for (Node node = first; node <= inputs; ++node) arguments.push_back(node);
  graph.outputs = {graph.add_gate(function_of(family), arguments)};
  return graph;
}

TEST_F(Solving, FindsTheOneWrongInputOfAWideAnd) {
  const Proof proof =
      prove(compile_cot(one_gate(Family::logical_and, 64, 2)), one_gate(Family::logical_and, 64));
  Word input(64, 1);
  input[0] = 0;
  EXPECT_EQ(proof.verdict, Proof::refuted);
  EXPECT_EQ(std::tie(proof.input, proof.output, proof.expected),
            std::tuple(input, Word{1}, Word{0}));
}

TEST(Prove, TakesWideGatesAndLargeAlphabets) {
  for (const Graph& graph : {one_gate(Family::logical_xor, 64), one_gate(Family::majority, 33),
                             one_gate(Family::sum, 12, 1, 5), one_gate(Family::product, 2, 1, 20)})
    EXPECT_EQ(prove(compile_cot(graph), graph).verdict, Proof::proved) << graph;
}

TEST(Prove, SaysWhyItCannotTell) {
  const Graph graph = one_gate(Family::logical_and, 2);
  CotProgram program = compile_cot(graph);
  EXPECT_TRUE(contains(prove(program, graph, {.time = {}}).reason, "the time ran out"));
  Head& late = program.model.layers[1].heads.emplace_back(program.model.layers[0].heads[0]);
  late.output = 0 * late.output;
  late.key = 0 * late.key;
  const Proof proof = prove(program, graph);
  EXPECT_EQ(proof.verdict, Proof::unknown);
  EXPECT_TRUE(contains(proof.reason, "layer 2 has attention"));
  program.model.output = -program.model.output;  // a sample still refutes it
  EXPECT_EQ(prove(program, graph).verdict, Proof::refuted);
}

}  // namespace
}  // namespace lemmacheck::test
