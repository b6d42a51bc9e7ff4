// Files that a release wrote, in ctest/released, still open whole.

#include "ctest/suite/shell.hpp"
#include "lib/number/real.hpp"
#include "prove/smt/z3.hpp"

namespace lemmacheck::test {
namespace {

class Released : public Shell {
 protected:
  Released() { run("cp -r \"$SOURCE\"/ctest/released/* ."); }
  Json file(const std::string& name) const { return Json::parse(read(name)); }

  // For a format that is only written. Today's output may have further keys.
  void expect_as_released(const std::string& command, const std::string& name) const {
    const Json now = run("lemmacheck " + command + " --json").json().flatten();
    const Json then = file(name).flatten();
    for (const auto& [key, value] : then.items())
      EXPECT_EQ(now.value(key, Json("missing")), value) << name << key;
  }
};

// A pinned case that fails as its claim declares changes nothing. One that passes, crashes, takes
// too long or fails elsewhere is reported in place of the search, as case 0.
TEST_F(Released, CounterexamplesStillFail) {
  const Json cases = file("counterexamples.json");
  EXPECT_EQ(cases.size(), 94U);
  for (const Json& saved : cases) {
    write("pinned/case.json", saved.dump());
    const Ran ran =
        run("RC_PARAMS=noshrink=1 lemmacheck check --cases 1 --json " + saved["claim"].dump());
    const Json claim = ran.claim();
    EXPECT_EQ(ran.status, 0) << ran.err;
    if (claim["verdict"] == "skipped") continue;  // without Z3 or FLINT
    EXPECT_EQ(claim["expected"], "refuted") << saved["claim"];
    EXPECT_GT(claim["cases"], 0) << ran.err;
  }
}

// From 1/4 the network gives 1/2. The map goes on to 7/8, 49/128 and 27097/32768, and adds the
// last.
TEST_F(Released, ACaseWithAMapKeepsItsFormulas) {
  if (!detail::without_flint().empty()) GTEST_SKIP();
  EXPECT_TRUE(fails_with("fixture replay case-with-a-map.json", "expected 0, actual 43481/32768"));
}

TEST_F(Released, ACaseOfAProofKeepsItsWord) {
  if (!detail::without_z3().empty()) GTEST_SKIP() << detail::without_z3();
  const std::string shown = output_of("lengths replay case-with-a-word.json", 1);
  EXPECT_TRUE(contains(shown, "fetch: expected 0, actual 1/2"));
  EXPECT_TRUE(line_after(shown, "word").ends_with("0, 0, 1, 0)"));
  EXPECT_EQ(line_after(shown, "i "), "71");
}

TEST_F(Released, ClaimsKeepTheirIds) {
  const std::string listing = run("lemmacheck list --json").out;
  const Json ids = file("ids.json");
  EXPECT_EQ(ids.size(), 268U);
  for (const Json& id : ids)
    EXPECT_NE(listing.find("\"id\": " + id.dump()), std::string::npos) << id;
}

TEST_F(Released, ShardsMergeIntoTheReleasedResults) {
  EXPECT_EQ(run("lemmacheck merge shard-1.json shard-2.json --json").json(), file("results.json"));
  EXPECT_EQ(run("lemmacheck report results.json -o r.html").status, 0);
  EXPECT_TRUE(contains(read("r.html"), "expected 1, actual -1"));
}

TEST_F(Released, GraphGivesTheReleasedRunAndWeights) {
  expect_as_released("run graph.json --input 2,1,2", "run.json");
  EXPECT_EQ(run("lemmacheck export not.bench -o w && cmp w not.safetensors").status, 0);
}

TEST_F(Released, ComparisonKeepsItsRows) { expect_as_released("compare", "comparison.json"); }

TEST_F(Released, WeightsGiveTheReleasedLogits) {
  expect_as_released("forward not.safetensors --input 0", "forward.json");
}

TEST_F(Released, ExportForTransformerLensOpensWithOrWithoutItsConfig) {
  for (const std::string config : {"", " --config and-lens-config.json"}) {
    expect_as_released("run and.bench --input 11 --weights and-lens.safetensors" + config,
                       "and-lens-run.json");
    expect_as_released("prove and.bench --weights and-lens.safetensors" + config, "proved.json");
    if (!detail::without_flint().empty()) continue;
    expect_as_released("forward and-lens.safetensors --input 10 --arithmetic real" + config,
                       "and-lens-forward.json");
  }
  EXPECT_EQ(run("lemmacheck export and.bench --for transformer-lens -o w && "
                "cmp w and-lens.safetensors")
                .status,
            0);
}

TEST_F(Released, ProofsKeepTheirKeys) {
  write("same.bench", "INPUT(a)\nOUTPUT(a)\n");
  expect_as_released("prove same.bench --weights not.safetensors", "refuted.json");
  write("scaled.json", R"({"attn_scale": 1.5, "use_attn_scale": true})");
  const Json now =
      run("lemmacheck prove and.bench --weights and-lens.safetensors --config scaled.json --json")
          .json();
  Json then = file("unknown.json");
  then["reason"] = now.at("reason").get<std::string>();  // its words are for people
  EXPECT_EQ(now, then);
}

// The words of a message and the cases that a search draws may change. The verdicts may not.
TEST_F(Released, SweepKeepsItsKeysAndVerdicts) {
  const Json now = run("lemmacheck sweep gather.printed_head_refuted n --values 2..3 "
                       "--with arithmetic=F_16 --json")
                       .json()
                       .flatten();
  const Json released = file("sweep.json");
  const Json then = released.flatten();
  for (const auto& [key, value] : then.items()) {
    if (contains(key, "/case/")) continue;
    ASSERT_TRUE(now.contains(key)) << key;
    EXPECT_EQ(now[key].type(), value.type()) << key;
    if (key.ends_with("/message") || key.ends_with("/cases")) continue;
    EXPECT_EQ(now[key], value) << key;
  }
  write("case.json", released["first_failure"]["counterexample"].dump());
  EXPECT_TRUE(fails_with("lemmacheck replay case.json", ": expected "));
}

}  // namespace
}  // namespace lemmacheck::test
