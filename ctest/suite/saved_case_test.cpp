// Whatever is saved replays, at a size that follows its formulas' graph.

#include <fmt/format.h>

#include "ctest/suite/shell.hpp"
#include "harness/detail/results.hpp"
#include "lib/number/real.hpp"

namespace lemmacheck::test {
namespace {

class SavedCases : public Shell {
 protected:
  void SetUp() override {
    if (!detail::without_flint().empty()) GTEST_SKIP() << detail::without_flint();
  }

  std::string replay_of(const Json& x, const std::optional<std::string>& parts = {}) const {
    Json file{{"format", "lemmacheck-case/1"}, {"claim", "saved.real"}, {"case", {{"x", x}}}};
    if (parts) file["parts"] = *parts;
    write("case.json", file.dump());
    return "fixture replay case.json";
  }

  // Each part is the square of the one before it, times `factor`.
  static std::string squarings(const std::string& first, const std::string& factor) {
    std::string text = first + " :t0";
    for (int k = 0; k < 200; ++k) text += fmt::format(" t{0} t{0} * {1} * :t{2}", k, factor, k + 1);
    return text;
  }
};

TEST_F(SavedCases, ReplayWithTheSameFailureAndStaySmall) {
  for (const std::string id : {"real", "vector", "fraction", "weights", "map", "wide_matrix"}) {
    const Ran found = run("rm -rf failures; fixture check --json saved." + id);
    ASSERT_EQ(found.claim()["verdict"], "refuted") << found.err;
    EXPECT_TRUE(fails_with(line_after(found.err, "replay"), found.claim()["failure"]["message"]));
    EXPECT_LT(output_of("cat failures/*").size(), 15'000U) << id;
  }
}

TEST_F(SavedCases, SurviveResultsMergingAndTheReport) {
  const std::string single = output_of("fixture check 'saved.*' --json --no-saved", 1);
  run("for i in 1 2; do fixture check 'saved.*' --json --shard $i/2 >$i.json; done; rm -r "
      "failures");
  EXPECT_EQ(output_of("fixture merge 1.json 2.json --json", 1), single);
  const std::string replayed = output_of("fixture replay failures/*", 1);
  EXPECT_EQ(run("fixture report 1.json 2.json -o r.html").status, 0);
  const Json results = Json::parse(single);
  for (const Json& claim : results["claims"]) {
    EXPECT_TRUE(contains(replayed, claim["failure"]["message"]));
    EXPECT_TRUE(contains(read("r.html"), claim["failure"]["message"]));
  }
}

TEST_F(SavedCases, AreNotWrittenPastALimitOfTheReader) {
  const Ran ran = run("fixture check unsaved.wide_alphabet --json");
  EXPECT_EQ(ran.claim()["verdict"], "refuted");
  EXPECT_TRUE(contains(ran.err, "is not saved: it could not be replayed"));
  EXPECT_TRUE(contains(ran.err, "2000 is past the limit of 1024"));
  EXPECT_FALSE(contains(ran.err, "  replay "));
}

TEST_F(SavedCases, NeverMakeTheirResultsUnreadable) {
  write("r.json",
        output_of("fixture check deep.value unsaved.wide_alphabet saved.vector --json", 1));
  const Ran ran = run("fixture report r.json -o r.html");
  ASSERT_EQ(ran.status, 0) << ran.err;
  EXPECT_TRUE(contains(read("r.html"), "<dt>deep</dt><dd><pre>deep</pre>"));
  EXPECT_TRUE(contains(read("r.html"), "expected 2, actual 2000"));
  EXPECT_TRUE(contains(read("r.html"), "&quot;claim&quot;:&quot;saved.vector&quot;"));
}

// Results put a case three levels deeper than its own file does.
TEST_F(SavedCases, AtTheLimitOfNestingFitInResults) {
  Json value = 1;
  for (std::size_t depth = 2; depth < detail::max_json_depth; ++depth) value = Json::array({value});
  const std::string file = detail::json_text(
      {{"format", "lemmacheck-case/1"}, {"claim", "bad.early"}, {"case", {{"n", value}}}});
  detail::Results results = detail::parse_results(output_of("fixture check bad.early --json", 1));
  results.claims.at(0).failed->record->file = file;
  EXPECT_EQ(detail::parse_results(results_text(results)).claims.at(0).failed->record->file, file);
}

TEST_F(SavedCases, MayNameTheirParts) {
  EXPECT_TRUE(fails_with(replay_of("1 2 + :t1 t1 t1 *"), "actual 9"));
  EXPECT_TRUE(fails_with(replay_of({{"$formula", "t2 t1 -"}}, "3 :t1 t1 t1 * :t2"), "actual 6"));
}

TEST_F(SavedCases, WithDamagedPartsAreRefused) {
  for (const auto& [text, cause] : {std::pair("1 :t1 2 :t1 t1", "is taken"),
                                    {"t1 :t1 t1", "\"t1\" is not a fraction"},
                                    {":t1", "expected a formula"},
                                    {"1 :t1", "expected a formula"},
                                    {"1 :pi pi", "the name of a part"}})
    EXPECT_TRUE(is_refused(replay_of({{"$formula", text}}), cause));
  EXPECT_TRUE(is_refused(replay_of({{"$formula", "t1"}}, "1 :t1 2"), "must end in its name"));
  EXPECT_TRUE(is_refused(replay_of({{"$formula", "t2"}}, "1 :t1"), "\"t2\" is not a fraction"));
}

TEST_F(SavedCases, CannotMakeTheirReaderComputeAHugeNumber) {
  for (const std::string& parts : {squarings("3", "1"), squarings("2 sqrt", "2 sqrt")}) {
    EXPECT_TRUE(is_refused(replay_of(parts + " t200"), "computes a fraction past the limit"));
    EXPECT_TRUE(is_refused(replay_of("1", parts), "computes a fraction past the limit"));
  }
  EXPECT_TRUE(is_refused(replay_of(std::string(2'000'001, '7')), "past the limit of 2000000"));
}

}  // namespace
}  // namespace lemmacheck::test
