// No option is dropped in silence.

#include <fmt/format.h>

#include "ctest/suite/shell.hpp"

namespace lemmacheck::test {
namespace {

class Conflicts : public Shell {
 protected:
  // Whether the command runs, and says so much on standard error.
  testing::AssertionResult notes(const std::string& command, const std::string& note) const {
    const Ran ran = run(command);
    if (ran.status != 0) return testing::AssertionFailure() << command << ":\n" << ran.err;
    return contains(ran.err, note);
  }
};

TEST_F(Conflicts, NoOptionOfAnyCommandMayBeRepeated) {
  const std::vector<std::pair<std::string, std::vector<std::string>>> calls{
      {"list", {"--subject printed", "--paper a", "--json", "--markdown"}},
      {"check", {"--all", "--seed 1", "--cases 1", "--time 1s", "--jobs 1", "--timeout 1s"}},
      {"check", {"--long", "--no-saved", "--shard 1/2", "--stats"}},
      {"explain f", {"--seed 1"}},
      {"sweep c n", {"--values 1", "--cases 1"}},
      {"replay f", {"--timeout 1s"}},
      {"merge f", {"--all", "--json"}},
      {"report -o r", {"--output r", "--paper a"}},
      {"run g", {"--input 1", "--input-file f", "--model cot", "--engine fast", "--trace"}},
      {"run g", {"--precision 3", "--arithmetic exact", "--weights w", "--no-work-limit"}},
      {"prove g --weights w", {"--config c", "--time 1s", "--precision 3"}},
      {"forward w", {"--config c", "--arithmetic real", "--json"}},
      {"export g -o w", {"--precision 3", "--for transformer-lens"}},
      {"compare", {"--json"}}};
  for (const auto& [call, options] : calls) {
    for (const std::string& option : options) {
      EXPECT_TRUE(is_refused(fmt::format("fixture {0} {1} {1}", call, option),
                             option.substr(0, option.find(' ')) + " is given twice"));
    }
  }
  EXPECT_TRUE(is_refused("fixture check --seed 1 --seed=2", R"(as "1" and as "2")"));
  EXPECT_TRUE(is_refused("fixture list --json=false", "json"));
}

TEST_F(Conflicts, SweepHoldsEachValueOnce) {
  const std::string sweep = "fixture sweep sweep.islands n ";
  EXPECT_TRUE(is_refused(sweep + "--with n=3", "--with n=3 holds n, which is the field that is"));
  EXPECT_TRUE(is_refused(sweep + "--with x=1 --with x=30", "--with x=1 and --with x=30 both"));
  EXPECT_TRUE(contains(run("fixture sweep mine.field mine --with arithmetic=2").out, "mine = 7"));
}

TEST_F(Conflicts, AViewExcludesWhatItWouldIgnore) {
  for (const auto& [call, one, other] : std::vector<std::array<std::string, 3>>{
           {"check --all --json", "--all", "--json"},
           {"merge f --json --all", "--all", "--json"},
           {"list --markdown 'beta.*'", "--markdown", "PATTERN"},
           {"list --markdown --subject printed", "--markdown", "--subject"}}) {
    EXPECT_TRUE(is_refused("papers " + call, one));
    EXPECT_TRUE(is_refused("papers " + call, other));
  }
  EXPECT_TRUE(is_refused("papers explain beta.f1 --long", "--long"));
}

TEST_F(Conflicts, AnOptionMayNotContradictRcParams) {
  for (const std::string call :
       {"check", "explain beta.f1", "sweep beta.repair n", "report -o r.html"}) {
    EXPECT_TRUE(is_refused("RC_PARAMS=seed=7 papers " + call + " --seed 8",
                           "--seed 8 contradicts seed=7 in RC_PARAMS"));
    EXPECT_TRUE(is_refused("RC_PARAMS=max_success=7 papers " + call + " --cases 8",
                           "--cases 8 contradicts max_success=7 in RC_PARAMS"));
  }
  EXPECT_TRUE(is_refused("RC_PARAMS=seed=7 papers check --seed random", "contradicts seed=7"));
  EXPECT_TRUE(is_refused("RC_PARAMS='noshrink=1 verbose_shrinking=1' papers check",
                         "verbose_shrinking=1 shows the shrinking, so it excludes noshrink=1"));
  const Ran ran = run("RC_PARAMS=seed=7 fixture check good.holds --seed 7 --cases 8 --json");
  EXPECT_EQ((Json{ran.json()["seed"], ran.claim()["cases"]}), (Json{"7", 8}));
}

TEST_F(Conflicts, WhatHasNothingToActOnGetsANote) {
  for (const std::string option : {"--seed 1", "--cases 1", "--time 1ms"}) {
    const std::string note = option.substr(0, option.find(' ')) + " has no effect";
    EXPECT_TRUE(notes("fixture check good.listed " + option, note));
    EXPECT_TRUE(notes("FLAW=none papers explain alpha.extra " + option, note));
    const Ran with_a_sampled_claim = run("fixture check good.listed good.holds " + option);
    EXPECT_EQ(with_a_sampled_claim.status, 0);
    EXPECT_EQ(with_a_sampled_claim.err, "");
  }
  EXPECT_TRUE(notes("fixture sweep good.listed a --cases 1", "--cases has no effect"));

  write("case.json", R"({"format": "lemmacheck-case/1", "claim": "bad.early", "case": {"n": 1}})");
  run("fixture check good.holds --json >results.json");
  for (const std::string call : {"replay case.json", "report results.json -o r.html"})
    EXPECT_TRUE(notes("RC_PARAMS=seed=7 fixture " + call, "RC_PARAMS has no effect"));

  const std::string printed = run("fixture --gtest_filter=Plain.First").err;
  const std::size_t start = printed.find("reproduce=");
  const std::string params = printed.substr(start, printed.find('"', start) - start);
  EXPECT_TRUE(notes("RC_PARAMS=" + params + " fixture check good.holds", "run in full"));
}

TEST_F(Conflicts, GoogleTestsFlagsAreHeldToTheSameRule) {
  const std::string call = "fixture --gtest_filter=good.holds";
  EXPECT_TRUE(is_refused(call + " --gtest_filter=good.listed",
                         R"(--gtest_filter is given twice, as "good.holds" and as "good.listed")"));
  EXPECT_TRUE(is_refused("GTEST_FILTER=bad.early " + call,
                         "--gtest_filter=good.holds contradicts GTEST_FILTER=bad.early"));
  EXPECT_TRUE(is_refused(call + ":bad.erly", "no test matches \"bad.erly\""));
  EXPECT_TRUE(is_refused(call + " --gtest_random_seed=7", "needs --gtest_shuffle"));
  EXPECT_EQ(run("GTEST_SHUFFLE=1 " + call + "-none --gtest_shuffle --gtest_random_seed=7").status,
            0);
  EXPECT_TRUE(notes("GTEST_FILTER=none fixture ctest-run --gtest_filter=good.holds",
                    "GTEST_FILTER has no effect under CTest"));
}

TEST_F(Conflicts, CTestTakesOneTimeOut) {
  run("cp '" FIXTURE_CTEST_FOLDER "/CTestTestfile.cmake' .");
  for (const auto& [command, cause] : std::vector<std::pair<std::string, std::string>>{
           {"LEMMACHECK_TEST_TIMEOUT=9 ctest --timeout 8", "--timeout and LEMMACHECK_TEST_TIMEOUT"},
           {"LEMMACHECK_TEST_TIMEOUT=10m ctest", "must be a number of seconds"}}) {
    const Ran ran = run(command + " -R good.holds");
    EXPECT_NE(ran.status, 0) << command;
    EXPECT_TRUE(contains(ran.err, cause));
  }
}

}  // namespace
}  // namespace lemmacheck::test
