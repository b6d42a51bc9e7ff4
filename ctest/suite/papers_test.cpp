// Papers and findings: how they are declared, judged and shown.

#include <fmt/format.h>

#include "ctest/suite/shell.hpp"

namespace lemmacheck::test {
namespace {

class Papers : public Shell {
 protected:
  Json finding(const std::string& command, const std::string& id) const {
    const Json results = run(command + " --json").json();
    for (const Json& each : results.at("findings")) {
      if (each["id"] == id) return each;
    }
    throw std::out_of_range("there is no finding " + id);
  }
};

TEST_F(Papers, FitOneScreenWithTheConclusionOfEach) {
  const Ran ran = run("papers check");
  EXPECT_EQ(ran.status, 0);
  EXPECT_TRUE(fits(ran.out, 35, 100));
  for (const std::string id : {"alpha", "beta", "gamma", "delta", "epsilon"})
    EXPECT_TRUE(contains(ran.out, id + " (8 findings): It stands.\n"));
  EXPECT_TRUE(contains(ran.out, "check --paper alpha"));
  EXPECT_TRUE(contains(ran.out, "5 held, 40 refuted in findings, 5 wrong on purpose."));
}

TEST_F(Papers, AreSelectedByIdAndSubject) {
  const std::string beta = run("papers check --paper beta").out;
  EXPECT_LT(beta.find("beta.f1"), beta.find("beta.f8"));
  EXPECT_TRUE(contains(beta, "beta.f8"));
  EXPECT_FALSE(contains(beta, "alpha"));
  EXPECT_EQ(run("papers check --paper beta --subject repaired --json").json()["claims"].size(), 2U);
  EXPECT_TRUE(contains(run("papers check --all").out, "epsilon.f8_refuted"));
}

TEST_F(Papers, RefuseUnknownNamesWithTheNearest) {
  EXPECT_TRUE(is_refused("papers check --paper gama", "did you mean gamma?"));
  EXPECT_TRUE(is_refused("papers report --paper gama -o r.html", "did you mean gamma?"));
  EXPECT_TRUE(is_refused("papers list --subject prnted", "did you mean printed?"));
  EXPECT_TRUE(is_refused("papers explain gama.f3", "did you mean gamma.f3?"));
  EXPECT_TRUE(is_refused("papers check gamma.f3", "try explain gamma.f3"));
  EXPECT_TRUE(is_refused("fixture explain gamma.f3", "this suite declares none"));
}

TEST_F(Papers, RefuseToStartIfDeclarationsDoNotFit) {
  EXPECT_TRUE(is_refused("FLAW=orphan papers list", "\"lone.step_refuted\": it refutes a printed"));
  EXPECT_TRUE(is_refused("FLAW=missing papers check", "unknown claim \"alpha.f9_refuted\""));
  EXPECT_TRUE(is_refused("FLAW='missing other' papers check", "unknown claim \"extra.absent\""));
  EXPECT_TRUE(is_refused("FLAW='no fault' papers check", "shows no fault"));
  EXPECT_TRUE(is_refused("FLAW='no paper' papers check", "did you mean alpha?"));
}

TEST_F(Papers, TakeEachFindingsStatusFromTheRun) {
  EXPECT_EQ(finding("papers check 'beta.*'", "beta.f1")["status"], "confirmed");
  EXPECT_EQ(finding("papers check 'beta.f*'", "beta.f1")["status"], "not run");
  EXPECT_EQ(finding("FLAW=none papers check", "alpha.extra")["status"], "argued");
  EXPECT_EQ(finding("FLAW='false repair' papers check", "alpha.extra")["status"], "contradicted");
  EXPECT_EQ(finding("FLAW='false other repair' papers check", "alpha.extra")["status"],
            "contradicted");
  EXPECT_FALSE(finding("papers list", "beta.f1").contains("status"));
}

TEST_F(Papers, AreNotContradictedByASearchThatWasCutShort) {
  // Each of the 40 counterexamples is missed about half of the time.
  const std::string results = output_of("papers check --json --cases 1");
  const Json claims = Json::parse(results)["claims"];
  const auto missed = std::ranges::find_if(claims, [](const Json& claim) {
    return claim["verdict"] == "inconclusive" && claim["subject"] == "printed";
  });
  ASSERT_NE(missed, claims.end());
  const std::string id = missed->at("id");
  const std::string explained = output_of("papers explain --cases 1 " + id.substr(0, id.find('_')));
  EXPECT_TRUE(contains(explained, "Status: not run"));
  EXPECT_TRUE(contains(explained, id + ": inconclusive (no counterexample in 1 case"));

  run("for i in 1 2; do papers check --json --cases 1 --shard $i/2 >$i.json; done");
  EXPECT_EQ(output_of("papers merge 1.json 2.json --json"), results);
  write("r.json", results);
  EXPECT_EQ(run("papers report r.json -o r.html").status, 0);
  for (const std::string& view : {results, output_of("papers check --cases 1"), read("r.html")}) {
    EXPECT_TRUE(contains(view, "inconclusive"));
    for (const char* word : {"contradicted", "badge unexpected", "NOT bear"})
      EXPECT_FALSE(contains(view, word));
  }
}

TEST_F(Papers, AreNotContradictedByATimeOut) {
  Json results = run("papers check 'beta.*' --json").json();
  Json& repair = *std::ranges::find(results["claims"], "beta.repair",
                                    [](const Json& claim) { return claim["id"]; });
  repair["verdict"] = "error";
  repair["failure"] = {{"kind", "timeout"}, {"case", 1}, {"message", "timed out after 1 s"}};
  for (const char* stated : {"not run", "contradicted"}) {  // the second as in older files
    for (Json& each : results["findings"]) {
      if (each["paper"] == "beta") each["status"] = stated;
    }
    write("r.json", results.dump());
    const Ran ran = run("papers report r.json -o r.html");
    ASSERT_EQ(ran.status, 0) << ran.err;
    EXPECT_TRUE(contains(read("r.html"), ">not run<"));
    EXPECT_FALSE(contains(read("r.html"), ">contradicted<"));
  }
}

TEST_F(Papers, ShowAnUnexpectedVerdictInFull) {
  const Ran ran = run("FLAW='false repair' papers check");
  EXPECT_EQ(ran.status, 1);
  EXPECT_TRUE(contains(ran.out, "This run does NOT support that"));
  EXPECT_TRUE(contains(ran.out, "extra.repair: REFUTED, but expected to hold"));
  EXPECT_EQ(line_after(ran.out, "n  "), "5");
}

TEST_F(Papers, SurviveMergingAndCannotContradictTheirVerdicts) {
  const Ran single = run("papers check --json");
  run("for i in 1 2; do papers check --json --shard $i/2 >$i.json; done");
  EXPECT_EQ(run("fixture merge 1.json 2.json --json").out, single.out);
  EXPECT_EQ(run("papers merge 1.json 2.json").out, run("papers check").out);
  Json edited = single.json();
  edited["claims"].erase(0);
  write("edited.json", edited.dump());
  EXPECT_TRUE(is_refused("papers report edited.json -o r.html",
                         "is marked confirmed, but by the verdicts it is not run"));
}

TEST_F(Papers, AreExplainedWithACommandThatReplays) {
  const Ran ran = run("papers explain beta.f3");
  EXPECT_EQ(ran.status, 0);
  for (const char* part : {"Five is a digit.", "Severity: proof", "Status: confirmed", "Say 10.",
                           "expected at most 4, actual 5", "beta.repair: holds on 1000 sampled"})
    EXPECT_TRUE(contains(ran.out, part));
  EXPECT_TRUE(contains(run(line_after(ran.out, "replay")).out, "beta.f3_refuted fails"));
}

TEST_F(Papers, DoNotColourATightBoundAsAFault) {
  run("papers report -o r.html --paper beta");
  const std::string page = read("r.html");
  const auto row_of = [&](const std::string& id) {
    const std::size_t start = page.find("<code>" + id + "</code>", page.find("id=\"verdicts\""));
    return page.substr(start, page.find("</tr>", start) - start);
  };
  EXPECT_TRUE(contains(row_of("beta.f1_refuted"), "badge fault"));
  EXPECT_FALSE(contains(row_of("beta.tight_refuted"), "badge fault"));
  EXPECT_LT(page.find("It stands."), page.find("Five is a digit."));
  EXPECT_TRUE(contains(page, "<details id=\"verdicts\"><summary>"));
  EXPECT_FALSE(contains(page, "alpha"));
}

TEST_F(Papers, KeepUsersTextAsText) {
  const std::string overview = run("FLAW=markup papers check --paper alpha").out;
  EXPECT_TRUE(contains(overview, R"(<script>*a*|[b](c)\x1b[2J)"));
  EXPECT_TRUE(fits(run("FLAW=markup papers check").out, 60, 100));
  const std::string markdown = run("FLAW=markup papers list --markdown").out;
  EXPECT_TRUE(contains(markdown, R"(&lt;script>\*a\*\|\[b\](c))"));
  run("FLAW=markup papers report -o r.html");
  for (const std::string& text : {markdown, read("r.html")})
    EXPECT_FALSE(contains(text, "<script"));
  for (const std::string& text :
       {overview, markdown, read("r.html"), output_of("FLAW=markup papers explain alpha.extra")})
    EXPECT_FALSE(contains(text, "\x1b"));
  for (const std::string& text : {overview, markdown}) EXPECT_FALSE(contains(text, "\n# d"));
}

TEST_F(Papers, HaveRowsThatFitTheTerminal) {
  for (const std::size_t columns : {60U, 80U, 100U, 160U}) {
    for (const char* command : {"lemmacheck list", "papers check --all", "papers check"})
      EXPECT_TRUE(fits(run(fmt::format("COLUMNS={} {}", columns, command)).out, SIZE_MAX, columns));
  }
}

}  // namespace
}  // namespace lemmacheck::test
