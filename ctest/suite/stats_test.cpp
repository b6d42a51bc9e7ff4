#include <fmt/format.h>

#include "ctest/suite/shell.hpp"

namespace lemmacheck::test {
namespace {

using Stats = Shell;

TEST_F(Stats, CountEachCaseOnceForAnyNumberOfJobs) {
  const Ran ran = run("fixture check cover.met --stats --json");
  const Json classes = ran.claim()["classes"];
  EXPECT_EQ(classes["parity: even"].get<int>() + classes["parity: \\x1B[2Jodd"].get<int>(), 1000);
  EXPECT_EQ(classes["small"], classes["n: 0"]);
  EXPECT_EQ(run("fixture check cover.met --stats --json --jobs 3").out, ran.out);
}

TEST_F(Stats, ShowSharesRequirementsAndDiscards) {
  const Ran ran =
      run("fixture check good.listed good.search_refuted cover.never cover.saturating --stats");
  EXPECT_TRUE(contains(ran.out, "good.listed: 48 cases, 7 discarded (13% of draws)"));
  EXPECT_EQ(line_after(ran.out, "a "), "0 (2%)  1 (4%)  2 (6%)  3-4 (15%)  5-8 (54%)  9-16 (19%)");
  EXPECT_EQ(line_after(ran.out, "saturations"), "2 (100%)  any (100%, needs 100%)");
  EXPECT_TRUE(contains(ran.out, "negative (0%, needs 3%)"));
  EXPECT_TRUE(contains(ran.out, "stopped at a failure"));
  EXPECT_EQ(ran.out.find('\x1b'), std::string::npos);
}

TEST_F(Stats, AMissedClassIsAnError) {
  for (const char* id : {"cover.too_rare", "cover.never", "cover.listed"}) {
    const Ran ran = run(fmt::format("fixture check {} --json", id));
    EXPECT_EQ(ran.status, 1) << id;
    EXPECT_EQ(ran.claim()["verdict"], "error");
    EXPECT_TRUE(contains(ran.err, "are in the class"));
  }
  EXPECT_TRUE(fails_with("fixture --gtest_filter=cover.never", "are in the class"));
}

TEST_F(Stats, AClassAtItsShareIsMetOnEverySeed) {
  EXPECT_EQ(run("for s in $(seq 20); do fixture check cover.met --seed $s || exit; done").status,
            0);
  EXPECT_EQ(run("fixture check 'cover.saturating*'").status, 0);
}

TEST_F(Stats, AShortOrSmallRunMissesNoClass) {
  EXPECT_EQ(run("fixture check cover.never --cases 999").status, 0);
  EXPECT_EQ(run("RC_PARAMS=max_size=99 fixture check cover.never").status, 0);
  EXPECT_TRUE(fails_with("fixture check cover.never --cases 1000", "are in the class"));
}

TEST_F(Stats, ShardsLeaveClassesToTheMergedRun) {
  const std::string check = "fixture check 'cover.*' --json --stats";
  EXPECT_EQ(run(fmt::format("{0} --shard 1/2 >1 && {0} --shard 2/2 >2", check)).status, 0);
  const Ran merged = run("fixture merge 1 2 --json");
  EXPECT_EQ(merged.status, 1);
  EXPECT_TRUE(contains(merged.out, "are in the class"));
  EXPECT_EQ(merged.out, run(check).out);
  run("fixture check 'cover.*' --json --shard 2/2 >2");
  EXPECT_TRUE(is_refused("fixture merge 1 2", "--stats"));
}

}  // namespace
}  // namespace lemmacheck::test
