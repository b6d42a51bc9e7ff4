// What the suite says about its papers is whole, fair, and the same as docs/findings.md.

#include <set>

#include "ctest/suite/shell.hpp"
#include "formats/files.hpp"
#include "lib/number/real.hpp"

namespace lemmacheck::test {
namespace {

class Findings : public Shell {
 protected:
  // For the findings that `list` gives with these options.
  void expect_each_explained(const std::string& options, std::size_t more_than) const {
    if (!detail::without_flint().empty()) GTEST_SKIP();
    const Json findings = run("lemmacheck list --json " + options).json()["findings"];
    EXPECT_GT(findings.size(), more_than);
    for (const Json& finding : findings) {
      const std::string text = output_of("lemmacheck explain --cases 100 " + finding["id"].dump());
      for (const char* part : {"\nThe printed step", "\nWhy it fails", "\nCounterexample",
                               "\nRepair", "\nEvidence for the repair"})
        EXPECT_TRUE(contains(text, part));
      EXPECT_EQ(contains(text, "  replay   "), !finding["shown_by"].empty()) << text;
    }
  }
};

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

TEST_F(Findings, OfOnePaperAreEachExplained) { expect_each_explained("--paper merrill", 2); }

// These two run every proof of the suite again, so only `ctest -C long` has them.

TEST_F(Findings, LONG_AreEachExplained) { expect_each_explained("", 10); }

TEST_F(Findings, LONG_FitOneScreenAndThoseOfXuAndSatoRunNoMap) {
  write("r.json", output_of("lemmacheck check --cases 5 --jobs 2 --shard 1/1 --json"));
  const Json results = Json::parse(read("r.json"));
  EXPECT_GT(results["claims"].size(), 300U);
  for (const Json& claim : results["claims"]) {
    const bool runs_a_map = claim.value("execution", "") == "runs with a map";
    EXPECT_FALSE(runs_a_map && claim.value("paper", "") == "xu-sato") << claim["id"];
  }

  const std::string text = output_of("lemmacheck merge r.json");
  EXPECT_TRUE(fits(text, 35, 100));
  EXPECT_FALSE(contains(text, "…"));
  EXPECT_TRUE(text.starts_with("The selector (Lemma B.6): One layer")) << text;
  for (const char* part :
       {"\nThe gated function (Lemma B.8): ",
        "\n  As printed, it is refuted in F_s; see xu-sato.gate.", "\nRetrieval (Lemma B.5): ",
        "\nThe induction step (Theorem 3.5): ", "input and number of steps",
        "\nxu-sato (13 findings): ", "\nchiang: ", "\nNext, try "})
    EXPECT_TRUE(contains(text, part));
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
TEST_F(Findings, OfOneLemmaAreExplainedWithIt) {
  const std::string selector = output_of("lemmacheck explain B.6 --cases 20 --jobs 2");
  EXPECT_TRUE(contains(selector, "The selector (Lemma B.6): One layer keeps"));
  EXPECT_TRUE(contains(selector, "As printed, it holds in F_s on 20 sampled cases."));
  EXPECT_TRUE(contains(selector, "No finding is about it."));
  EXPECT_TRUE(contains(selector, "selector.line_16: holds"));
  EXPECT_FALSE(contains(selector, "gate."));
  EXPECT_TRUE(contains(output_of("lemmacheck explain 'Eq. 33' --cases 20"), "xu-sato.gate: At t"));
}

TEST_F(Findings, OfAReportFollowTheKeyLemmasAndHaveTheirFigures) {
  run("lemmacheck check gate.printed_weights_refuted cot.induction_step --cases 20 --json >r.json");
  EXPECT_EQ(run("lemmacheck report r.json -o r.html").status, 0);
  const std::string page = read("r.html");
  std::size_t place = 0;
  for (const char* part :
       {"The key lemmas of", "The gated function (Lemma B.8)", "One decoding step",
        "How to read this page", "<code>xu-sato.gate</code>", "The gate of Lemma B.8",
        "<code>xu-sato.copying</code>"}) {
    place = page.find(part, place);
    ASSERT_NE(place, std::string::npos) << part;
  }
}

TEST_F(Findings, OfAnotherSuiteAreWhatItsHelpNames) {
  const Json listing = run("papers list --json").json();
  const std::string help = output_of(
      "papers --help; for command in list check explain sweep replay; do papers $command --help; "
      "done");
  EXPECT_TRUE(contains(help, "--paper " + listing["papers"][0]["id"].get<std::string>()));
  for (const char* ours : {"xu-sato", "Sato", "gate.", "B.8", "ctest/"})
    EXPECT_FALSE(contains(help, ours));
}

}  // namespace
}  // namespace lemmacheck::test
