// What the generators really produce.

#include <map>
#include <set>

#include <gtest/gtest.h>
#include <lemmacheck.hpp>

#include "ctest/unit/errors.hpp"

namespace lemmacheck::test {
namespace {

template <class T>
std::vector<T> sample(const rc::Gen<T>& generator, int count) {
  std::vector<T> values;
  for (int i = 0; i < count; ++i)
    values.push_back(generator(rc::Random(static_cast<std::uint64_t>(i)), i % 101).value());
  return values;
}

void add_gate_features(const Graph& graph, std::set<std::string>& found) {
  std::map<std::size_t, std::set<std::size_t>> arities;
  std::set<Node> read;
  for (const Gate& gate : graph.gates) {
    const std::set<Node> distinct(gate.arguments.begin(), gate.arguments.end());
    const Function& function = graph.functions[gate.function];
    read.insert(distinct.begin(), distinct.end());
    arities[gate.function].insert(gate.arguments.size());
    if (distinct.size() < gate.arguments.size()) found.insert("repeated argument");
    if (distinct.empty()) found.insert("constant");
    if (arities[gate.function].size() > 1) found.insert("several arities");
    found.insert(std::holds_alternative<Table>(function.rule)       ? "table"
                 : std::holds_alternative<Threshold>(function.rule) ? "threshold"
                                                                    : function.name);
  }
  for (const Node output : graph.outputs) {
    if (graph.is_input(output)) found.insert("output is an input");
    if (!graph.is_input(output) && read.contains(output)) found.insert("output feeds a gate");
  }
  read.insert(graph.outputs.begin(), graph.outputs.end());
  if (read.size() < graph.size()) found.insert("unused node");
}

TEST(Graphs, CoverEveryPromisedFeature) {
  std::map<std::string, int> seen;
  for (const Graph& graph : sample(gen::graph(), 3000)) {
    std::set<std::string> found{"symbols " + std::to_string(graph.alphabet),
                                "size " + std::to_string(graph.size()),
                                "inputs " + std::to_string(graph.inputs)};
    add_gate_features(graph, found);
    for (const std::string& feature : found) ++seen[feature];
  }
  std::vector<std::string> promised{
      "repeated argument", "constant",           "several arities",     "table",
      "threshold",         "output is an input", "output feeds a gate", "unused node",
      "inputs 0"};
  for (const Family family : all_families()) promised.emplace_back(detail::name_of(family));
  for (const int size : {1, 2, 3, 4, 5, 6}) promised.push_back("symbols " + std::to_string(size));
  for (const int size : {3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65})
    promised.push_back("size " + std::to_string(size));
  for (const std::string& feature : promised) EXPECT_GE(seen[feature], 9) << feature;
}

std::vector<Graph> of_shape(gen::Shape shape) {
  const Function first{"first", Table{2, {0, 0, 1, 1}}};
  return sample(
      gen::graph({.inputs = {4, 4}, .nodes = {40, 40}, .functions = {first}, .shapes = {shape}}),
      20);
}

TEST(Graphs, HaveTheShapeThatIsAskedFor) {
  for (const Graph& graph : of_shape(gen::Shape::chain)) EXPECT_EQ(depth(graph), 36U);
  for (const Graph& graph : of_shape(gen::Shape::layered)) EXPECT_LE(depth(graph), 18U);
  for (const Graph& graph : of_shape(gen::Shape::tree)) {
    std::multiset<Node> read;
    for (const Gate& gate : graph.gates) read.insert(gate.arguments.begin(), gate.arguments.end());
    for (Node gate = 5; gate <= 40; ++gate) EXPECT_LE(read.count(gate), 1U);
  }
  for (const Graph& graph : of_shape(gen::Shape::dense))
    EXPECT_GE(std::ranges::min(graph.gate(40).arguments), 34U);
}

TEST(Graphs, KeepTheirLeastDepthWhileTheyShrink) {
  const auto deepest_output = [](const Graph& graph) {
    std::size_t deepest = 0;
    for (const Node node : graph.outputs) deepest = std::max(deepest, node_depths(graph)[node - 1]);
    return deepest;
  };
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    const auto drawn = gen::graph({.nodes = {1, 8}, .min_depth = 2})(rc::Random(seed));
    EXPECT_GE(deepest_output(drawn.value()), 2U);
    for (const auto& smaller : drawn.shrinks()) EXPECT_GE(deepest_output(smaller.value()), 2U);
  }
}

TEST(Graphs, AreAllListedForEnumeration) {
  // On k nodes a gate is one of k NOTs or k² ANDs: 6 for the first, and 6·12 with a second.
  const std::vector<Operation> gates{{function_of(Family::logical_not), 1, 2},
                                     {function_of(Family::logical_and), 2, 2}};
  std::set<std::string> distinct;
  for (const Graph& graph : gen::every_graph(gates, {2, 2}, {0, 2}))
    distinct.insert(rc::toString(graph));
  EXPECT_EQ(distinct.size(), 1U + 6 + 72);
}

TEST(Approximators, AreAsAwkwardAsTheDefinitionAllows) {
  const NumberSystem f4 = NumberSystem::fixed(4);
  const Operation f{function_of(Family::logical_not), 1, 2};
  std::set<Rational> right;
  std::set<Rational> wrong;
  std::set<Rational> off_one_hot;
  for (const FeedForward& network : sample(gen::approximator(f, f4), 200)) {
    right.emplace(evaluate(network, {1, 0}, f4)[1]);
    wrong.emplace(evaluate(network, {1, 0}, f4)[0]);
    off_one_hot.emplace(evaluate(network, {1, 1}, f4)[0]);
  }
  EXPECT_EQ((Vector{*right.begin(), *right.rbegin()}), (Vector{{11, 16}, {255, 16}}));
  EXPECT_EQ((Vector{*wrong.begin(), *wrong.rbegin()}), (Vector{{-255, 16}, {5, 16}}));
  EXPECT_EQ(*off_one_hot.rbegin(), Rational(255, 16));
}

TEST(Integers, ReachBothEndsAtEverySizeAndRefuseAnEmptyRange) {
  const std::vector<int> values = sample(gen::integer(0, 9), 1000);
  EXPECT_GE(std::ranges::count(values, 9), 100);
  EXPECT_EQ(std::set(values.begin(), values.end()).size(), 10U);
  EXPECT_TRUE(refuses([] { sample(gen::integer(1, 0), 1); }, "no integer"));
  EXPECT_TRUE(refuses(
      [] {
        sample(gen::number(NumberSystem::fixed(1), {1, 5}, {1, 4}), 1);
      },
      "F_1 has no element"));
  EXPECT_TRUE(refuses(
      [] {
        sample(gen::graph({.alphabet = {2, 5}, .functions = {function_of(Family::s3_product)}}), 1);
      },
      "no alphabet"));
}

TEST(Words, HaveEveryLengthOfTheirRange) {
  std::set<std::size_t> lengths;
  for (std::uint64_t seed = 0; seed < 200; ++seed)
    lengths.insert(gen::word(3, {2, 5})(rc::Random(seed)).value().size());
  EXPECT_EQ(lengths, (std::set<std::size_t>{2, 3, 4, 5}));
}

TEST(Notation, IsThePapers) {
  Graph graph{.inputs = 2};
  graph.add_gate(function_of(Family::logical_not), {2});
  graph.outputs = {graph.add_gate({"f", Table{2, {0, 1, 0, 0}}}, {1, 3})};
  EXPECT_EQ(rc::toString(Computation{graph, {1, 0}}),
            "Σ = {0, 1}, n = 2, x = (1, 0)\nv3 = not(v2)\nv4 = f(v1, v3)\nf = table (0, 1, 0, "
            "0)\noutputs (v4)");
}

}  // namespace
}  // namespace lemmacheck::test
