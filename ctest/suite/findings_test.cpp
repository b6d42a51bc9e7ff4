// What the suite says about its papers is whole, fair, and the same as docs/findings.md.

#include <set>

#include "ctest/suite/shell.hpp"
#include "formats/files.hpp"
#include "lib/number/real.hpp"

namespace lemmacheck::test {
namespace {

using Findings = Shell;

TEST_F(Findings, PageIsUpToDate) {
  EXPECT_EQ(detail::read_file(SOURCE_FOLDER "/docs/findings.md"),
            run("lemmacheck list --markdown").out)
      << "build/lemmacheck list --markdown > docs/findings.md";
}

TEST_F(Findings, CoverEveryEquationOfXuAndSato) {
  std::set<std::string> covered{"Eq. 20", "Eq. 23", "Eq. 25", "Eq. 35", "Eq. 75"};  // definitions
  const Json listing = run("lemmacheck list --paper xu-sato --json").json();
  for (const Json& claim : listing["claims"]) {
    if (claim["subject"] != "library") covered.merge(claim["refs"].get<std::set<std::string>>());
  }
  for (int number = 13; number <= 79; ++number)
    EXPECT_TRUE(covered.contains("Eq. " + std::to_string(number))) << number;
}

TEST_F(Findings, EveryRefutationSaysWhereItFailsAndHasAControl) {
  const Json listing = run("lemmacheck list --json").json();
  for (const Json& claim : listing["claims"]) {
    if (claim["expected"] == "refuted" && claim.contains("paper")) {
      EXPECT_TRUE(claim.contains("fails_at") && claim.contains("control")) << claim["id"];
    }
  }
}

// Every graph and function in a case, however deep.
void expect_fair(const Json& value) {
  for (const auto& [key, least] : {std::pair{"alphabet", 2}, {"inputs", 1}, {"arity", 1}}) {
    if (value.is_object() && value.contains("alphabet") && value.contains(key)) {
      EXPECT_GE(value[key], least) << key;
    }
  }
  if (value.is_structured()) std::ranges::for_each(value, expect_fair);
}

TEST_F(Findings, CounterexamplesHaveTwoSymbolsAndAnInput) {
  const Json results = run("lemmacheck check '*_refuted' --jobs 2 --json").json();
  EXPECT_GT(results["claims"].size(), 90U);
  for (const Json& claim : results["claims"]) {
    SCOPED_TRACE(claim["id"]);
    if (claim.contains("paper") && claim["verdict"] != "skipped")
      expect_fair(claim.at("counterexample"));
  }
}

TEST_F(Findings, AreEachExplained) {
  if (!detail::without_flint().empty()) GTEST_SKIP();
  const Json listing = run("lemmacheck list --json").json();
  EXPECT_GT(listing["findings"].size(), 10U);
  for (const Json& finding : listing["findings"]) {
    const std::string text = output_of("lemmacheck explain --cases 100 " + finding["id"].dump());
    for (const char* part : {"\nThe printed step", "\nWhy it fails", "\nCounterexample", "\nRepair",
                             "\nEvidence for the repair"})
      EXPECT_TRUE(contains(text, part));
    EXPECT_EQ(contains(text, "  replay   "), !finding["shown_by"].empty()) << text;
  }
}

TEST_F(Findings, FitOneScreen) {
  const std::string text = output_of("lemmacheck check --cases 1 --jobs 2");
  const std::string overview = text.substr(0, text.find("\n\n", text.find("\nMore: ")));
  EXPECT_TRUE(fits(overview, 60, 100));
  EXPECT_TRUE(contains(overview, "xu-sato.thoughts"));
}

TEST_F(Findings, OfOnePaperMakeAPageWithDrawings) {
  if (!detail::without_flint().empty()) GTEST_SKIP();
  run("lemmacheck check reach.printed_threshold_refuted 'automaton.*_refuted' 'gate.line*' --json "
      ">r.json");
  for (const auto& [paper, label] : {std::pair("zhu", ">root<"), {"merrill", ">q0<"}}) {
    EXPECT_EQ(run(std::string("lemmacheck report r.json -o r.html --paper ") + paper).status, 0);
    EXPECT_TRUE(contains(read("r.html"), label));
    EXPECT_FALSE(contains(read("r.html"), "Sato"));
    EXPECT_FALSE(contains(read("r.html"), "Lemma B.8"));
  }
}

TEST_F(Findings, OfTheShortPapersUseOnlyThePublicInterface) {
  for (const std::string paper : {"merrill", "sanford", "zhu"})
    EXPECT_FALSE(contains(output_of("cat \"$SOURCE\"/properties/" + paper + "/*"), "detail"));
}

TEST_F(Findings, AreFreeOfOurPrivateWords) {
  const Json listing = run("lemmacheck list --json").json();
  std::string text = listing["findings"].dump() + listing["papers"].dump();
  for (const Json& claim : listing["claims"]) {
    if (claim.contains("paper")) text += claim["statement"].get<std::string>();
  }
  for (const char* word : {" block", "distortion", "waiting", "ayer 5", " slot", "steps apart"})
    EXPECT_EQ(text.find(word), std::string::npos) << word;
  EXPECT_FALSE(contains(output_of("lemmacheck explain xu-sato.flags --cases 1"), "distortion"));
}

// The paper's text tells which parts are C++ maps. The run must agree with it.
TEST_F(Findings, OfXuAndSatoRunNoMap) {
  const Json results =
      Json::parse(output_of("lemmacheck check --paper xu-sato --cases 2 --jobs 2 --json"));
  EXPECT_GT(results["claims"].size(), 100U);
  for (const Json& claim : results["claims"])
    EXPECT_NE(claim.value("execution", ""), "runs with a map") << claim["id"];
}

TEST_F(Findings, OpenWithTheThreeLemmas) {
  const std::string text = run("lemmacheck check --paper xu-sato --cases 20 --jobs 2").out;
  EXPECT_TRUE(
      text.starts_with("The feed-forward selector, Lemma B.6 (xu-sato)\n"
                       "    as printed: holds in F_s on 20 sampled cases\n"))
      << text;
  EXPECT_TRUE(contains(text, "\nAttention retrieval, Lemma B.5 (xu-sato)\n"));
  EXPECT_TRUE(contains(text, "\nThe induction step of Theorem 3.5 (xu-sato)\n    repaired: holds"));
}

}  // namespace
}  // namespace lemmacheck::test
