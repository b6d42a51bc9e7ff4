#include <fmt/format.h>

#include "ctest/suite/shell.hpp"

namespace lemmacheck::test {
namespace {

// What is between the first `open` and the next `close`.
std::string between(const std::string& text, const std::string& open, const std::string& close) {
  const std::size_t start = text.find(open);
  if (start == std::string::npos) return "";
  return text.substr(start + open.size(),
                     text.find(close, start + open.size()) - start - open.size());
}

class Report : public Shell {
 protected:
  // The page for these claims. `setting` goes before the report's command.
  std::string page_of(const std::string& program, const std::string& claims,
                      const std::string& setting = "") {
    const Ran ran = run(fmt::format("{0} check {1} --json >r.json; {2} {0} report r.json -o r.html",
                                    program, claims, setting));
    EXPECT_EQ(ran.status, 0) << ran.err;
    return read("r.html");
  }

  // Runs the page's first replay command, as a reader who pastes it would.
  Ran paste(const std::string& page) {
    write("escaped", between(page, "<pre class=\"command\">", "</pre>") + '\n');
    return run(
        R"(sed "s/&lt;/</g; s/&gt;/>/g; s/&quot;/\"/g; s/&#39;/'/g; s/&amp;/\&/g" escaped >pasted; sh pasted)");
  }
};

TEST_F(Report, ListsTheVerdictsByLemmaAndEquation) {
  const std::string page =
      page_of("lemmacheck", "cot.zero_padding_refuted gate.line_34_repaired --seed 987");
  const std::string table = between(page, "id=\"verdicts\"", "</tbody>");
  EXPECT_LT(table.find("Lemma B.8"), table.find("Theorem 3.5"));
  for (const char* cell : {"<td>(34)</td>", "<td>repaired</td>", ">holds<", ">refuted<", "sampled",
                           "1000 cases", ">987</td>"})
    EXPECT_TRUE(contains(table, cell));
}

TEST_F(Report, GivesACommandThatReplaysWithoutAnyFile) {
  const std::string page = page_of("lemmacheck", "gate.printed_weights_refuted");
  const std::string failure = "Eq. 30, layer 2, block z, coordinate 1: expected 1, actual -1";
  EXPECT_EQ(between(page, "<pre class=\"failure\">", "\n"), failure);
  run("rm -r cases r.json");
  const Ran replayed = paste(page);
  EXPECT_EQ(replayed.status, 1);
  EXPECT_TRUE(contains(replayed.out, failure));
}

TEST_F(Report, DrawsGraphsWithGraphviz) {
  if (run("command -v dot").status != 0) GTEST_SKIP() << "Graphviz is not installed";
  const std::string drawing =
      between(page_of("fixture", "page.markup"), "<div class=\"graph\">", "</div>");
  EXPECT_TRUE(drawing.starts_with("<svg"));
  EXPECT_TRUE(contains(drawing, ">v2 = 1</text>"));
  EXPECT_TRUE(contains(drawing, R"(>&lt;img src=x&gt;&amp;lt;&quot;\N</text>)"));
}

TEST_F(Report, ShowsGraphsAsTextIfDotIsMissingOrFails) {
  write("broken/dot", "#!/bin/sh\necho '<svg'\nexit 1\n");
  run("chmod +x broken/dot");
  for (const char* path : {"PATH=$PWD/.bin", "PATH=$PWD/broken:$PATH"}) {
    const std::string page = page_of("fixture", "page.markup", path);
    EXPECT_EQ(page.find("<svg"), std::string::npos);
    EXPECT_TRUE(contains(page, "outputs (v2)"));
    EXPECT_TRUE(contains(read(".err"), "shown as text"));
  }
}

TEST_F(Report, KeepsUsersTextAsText) {
  const std::string page = page_of("fixture", "page.markup bad.text");
  for (const char* markup : {"<script", "<img", "<b>", "\x1b"})
    EXPECT_EQ(page.find(markup), std::string::npos) << markup;
  EXPECT_TRUE(contains(page, "&lt;script&gt;alert(1)&lt;/script&gt; &amp;amp;"));
  EXPECT_TRUE(contains(page, "UNEXPECTED"));
  const Ran pasted = paste(page);
  EXPECT_EQ(pasted.status, 1);
  EXPECT_TRUE(contains(pasted.out, "expected 0, actual 1"));
  EXPECT_NE(run("test -e ran").status, 0);
  EXPECT_FALSE(contains(output_of("fixture check page.markup --stats", 1), "\x1b"));
  EXPECT_FALSE(contains(output_of("fixture list"), "\x1b"));
}

// By hand: the printed gate is ReLU(2z) − ReLU(2z + 1), and the repaired one is 1/2 at z = 1/2.
TEST_F(Report, PlotsTheGatesAndTheResiduals) {
  const std::string figures =
      between(page_of("lemmacheck", "gate.line_31"), "id=\"figures\"", "</html>");
  const std::string printed = between(figures, "stroke-dasharray=\"7 4\" points=\"", "\"");
  const std::string repaired =
      between(figures, "stroke=\"#0969da\" stroke-width=\"2.5\" points=\"", "\"");
  for (const char* point : {" -0.5,0 ", " -0.25,-0.5 ", " 0,-1 ", " 1,-1 "})
    EXPECT_TRUE(contains(printed, point));
  for (const char* point : {" 0.3333,0 ", " 0.5,0.5 ", " 0.6667,1 ", " 2,1 "})
    EXPECT_TRUE(contains(repaired, point));
  EXPECT_TRUE(contains(figures, ">predecessor[2]</text>"));
  EXPECT_TRUE(contains(figures, "class=\"changed\""));
}

TEST_F(Report, RunsTheSuiteIfItIsGivenNoResults) {
  EXPECT_EQ(run("lemmacheck report -o r.html --cases 1 --seed 5 --jobs 2").status, 0);
  const std::string page = read("r.html");
  const Json listing = run("lemmacheck list --json").json();
  for (const Json& claim : listing["claims"]) {
    EXPECT_EQ(page.find("<code>" + claim["id"].get<std::string>() + "</code>") == std::string::npos,
              claim["long"])
        << claim["id"];
  }
}

TEST_F(Report, MergesShardsAndKeepsOtherRunsApart) {
  run("c='fixture check good.holds --json'; $c --shard 1/2 >1; $c --shard 2/2 >2; $c --seed 7 "
      "--cases 5 >other");
  EXPECT_EQ(run("fixture report 2 other 1 -o r.html").status, 0);
  EXPECT_TRUE(contains(read("r.html"), "1 claim, 1000 cases, seed 42"));
  EXPECT_TRUE(contains(read("r.html"), "1 claim, 5 cases, seed 7"));
  EXPECT_TRUE(is_refused("fixture report 1 -o r.html", "shard 2/2 is missing"));
}

TEST_F(Report, TakesResultsWithOnlyTheRequiredKeys) {
  write("r.json", R"({"format": "lemmacheck-results/1", "seed": "1", "claims": [
    {"id": "a.b_refuted", "refs": [], "statement": "s", "subject": "printed", "expected": "refuted",
     "verdict": "refuted", "evidence": "sampled", "cases": 1, "discarded": 0, "counterexample":
     {"format": "lemmacheck-case/1", "claim": "a.b_refuted", "case": {"z": "-7/4"}}}]})");
  EXPECT_EQ(run("fixture report r.json -o r.html").status, 0);
  EXPECT_TRUE(contains(read("r.html"), "<dt>z</dt><dd><pre>-7/4</pre>"));
}

TEST_F(Report, OfBrokenResultsLeavesTheOldOneIntact) {
  const std::string page = page_of("fixture", "page.markup");
  run("head -c 400 r.json >cut; sed s,results/1,results/2, r.json >newer; : >empty; fixture list "
      "--json >listing;"
      "sed 's/\"args\": \\[1\\]/\"args\": [9]/' r.json >graph");
  for (const auto& [file, cause] : {std::pair{"cut", "cut short"},
                                    {"newer", "newer"},
                                    {"empty", "empty"},
                                    {"listing", "\"seed\" is missing"},
                                    {"graph", "node 9 is undefined"},
                                    {"absent", "cannot open"}}) {
    EXPECT_TRUE(is_refused(fmt::format("fixture report r.json {} -o r.html", file), cause));
  }
  EXPECT_TRUE(is_refused("fixture report r.json -o r.json", "results file itself"));
  EXPECT_TRUE(is_refused("fixture report -o no/r.html", "folder does not exist"));
  EXPECT_TRUE(is_refused("fixture report r.json -o r.html --seed 1", "excludes"));
  EXPECT_EQ(read("r.html"), page);
}

}  // namespace
}  // namespace lemmacheck::test
