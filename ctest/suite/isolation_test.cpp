// Code that crashes, hangs or leaves costs its own claim or test, and nothing else.

#include <fmt/format.h>

#include "ctest/suite/shell.hpp"

namespace lemmacheck::test {
namespace {

class Isolation : public Shell {
 protected:
  void save(const std::string& path, int n) const {
    write(path, Json{{"format", "lemmacheck-case/1"},
                     {"claim", "mine.field"},
                     {"case", {{"mine", n}, {"arithmetic", "F_2"}}}}
                    .dump());
  }

  Ran run_ctest(const std::string& variables, const std::string& arguments) const {
    return run("cp '" FIXTURE_CTEST_FOLDER "/CTestTestfile.cmake' . && " + variables + " ctest " +
               arguments);
  }

  static std::string verdicts_in(const Json& rows) {
    std::vector<std::string> verdicts;
    for (const Json& row : rows) verdicts.push_back(row.at("verdict"));
    return fmt::format("{}", fmt::join(verdicts, " "));
  }

  // The case 7 is saved, and the claims before and after its own must hold.
  void expect_one_error(const std::string& variables, const std::string& cause,
                        const std::string& options = "") const {
    const Ran ran = run(variables + " fixture check 'mine.*' --json " + options);
    ASSERT_EQ(ran.status, 1) << variables << '\n' << ran.err;
    const Json claims = ran.json()["claims"];
    EXPECT_EQ(verdicts_in(claims), "holds error holds") << variables;
    EXPECT_EQ(claims[1]["failure"]["case"], 0) << variables;
    EXPECT_TRUE(contains(claims[1]["reason"], cause)) << variables;
    EXPECT_TRUE(contains(line_after(ran.err, "forget"), "7.json")) << variables;
  }

