// Proofs for every length: their hints, their uses of each other, and what they leave in files.

#include "ctest/suite/shell.hpp"

namespace lemmacheck::test {
namespace {

class EveryLength : public ProvingShell {
 protected:
  Json claims(const std::string& patterns) const {
    return run("lengths check --json " + patterns).json()["claims"];
  }
  void expect_errors(const std::map<std::string, std::string>& causes) const {
    std::string ids;
    for (const auto& cause : causes) ids += ' ' + cause.first;
    const Json all = claims(ids);
    EXPECT_EQ(all.size(), causes.size());
    for (const Json& claim : all) {
      ASSERT_EQ(claim["verdict"], "error") << claim;
      const Json& message =
          claim.contains("failure") ? claim["failure"]["message"] : claim["reason"];
      EXPECT_TRUE(contains(message, causes.at(claim["id"])));
      EXPECT_FALSE(claim.contains("every_length")) << claim;
    }
  }
};

TEST_F(EveryLength, RightHintsProveIt) {
  const Json all = claims("'right.*'");
  EXPECT_EQ(all.size(), 22U);
  for (const Json& claim : all) EXPECT_EQ(claim.value("every_length", false), true) << claim;
}

TEST_F(EveryLength, AWrongTargetNamesTheHeadAndAnotherPosition) {
  expect_errors(
      {{"wrong.hidden_target",
        "layer 1, head 1: the target may not be a position that the head sees"},
       {"wrong.absent_target", ", first seen 1, last seen "},
       {"wrong.half_a_position", "Correct the hint"},
       {"wrong.left_of_a_tie",
        "layer 1, head 1: another position may get some weight (input length 2, position 2, "
        "other position 2, target 1)"},
       {"wrong.right_of_a_tie", "other position 1, target 2"},
       {"wrong.lowest", "other position 2, target 1"},
       {"wrong.past_a_billion", "another position may get some weight"},
       {"wrong.all_vanish", "0/0"},
       {"wrong.margin", "may not lead by the margin"},
       {"wrong.spread", "than the spread"},
       {"wrong.no_margin", "needs a margin"},
       {"wrong.past_the_end", "no position 501"}});
}

TEST_F(EveryLength, WrongClassesAndInvariantsAreErrors) {
  expect_errors({{"wrong.two_counts", "not proved: statement"},
                 {"wrong.gap", "in no class"},
                 {"wrong.overlap", "in two classes"},
                 {"wrong.two_values", "class 1 may have two values"},
                 {"wrong.both_signs", "both signs"},
                 {"wrong.rounded_mean", "not proved: mean"},
                 {"wrong.false_start", "false of the empty sum"},
                 {"wrong.broken_invariant", "may break the invariant"},
                 {"wrong.weak_invariant", "not proved: mean"},
                 {"wrong.assuming_hint", "cannot assume"}});
}

TEST_F(EveryLength, AllThatIsComputedMustHaveAValueAtEachPosition) {
  expect_errors({{"wrong.pass_in_a_term", "cannot run inside a map or the term of a sum"},
                 {"wrong.left_out_late", "by zero"},
                 {"wrong.unused_quotient", "must have a value at every j"},
                 {"wrong.late_quotient", "no value, since a divisor is 0 (input length 5"}});
}

TEST_F(EveryLength, LongWordsMustMeetTheHypotheses) {
  expect_errors({{"wrong.short_words", "only words up to some length"},
                 {"wrong.rising_words", "only words up to some length"},
                 {"wrong.no_words", "no word could be found"}});
}

TEST_F(EveryLength, AModelThatGoesWrongLateIsRefutedByAShortestWord) {
  const std::map<std::string, std::size_t> lengths{{"late.past_1000", 1001},
                                                   {"late.on_a_tie", 71},
                                                   {"late.odd_lengths", 101},
                                                   {"late.rivals_stay", 2},
                                                   {"late.leak", 6},
                                                   {"late.two_scores_in_a_class", 200},
                                                   {"late.two_scores_in_a_sum", 200},
                                                   {"late.many_ones", 150},
                                                   {"late.last_one", 300},
                                                   {"late.pointers", 40}};
  const Json all = claims("'late.*'");
  EXPECT_EQ(all.size(), lengths.size());
  for (const Json& claim : all) {
    ASSERT_EQ(claim["verdict"], "refuted") << claim;
    EXPECT_EQ(claim["counterexample"]["case"]["word"].size(), lengths.at(claim["id"]))
        << claim["id"];
    write("case.json", claim["counterexample"].dump());
    EXPECT_EQ(run("lengths replay case.json").status, 1) << claim["id"];
  }
}

// Each test is one part of the fixture, so that they can run side by side.
class Spellings : public EveryLength {
 protected:
  void expect_verdicts(const std::string& pattern, std::size_t count, const char* verdict) const {
    const Json all = claims(pattern);
    EXPECT_EQ(all.size(), count);
    for (const Json& claim : all) EXPECT_EQ(claim["verdict"], verdict) << claim;
  }
};

TEST_F(Spellings, TrueStatementsAreProvedWithNoHelp) { expect_verdicts("'plain.*'", 42, "holds"); }

TEST_F(Spellings, StatementsThatFailOnlyOnRareOrLongWordsAreRefuted) {
  expect_verdicts("'far.*'", 8, "refuted");
}

TEST_F(Spellings, AnOpenGoalIsShownWithWhatToTry) {
  expect_errors({{"open.too_far", "The goal that remains: "},
                 {"open.fermat", "It has a product of unknowns"},
                 {"open.weak_property", "Make the property stronger"},
                 {"open.false_at_zero", "may be false at 0"}});
}

TEST_F(EveryLength, ASavedCaseMustFitItsWord) {
  const auto replay = [&](const std::string& values) {
    write("case.json",
          R"({"format": "lemmacheck-case/1", "claim": "right.causal", "case": {)" + values + "}}");
    return "lengths replay case.json";
  };
  EXPECT_EQ(run(replay(R"("word": ["0", "1"], "i": "2")")).status, 0);
  EXPECT_EQ(run(replay("")).status, 0);
  EXPECT_TRUE(is_refused(replay(R"("word": ["0", "1"], "i": "3")"), "outside the preconditions"));
  EXPECT_TRUE(is_refused(replay(R"("word": ["0", "2"], "i": "1")"), "outside the preconditions"));
  EXPECT_TRUE(is_refused(replay(R"("word": [], "i": "1")"), "outside the preconditions"));
  EXPECT_TRUE(is_refused(replay(R"("word": ["0", "1"])"), "is missing"));
}

TEST_F(EveryLength, AProofMayUseAnother) {
  for (const Json& claim : claims("uses.fair uses.mean uses.needed"))
    EXPECT_EQ((Json{claim["verdict"], claim["evidence"]}), (Json{"holds", "proved"})) << claim;
  expect_errors({{"uses.left_out", "not proved: sevens"},
                 {"uses.more_symbols", "outside the domain of lemma.mean_of_bits"},
                 {"uses.unmet_hypothesis", "a precondition of lemma.doubling may be false"},
                 {"uses.unproved", "lemma.untrue, whose proof fails"},
                 {"uses.own_assertion", "cannot assert"},
                 {"uses.unchecked_hint", "not proved: n"},
                 {"uses.sampled", "is no proof"},
                 {"uses.unknown", "did you mean lemma.doubling?"},
                 {"uses.other_arithmetic", "is about exact"},
                 {"uses.itself", "used in its own proof"},
                 {"uses.hen", "used in its own proof"}});
}

TEST_F(EveryLength, IsShownOnlyWhereItWasSeen) {
  EXPECT_FALSE(claims("lemma.doubling")[0].contains("every_length"));
  EXPECT_TRUE(contains(run("lengths check right.causal lemma.doubling").out,
                       "2 held (1 for every length)"));
  EXPECT_EQ(
      run("lengths check right.causal --json > all.json && lengths report all.json -o page.html")
          .status,
      0);
  EXPECT_TRUE(contains(read("page.html"), "proved for every length"));

  Json results = run("lengths check lemma.sampled --json").json();
  results["claims"][0]["every_length"] = true;
  write("edited.json", results.dump());
  EXPECT_TRUE(is_refused("lengths merge edited.json", "only a claim that is proved"));
}

TEST_F(EveryLength, IsAwardedOnceTheShardsAreMerged) {
  run("for i in 1 2; do lemmacheck check retrieval.every_length --shard $i/2 --json > $i.json; "
      "done");
  EXPECT_FALSE(contains(read("1.json") + read("2.json"), "\"every_length\""));
  EXPECT_EQ(run("lemmacheck merge 1.json 2.json --json").claim()["every_length"], true);
}

TEST_F(EveryLength, ObligationsAreWrittenApartFromOpenGoals) {
  write("smt/notes.txt", "mine");
  write("smt/wrong.gap.1.1.smt2", "from an earlier run");
  write("smt/unproved/right.causal.1.1.smt2", "from an earlier run");
  run("lengths check right.causal wrong.gap --smt smt");
  const std::string script = read("smt/right.causal.1.1.smt2");
  EXPECT_TRUE(contains(script, "(set-logic QF_LRA)"));
  EXPECT_TRUE(contains(script, "(check-sat)"));
  EXPECT_EQ(run("ls smt | grep -v ^right.causal").out, "notes.txt\nunproved\n");
  EXPECT_TRUE(contains(read("smt/unproved/wrong.gap.1.1.smt2"), "(set-info :status unknown)"));
  EXPECT_EQ(run("ls smt/unproved | grep -v ^wrong.gap").out, "");
  EXPECT_TRUE(
      is_refused("lengths check right.causal --smt smt/notes.txt", "cannot write obligations"));
}

// Inductions over decoding steps, loops and thoughts.

TEST_F(EveryLength, AnUnknownNumberOfStepsIsLabelled) {
  for (const Json& claim : claims("steps.decoded steps.looped steps.thought steps.with_effort"))
    EXPECT_EQ(claim.value("every_step", false), true) << claim;
  for (const Json& claim : claims("steps.three steps.at_most_nine steps.few steps.sampled")) {
    EXPECT_EQ(claim["verdict"], "holds") << claim;
    EXPECT_FALSE(claim.contains("every_step")) << claim;
  }
  EXPECT_TRUE(
      contains(run("lengths check steps.decoded").out, "Proved for every length and step."));

  run("for i in 1 2; do lengths check steps.decoded --shard $i/2 --json > $i.json; done");
  EXPECT_FALSE(contains(read("1.json") + read("2.json"), "\"every_step\""));
  EXPECT_EQ(run("lengths merge 1.json 2.json --json").claim()["every_step"], true);
}

TEST_F(EveryLength, AWrongHintForTheStepsIsAnErrorThatShowsItsGoal) {
  expect_errors({{"steps.wrong_continuation", "step 5, emitted 1, continuation 0)"},
                 {"steps.wrong_start", "the block total may differ from state 0"},
                 {"steps.wrong_state", "the block total may differ from the next state"},
                 {"steps.wrong_thought", "the block total may differ from the next thought"},
                 {"steps.wrong_target", "layer 1, head 1: another position may get some weight"},
                 {"steps.wrong_after_a_billion", "The goal that remains: "},
                 {"steps.no_hints", "a head has no hint"},
                 {"steps.bad_generator", "gave the symbol 2, but its alphabet has 2"}});
}

TEST_F(EveryLength, NoSideConditionIsLostInACallbackOrAtZeroSteps) {
  expect_errors({{"steps.undefined_state", "must have a value at every j and state"},
                 {"steps.undefined_map", "must have a value at every j and state"},
                 {"steps.undefined_input", "must have a value at every j and state"},
                 {"steps.undefined_earlier_state", "must have a value at every j and state"},
                 {"steps.undefined_prompt", "a token is none of the model's symbols"},
                 {"steps.assuming_hints", "cannot assume"}});
}

TEST_F(EveryLength, TwoWordsThatDifferShowTheirFirstDifference) {
  EXPECT_TRUE(
      fails_with("lengths check steps.other_tokens", "tokens, coordinate 3: expected 1, actual 0"));
}

TEST_F(EveryLength, AModelThatGoesWrongAfterThousandsOfStepsIsRefuted) {
  const Json all = claims("'steps.late_*'");
  EXPECT_EQ(all.size(), 2U);
  for (const Json& claim : all) {
    ASSERT_EQ(claim["verdict"], "refuted") << claim;
    write("case.json", claim["counterexample"].dump());
    EXPECT_EQ(run("lengths replay case.json").status, 1) << claim["id"];
  }
}

}  // namespace
}  // namespace lemmacheck::test
