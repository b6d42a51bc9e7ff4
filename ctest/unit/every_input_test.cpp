#include "ctest/unit/errors.hpp"
#include "ctest/unit/solving.hpp"
#include "prove/circuit/diagram_scope.hpp"

namespace lemmacheck::test {
namespace {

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

TEST_F(Solving, FindsAWrongInputBesideOneThatIsNeverRead) {
  const auto with_a_spare_input = [](std::size_t first) {
    Graph graph = one_gate(Family::logical_and, 65, first);
    graph.gates.front().arguments.pop_back();
    return graph;
  };
  EXPECT_EQ(prove(compile_cot(with_a_spare_input(2)), with_a_spare_input(1)).verdict,
            Proof::refuted);
}

TEST(Prove, TakesAChoiceForATruthOnlyIfBothBranchesAreTruths) {
  const ProofOptions options;
  const detail::Watch watch(options);
  detail::Diagrams diagrams(3, NumberSystem::exact(), watch, 16);
  const auto scope = std::make_shared<detail::DiagramScope>(diagrams);
  const Real x = scope->as_real(diagrams.token(1));
  const Real y = scope->as_real(diagrams.token(2));
  EXPECT_TRUE(detail::is_surely_a_truth(choose(x == 0, Real(y == 1), Real(y == 2))));
  EXPECT_FALSE(detail::is_surely_a_truth(choose(x == 0, Real(y == 1), y)));
  EXPECT_FALSE(detail::is_surely_a_truth(choose(x == 0, y, Real(y == 1))));
}

TEST(Prove, PassesOverAHeadThatDoesNothing) {
  const Graph graph = one_gate(Family::logical_and, 2);
  CotProgram program = compile_cot(graph);
  program.model.layers[0].heads.insert(program.model.layers[0].heads.begin(), Head());
  EXPECT_EQ(prove(program, graph).verdict, Proof::proved);
}

TEST(Prove, RefusesWeightsThatDoNotFitTheGraph) {
  const Graph graph = one_gate(Family::logical_and, 3);
  const auto is_refused = [&](const std::function<void(CotProgram&)>& change, const char* cause) {
    CotProgram program = compile_cot(graph);
    change(program);
    return refuses([&] { require_fit(program, graph); }, cause);
  };
  EXPECT_TRUE(is_refused([](CotProgram& program) { program.outputs = 0; },
                         "0 outputs, but the graph has 1"));
  EXPECT_TRUE(is_refused([](CotProgram& program) { program.steps += 2; }, "position"));
  EXPECT_TRUE(is_refused(
      [](CotProgram& program) { program.model.layers[0].heads[0].key = Matrix(1, 1); }, "K"));
}

// With a zero query the head weighs every earlier position, and the method follows only 64.
TEST(Prove, DecodesEveryInputOfASmallDomainPastALimitOnSize) {
  const auto chain = [](std::size_t inputs) {
    Graph graph{.alphabet = 2, .inputs = inputs};
    const Node one = graph.add_gate(constant_function(1), {});
    while (graph.size() < 70)
      graph.outputs = {graph.add_gate(function_of(Family::identity), {one})};
    return graph;
  };
  const auto with_a_wide_head = [](const Graph& graph) {
    CotProgram program = compile_cot(graph, {.precision = 16});
    Head& head = program.model.layers[0].heads.emplace_back(program.model.layers[0].heads.at(0));
    head.query = 0 * head.query;
    head.output = Rational::power_of_two(-12) * head.output;
    return program;
  };
  const ProofOptions unsampled{.tries_samples = false};
  const Proof right = prove(with_a_wide_head(chain(3)), chain(3), unsampled);
  EXPECT_EQ(right.verdict, Proof::proved) << right.reason;
  EXPECT_EQ(right.kinds_of_position, 0U);

  Graph other = chain(3);
  other.outputs = {other.add_gate(function_of(Family::logical_nand), {1, 2, 3})};
  const Proof wrong = prove(with_a_wide_head(chain(3)), other, unsampled);
  EXPECT_EQ(wrong.verdict, Proof::refuted);
  EXPECT_EQ(wrong.input, (Word{1, 1, 1}));

  const Proof large = prove(with_a_wide_head(chain(13)), chain(13), unsampled);
  EXPECT_EQ(large.verdict, Proof::unknown);
  EXPECT_TRUE(contains(large.reason, "64"));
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
