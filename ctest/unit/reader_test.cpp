#include <gtest/gtest.h>

#include "ctest/unit/errors.hpp"
#include "formats/circuits.hpp"

namespace lemmacheck::test {
namespace {

using detail::parse_graph;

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

const std::string bristol = "3 5\n2 1 1\n1 2\n\n2 1 0 2 3 AND\n1 1 1 2 INV\n1 1 1 4 EQW\n";
const std::string old_bristol = "3 5\n1 1 2\n\n1 1 1 2 not\n2 1 0 2 3 and\n1 1 1 4 eqw";
const std::string aiger = "aag 9 2 0 2 1\n2\n18\n6\n18\n6 2 19\ni0 größe\nc\n1 2 3\n";
const std::string binary_aiger = std::string("aig 3 2 0 2 1\n6\n4\n\x01\x03i0 a\nc\n") + '\0';

TEST(Readers, GiveTheSameGraphHoweverTheFileWasSaved) {
  for (const std::string& text : {bench, json, bristol, old_bristol, aiger}) {
    for (const std::string& saved :
         {text, "\xEF\xBB\xBF" + text, replaced(text, "\n", "\r\n"), replaced(text, "\n", "\r"),
          replaced(text, "\n", " \n\n\t"), replaced(text, " ", "\t")}) {
      EXPECT_EQ(truth_table(saved), "00 01 10 01") << saved;
    }
  }
}

TEST(Readers, AskForUtf8InPlaceOfUtf16) {
  for (const std::string& text : {bench, json, bristol, aiger}) {
    for (const std::string& saved :
         {as_utf16(text, true), as_utf16(text, false), as_utf16(text, false).substr(2)})
      EXPECT_TRUE(is_refused(saved, "save it as UTF-8"));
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

TEST(Bristol, KnowsEveryGate) {
  EXPECT_EQ(truth_table("3 5\n1 2\n1 3\n2 1 0 1 2 XOR\n1 1 0 3 EQ\n1 1 1 4 EQ"), "001 101 101 001");
  EXPECT_EQ(truth_table("1 5\n1 3\n1 2\n4 2 0 1 2 2 3 4 MAND"), "00 00 00 01 00 10 00 11");
}

TEST(Bristol, NamesTheLineAndTheCause) {
  const auto with = [](const std::string& from, const std::string& to) {
    return replaced(bristol, from, to);
  };
  EXPECT_TRUE(
      is_refused(with("3 5", "4 5"),
                 "line 7: the file is cut short, or its header is wrong: it has 3 gates, not 4"));
  EXPECT_TRUE(
      is_refused(with("3 5", "2 5"), "line 7: the header says 2 gates, but there are more"));
  EXPECT_TRUE(is_refused(with("3 5", "3 6"),
                         "line 1: the header makes wire 5 an output, but it is undefined"));
  EXPECT_TRUE(is_refused(with("3 5", "3 4"), "line 7: wire 4 is past the count in the header"));
  EXPECT_TRUE(is_refused(with("2 1 1\n", "3 1 1\n"), "line 2: the header should give"));
  EXPECT_TRUE(is_refused(with("1 2 INV", "3 2 INV"),
                         "line 5: there is a cycle: wire 3 reads wire 2 reads wire 3"));
  EXPECT_TRUE(is_refused(with("1 2 INV", "9 2 INV"), "line 6: wire 9 is undefined"));
  EXPECT_TRUE(
      is_refused(with("1 2 INV", "1 3 INV"), "line 6: wire 3 is defined twice, first on line 5"));
  EXPECT_TRUE(is_refused(with("INV", "XOR"), "line 6: wrong arity"));
  EXPECT_TRUE(is_refused(with("INV", "DFF"), "line 6: unknown gate"));
  EXPECT_TRUE(is_refused(with(" 4 EQW", ""), "line 7: the line is cut short"));
  EXPECT_TRUE(is_refused(with("3 5", "4000000000 5"), "line 1: the graph is past the limit"));
  EXPECT_TRUE(
      is_refused(with("3 5", "3 4000000000"), "line 1: the header's wires are past the limit"));
}

TEST(Aiger, TakesAnyLiteralAndBothForms) {
  EXPECT_EQ(truth_table(binary_aiger), "00 01 10 01");
  EXPECT_EQ(truth_table("aag 0 0 0 0 0\n"), "");
  EXPECT_EQ(truth_table("aag 2 1 0 4 1 0 0\n2\n0\n1\n3\n5\n4 1 3\n"), "0110 0101");
  // Gate 1 is literal 142. It reads literals 3 and 2, and the gap of 139 takes two bytes.
  EXPECT_EQ(parse_graph("aig 71 70 0 1 1\n142\n\x8b\x01\x01").gate(71).arguments,
            (std::vector<Node>{1, 1}));
}

// The second gap of the gate is the byte 10. As 13, it would give another valid circuit.
TEST(Aiger, RefusesGatesThatAConversionOfLineEndsDamaged) {
  const std::string clean = "aig 8 7 0 1 1\n16\n\x02\n";
  EXPECT_EQ(parse_graph(clean).gate(8).arguments, (std::vector<Node>{7, 2}));
  EXPECT_TRUE(is_refused(replaced(clean, "\n", "\r\n"), "saved as text"));
  EXPECT_EQ(truth_table(replaced(binary_aiger, "\n", "\r\n")), "00 01 10 01");
}

TEST(Aiger, ChecksItsOwnTag) {
  for (const char* text : {"3 2\n", "a\n", "1 aag 0 0 0 0 0\n", "abc 0 0 0 0 0\n"})
    EXPECT_TRUE(refuses([&] { detail::parse_aiger(text); }, "should start with")) << text;
}

TEST(Aiger, NamesTheLineAndTheCause) {
  const auto with = [](const std::string& from, const std::string& to) {
    return replaced(aiger, from, to);
  };
  EXPECT_TRUE(is_refused(with("2 0 2 1", "2 1 2 1"), "line 1: the circuit has latches"));
  EXPECT_TRUE(is_refused(with("2 0 2 1", "2 0 2 1 1"), "line 1: the circuit has properties"));
  EXPECT_TRUE(is_refused(with("2 0 2 1", "2 0 2 2"), "line 7: by the header this is a gate"));
  EXPECT_TRUE(is_refused(with("2 0 2 1", "2 0 2 0"), "line 6: the header says 0 gates"));
  EXPECT_TRUE(is_refused(with("aag 9", "aag 2"), "line 1: the header has 2 variables"));
  EXPECT_TRUE(is_refused(with("6 2 19", "6 2 7"), "line 6: there is a cycle"));
  EXPECT_TRUE(is_refused(with("6 2 19", "6 2 8"), "line 6: variable 4 is undefined"));
  EXPECT_TRUE(is_refused(with("6 2 19", "2 2 2"), "line 6: variable 1 is defined twice"));
  EXPECT_TRUE(is_refused(aiger.substr(0, 19), "cut short"));
  EXPECT_TRUE(is_refused(binary_aiger.substr(0, 19), "cut short"));
  EXPECT_TRUE(is_refused("aig 2 1 0 0 1\n\x7f\x01", "below 0"));
  EXPECT_TRUE(is_refused("aig 4000000000 4000000000 0 0 0\n", "past the limit"));
  EXPECT_TRUE(is_refused("module adder;\n", "does not start a JSON graph"));
}

TEST(JsonGraph, TakesWholeNumbersWrittenAsReals) {
  EXPECT_EQ(truth_table(replaced(json, "4]", "4.0]")), "00 01 10 01");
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
