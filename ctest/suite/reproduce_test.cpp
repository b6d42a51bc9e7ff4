// Seeds, the commands that a failure prints, and saved cases.

#include <fmt/format.h>

#include "ctest/suite/shell.hpp"

namespace lemmacheck::test {
namespace {

class Reproduce : public Shell {
 protected:
  static std::string case_file(const std::string& claim, const std::string& values,
                               int version = 1) {
    return fmt::format(R"({{"format": "lemmacheck-case/{}", "claim": "{}", "case": {}}})", version,
                       claim, values);
  }
};

TEST_F(Reproduce, ALateFailureByPastingItsCommands) {
  Ran found;
  int number = 0;
  for (int seed = 1; number <= 1000; ++seed) {
    found = run(fmt::format(
        "rm -rf failures; fixture check bad.late --cases 1000000 --jobs 2 --seed {}", seed));
    number = std::stoi(line_after(found.out, "found    case"));
  }
  const std::string failure =
      "Eq. 9, position 5, layer 2, block argument[2], coordinate 2: expected 1/3, actual -7/4";
  EXPECT_TRUE(contains(found.out, failure));

  const Ran replayed = run(line_after(found.out, "replay"));
  EXPECT_EQ(replayed.status, 1);
  EXPECT_TRUE(contains(replayed.out, failure));

  const Ran rerun = run(line_after(found.out, "rerun"));
  EXPECT_NE(rerun.status, 0);
  EXPECT_TRUE(contains(rerun.out, failure));
  EXPECT_EQ(line_after(rerun.out, "found"), line_after(found.out, "found"));
}

TEST_F(Reproduce, ASavedFailureByTheSearchThatFoundIt) {
  const std::string first =
      output_of("RC_PARAMS='seed=3 max_size=90' fixture check bad.late --cases 1000000", 1);
  const std::string later = output_of("RC_PARAMS=seed=7 fixture --gtest_filter=bad.late", 1);
  EXPECT_TRUE(contains(line_after(later, "found"), "a saved case"));
  const std::string rerun = line_after(later, "rerun");
  EXPECT_TRUE(contains(rerun, "seed=3 "));
  EXPECT_EQ(rerun, line_after(first, "rerun"));
  EXPECT_EQ(line_after(run(rerun).out, "found"), line_after(first, "found"));
}

TEST_F(Reproduce, OneFileForACaseWhicheverSeedFindsIt) {
  for (const std::string seed : {"1", "2"})
    EXPECT_TRUE(fails_with("fixture check bad.early --no-saved --seed " + seed, "50 < 50"));
  EXPECT_EQ(output_of("ls failures | wc -l"), "1\n");
}

TEST_F(Reproduce, NamesNoSeedForACaseThatStatesNone) {
  write("failures/a.json", case_file("bad.early", R"({"n": 50})"));
  const std::string shown = output_of("fixture check bad.early --seed 7", 1);
  EXPECT_TRUE(contains(line_after(shown, "ignore"), "--no-saved"));
  EXPECT_FALSE(contains(shown, "rerun"));
}

TEST_F(Reproduce, TheSameResultWithAnyJobsFilterOrOrder) {
  const auto results = [&](const std::string& arguments) {
    return run("rm -rf failures; fixture check --json --seed 9 --cases 20000 " + arguments)
        .json()["claims"];
  };
  const Json alone = results("good.holds good.listed good.rare_refuted bad.late die.crash");
  EXPECT_EQ(results("die.crash bad.late good.rare_refuted good.listed good.holds --jobs 3"), alone);
  EXPECT_EQ(results("bad.late")[0], alone[3]);
  EXPECT_NE(output_of("fixture check print.number --seed 1 2>&1 >/dev/null"),
            output_of("fixture check print.number --seed 2 2>&1 >/dev/null"));
}

TEST_F(Reproduce, ARandomSeedFromItsReport) {
  const Ran first = run("fixture check print.number --seed random --json --cases 5");
  const std::string seed = first.json()["seed"];
  EXPECT_TRUE(contains(
      first.err, output_of("fixture check print.number --cases 5 2>&1 >/dev/null --seed " + seed)));
  EXPECT_NE(run("fixture check print.number --seed random --json --cases 5").json()["seed"], seed);
}

TEST_F(Reproduce, ASavedFailureFirstAndAPinnedOneForGood) {
  run("fixture check bad.late --cases 1000000");
  const auto first_case = [&] { return run("fixture check bad.late --cases 1 --json").claim(); };
  EXPECT_EQ(first_case()["verdict"], "refuted");
  EXPECT_EQ(first_case()["failure"]["case"], 0);
  run("mv failures pinned");
  EXPECT_EQ(first_case()["verdict"], "refuted");
  run("rm -r pinned");
  EXPECT_EQ(first_case()["verdict"], "holds");
}

TEST_F(Reproduce, ButASavedCaseNeverWinsASearch) {
  for (const char* folder : {"failures", "pinned"}) {
    write(fmt::format("{}/a.json", folder), case_file("bad.unfound_refuted", R"({"n": 101})"));
    const Ran ran = run("fixture check bad.unfound_refuted --json");
    EXPECT_EQ(ran.status, 1);
    EXPECT_EQ(ran.claim()["verdict"], "holds");
  }
}

TEST_F(Reproduce, APinnedCaseThatHasStoppedTestingAnythingIsAnError) {
  write("pinned/a.json", case_file("good.search_refuted", R"({"n": 1})"));
  write("pinned/b.json", case_file("good.holds", R"({"n": 1})"));
  EXPECT_TRUE(contains(run("fixture check good.search_refuted").out, "no longer a counterexample"));
  EXPECT_TRUE(contains(run("fixture check good.holds").out, "outside the claim's preconditions"));
}

TEST_F(Reproduce, APinnedCaseThatCannotBeShownIsNoCrash) {
  write("pinned/a.json", case_file("trap.unprintable", R"({"row": -1})"));
  const Ran ran = run("fixture check trap.unprintable");
  EXPECT_EQ(ran.status, 1);
  EXPECT_TRUE(
      contains(ran.out, "cannot show \"row\" in a case of trap.unprintable: no such row -1"));
}

TEST_F(Reproduce, AStaleCaseInTheBuildFolderIsOnlyAWarning) {
  write("failures/a.json", case_file("good.renamed", "{}"));
  write("failures/b.json", case_file("good.holds", R"({"n": 1})"));
  const Ran ran = run("fixture check good.holds && ls failures/a.json failures/b.json");
  EXPECT_EQ(ran.status, 0);
  EXPECT_TRUE(contains(ran.err, "unknown claim"));
  EXPECT_TRUE(contains(ran.err, "outside the preconditions"));
}

TEST_F(Reproduce, ReplayTellsPassingFromFailingFromBadFiles) {
  const auto replay = [&](const std::string& text) {
    write("case.json", text);
    return "fixture replay case.json";
  };
  EXPECT_EQ(run(replay(case_file("bad.early", R"({"n": 49})"))).status, 0);
  const Json refuted = run("fixture check --json good.search_refuted").claim();
  EXPECT_TRUE(fails_with(replay(refuted["counterexample"].dump()), "50 < 50"));
  EXPECT_TRUE(is_refused(replay(case_file("bad.early", R"({"n": 5})").substr(0, 40)),
                         "case.json: line 1: the JSON is cut short"));
  EXPECT_TRUE(is_refused(replay(case_file("bad.early", "{}", 2)), "newer format"));
  EXPECT_TRUE(is_refused(replay(case_file("bad.erly", "{}")), "did you mean bad.early?"));
  EXPECT_TRUE(
      is_refused(replay(case_file("bad.early", R"({"n": 101})")), "outside the preconditions"));
  EXPECT_TRUE(is_refused(replay(case_file("bad.early", R"({"n": "x"})")), "expected an integer"));
  EXPECT_TRUE(is_refused(replay(case_file("bad.dependent", R"({"arithmetic": "exact", "x": "1"})")),
                         "outside the preconditions"));
  EXPECT_TRUE(is_refused("fixture replay missing.json", "missing.json: cannot open"));
}

TEST_F(Reproduce, ABrokenFileIsReportedAndNeverTouched) {
  const std::string name =
      line_after(run("fixture check good.search_refuted >/dev/null; ls cases/*").out, "cases/");
  write("cases/" + name, "{");
  run("fixture check good.search_refuted");
  EXPECT_EQ(read("cases/" + name), "{");
  write("failures/cut.json", "{");
  EXPECT_TRUE(is_refused("fixture check bad.early", "cut.json: line 1: the JSON is cut short"));
  EXPECT_EQ(read("failures/cut.json"), "{");
}

}  // namespace
}  // namespace lemmacheck::test
