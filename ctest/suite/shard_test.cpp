#include <fmt/format.h>

#include "ctest/suite/shell.hpp"

namespace lemmacheck::test {
namespace {

using Shards = Shell;

const std::string mixed =
    "fixture check 'good.*' bad.late bad.unfound_refuted die.crash trap.mostly_discards --cases "
    "3000 --json";

TEST_F(Shards, DivideTheCasesOfOneRunWithoutOverlap) {
  const std::string cases = "fixture check print.number --cases 100 2>&1 >/dev/null";
  const Ran whole = run(cases + " | sort");
  EXPECT_EQ(std::ranges::count(whole.out, '\n'), 100);
  EXPECT_EQ(
      run(fmt::format("for i in 1 2 3; do {} --shard $i/3 --jobs $i; done | sort", cases)).out,
      whole.out);
}

TEST_F(Shards, MergeIntoTheResultsOfTheSingleRun) {
  const Ran single = run("export RC_PARAMS=max_discard_ratio=2; " + mixed);
  run(
      fmt::format("export RC_PARAMS=max_discard_ratio=2; for i in 1 2 3; do {} "
                  "--shard $i/3 >$i.json; done",
                  mixed));
  const Ran merged = run("fixture merge 3.json 1.json 2.json --json");
  EXPECT_EQ(merged.out, single.out);
  EXPECT_EQ(merged.status, 1);
  EXPECT_TRUE(contains(merged.out, "crashed with signal 6"));
}

TEST_F(Shards, ThatMeetNoCounterexampleAreInconclusive) {
  const Ran ran = run("fixture check bad.unfound_refuted --shard 1/2 --json");
  EXPECT_EQ(ran.status, 0);
  EXPECT_EQ(ran.claim()["verdict"], "inconclusive");
  EXPECT_EQ(run("fixture check good.holds --cases 1 --shard 2/2 --json").claim()["verdict"],
            "inconclusive");
}

TEST_F(Shards, ThatAreMissingRepeatedOrMismatchedAreNamed) {
  run("c='fixture check --json'; $c good.holds --shard 1/2 >1; $c good.holds --shard 2/2 >2;"
      "$c good.holds --shard 2/2 --seed 7 >seed; $c good.holds --shard 2/3 >count; $c good.listed "
      "--shard 2/2 >claims;"
      "$c good.holds --shard 2/2 --cases 5 >fewer; $c good.holds >whole; head -c 99 2 >cut");
  EXPECT_EQ(run("fixture merge 1 2").status, 0);
  EXPECT_TRUE(is_refused("fixture merge 1", "shard 2/2 is missing"));
  EXPECT_TRUE(is_refused("fixture merge 1 2 2", "shard 2/2 is repeated"));
  EXPECT_TRUE(is_refused("fixture merge 1 seed", "its seed is 7, not 42"));
  EXPECT_TRUE(is_refused("fixture merge 1 count", "one of 3 shards"));
  EXPECT_TRUE(is_refused("fixture merge 1 claims", "its claims differ"));
  EXPECT_TRUE(is_refused("fixture merge 1 fewer", "--cases"));
  EXPECT_TRUE(is_refused("fixture merge 1 whole", "not run with --shard"));
  EXPECT_TRUE(is_refused("fixture merge 1 cut", "cut short"));
}

TEST_F(Shards, RunUnderGnuParallel) {
  if (run("parallel --version | grep GNU").status != 0)
    GTEST_SKIP() << "GNU parallel is not installed";
  const std::string check = "lemmacheck check 'gate.line_3*' --cases 200 --json";
  const Ran merged =
      run(fmt::format(R"(HOME=$PWD parallel "{} --shard {{}}/4 > shard-{{}}.json" ::: 1 2 3 4 && )"
                      "lemmacheck merge shard-*.json --json",
                      check));
  EXPECT_EQ(merged.status, 0) << merged.err;
  EXPECT_EQ(merged.out, run(check).out);
}

TEST_F(Shards, TimeNeverStarvesAClaim) {
  const Ran ran = run("fixture check 'good.*' --time 1ms --jobs 2 --json");
  EXPECT_EQ(ran.status, 0) << ran.err;
  EXPECT_EQ(run("fixture check good.holds --time 1h --cases 7 --json").claim()["cases"], 7);
  EXPECT_EQ(run("fixture check bad.late --time 1h --json").claim()["verdict"], "refuted");
}

}  // namespace
}  // namespace lemmacheck::test
