// "Runs as weights" and "proved of this repair" come from what a run did.

#include "ctest/suite/shell.hpp"
#include "prove/smt/z3.hpp"

namespace lemmacheck::test {
namespace {

class Labels : public Shell {
 protected:
  Ran papers(const std::string& arguments) const { return run("LABELS=1 papers " + arguments); }
  Json execution_of(const std::string& id) const {
    return papers("check --json --jobs 2 " + id).claim()["execution"];
  }
};

TEST_F(Labels, NoticeEachKindOfMapInEachEngine) {
  for (const std::string engine : {"encoder", "fast", "reference", "looped", "coconut", "solver"}) {
    if (engine == "solver" && !detail::without_z3().empty()) continue;
    const Json claims = papers("check --json '" + engine + ".*'").json()["claims"];
    EXPECT_EQ(claims.size(), 7U);
    for (const Json& claim : claims) {
      // A formula of the position or the length alone never sees the input.
      const std::string kind = claim["id"].get<std::string>().substr(engine.size() + 1);
      const bool is_weights = kind == "weights" || kind == "positions" || kind == "scale";
      EXPECT_EQ(claim["verdict"], "holds") << claim;
      EXPECT_EQ(claim["execution"], is_weights ? "runs as weights" : "runs with a map") << claim;
    }
  }
}

TEST_F(Labels, AreOfTheCasesThatTheVerdictRestsOn) {
  EXPECT_EQ(execution_of("body.network"), "runs as weights");
  EXPECT_EQ(execution_of("body.unused_model"), "runs no model");
  EXPECT_EQ(execution_of("body.discarded_map"), "runs no model");
  EXPECT_EQ(execution_of("body.weights_refuted"), "runs as weights");
  EXPECT_FALSE(papers("list --json body.network").claim().contains("execution"));
}

TEST_F(Labels, AreTheSameAfterMergingShards) {
  const std::string check = "check 'body.*' 'encoder.*' --json";
  for (const char* shard : {"1", "2", "3", "4"})
    papers(check + " --shard " + shard + "/4 >" + shard + ".json");
  EXPECT_EQ(papers("merge 1.json 2.json 3.json 4.json --json").out, papers(check).out);
}

TEST_F(Labels, AreShownInTheTableAndTheReport) {
  papers("check encoder.key_map --json >r.json; papers report r.json -o r.html");
  EXPECT_TRUE(contains(read("r.html"), "Runs with a map."));
  EXPECT_TRUE(contains(run("COLUMNS=200 LABELS=1 papers check --all encoder.key_map").out,
                       "Runs with a map."));
  EXPECT_TRUE(contains(papers("explain beta.f1").out, "refuted; runs no model"));
}

TEST_F(Labels, AreLeftOutIfTheResultsHaveNone) {
  run("papers report \"$SOURCE\"/ctest/released/results.json -o r.html");
  EXPECT_TRUE(contains(read("r.html"), "Every claim"));
  EXPECT_FALSE(contains(read("r.html"), "Runs "));
}

TEST_F(Labels, NameTheRepairThatAProofOfThisRunIsOf) {
  if (!detail::without_z3().empty()) GTEST_SKIP() << detail::without_z3();
  const auto finding_in = [](const Ran& ran) {
    const Json findings = ran.json()["findings"];
    return *std::ranges::find(findings, "alpha.squares", [](const Json& f) { return f["id"]; });
  };
  const Json proved = finding_in(papers("check 'square.*' --json | tee r.json"));
  const Json label{{"repair", "Square all."},
                   {"claim", "square.solved"},
                   {"statement", "x² ≥ 0."},
                   {"domain", "all x"}};
  EXPECT_EQ(proved["proved"], Json::array({label}));
  EXPECT_FALSE(proved.contains("proved_by"));
  run("papers report r.json -o r.html");
  EXPECT_TRUE(contains(read("r.html"),
                       "Square all.</p>\n<ul><li>Proved of this repair: x² ≥ 0. Domain: all x."));

  EXPECT_FALSE(finding_in(papers("check square.sampled --json")).contains("proved"));
  EXPECT_FALSE(finding_in(papers("list --json")).contains("proved"));
  EXPECT_FALSE(contains(output_of("LABELS=1 papers list --markdown"), "Proved"));
  EXPECT_FALSE(contains(output_of("LABELS=false papers explain alpha.squares", 1), "Proved"));
}

}  // namespace
}  // namespace lemmacheck::test
