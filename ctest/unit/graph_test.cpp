// Direct evaluation is every claim's oracle, so it is held to tables written out by hand.

#include <gtest/gtest.h>
#include <lemmacheck.hpp>

#include "ctest/unit/errors.hpp"

namespace lemmacheck::test {
namespace {

Word table_of(const Function& function, std::size_t arity, std::size_t alphabet) {
  Word values;
  for (const Word& x : all_words(alphabet, arity))
    values.push_back(Operation{function, arity, alphabet}(x));
  return values;
}

Word table_of(Family family, std::size_t arity, std::size_t alphabet = 2) {
  return table_of(function_of(family), arity, alphabet);
}

TEST(Families, HaveTheirUsualTables) {
  EXPECT_EQ(table_of(Family::identity, 1, 3), (Word{0, 1, 2}));
  EXPECT_EQ(table_of(Family::logical_not, 1, 3), (Word{1, 0, 0}));
  EXPECT_EQ(table_of(Family::logical_and, 2), (Word{0, 0, 0, 1}));
  EXPECT_EQ(table_of(Family::logical_nand, 2), (Word{1, 1, 1, 0}));
  EXPECT_EQ(table_of(Family::logical_or, 2), (Word{0, 1, 1, 1}));
  EXPECT_EQ(table_of(Family::logical_nor, 2), (Word{1, 0, 0, 0}));
  EXPECT_EQ(table_of(Family::logical_xor, 3), (Word{0, 1, 1, 0, 1, 0, 0, 1}));
  EXPECT_EQ(table_of(Family::logical_xnor, 2), (Word{1, 0, 0, 1}));
  EXPECT_EQ(table_of(Family::majority, 3), (Word{0, 0, 0, 1, 0, 1, 1, 1}));
  EXPECT_EQ(table_of(Family::majority, 2), (Word{0, 0, 0, 1}));
  EXPECT_EQ(table_of({"t", Threshold{2}}, 3, 2), (Word{0, 0, 0, 1, 0, 1, 1, 1}));
  EXPECT_EQ(table_of(Family::sum, 2, 3), (Word{0, 1, 2, 1, 2, 0, 2, 0, 1}));
  EXPECT_EQ(table_of(Family::product, 2, 3), (Word{0, 0, 0, 0, 1, 2, 0, 2, 1}));
  EXPECT_EQ(table_of(Family::logical_and, 0), Word{1});
  EXPECT_EQ(table_of(Family::product, 0, 1), Word{0});
  for (const Family family : all_families())
    EXPECT_EQ(detail::family_named(detail::name_of(family)), family);
}

TEST(Families, S3IsAGroupThatDoesNotCommute) {
  const Operation times{function_of(Family::s3_product), 2, 6};
  EXPECT_EQ(times({1, 2}), 4U);  // (0 2 1) after (1 0 2) is (2 0 1)
  EXPECT_EQ(times({2, 1}), 3U);
  for (const Word& x : all_words(6, 3)) {
    EXPECT_EQ(times({times({x[0], x[1]}), x[2]}), times({x[0], times({x[1], x[2]})}));
    EXPECT_EQ(times({x[0], x[1]}) == times({x[0], x[2]}), x[1] == x[2]);
  }
}

TEST(Graph, ReadsATableWithItsFirstArgumentMostSignificant) {
  Graph graph{.alphabet = 3, .inputs = 2};
  const Node minus = graph.add_gate({"minus", Table{2, {0, 2, 1, 1, 0, 2, 2, 1, 0}}}, {1, 2});
  const Node two = graph.add_gate(constant_function(2), {});
  graph.outputs = {graph.add_gate(function_of(Family::sum), {minus, two, two}), 1};
  EXPECT_EQ(node_values(graph, {0, 1}), (Word{0, 1, 2, 2, 0}));
  EXPECT_EQ(evaluate(graph, {2, 1}), (Word{2, 2}));
  EXPECT_EQ(node_depths(graph), (Word{0, 0, 1, 0, 2}));
}

TEST(Graph, NamesItsDefects) {
  const auto with_gate = [](const Function& function, const std::vector<Node>& arguments) {
    return [=] {
      Graph graph{.inputs = 1};
      graph.add_gate(function, arguments);
      validate(graph);
    };
  };
  EXPECT_TRUE(refuses(with_gate(function_of(Family::sum), {2}), "does not come before"));
  EXPECT_TRUE(refuses(with_gate(function_of(Family::sum), {0}), "undefined"));
  EXPECT_TRUE(refuses(with_gate(function_of(Family::logical_not), {1, 1}), "arity is 1"));
  EXPECT_TRUE(refuses(with_gate(function_of(Family::s3_product), {1}), "6 symbols"));
  EXPECT_TRUE(refuses(with_gate({"f", Table{1, {0}}}, {1}), "needs 2 entries"));
  EXPECT_TRUE(refuses(with_gate({"f", Table{1, {0, 2}}}, {1}), "symbol 2"));
}

TEST(Rewrite, AppendsOnlyTheCopiesThatAreNeeded) {
  Graph graph{.inputs = 1};
  for (const Node node : {1U, 2U}) graph.add_gate(function_of(Family::logical_not), {node});
  const auto added = [&](const std::vector<Node>& outputs) {
    graph.outputs = outputs;
    return with_outputs_last(graph).size() - graph.size();
  };
  EXPECT_EQ((Word{added({2, 3}), added({3, 2}), added({2}), added({3, 3}), added({1, 2, 3})}),
            (Word{0, 1, 1, 1, 3}));
}

}  // namespace
}  // namespace lemmacheck::test
