// The prove command, and how a finding quotes a proof.

#include "ctest/suite/shell.hpp"
#include "prove/smt/z3.hpp"

namespace lemmacheck::test {
namespace {

class Proofs : public Shell {
 protected:
  void SetUp() override {
    if (!detail::without_z3().empty()) GTEST_SKIP() << detail::without_z3();
    run("cp \"$SOURCE\"/examples/full_adder.bench adder.bench");
    write("and.bench", "INPUT(a)\nINPUT(b)\nOUTPUT(y)\ny = AND(a, b)\n");
  }
};

TEST_F(Proofs, GiveEachVerdictItsStatus) {
  const Ran right = run("lemmacheck prove adder.bench --json");
  EXPECT_EQ((Json{right.status, right.json()["format"], right.json()["verdict"]}),
            (Json{0, "lemmacheck-proof/1", "proved"}));
  EXPECT_TRUE(contains(run("lemmacheck prove adder.bench --precision 40").out, "in F_40"));

  write("first.bench", "INPUT(a)\nINPUT(b)\nOUTPUT(a)\n");
  const Ran wrong =
      run("lemmacheck export first.bench -o w && lemmacheck prove and.bench --weights w --json");
  const Json found = wrong.json();
  EXPECT_EQ(
      (Json{wrong.status, found["verdict"], found["input"], found["output"], found["expected"]}),
      (Json{1, "refuted", {1, 0}, {1}, {0}}));
}

TEST_F(Proofs, ReadWeightsOfEitherExport) {
  EXPECT_EQ(run("lemmacheck export adder.bench --for transformer-lens -o w && lemmacheck prove "
                "adder.bench --weights w")
                .status,
            0);
  EXPECT_TRUE(
      is_refused("lemmacheck prove and.bench --weights w", "3 inputs, but the graph has 2"));
  EXPECT_TRUE(is_refused("lemmacheck prove and.bench --weights and.bench", "no safetensors file"));
  const Ran silent =
      run("sed -i s/precision/precisiox/ w && lemmacheck prove adder.bench --weights w --json");
  EXPECT_EQ((Json{silent.status, silent.json()["verdict"]}), (Json{3, "unknown"}));
  EXPECT_TRUE(contains(silent.json()["reason"], "give --precision"));
}

TEST_F(Proofs, AgreeWithAbcOnRewrittenMultipliers) {
  if (run("command -v berkeley-abc").status != 0) GTEST_SKIP() << "it needs berkeley-abc";
  run("berkeley-abc -c 'gen -m -N 6 m.blif; read m.blif; strash; write_aiger a.aig; dc2; dch; "
      "write_aiger b.aig; swappos -N 3; write_aiger c.aig'");
  for (const std::string other : {"b.aig", "c.aig"}) {
    const bool is_equivalent =
        contains(run("berkeley-abc -c 'cec -n a.aig " + other + "'").out, "are equivalent");
    EXPECT_EQ(is_equivalent, other == "b.aig");
    EXPECT_EQ(
        run("lemmacheck export " + other + " -o w && lemmacheck prove a.aig --weights w").status,
        is_equivalent ? 0 : 1);
  }
}

// One of these edits makes the decision diagrams of a graph with three inputs pass their limit.
TEST_F(Proofs, DecideASmallDomainWhoseDiagramsAreTooLarge) {
  write("case.json", R"({"format": "lemmacheck-case/1", "claim": "prove.edited_weights", "case": {
    "graph": {"format": "lemmacheck-graph/1", "alphabet": 3, "inputs": 1,
      "functions": {"sum": {"family": "sum"}, "or": {"family": "or"}},
      "nodes": [{"function": "sum", "args": [1, 1, 1]}, {"function": "or", "args": [2, 2, 2]},
                {"function": "sum", "args": [2, 2, 2]}, {"function": "sum", "args": [3, 3]}],
      "outputs": [5, 1, 5, 1]},
    "edits": [3, 3, 3, 3, 3, 3, 3, 3, 3, 364, 3]}})");
  EXPECT_EQ(output_of("lemmacheck replay case.json --timeout 10m"),
            "case.json: prove.edited_weights passes\n");
}

TEST_F(Proofs, StopWithTheCauseIfAnObligationCannotBeWritten) {
  for (const std::string jobs : {"1", "2"}) {
    // The limit is on files, so the message goes through a pipe.
    const Ran ran = run("(ulimit -f 0; lengths check right.causal --smt smt --jobs " + jobs +
                        " 2>&1; echo status $?) | cat");
    EXPECT_EQ(ran.out,
              "lemmacheck: cannot write smt/right.causal.1.1.smt2: File too large\nstatus 2\n");
    EXPECT_EQ(output_of("ls -R"), ".:\nadder.bench\nand.bench\nsmt\n\n./smt:\n");
  }
}

TEST_F(Proofs, AreQuotedUnderTheRepairThatTheyAreOf) {
  const std::string flags = run("lemmacheck explain xu-sato.flags --cases 20").out;
  const std::size_t label = flags.find("Proved of this repair: For every s ≥ 1, w_i = 1 − t_i");
  ASSERT_NE(label, std::string::npos) << flags;
  EXPECT_EQ(flags.find("Proved of"), label);
  EXPECT_LT(flags.find("\nAnother repair"), label);
  EXPECT_FALSE(contains(output_of("lemmacheck explain xu-sato.sign --cases 20"), "roved"));
}

}  // namespace
}  // namespace lemmacheck::test
