// What it takes for a claim to be called proved.

#include "ctest/suite/shell.hpp"

namespace lemmacheck::test {
namespace {

class EarnedProof : public ProvingShell {
 protected:
  Json claims(const std::string& pattern) const {
    return run("fixture check --json '" + pattern + "'").json()["claims"];
  }
};

TEST_F(EarnedProof, IsAwardedToTrueStatements) {
  const Json all = claims("true.*");
  EXPECT_EQ(all.size(), 6U);
  for (const Json& claim : all)
    EXPECT_EQ((Json{claim["verdict"], claim["evidence"]}), (Json{"holds", "proved"})) << claim;
}

TEST_F(EarnedProof, FalseStatementsAreRefutedByCasesThatReplay) {
  const Json all = claims("false.*");
  EXPECT_EQ(all.size(), 15U);
  for (const Json& claim : all) {
    ASSERT_EQ(claim["verdict"], "refuted") << claim;
    write("case.json", claim["counterexample"].dump());
    EXPECT_EQ(run("fixture replay case.json").status, 1) << claim;
  }
}

TEST_F(EarnedProof, ACounterexampleIsAnOrdinaryCase) {
  const Json found = claims("false.five")[0]["counterexample"];
  EXPECT_EQ(found["case"], (Json{{"arithmetic", "F_3"}, {"x", {"5"}}}));
  write("case.json", found.dump());
  EXPECT_TRUE(contains(run("fixture replay case.json").out, "expected 0, actual 1"));
  EXPECT_EQ(run("sed s/5/4/ case.json | fixture replay -").status, 0);
  EXPECT_TRUE(is_refused("sed s/5/50/ case.json | fixture replay -", "outside the preconditions"));
  EXPECT_TRUE(is_refused("sed s/5/-1/ case.json | fixture replay -", "precondition"));
}

TEST_F(EarnedProof, ACounterexampleMayBeAlgebraic) {
  EXPECT_EQ(claims("false.cube_root")[0]["counterexample"]["case"]["x"],
            Json::array({"root_of(-2,0,0,1;0)"}));
}

TEST_F(EarnedProof, EachErrorNamesItsCause) {
  const std::map<std::string, std::string> causes{
      {"error.around_e", "can never be met"},
      {"error.beyond_largest", "can never be met"},
      {"error.branched", "neither true nor false"},
      {"error.caught", "caught the exception"},
      {"error.compared_s", "no one s"},
      {"error.listed_weight", "it in the body"},
      {"error.negative_epsilon", "the ε of a norm is below 0"},
      {"error.outlived", "only the unknowns of its own run"},
      {"error.dropped", "dropped the solver's answer, which was a counterexample"},
      {"error.irrational", "no concrete case could be found"},
      {"error.late_division", "by zero"},
      {"error.least_s", "no one s"},
      {"error.off_grid", "can never be met"},
      {"error.own_solver", "dropped a solver's answer"},
      {"error.silent", "no obligation"}};
  const Json all = claims("error.*");
  EXPECT_EQ(all.size(), causes.size());
  for (const Json& claim : all) {
    EXPECT_EQ(claim["verdict"], "error") << claim;
    EXPECT_TRUE(contains(claim["reason"], causes.at(claim["id"])));
  }
}

}  // namespace
}  // namespace lemmacheck::test
