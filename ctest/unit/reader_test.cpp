#include <gtest/gtest.h>

#include "ctest/unit/errors.hpp"
#include "tools/formats/read_graph.hpp"

namespace lemmacheck::test {
namespace {

// Every output for every input, with the first input most significant.
std::string truth_table(const std::string& text) {
  const Graph graph = parse_graph(text);
  std::string table;
  for (const Word& input : all_words(graph.alphabet, graph.inputs)) {
    if (!table.empty()) table += ' ';
    for (const Symbol symbol : evaluate(graph, input)) table += std::to_string(symbol);
  }
  return table;
}

testing::AssertionResult is_refused(const std::string& text, const std::string& cause) {
  return refuses([&] { parse_graph(text); }, cause);
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string as_utf16(const std::string& ascii, bool big_endian) {
  std::string bytes = big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (const char c : ascii) bytes += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return bytes;
}

// Each of these gives a AND NOT b, and then b.
const std::string bench = "INPUT(a)\nINPUT(b)\nOUTPUT(y)\nOUTPUT(b)\ny = AND(a, n)\nn = NOT(b)\n";
const std::string json = R"({"format": "lemmacheck-graph/1", "alphabet": 2, "inputs": 2,
"functions": {"f": {"arity": 2, "table": [0, 0, 0, 1]}, "g": {"family": "not"}},
"nodes": [{"function": "f", "args": [1, 4]},
{"function": "g", "args": [2]}],
"outputs": [3, 2]})";

TEST(Readers, GiveTheSameGraphHoweverTheFileWasSaved) {
  for (const std::string& text : {bench, json}) {
    for (const std::string& saved :
         {text, "\xEF\xBB\xBF" + text, as_utf16(text, true), as_utf16(text, false),
          as_utf16(text, false).substr(2), replaced(text, "\n", "\r\n"), replaced(text, "\n", "\r"),
          replaced(text, "\n", " \n\n\t"), replaced(text, " ", "\t")}) {
      EXPECT_EQ(truth_table(saved), "00 01 10 01") << saved;
    }
  }
}

TEST(Bench, TakesAnyLetterCaseCommentsAndNames) {
  EXPECT_EQ(truth_table("# é\ninput(größe[0]) # first\nOutput( 10 )\n10=nand(größe[0],größe[0])"),
            "1 0");
  EXPECT_EQ(truth_table("INPUT(a)\nINPUT(A)\nOUTPUT(A)\nOUTPUT(Y)\ny = BUFF(a)"), "00 10 01 11");
}

TEST(Bench, KnowsEveryGate) {
  const auto gate = [](const std::string& call) {
    return truth_table("INPUT(a)\nINPUT(b)\nOUTPUT(y)\ny = " + call);
  };
  EXPECT_EQ(gate("OR(a, b)") + '|' + gate("NOR(a, b)"), "0 1 1 1|1 0 0 0");
  EXPECT_EQ(gate("XOR(a, b)") + '|' + gate("XNOR(a, b)"), "0 1 1 0|1 0 0 1");
  EXPECT_EQ(gate("vdd") + '|' + gate("gnd") + '|' + gate("BUF(b)"), "1 1 1 1|0 0 0 0|0 1 0 1");
  EXPECT_EQ(gate("LUT 0x2 (a, b)"), "0 0 1 0");  // the first operand is least significant
}

TEST(Bench, NamesTheLineAndTheCause) {
  const auto with = [](const std::string& gates) { return "INPUT(a)\nOUTPUT(y)\n" + gates; };
  EXPECT_TRUE(is_refused(with("y = NOT(z)\nz = NOT(y)"),
                         R"(line 3: there is a cycle: "y" reads "z" reads "y")"));
  EXPECT_TRUE(is_refused(with("y = NOT(q)"), R"(line 3: "q" is undefined)"));
  EXPECT_TRUE(is_refused(with("z = NOT(a)"), R"(line 2: "y" is undefined)"));
  EXPECT_TRUE(is_refused(with("y = NOT(a)\ny = BUF(a)"),
                         "line 4: \"y\" is defined twice, first on line 3"));
  EXPECT_TRUE(is_refused(with("y = NOT(a, a)"), "line 3: wrong arity"));
  EXPECT_TRUE(is_refused(with("y = AND()"), "line 3: wrong arity"));
  EXPECT_TRUE(is_refused(with("y = LUT 0x10 (a, a)"), "line 3: wrong arity"));
  EXPECT_TRUE(is_refused(with("y = DFF(a)"), "line 3: a DFF"));
  EXPECT_TRUE(is_refused(with("y = AND(a, "), "line 3: the line is cut short"));
  EXPECT_TRUE(is_refused(with("y = AND(a,)"), "line 3: a name is missing"));
  EXPECT_TRUE(is_refused(with("y = M\x1b[2J(a)"), R"(unknown gate "m\x1b[2j")"));
  EXPECT_TRUE(is_refused("INPUT(a)\n", "without an OUTPUT"));
  EXPECT_TRUE(is_refused("# nothing\n", "empty"));
}

TEST(Bench, SortsAVeryDeepChainWithoutRecursion) {
  constexpr int length = 200'000;
  std::string text = "INPUT(n0)\nOUTPUT(n" + std::to_string(length) + ")\n";
  for (int i = length; i >= 1; --i)
    text += "n" + std::to_string(i) + "=NOT(n" + std::to_string(i - 1) + ")\n";
  EXPECT_EQ(truth_table(text), "0 1");
}

TEST(JsonGraph, NamesTheLineAndTheCause) {
  const auto with = [](const std::string& from, const std::string& to) {
    return replaced(json, from, to);
  };
  EXPECT_TRUE(
      is_refused(with("[2]", "[3]"), "line 3: there is a cycle: node 3 reads node 4 reads node 3"));
  EXPECT_TRUE(is_refused(with("[2]", "[9]"), "line 4: node 9 is undefined"));
  EXPECT_TRUE(is_refused(with("[3, 2]", "[3, 0]"), "line 5: node 0 is undefined"));
  EXPECT_TRUE(is_refused(with("[2]", "[1, 2]"), "line 4: wrong arity"));
  EXPECT_TRUE(is_refused(with("[2]", "[1.5]"), "line 4: expected a whole number"));
  EXPECT_TRUE(
      is_refused(with(R"("g", "args")", R"("h", "args")"), R"(line 4: function "h" is undefined)"));
  EXPECT_TRUE(is_refused(with(R"("g", "args")", R"("g", "arg")"), "line 4: unknown key"));
  EXPECT_TRUE(is_refused(with(R"("g": )", R"("f": )"), R"(line 2: "f" is defined twice)"));
  EXPECT_TRUE(is_refused(with("0, 1]", "0, 2]"),
                         "line 2: function \"f\": its table holds symbol 2, outside the alphabet"));
  EXPECT_TRUE(is_refused(with("\"not\"", "\"nope\""), "unknown family"));
  EXPECT_TRUE(is_refused(replaced(with("graph/1", "graph/2"), "args", "reads"), "newer format"));
  EXPECT_TRUE(is_refused(json.substr(0, json.size() - 8), "line 5: the JSON is cut short"));
  EXPECT_TRUE(is_refused(std::string(1'000'000, '['), "nested past the limit"));
  EXPECT_TRUE(is_refused(with("\"inputs\": 2", "\"inputs\": 99999999999"), "past the limit"));
  EXPECT_TRUE(is_refused(with("\"arity\": 2", "\"arity\": 100"), "past the limit"));
}

}  // namespace
}  // namespace lemmacheck::test
