// Files as other tools and people write them.

#include "ctest/suite/shell.hpp"

namespace lemmacheck::test {
namespace {

class Dialects : public Shell {
 protected:
  // The outputs on 00, 01, 10 and 11, or on as many inputs as are given.
  std::string table_of(const std::string& text, const std::string& inputs = "00 01 10 11") const {
    write("circuit", text);
    return run("for x in " + inputs +
               "; do lemmacheck run circuit --input $x; done | awk '/^output/ { printf \"%s \", $2 "
               "}'")
        .out;
  }
};

TEST_F(Dialects, BristolHasMoreGatesAndComments) {
  for (const auto& [gate, table] : {std::pair("OR", "0 1 1 1 "),
                                    {"NOR", "1 0 0 0 "},
                                    {"NAND", "1 1 1 0 "},
                                    {"XNOR", "1 0 0 1 "}})
    EXPECT_EQ(table_of(std::string("// a gate\n1 3\n2 1 1 // inputs\n1 1\n\n2 1 0 1 2 ") + gate +
                       "\u00a0// it\n"),
              table);
}

TEST_F(Dialects, BenchHasAbcsNamesAndConstants) {
  const std::string head = "INPUT(a)\nINPUT(u//b) // a path\nOUTPUT(y)\n";
  EXPECT_EQ(table_of(head + "y = NXOR(a, u//b)\n"), "1 0 0 1 ");
  EXPECT_EQ(table_of(head + "OUTPUT(gnd)\ny = AND(a, vdd)\n"), "00 00 10 10 ");
  EXPECT_EQ(table_of("INPUT(a)\nINPUT(vdd)\nOUTPUT(y)\ny = AND(a, vdd)\n"), "0 0 0 1 ");
  write("two", "INPUT(VDD)\nOUTPUT(y)\ny = NOT(vdd)\n");
  EXPECT_TRUE(is_refused("lemmacheck run two --input 0", R"(ABC's constant or the signal "VDD")"));
}

TEST_F(Dialects, AMuxMustStateItsOrder) {
  const std::string head = "INPUT(a)\nINPUT(b)\nINPUT(c)\nOUTPUT(y)\ny = ";
  const std::string all = "000 001 010 011 100 101 110 111";
  EXPECT_EQ(table_of(head + "LUT 0xe4 (a, b, c)", all), "0 0 1 1 0 1 0 1 ");
  EXPECT_EQ(table_of(head + "LUT 0xd8 (a, b, c)", all), "0 1 0 1 0 0 1 1 ");
  EXPECT_EQ(table_of(head + "LUT 0xca (a, b, c)", all), "0 0 0 1 1 0 1 1 ");
  write("mux", head + "MUX(a, b, c)");
  EXPECT_TRUE(is_refused("lemmacheck run mux --input 000", "LUT 0xe4 for (select, if 0, if 1)"));
}

// The outputs include a constant, an input, a negation and a repeat.
TEST_F(Dialects, WhatAbcWritesKeepsItsMeaning) {
  if (run("command -v berkeley-abc").status != 0) GTEST_SKIP() << "it needs berkeley-abc";
  const std::string source =
      "INPUT(a)\nINPUT(b)\nOUTPUT(x)\nOUTPUT(one)\nOUTPUT(zero)\nOUTPUT(copy)\nOUTPUT(n)\nOUTPUT(y)"
      "\n"
      "x = XOR(a, b)\nn = NOT(a)\none = OR(a, n)\nzero = AND(a, n)\ncopy = BUFF(b)\ny = BUFF(x)\n";
  write("source.bench", source);
  for (const std::string writer :
       {"write_bench", "write_bench -l", "if -K 4; write_bench", "write_aiger", "write_aiger -s",
        "write_aiger -c", "&get; &w", "&get; &if -K 4; &w"}) {
    const std::string file = contains(writer, "bench") ? " w.bench" : " w.aig";
    run("rm -f w.*; berkeley-abc -c 'read source.bench; strash; " + writer + file + "'");
    EXPECT_EQ(table_of(read(file.substr(1))), "010010 110111 110001 010100 ") << writer;
  }
}

TEST_F(Dialects, AnExactNumberWithoutQuotesMustBeWhole) {
  const auto write_case = [&](const std::string& delta, const std::string& m) {
    write("case.json", R"({"format": "lemmacheck-case/1", "claim": "gate.line_34_refuted", )"
                       R"("case": {"arithmetic": "F_2", "e": 1, "z": "1", "t": 1, "delta": )" +
                           delta + R"(, "M": )" + m + "}}");
  };
  for (const char* two : {R"("2")", "2", "2.0"}) {
    write_case(R"("1/4")", two);
    EXPECT_TRUE(fails_with("lemmacheck replay case.json", "expected 1, actual 3/4")) << two;
  }
  write_case("0.25", "2");
  EXPECT_TRUE(is_refused("lemmacheck replay case.json", R"(in quotes such as "1/4", found 0.25)"));
}

TEST_F(Dialects, ABadSeedInResultsHasItsLine) {
  write("results.json", "{\"format\": \"lemmacheck-results/1\",\n\"seed\": \"random\"}");
  EXPECT_TRUE(is_refused("lemmacheck report results.json -o page.html", "line 2: the seed must"));
}

}  // namespace
}  // namespace lemmacheck::test