  static constexpr std::array parts{"reader", "precision", "body", "writer", "printer"};
};

TEST_F(Isolation, ASavedCaseThatEndsItsProcessCostsItsOwnClaim) {
  for (const std::string folder : {"failures", "pinned"}) {
    save(folder + "/7.json", 7);
    for (const std::string part : parts) {
      expect_one_error("HOW=abort WHERE=" + part, "crashed with signal 6");
      expect_one_error("HOW=throw WHERE=" + part, "on purpose");
      for (const char* how : {"exit", "_exit", "quick_exit"})
        expect_one_error(fmt::format("HOW={} WHERE={}", how, part), "exited with status 0");
    }
    run("rm -r " + folder);
  }
}

TEST_F(Isolation, SoDoesOneThatHangs) {
  save("failures/7.json", 7);
  for (const std::string part : {"reader", "body", "printer"})
    expect_one_error("HOW=hang WHERE=" + part, "timed out", "--timeout 1s");
}

TEST_F(Isolation, SoDoesOneThatExhaustsMemory) {
  if (IS_SANITIZED) GTEST_SKIP() << "ASan cannot run under a limit on the address space";
  save("failures/7.json", 7);
  for (const std::string part : parts) expect_one_error("HOW=memory WHERE=" + part, "");
}

TEST_F(Isolation, AFailureNamesThePartThatFailed) {
  const auto reason = [&](const std::string& part) {
    return run("WHERE=" + part + " fixture check mine.field --json").claim()["reason"];
  };
  EXPECT_TRUE(contains(reason("printer"), "the values cannot be shown: crashed"));
  save("failures/7.json", 7);
  EXPECT_TRUE(contains(reason("printer"), "the values cannot be shown: crashed"));
  EXPECT_TRUE(contains(reason("reader"), "while the saved values were read"));
}

TEST_F(Isolation, ASavedCaseIsNotReadUnlessItsClaimRuns) {
  save("failures/7.json", 7);
  EXPECT_EQ(run("WHERE=reader fixture check mine.z_after").status, 0);
}

TEST_F(Isolation, APinnedCaseThatDoesNotFitCostsItsOwnClaim) {
  write("pinned/7.json",
        R"({"format": "lemmacheck-case/1", "claim": "mine.field", "case": {"yours": 7}})");
  expect_one_error("", "a pinned case does not fit the claim");
}

TEST_F(Isolation, ACaseThatCouldNotBeReadBackIsNotSaved) {
  EXPECT_TRUE(contains(run("fixture check deep.value").err, "the case of deep.value is not saved"));
  EXPECT_EQ(run("fixture check mine.z_after").status, 0);
}

TEST_F(Isolation, ReplayGoesOnToTheNextFile) {
  save("7.json", 7);
  save("8.json", 8);
  for (const std::string part : parts) {
    const Ran ran = run("WHERE=" + part + " fixture replay 7.json 8.json");
    EXPECT_EQ(ran.status, 1) << part;
    EXPECT_TRUE(contains(ran.out, "crashed with signal 6")) << part;
    EXPECT_TRUE(contains(ran.out, "8.json: mine.field passes")) << part;
  }
  write("stale.json", R"({"format": "lemmacheck-case/1", "claim": "mine.field", "case": {}})");
  const Ran ran = run("fixture replay stale.json 8.json");
  EXPECT_EQ(ran.status, 2);
  EXPECT_TRUE(contains(ran.out, "8.json: mine.field passes"));
}

TEST_F(Isolation, SweepGoesOnToTheNextValue) {
  const std::string sweep = " fixture sweep mine.field mine --values 6..8 --json";
  for (const std::string part : parts) {
    const Ran ran = run("WHERE=" + part + sweep);
    ASSERT_EQ(ran.status, 1) << part << '\n' << ran.err;
    EXPECT_EQ(verdicts_in(ran.json()["values"]), "holds error holds") << part;
  }
  EXPECT_EQ(verdicts_in(run("WHERE=reader HOW=hang" + sweep + " --timeout 1s").json()["values"]),
            "holds error holds");
  const Ran held = run("WHERE=reader fixture sweep mine.field arithmetic --values 2 --with mine=7");
  EXPECT_TRUE(contains(line_after(held.out, "error"), "crashed with signal 6"));
  EXPECT_TRUE(
      is_refused("WHERE=reader fixture sweep mine.field mine --values 7,few", "cannot be \"few\""));
}

TEST_F(Isolation, BothTestRunnersGoOnToTheNextClaim) {
  save("failures/7.json", 7);
  for (const std::string part : parts) {
    const Ran direct = run("WHERE=" + part + " fixture --gtest_filter='mine.*'");
    EXPECT_EQ(direct.status, 1) << part;
    EXPECT_TRUE(contains(direct.out, "[  PASSED  ] 2 tests")) << part;
    EXPECT_TRUE(contains(run_ctest("WHERE=" + part, "-R ^mine").out, "1 tests failed out of 3"));
  }
  EXPECT_TRUE(contains(
      run_ctest("WHERE=body HOW=hang", "-R mine.field --timeout 3 --output-on-failure").out,
      "a saved case is still running"));
}

TEST_F(Isolation, ADeathTestWorksInAClaim) {
  for (const std::string variables :
       {"", "GTEST_DEATH_TEST_STYLE=threadsafe", "GTEST_FILTER=none GTEST_REPEAT=0",
        "GTEST_LIST_TESTS=1 GTEST_TOTAL_SHARDS=3 GTEST_SHARD_INDEX=2"}) {
    const Json claims = run(variables +
                            " fixture check death.as_expected death.lives death.other_words "
                            "--no-saved --json")
                            .json()["claims"];
    ASSERT_EQ(verdicts_in(claims), "holds refuted refuted") << variables;
    EXPECT_EQ(claims[1]["counterexample"]["case"]["n"], 5);
    EXPECT_TRUE(contains(claims[1]["failure"]["message"], "failed to die"));
  }
  EXPECT_TRUE(contains(run("fixture replay failures/death.lives*").out, "failed to die"));
  EXPECT_TRUE(contains(run("fixture sweep death.lives n").out, "It first fails at n = 5"));
  EXPECT_EQ(run_ctest("", "-R death.as_expected --no-tests=error").status, 0);
  EXPECT_TRUE(contains(run_ctest("", "-R death.lives -V").out, "REFUTED"));
}

TEST_F(Isolation, ADeathTestThatCannotWorkIsAnError) {
  for (const std::string call : {"check death.threadsafe", "--gtest_filter=death.threadsafe"})
    EXPECT_TRUE(contains(run("fixture " + call).out, "error: a death test in a claim forks"));
  // `cat` ends only when every process that could write to it has gone.
  EXPECT_TRUE(contains(run("fixture check death.hangs --timeout 1s 3>&1 | cat").out, "timed out"));
}

TEST_F(Isolation, APlainTestThatExitsEarlyFails) {
  for (const std::string how : {"exit", "_exit", "quick_exit", "skip"}) {
    const Ran direct = run("HOW=" + how + " fixture --gtest_filter=Leaving.Early");
    EXPECT_EQ(direct.status, 1) << how;
    EXPECT_TRUE(contains(direct.err, "Leaving.Early FAILED: it exited early")) << how;
    EXPECT_TRUE(contains(run_ctest("HOW=" + how, "-R Leaving.Early").out, "(Failed)")) << how;
  }
  EXPECT_EQ(run("fixture --gtest_filter=Leaving.Early").status, 134);
  EXPECT_TRUE(fails_with("fixture --gtest_filter=Leaving.AfterAFailure", "Failure"));
  EXPECT_EQ(run("fixture --gtest_filter=Leaving.InADeathTest").status, 0);
  EXPECT_EQ(run_ctest("", "-R Leaving.InADeathTest --no-tests=error").status, 0);
}

TEST_F(Isolation, ASignalToTheTestRunnerReachesItsClaim) {
  const Ran ran =
      run("fixture --gtest_filter=die.hang 2>log & until grep -qs 'still running' log; do "
          "sleep 0.1; done; kill $!; wait $!");
  EXPECT_EQ(ran.status, 143);
  EXPECT_TRUE(contains(ran.out, "die.hang: interrupted"));
}

}  // namespace
}  // namespace lemmacheck::test
