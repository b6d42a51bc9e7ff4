// No claim passes without being checked, and no failure is lost.

#include "ctest/suite/shell.hpp"

namespace lemmacheck::test {
namespace {

class Verdicts : public Shell {
 protected:
  Json outcome(const std::string& arguments, int status) const {
    const Ran ran = run("fixture check --json " + arguments);
    EXPECT_EQ(ran.status, status) << arguments << '\n' << ran.err;
    return ran.claim();
  }

  testing::AssertionResult is_error(const std::string& arguments, const std::string& reason) const {
    const Json claim = outcome(arguments, 1);
    if (claim["verdict"] != "error") return testing::AssertionFailure() << claim;
    return contains(claim["reason"], reason);
  }

  static int shrunk_n(const Json& claim) { return claim["counterexample"]["case"]["n"]; }
};

TEST_F(Verdicts, AreReportedInTheDocumentedFormat) {
  const Ran ran = run("fixture check --json good.search_refuted");
  EXPECT_EQ(ran.json()["format"], "lemmacheck-results/1");
  EXPECT_EQ(ran.json()["seed"], "42");
  const Json expected =
      Json::parse(R"({"id": "good.search_refuted", "refs": ["Lemma F.1"], "statement": "A fixture.",
    "subject": "printed", "expected": "refuted", "verdict": "refuted", "evidence": "sampled", "discarded": 0,
    "counterexample": {"format": "lemmacheck-case/1", "claim": "good.search_refuted", "case": {"n": 50}}})");
  for (const auto& [key, value] : expected.items()) EXPECT_EQ(ran.claim()[key], value) << key;
  EXPECT_FALSE(run("fixture list --json good.holds").claim().contains("verdict"));
}

TEST_F(Verdicts, CountCasesApartFromDiscards) {
  const Json sampled = outcome("good.holds", 0);
  EXPECT_EQ(sampled["cases"], 1000);
  EXPECT_GT(sampled["discarded"], 100);
  const Json listed = outcome("good.listed --cases 1", 0);  // which never cuts an enumeration short
  EXPECT_EQ((Json{listed["cases"], listed["discarded"], listed["domain_size"]}), (Json{48, 7, 55}));
}

TEST_F(Verdicts, ThatAreUnexpectedGiveStatusOne) {
  EXPECT_EQ(outcome("bad.early", 1)["verdict"], "refuted");
  EXPECT_EQ(outcome("bad.unfound_refuted", 1)["verdict"], "holds");
  EXPECT_EQ(outcome("good.skipped", 0)["verdict"], "skipped");
  EXPECT_TRUE(is_error("bad.elsewhere_refuted", "fails at Eq. 2, but should fail at Eq. 1"));
}

TEST_F(Verdicts, AreErrorsWhenNothingWasChecked) {
  EXPECT_TRUE(is_error("trap.gives_up", "gave up"));
  EXPECT_TRUE(is_error("trap.gives_up_refuted", "RC_PRE(n < 0)"));
  EXPECT_TRUE(is_error("trap.mostly_discards --cases 100", "gave up"));
  EXPECT_TRUE(is_error("trap.generator_succeeds", "belong in a body"));
  EXPECT_TRUE(
      is_error("trap.backwards_range", "cannot draw \"n\": there is no integer from 5 to 1"));
  EXPECT_TRUE(is_error("trap.no_cases", "no case ran"));
  EXPECT_TRUE(is_error("trap.empty_range", "Invalid range"));
}

TEST_F(Verdicts, AreErrorsAfterAnUnexpectedException) {
  EXPECT_TRUE(is_error("trap.throws", "no such row 0"));
  EXPECT_TRUE(is_error("trap.throws_refuted", "no such row 0"));
  EXPECT_TRUE(is_error("trap.draws_in_body", "not allowed in this context"));
}

TEST_F(Verdicts, ShortCircuitAndCatchGoogleTestAssertions) {
  EXPECT_EQ(outcome("good.short_circuit", 0)["verdict"], "holds");
  const Json expected = outcome("trap.gtest_expect", 1);
  EXPECT_EQ(expected["verdict"], "refuted");
  EXPECT_EQ(shrunk_n(expected), 50);
}

TEST_F(Verdicts, ShrinkOnTheSameFailureAndWithinABudget) {
  const auto stopped = [](const Json& claim) -> std::string {
    return claim["failure"]["shrinking"].value("stopped", "");
  };
  EXPECT_EQ(shrunk_n(outcome("trap.slips", 1)), 50);
  EXPECT_EQ(outcome("trap.cyclic_shrinker", 1)["failure"]["shrinking"]["steps"], 1);
  EXPECT_TRUE(contains(stopped(outcome("trap.endless_shrinker", 1)), "budget of 200"));
  EXPECT_TRUE(contains(stopped(outcome("trap.throwing_shrinker", 1)), "oops"));
  const Json crashed = outcome("trap.crash_while_shrinking", 1);
  EXPECT_EQ(shrunk_n(crashed), 55);
  EXPECT_TRUE(contains(stopped(crashed), "crashed"));
}

TEST_F(Verdicts, ShrinkForALimitedTimeAndSaySo) {
  const Ran ran = run("fixture check trap.slow_to_shrink --shrink-time 2s --timeout 1h --json");
  const Json claim = ran.claim();
  EXPECT_EQ(claim["verdict"], "refuted");
  EXPECT_EQ(shrunk_n(claim), 59);
  EXPECT_EQ(claim["failure"]["shrinking"]["stopped"],
            "its time of 2 s was spent, so the case may differ on another machine");
  EXPECT_TRUE(contains(ran.err, " s: 1 step, 2 smaller cases tried\n"));
}

TEST_F(Verdicts, AreInconclusiveOnlyIfTheSearchForACounterexampleWasCutShort) {
  EXPECT_EQ(outcome("bad.unfound_refuted --cases 999", 0)["verdict"], "inconclusive");
  EXPECT_EQ(outcome("bad.unfound_refuted --cases 1000", 1)["verdict"], "holds");
  EXPECT_EQ(outcome("good.search_refuted --cases 999", 0)["verdict"], "refuted");
  EXPECT_EQ(run("RC_PARAMS=max_size=9 fixture check bad.unfound_refuted --json").claim()["reason"],
            "no counterexample with max_size=9");
}

TEST_F(Verdicts, ShrinkAValueTogetherWithThoseDrawnFromIt) {
  for (const char* seed : {"1", "2", "3", "4", "5"}) {
    EXPECT_EQ(run(std::string("rm -rf failures; fixture check --json bad.dependent --seed ") + seed)
                  .claim()["counterexample"]["case"],
              Json::parse(R"({"arithmetic": "F_2", "x": "2"})"));
  }
}

TEST_F(Verdicts, SurviveACrashOrAHangAndNameItsCase) {
  const Ran ran =
      run("fixture check die.crash die.exit die.hang die.in_generator die.not_at_all --timeout 1s "
          "--json");
  const Json claims = ran.json()["claims"];
  EXPECT_EQ(ran.status, 1);
  EXPECT_TRUE(contains(claims[0]["reason"], "crashed with signal 6"));
  EXPECT_TRUE(contains(claims[1]["reason"], "exited with status 0"));
  EXPECT_TRUE(contains(claims[2]["reason"], "in a generator"));
  EXPECT_TRUE(contains(claims[3]["reason"], "timed out"));
  EXPECT_EQ((Json{shrunk_n(claims[0]), shrunk_n(claims[1]), shrunk_n(claims[3])}),
            (Json{42, 42, 42}));
  EXPECT_EQ(claims[4]["verdict"], "holds");
  EXPECT_TRUE(contains(ran.err, "max_success=" + claims[0]["failure"]["case"].dump() + '"'));
  EXPECT_TRUE(contains(run(line_after(ran.err, "replay")).out, "crashed with signal 6"));
}

TEST_F(Verdicts, AreKeptAfterCtrlC) {
  const Ran ran = run("fixture check good.holds die.interrupt die.not_at_all --json");
  EXPECT_EQ(ran.status, 130);
  EXPECT_EQ(ran.claim()["verdict"], "holds");
  EXPECT_EQ(shrunk_n(ran.json()["claims"][1]), 42);
  EXPECT_EQ(ran.json()["not_run"], 1);
  EXPECT_TRUE(contains(line_after(ran.err, "running"), "of seed 42"));
  EXPECT_TRUE(contains(line_after(ran.err, "rerun"), "ctest"));
  EXPECT_NE(run("ls failures/*").status, 0);  // being interrupted is no failure to try first
}

TEST_F(Verdicts, LeaveLongClaimsOutAndSaySo) {
  EXPECT_TRUE(contains(run("fixture check 'good.*'").out, "Left out: 1 long claim"));
  EXPECT_TRUE(contains(run("fixture check 'good.*' --long").out, "good.long"));
  EXPECT_EQ(outcome("good.long", 0)["verdict"], "holds");
  EXPECT_TRUE(is_refused("fixture check 'good.lon*'", "add --long"));
}

TEST_F(Verdicts, KeepUsersTextAndPrintingOutOfTheTerminalsHands) {
  const Ran ran = run("fixture check bad.text");
  EXPECT_EQ(ran.out.find('\x1b'), std::string::npos);
  EXPECT_TRUE(contains(ran.out, R"(<b>\x1b[2J & "quotes")"));
  EXPECT_TRUE(fails_with("fixture replay failures/*", "RC_ASSERT(name.empty())"));
  EXPECT_EQ(outcome("print.number --cases 3", 0)["cases"],
            3);  // a body's output does not spoil the JSON
}

}  // namespace
}  // namespace lemmacheck::test
