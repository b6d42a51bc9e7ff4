// The suite under GoogleTest and CTest, and RC_PARAMS.

#include "ctest/suite/shell.hpp"

namespace lemmacheck::test {
namespace {

class UnderCTest : public Shell {
 protected:
  // In a folder of its own, since CTest writes its logs beside the list of tests.
  Ran ctest(const std::string& arguments, const std::string& params = "") const {
    return run("cp '" FIXTURE_CTEST_FOLDER "/CTestTestfile.cmake' . && RC_PARAMS='" + params +
               "' ctest " + arguments);
  }
};

TEST_F(UnderCTest, ClaimsHaveLabelsAndLongOnesAreOptional) {
  EXPECT_TRUE(contains(ctest("-N -L refuted -L lemma-F.1 -R good").out, "Total Tests: 2"));
  EXPECT_TRUE(contains(ctest("-N -L holds -R good").out, "Total Tests: 4"));
  EXPECT_TRUE(contains(ctest("-N -L holds -R good -C long").out, "Total Tests: 5"));
  EXPECT_TRUE(contains(ctest("-R good.long -C long").out, "100% tests passed"));
  EXPECT_TRUE(contains(ctest("-N -R Patient").out, "Total Tests: 0"));
  EXPECT_TRUE(contains(ctest("-R Patient -L long -C long").out, "0 tests failed out of 1"));
}

TEST_F(UnderCTest, ItsOptionsWork) {
  const Ran ran =
      ctest("-R '^good' --schedule-random --repeat until-fail:2 --output-junit junit.xml -j2");
  EXPECT_EQ(ran.status, 0) << ran.out;
  EXPECT_TRUE(contains(ran.out, "good.skipped (Skipped)"));
  EXPECT_TRUE(contains(read("junit.xml"), R"(<testcase name="good.search_refuted")"));
  const Ran gave_up = ctest("-R trap.gives_up_refuted --output-on-failure");
  EXPECT_NE(gave_up.status, 0);
  EXPECT_TRUE(contains(gave_up.out, "error: gave up"));
}

TEST_F(UnderCTest, ASearchThatIsCutShortNeitherPassesNorFails) {
  EXPECT_TRUE(contains(ctest("-R bad.unfound_refuted", "max_success=30").out, "(Skipped)"));
  EXPECT_TRUE(contains(ctest("-R bad.unfound_refuted").out, "(Failed)"));
}

TEST_F(UnderCTest, ATestThatCTestKillsHasNamedItsCase) {
  const Ran ran = ctest("-R die.hang --timeout 3 --output-on-failure");
  EXPECT_TRUE(contains(ran.out, "Timeout"));
  EXPECT_TRUE(contains(ran.out, "is still running; to run it again: RC_PARAMS="));
}

TEST_F(UnderCTest, NoVariableOfGoogleTestLetsATestPassWithoutRunning) {
  ctest("-N");
  write("flags", "--gtest_list_tests\n");
  for (const std::string variables :
       {"GTEST_REPEAT=0", "GTEST_REPEAT=-1", "GTEST_TOTAL_SHARDS=3 GTEST_SHARD_INDEX=2",
        "GTEST_COLOR=yes", "GTEST_BRIEF=1", "GTEST_FILTER=none", "TESTBRIDGE_TEST_ONLY=none",
        "GTEST_LIST_TESTS=1", "GTEST_FLAGFILE=flags", "GTEST_FAIL_FAST=1",
        "GTEST_THROW_ON_FAILURE=1", "GTEST_BREAK_ON_FAILURE=1", "GTEST_CATCH_EXCEPTIONS=0",
        "GTEST_SHUFFLE=1", "GTEST_ALSO_RUN_DISABLED_TESTS=1"}) {
    const std::string shown =
        run(variables + " ctest -R 'bad.early|good.(holds|skipped)|Loose.(Skips|Asserts|Exits)'")
            .out;
    EXPECT_TRUE(contains(shown, "3 tests failed out of 6")) << variables;
    EXPECT_TRUE(contains(shown, "good.skipped (Skipped)")) << variables;
    EXPECT_TRUE(contains(shown, "Loose.Skips (Skipped)")) << variables;
  }
  EXPECT_TRUE(is_refused("fixture --gtest_repeat=0", "would run no test"));
  EXPECT_EQ(run("fixture ctest-run --gtest_filter=good.holds --gtest_list_tests").status, 2);
  EXPECT_TRUE(contains(ctest("-N -R ByThisName").out, "Total Tests: 1"));
}

TEST_F(UnderCTest, EveryTestHasATimeOutThatUsersCanChange) {
  const Json tests = ctest("--show-only=json-v1").json()["tests"];
  EXPECT_GT(tests.size(), 50U);
  for (const Json& test : tests)
    EXPECT_TRUE(contains(test.dump(), R"({"name":"TIMEOUT","value":600.0})"));
  EXPECT_TRUE(contains(run("LEMMACHECK_TEST_TIMEOUT=1 ctest -R die.hang").out, "Timeout"));
}

TEST_F(UnderCTest, AFilterSelectsClaimsByIdAndMustMatch) {
  EXPECT_TRUE(
      contains(run("fixture --gtest_filter='good.*_refuted' --gtest_repeat=2 --gtest_shuffle").out,
               "[  PASSED  ] 2 tests"));
  const Ran ran = run("fixture --gtest_filter=good.hold");
  EXPECT_EQ(ran.status, 2);
  EXPECT_TRUE(contains(ran.err, "did you mean good.holds?"));
}

// This declaration is one line long. Of a longer one, GCC names the last line.
TEST_F(UnderCTest, AReportPointsAtTheLineThatDeclaresAClaim) {
  run("fixture --gtest_filter=trap.throws --gtest_output=json:report.json");
  const Json test = Json::parse(read("report.json")).at("testsuites").at(0).at("testsuite").at(0);
  const Ran found = run(R"(grep -n 'Claim throws{' "$SOURCE/ctest/suite/fixture/claims.cpp")");
  EXPECT_TRUE(contains(test.at("file"), "ctest/suite/fixture/claims.cpp"));
  EXPECT_EQ(test.at("line"), std::stoi(found.out));
}

TEST_F(UnderCTest, RcParamsWorkAsInRapidCheck) {
  const Ran ran = run("RC_PARAMS='seed=7 max_success=12' fixture check good.holds --json");
  EXPECT_EQ(ran.json()["seed"], "7");
  EXPECT_EQ(ran.claim()["cases"], 12);
  EXPECT_TRUE(contains(ctest("-R good.holds -V", "max_success=12").out, "cases    12"));
  const Json unshrunk = run("RC_PARAMS=noshrink=1 fixture check bad.early --json").claim();
  EXPECT_EQ(unshrunk["verdict"], "refuted");
  EXPECT_FALSE(unshrunk["failure"].contains("shrinking"));
  EXPECT_TRUE(fails_with("RC_PARAMS=max_discard_ratio=0 fixture check good.holds", "gave up"));
  EXPECT_EQ(run("RC_PARAMS='verbose_progress=1 max_success=3' fixture check good.long").err, "...");
  EXPECT_TRUE(
      contains(run("RC_PARAMS=max_size=0 fixture check print.generators --cases 1").err, "()\n"));
}

TEST_F(UnderCTest, RcParamsThatWouldBeMisreadFailTheTest) {
  for (const auto& [params, cause] : std::vector<std::pair<std::string, std::string>>{
           {"max_success=0", "max_success must be"},
           {"max_success=1e6", "not \"1e6\""},
           {"seed=0x10", "seed must be"},
           {"max_sucess=5", "unknown key \"max_sucess\""},
           {"max_size=101", "from 0 to 100"},
           {"seed=1 seed=2", "given twice"},
           {"seed", "key=value"},
           {"reproduce=B8_________B", "reproduce is not"},  // an id of 2^52 − 1 bytes
           {"reproduce=nonsense", "reproduce is not"}}) {
    const Ran ran = ctest("-R 'good.holds|Plain.First' --output-on-failure", params);
    EXPECT_TRUE(contains(ran.out, "2 tests failed out of 2")) << params;
    EXPECT_TRUE(contains(ran.out, cause));
  }
}

TEST_F(UnderCTest, ReproduceLetsNothingPassWithoutRunning) {
  const std::string printed = run("fixture --gtest_filter=Plain.First").err;
  const std::size_t start = printed.find("reproduce=");
  const std::string params = printed.substr(start, printed.find('"', start) - start);
  const Ran ran = ctest("-R 'Plain|bad.early' --output-on-failure", params);
  EXPECT_TRUE(contains(ran.out, "3 tests failed out of 3"));
  EXPECT_TRUE(contains(ran.out, "Falsifiable after 1 tests"));
  EXPECT_TRUE(contains(run("RC_PARAMS=" + params + " fixture --gtest_filter='Plain.*'").err,
                       "add --gtest_filter=Plain.First"));
}

}  // namespace
}  // namespace lemmacheck::test
