// With many claims and several jobs, `check` searches several claims at a time.

#include "ctest/suite/shell.hpp"

namespace lemmacheck::test {
namespace {

using ParallelClaims = Shell;
using ParallelProofs = ProvingShell;

// These hold, fail, crash, discard, miss a class and are skipped. None is long.
const std::string many =
    "fixture check good.holds good.listed good.skipped 'good.*_refuted' 'bad.*' 'cover.*' "
    "'trap.gives*' trap.mostly_discards 'trap.throws*' die.crash die.exit 'mine.*' "
    "--cases 300 --json";

TEST_F(ParallelClaims, GiveTheResultsOfOneJob) {
  for (const std::string options : {" --stats", " --shard 2/3"}) {
    const std::string alone = output_of("rm -rf failures; " + many + options, 1);
    ASSERT_GE(Json::parse(alone)["claims"].size(), 24U);
    for (const char* jobs : {" --jobs 2", " --jobs 7"})
      EXPECT_EQ(output_of("rm -rf failures; " + many + options + jobs, 1), alone)
          << options << jobs;
  }
}

Json claim_in(const Ran& ran, const std::string& id) {
  const Json results = ran.json();
  for (const Json& claim : results["claims"]) {
    if (claim["id"] == id) return claim;
  }
  throw std::out_of_range("the results lack " + id);
}

std::string case_of(const std::string& id, int n) {
  return Json{{"format", "lemmacheck-case/1"}, {"claim", id}, {"case", {{"n", n}}}}.dump();
}

TEST_F(ParallelClaims, AreNotSearchedIfASavedCaseStillFails) {
  write("failures/slow.json", case_of("trap.slow_to_shrink", 60));
  const Ran ran = run(many + " trap.slow_to_shrink --shrink-time 2s --jobs 2");
  EXPECT_EQ(claim_in(ran, "trap.slow_to_shrink")["failure"]["case"], 0);
  EXPECT_FALSE(contains(ran.err, "trap.slow_to_shrink: shrinking"));
}

TEST_F(ParallelClaims, DoNotWaitForAProgramThatABodyStarted) {
  const Ran ran = run(many + " die.in_a_program --timeout 1s --jobs 2; test ! -e awake");
  EXPECT_EQ(ran.status, 0);
  EXPECT_EQ(claim_in(ran, "die.in_a_program")["failure"]["kind"], "timeout");
}

// die.interrupt sends the signal. It comes after die.hang, so the two must run at the same time.
TEST_F(ParallelClaims, AreAllStoppedByOneSignal) {
  write("failures/passes.json", case_of("die.hang", 50));
  const Ran ran = run(many + " die.hang die.interrupt --jobs 2");
  EXPECT_GT(claim_in(ran, "die.hang")["failure"]["case"], 0);  // 0 would be the saved case
  EXPECT_EQ(ran.status, 130);
  const Json results = ran.json();
  EXPECT_GT(results["not_run"], 0);
  std::vector<std::string> interrupted;
  for (const Json& claim : results["claims"]) {
    if (claim.value("/failure/kind"_json_pointer, "") == "interrupted")
      interrupted.push_back(claim["id"]);
  }
  EXPECT_EQ(interrupted, (std::vector<std::string>{"die.hang", "die.interrupt"}));
}

TEST_F(ParallelClaims, RunOneAtATimeIfTheirWorkersCannotStart) {
  if (IS_SANITIZED) GTEST_SKIP() << "UBSan needs files of its own, and fails without them";
  // This leaves room for one pipe, so a supervisor can start, but its worker cannot.
  const std::string limited = "for f in {3..20}; do exec {f}>&-; done; ulimit -n 6; ";
  write("limited.sh", limited + many + " --no-saved --jobs 2");
  EXPECT_EQ(output_of("bash limited.sh", 1), output_of(many + " --no-saved", 1));
}

TEST_F(ParallelProofs, KeepTheirEvidence) {
  const std::string proofs = "fixture check 'true.*' 'false.*' --no-saved --json";
  const std::string alone = output_of(proofs, 1);
  ASSERT_GE(Json::parse(alone)["claims"].size(), 16U);
  EXPECT_TRUE(contains(alone, R"("evidence": "proved")"));
  EXPECT_EQ(output_of(proofs + " --jobs 2", 1), alone);
}

}  // namespace
}  // namespace lemmacheck::test
