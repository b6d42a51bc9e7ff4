// A verdict rests on what ran, and no result is lost.

#include <csignal>

#include "ctest/suite/shell.hpp"

namespace lemmacheck::test {
namespace {

using Earned = Shell;

TEST_F(Earned, ProvedNeedsASolver) {
  const Json claim = run("fixture check earn.label --json").claim();
  EXPECT_EQ((Json{claim["verdict"], claim["evidence"], claim["cases"]}),
            (Json{"holds", "exhaustive", 4}));
  const std::string row = run("COLUMNS=300 fixture check earn.label").out;
  EXPECT_TRUE(contains(row, "Runs no model. Note: it is declared proved, but a solver settled 0"));
}

TEST_F(Earned, ProvedIsAwardedToASolversClaims) {
  const Json claims =
      run("lemmacheck check B.8 --subject repaired --cases 1 --json").json()["claims"];
  const auto count = [&](const char* key, const char* value) {
    return std::ranges::count_if(claims, [&](const Json& c) { return c.value(key, "") == value; });
  };
  EXPECT_GT(count("evidence", "proved") + count("verdict", "skipped"), 0);
  EXPECT_EQ(count("declared", "proved"), 0);  // which is written only where it was not earned
}

TEST_F(Earned, ACounterexampleHasFailedAlone) {
  const Ran stale = run("fixture check earn.stale_refuted --json");
  EXPECT_GE(stale.claim()["counterexample"]["case"]["n"], 70);
  EXPECT_TRUE(contains(stale.claim()["failure"]["shrinking"]["stopped"], "keeps some state"));
  EXPECT_TRUE(fails_with("fixture replay cases/*", "RC_ASSERT(!has_failed)"));
  const Json worn = run("fixture check earn.worn_refuted --json").claim();
  EXPECT_EQ(worn["verdict"], "error");
  EXPECT_TRUE(contains(worn["reason"], "not when it was run again"));
}

TEST_F(Earned, ShrinkingKeepsToOneException) {
  const Json claim = run("fixture check earn.two_exceptions --json").claim();
  EXPECT_EQ(claim["counterexample"]["case"]["n"], 801);
  EXPECT_TRUE(contains(claim["reason"], "801 is too much"));
}

TEST_F(Earned, ARefutationShowsNothingIfItsControlFails) {
  EXPECT_EQ(run("fixture check earn.a_step_refuted --json").claim()["verdict"], "refuted");
  const Json claim = run("fixture check earn.a_step_refuted earn.control --json").claim();
  EXPECT_EQ(claim["verdict"], "error");
  EXPECT_TRUE(contains(claim["reason"], "its control earn.control did not hold"));
  EXPECT_TRUE(
      contains(run("fixture check earn.a_step_refuted earn.control | head -2").out, " error "));
}

TEST_F(Earned, AnErrorInAnyShardIsAnErrorOfTheWhole) {
  run("for i in 1 2; do fixture check earn.mixed_refuted --shard $i/2 --json > $i.json; done");
  const Ran ran = run("fixture merge 1.json 2.json --json");
  EXPECT_EQ(ran.status, 1);
  EXPECT_TRUE(contains(ran.claim()["reason"], "a late error"));
}

TEST_F(Earned, KeywordsShortCircuitHoweverTheyAreSpaced) {
  EXPECT_EQ(run("fixture check earn.keywords").status, 0);
}

TEST_F(Earned, WideIntegersAreNotCutShort) {
  const Ran ran = run("fixture --gtest_filter=Loose.WideIntegers");
  EXPECT_EQ(ran.status, 0) << ran.out;
}

TEST_F(Earned, TextCannotDisguiseALine) {
  const std::string shown = run("fixture check earn.disguised; fixture list earn.disguised").out;
  EXPECT_TRUE(contains(shown, R"(a\u202eb\u202c\u200bc earn.fake: holds)"));
  EXPECT_FALSE(contains(shown, "\xE2\x80"));
}

TEST_F(Earned, OwnTypesAreSavedPrintedAndReplayed) {
  EXPECT_EQ(
      run("fixture check earn.own_types --json").claim()["counterexample"]["case"],
      Json::parse(R"({"move": {"side": 1, "steps": [-1, 2], "cost": "1/3"}, "tape": [4, 5]})"));
  const Ran replayed = run("cat failures/* | fixture replay -");
  EXPECT_EQ(replayed.status, 1);
  EXPECT_TRUE(contains(replayed.out, "RC_ASSERT(move.cost == 0)"));
  EXPECT_EQ(line_after(replayed.out, "move"), "(side: 1, steps: (-1, 2), cost: 1/3)");
}

TEST_F(Earned, AnExpectInAOrdinaryPropertyShrinksToOneFailure) {
  const Ran ran = run("fixture --gtest_filter=Loose.Expects | grep -E 'Failure|actual'");
  EXPECT_TRUE(fits(ran.out, 2, 200));
  EXPECT_TRUE(contains(ran.out, "actual: 23 vs 23"));
  EXPECT_TRUE(contains(run("fixture --gtest_filter=Loose.ShrinksForEver").out,
                       "Shrinking stopped at its limit"));
}

TEST_F(Earned, RapidChecksAssertionsSpeakInAPlainTest) {
  const std::string shown = run("fixture --gtest_filter=Loose.Asserts:Loose.Fails").out;
  for (const char* part :
       {"unearned.cpp:", "RC_ASSERT(2 + 2 == 5)", "on purpose", "2 FAILED TESTS"})
    EXPECT_TRUE(contains(shown, part));
}

using Kept = Shell;

TEST_F(Kept, FromASuitesOwnOutput) {
  const Ran ran = run("START=noisily fixture check good.holds --json");
  EXPECT_EQ(ran.claim()["verdict"], "holds");
  EXPECT_TRUE(contains(ran.err, "a word from the stream"));
  EXPECT_TRUE(contains(ran.err, "a last word"));
}

TEST_F(Kept, FromADeclarationThatThrows) {
  EXPECT_TRUE(is_refused("START=ragged fixture check", "a declaration failed at start-up: "));
  EXPECT_TRUE(is_refused("START=oddly fixture list", "no std::exception"));
}

TEST_F(Kept, AfterASignalToTheWholeGroup) {
  for (const int signal : {SIGHUP, SIGTERM}) {
    const Ran ran = run("SIGNAL=" + std::to_string(signal) +
                        " setsid -w env --default-signal fixture check 'signal.*' --json");
    const Json claims = ran.json()["claims"];
    EXPECT_EQ(ran.status, 128 + signal);
    EXPECT_EQ((Json{claims[0]["verdict"], claims[1]["verdict"], claims[1]["reason"]}),
              (Json{"holds", "inconclusive", "interrupted"}));
    EXPECT_FALSE(contains(ran.err, "UNEXPECTED"));
  }
  EXPECT_EQ(run("SIGNAL=1 setsid -w nohup fixture check 'signal.*'").status, 0);
}

TEST_F(Kept, WhenWorkersCannotAllStart) {
  if (IS_SANITIZED) GTEST_SKIP() << "UBSan needs files of its own, and fails without them";
  const auto within = [&](const std::string& files) {
    return run("bash -c 'for f in {3..20}; do exec {f}>&-; done; ulimit -n " + files +
               "; fixture check good.holds --jobs 16 --json'");
  };
  EXPECT_EQ(within("8").out, run("fixture check good.holds --json").out);
  const Ran none = within("5");
  EXPECT_EQ(none.status, 2);
  EXPECT_EQ(none.json()["not_run"], 1);
  EXPECT_TRUE(contains(none.err, "Too many open files"));
}

TEST_F(Kept, WhenTheParentIgnoresItsChildren) {
  EXPECT_TRUE(contains(run("env --ignore-signal=CHLD fixture check die.crash").out, "signal 6"));
}

TEST_F(Kept, FailuresNameTheirFileAndCanBeForgotten) {
  const auto failing_case = [&](const std::string& options) {
    return run("fixture check bad.early --json " + options).claim()["failure"]["case"];
  };
  const Json found = failing_case("");
  const Ran again = run("fixture check bad.early");
  EXPECT_TRUE(contains(line_after(again.out, "found"), "a saved case, failures/bad.early-"));
  EXPECT_EQ(failing_case(""), 0);
  EXPECT_EQ(run(line_after(again.out, "ignore") + " --json").claim()["failure"]["case"], found);
  EXPECT_EQ(run(line_after(again.out, "forget")).status, 0);
  EXPECT_EQ(failing_case(""), found);
}

TEST_F(Kept, FilesAreNotLeftHalfWritten) {
  const std::string wide =
      "{ echo 'OUTPUT(y)'; seq -f 'INPUT(x%g)' 300; echo \"y = XOR($(seq -s, -f x%g 300))\"; } > "
      "g; mkdir out; ";
  EXPECT_TRUE(is_refused(wide + "ulimit -f 8; lemmacheck export g -o out/w", "File too large"));
  const Ran ran =
      run("lemmacheck export g -o out/w & until ls out | grep -q .; do :; done; kill $!; wait $!");
  EXPECT_EQ(run("ls out").out, ran.status == 0 ? "w\n" : "");
}

}  // namespace
}  // namespace lemmacheck::test
