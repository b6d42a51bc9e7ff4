// replay --trace, and the same trace in a report. fixture/traces.cpp has the model.

#include "ctest/suite/shell.hpp"

namespace lemmacheck::test {
namespace {

class Traces : public Shell {
 protected:
  /// The command that the claim's failure names.
  std::string see_why(const std::string& claim) const {
    return line_after(run("traces check trace." + claim + "_refuted").out, "see why");
  }
};

TEST_F(Traces, OpenAtThePlaceThatFailed) {
  const Ran ran = run(see_why("encoded"));
  EXPECT_EQ(ran.status, 1);
  EXPECT_TRUE(contains(ran.out, R"(expected 3, actual 1
    word  (0, 1, 0, 0)

Where it failed: pass 1, position 4
===================================

What each step changed there
  step                symbol  place_i  <found>
  embedding           (1, 0)  4        0
  layer 1, attention  ·       ·        1

Where its heads looked
  head                     j = 1  j = 2  j = 3
  layer 1, head 1, score   1      0      1
  layer 1, head 1, weight  1      0      0
)"));
}

TEST_F(Traces, ShowEachHeadAndWhatEachLayerChanged) {
  const std::string text = run(see_why("encoded")).out;
  EXPECT_TRUE(contains(text, R"(Layer 1, head 1, scores
  position  j = 1  j = 2  j = 3
  2         0
  3         1      0
> 4         1      0      1
)"));
  EXPECT_TRUE(contains(text, R"(Layer 2, after feed-forward
  position  place_i
  1         4/3
  2         8/3
  3         4
> 4         16/3
)"));
}

TEST_F(Traces, NameEachHeadsRuleAndShowHiddenUnits) {
  const std::string text = run(see_why("encoded")).out;
  EXPECT_TRUE(contains(text, "Layer 1, head 1 (rule leftmost_hard, mask strictly_causal)"));
  EXPECT_TRUE(contains(text, "Layer 2, hidden units\n  position  value\n  1         (1, 0)\n"));
  EXPECT_TRUE(contains(run(see_why("undefined")).out, "These stayed 0: <found>."));
}

TEST_F(Traces, ShowOnlyThePartOfALongOneThatFailed) {
  const std::string command = see_why("long");
  const std::string part = output_of("COLUMNS=1000 " + command, 1);
  EXPECT_TRUE(fits(part, 100, 1000));
  EXPECT_TRUE(contains(part, "Where it failed: pass 1, position 200"));
  EXPECT_TRUE(contains(part, "at positions 198 to 200 of 400"));
  EXPECT_TRUE(contains(part, "j = 7 "));  // where the head looked
  EXPECT_FALSE(contains(part, "j = 100 "));
  EXPECT_TRUE(contains(part, "add --whole"));
  EXPECT_TRUE(contains(output_of(command + " --position 150 --whole", 1), "j = 100 "));
}

TEST_F(Traces, CanBeNarrowed) {
  const std::string command = see_why("looped");
  EXPECT_TRUE(contains(run(command).out, "Pass 3: a transformer on 2 positions"));
  const std::string text = run(command + " --pass 2 --layer 2 --position 2").out;
  EXPECT_TRUE(
      contains(text, "Layer 2, after feed-forward\n  position  place_i\n  2         32/9\n\n"));
  for (const char* other : {"Pass 1", "Pass 3", "Layer 1", "Embedding"})
    EXPECT_FALSE(contains(text, other));
  EXPECT_TRUE(contains(run(command + " --layer 9").out, "There is no layer 9: the last is 2."));
  EXPECT_TRUE(is_refused(command + " --position 0", "--position"));
  EXPECT_TRUE(is_refused("traces replay cases/*.json --layer 1", "--trace"));
}

// The claim asks for the fast engine, which keeps no trace.
TEST_F(Traces, ShowADecodersStepsAsOnePassThatFitsTheTerminal) {
  const std::string text = run("COLUMNS=50 " + see_why("decoded")).out;
  EXPECT_TRUE(contains(text, "Pass 1: a transformer on 40 positions, in F_8"));
  EXPECT_FALSE(contains(text, "Pass 2"));
  EXPECT_TRUE(contains(text, "j = 39"));
  EXPECT_TRUE(fits(text, SIZE_MAX, 50));
}

TEST_F(Traces, NameTheBlocksOfANetworkOnItsOwn) {
  EXPECT_TRUE(contains(run(see_why("network")).out, R"(
  vector     symbol  place_i  <found>
  x          (0, 0)  6        0
  x + FF(x)  (0, 0)  8        0
)"));
}

TEST_F(Traces, GoAsFarAsThePassDid) {
  const std::string text = run(see_why("undefined")).out;
  EXPECT_TRUE(contains(text, "Layer 1, head 1, weights"));
  EXPECT_TRUE(contains(text, "Layer 2, after feed-forward: not reached"));
  EXPECT_TRUE(contains(run(see_why("no_weights")).out, "This case runs no weights."));
}

TEST_F(Traces, WorkForEveryPinnedCase) {
  const Ran ran = run("lemmacheck replay --trace $SOURCE/ctest/cases/*.json");
  EXPECT_FALSE(contains(ran.err, "no trace"));
  for (const char* error : {"crashed", "timed out", "unexpected exception"})
    EXPECT_FALSE(contains(ran.out, error));
  EXPECT_TRUE(contains(ran.out, "Where it failed"));
  EXPECT_TRUE(fits(ran.out, SIZE_MAX, 100));
}

TEST_F(Traces, AreInTheReportWithAHeatMap) {
  run("traces check --json trace.encoded_refuted >r.json; traces report r.json -o r.html");
  const std::string html = read("r.html");
  EXPECT_TRUE(contains(html, "Where it failed: pass 1, position 4"));
  EXPECT_TRUE(contains(html, "<th>place<sub>i</sub></th><th>&lt;found&gt;</th>"));
  EXPECT_TRUE(contains(
      html, R"x(,1.00)">1</td><td class="heat" style="background:rgba(255,140,0,0.00)">0<)x"));
  EXPECT_TRUE(contains(html, "x<sub>i</sub> is 2<sup>-s</sup> of V<sub>c+1</sub>, by layer_norm."));

  // Another suite can show the results, but it cannot run the case.
  EXPECT_EQ(run("papers report r.json -o other.html").status, 0);
  EXPECT_FALSE(contains(read("other.html"), "Where it failed"));
}

}  // namespace
}  // namespace lemmacheck::test
