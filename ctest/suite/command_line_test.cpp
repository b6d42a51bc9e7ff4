#include "ctest/suite/shell.hpp"

namespace lemmacheck::test {
namespace {

using CommandLine = Shell;

const std::string adder = "lemmacheck run \"$SOURCE/examples/full_adder.bench\" ";
const std::string mod3 = "lemmacheck run \"$SOURCE/examples/mod3.json\" ";

TEST_F(CommandLine, RefusesWrongCalls) {
  EXPECT_TRUE(is_refused("lemmacheck check gate.printed_weight_refuted",
                         "did you mean gate.printed_weights_refuted?"));
  EXPECT_TRUE(is_refused("lemmacheck check 'gate.*' nothing", "no claim matches \"nothing\""));
  EXPECT_TRUE(is_refused("lemmacheck check --cases 0", "--cases must be"));
  EXPECT_TRUE(is_refused("lemmacheck check --seed 12abc", "not \"12abc\""));
  EXPECT_TRUE(is_refused("lemmacheck check --seed -1", "--seed"));
  EXPECT_TRUE(is_refused("lemmacheck check --shard 3/2", "--shard must be"));
  EXPECT_TRUE(is_refused("lemmacheck check --shard 1/2 --seed random", "share a seed"));
  EXPECT_TRUE(is_refused("lemmacheck check --time 10", "with its unit"));
  EXPECT_TRUE(is_refused("lemmacheck check --jobs 0", "--jobs must be"));
  EXPECT_TRUE(is_refused("lemmacheck check --sed 1", "--sed"));
  EXPECT_TRUE(is_refused("lemmacheck", "no command"));
  EXPECT_TRUE(is_refused("lemmacheck chek", "Check claims"));
  EXPECT_TRUE(is_refused("lemmacheck report -o -", "needs a file's name"));
  EXPECT_TRUE(is_refused("lemmacheck list >/dev/full", "cannot write"));
}

TEST_F(CommandLine, SelectsClaimsByReference) {
  const std::string lemma = run("lemmacheck list 'Lemma B.8'").out;
  EXPECT_TRUE(contains(lemma, "gate.full"));
  EXPECT_FALSE(contains(lemma, "selector.printed_weights"));
  EXPECT_EQ(run("lemmacheck list B.8").out, lemma);
  const std::string equation = run("lemmacheck list 'Eq. 30'").out;
  EXPECT_TRUE(contains(equation, "gate.printed_weights_refuted"));
  EXPECT_FALSE(contains(equation, "gate.line_34_refuted"));
}

TEST_F(CommandLine, PrintsATableAndThenItsCounterexamples) {
  const Ran ran = run("lemmacheck check gate.printed_weights_refuted");
  EXPECT_EQ(ran.status, 0);
  EXPECT_TRUE(contains(line_after(ran.out, "Lemma B.8 (24) (30)"), "printed  F_s    refuted"));
  EXPECT_TRUE(contains(line_after(ran.out, "Eq. 30"), "expected 1, actual -1"));
  EXPECT_EQ(ran.out.find('\x1b'), std::string::npos);
}

TEST_F(CommandLine, ColoursAndShowsProgressOnlyOnATerminal) {
  if (run("script --version | grep util-linux").status != 0)
    GTEST_SKIP() << "util-linux's script is not installed";
  const std::string on_terminal =
      "TERM=xterm script -qec 'fixture check good.holds --time 1s' /dev/null";
  const Ran ran = run(on_terminal);
  EXPECT_TRUE(contains(ran.out, "\x1b[32mholds"));
  EXPECT_TRUE(contains(ran.out, "\r[1/1] 0:0"));
  const std::string plain = output_of("NO_COLOR=1 " + on_terminal);
  EXPECT_TRUE(contains(plain, "holds"));
  EXPECT_FALSE(contains(plain, "\x1b[32m"));
}

TEST_F(CommandLine, RunAddsEveryThreeBitsInBothArithmetics) {
  for (const char* input : {"000", "001", "010", "011", "100", "101", "110", "111"}) {
    const auto ones = std::ranges::count(std::string(input), '1');
    for (const char* options :
         {"", " --arithmetic exact", " --precision 64", " --engine reference", " --model looped",
          " --model coconut", " --model looped --engine reference --arithmetic exact"}) {
      const Ran ran = run(adder + "--json --input " + input + options);
      EXPECT_EQ(ran.status, 0);
      EXPECT_EQ(ran.json()["output"], (Json{ones % 2, ones / 2}));
    }
  }
}

TEST_F(CommandLine, RunReportsItsModelAndItsTrace) {
  const Ran ran = run(mod3 + "--input 2,2,2 --json --trace");
  // The width is 3 + 2 + 3·3 + 3·4 of (36), and 2·3 for z.
  const Json expected =
      Json::parse(R"({"output": [2], "expected": [2], "agrees": true, "model": "cot",
    "iterations": 2, "precision": 3, "width": 32, "size": 5, "depth": 2})");
  for (const auto& [key, value] : expected.items()) EXPECT_EQ(ran.json()[key], value) << key;
  EXPECT_TRUE(contains(ran.err, "position 3 emits v4 = 1"));
  EXPECT_TRUE(contains(ran.err, "feed-forward 3  token (0, 1, 0)"));
}

TEST_F(CommandLine, RunTracesWhichNodesEachPassMakesReady) {
  const Ran looped = run(adder + "--input 110 --model looped --trace");
  EXPECT_EQ(line_after(looped.out, "loop 2:"), "7 of 8 nodes are ready; new: v6 = 0, v7 = 0");
  EXPECT_TRUE(contains(looped.out, "looped in F_2, 3 loops"));
  EXPECT_EQ(run(adder + "--input 110 --model coconut --json").json()["iterations"], 4);
  EXPECT_TRUE(is_refused(adder + "--input 110 --model looped --precision 1", "too low"));
}

TEST_F(CommandLine, RunRefusesAGraphTooLargeForLatentThought) {
  std::string chain = "INPUT(n0)\nOUTPUT(n40000)\n";
  for (int i = 1; i <= 40'000; ++i)
    chain += "n" + std::to_string(i) + "=NOT(n" + std::to_string(i - 1) + ")\n";
  write("chain", chain);
  EXPECT_TRUE(is_refused("lemmacheck run chain --input 1 --model looped",
                         "multiplications, past the limit of 2^34"));
  EXPECT_TRUE(is_refused("lemmacheck run chain --input 1 --model coconut", "past the limit of"));
}

TEST_F(CommandLine, RunTakesSymbolsOfSeveralDigits) {
  write(
      "sum",
      R"({"format": "lemmacheck-graph/1", "alphabet": 12, "inputs": 2, "functions": {"f": {"family": "sum"}},
                   "nodes": [{"function": "f", "args": [1, 2]}], "outputs": [3, 1]})");
  EXPECT_EQ(line_after(run("lemmacheck run sum --input 11,3").out, "output"), "2,11");
  EXPECT_TRUE(is_refused("lemmacheck run sum --input 113", "length 3"));
}

TEST_F(CommandLine, RunTakesAnXorOfAHundredInputsFromAFile) {
  std::string circuit = "OUTPUT(y)\n";
  std::string operands;
  for (int i = 0; i < 100; ++i) {
    circuit += "INPUT(x" + std::to_string(i) + ")\n";
    operands += (i == 0 ? "x" : ", x") + std::to_string(i);
  }
  write("wide", circuit + "y = XOR(" + operands + ")\n");
  for (const std::size_t ones : {0U, 63U, 64U, 99U, 100U}) {
    write("input",
          "\xEF\xBB\xBF" + std::string(ones, '1') + "\r\n" + std::string(100 - ones, '0') + "\r\n");
    EXPECT_EQ(run("lemmacheck run wide --input-file input --json").json()["output"],
              Json{ones % 2});
  }
}

TEST_F(CommandLine, RunRefusesAModelPastItsLimits) {
  const auto graph = [&](const std::string& family, int alphabet, std::size_t arity) {
    write("big",
          Json{{"format", "lemmacheck-graph/1"},
               {"alphabet", alphabet},
               {"inputs", 1},
               {"functions", {{"f", {{"family", family}}}}},
               {"nodes", Json::array({{{"function", "f"}, {"args", std::vector<int>(arity, 1)}}})},
               {"outputs", Json::array({2})}}
              .dump());
    return "lemmacheck run big --input 1";
  };
  EXPECT_TRUE(is_refused(graph("product", 3, 100), "needs a table past the limit"));
  EXPECT_TRUE(is_refused(graph("sum", 1000, 1000), "nonzero weights"));
  EXPECT_TRUE(is_refused(graph("and", 2, 1025), "fan-in of 1025 is past the limit"));
  EXPECT_TRUE(is_refused(graph("sum", 1025, 1), "past the limit of 1024"));
  EXPECT_EQ(run(graph("product", 256, 2)).status, 0);
}

TEST_F(CommandLine, RunRefusesBadInput) {
  EXPECT_TRUE(is_refused(adder + "--input 11", "length 2, but the graph has 3 inputs"));
  EXPECT_TRUE(is_refused(adder + "--input 112", "input 3 is symbol 2, outside the alphabet"));
  EXPECT_TRUE(is_refused(adder + "--input 1,,1", "input 2 is \"\""));
  EXPECT_TRUE(is_refused(adder + "--input 1x1", "input 2 is \"x\""));
  EXPECT_TRUE(is_refused(adder, "--input"));
  EXPECT_TRUE(is_refused(adder + "--input 111 --precision 2", "precision 2 is too low"));
  EXPECT_TRUE(is_refused(adder + "--input 111 --arithmetic float", "--arithmetic"));
  write("loop.bench", "OUTPUT(y)\ny = NOT(y)\n");
  EXPECT_TRUE(is_refused("lemmacheck run loop.bench", "loop.bench: line 2: there is a cycle"));
}

}  // namespace
}  // namespace lemmacheck::test
