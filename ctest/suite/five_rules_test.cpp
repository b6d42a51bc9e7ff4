// A body cannot do one thing in its proof and another on concrete inputs.

#include <lemmacheck.hpp>

#include "ctest/suite/shell.hpp"

namespace lemmacheck::test {
namespace {

class FiveRules : public ProvingShell {
 protected:
  Json claims(const std::string& patterns) const {
    return run("lengths check --json " + patterns).json()["claims"];
  }
  void expect_errors(const std::map<std::string, std::string>& causes) const {
    for (const auto& [name, cause] : causes) {
      const Json claim = claims("split." + name).at(0);
      EXPECT_EQ(claim["verdict"], "error") << claim;
      EXPECT_TRUE(contains(claim.value("reason", ""), cause)) << name;
    }
  }
  Json counterexample_to(const std::string& name) const {
    const Json claim = claims("split." + name).at(0);
    EXPECT_EQ(claim["verdict"], "refuted") << claim;
    return claim.at("counterexample").at("case");
  }
};

TEST_F(FiveRules, ACallbackIsAFormula) {
  expect_errors({{"term_with_state", "the property of a position keeps state"},
                 {"term_with_a_window", "keeps state: at position"},
                 {"term_with_a_counter", "keeps state: at position"},
                 {"term_that_asserts", "cannot assert"},
                 {"empty_sum", "No case was found on which the claim fails"},
                 {"word_with_state", "the callback of a word keeps state"},
                 {"hint_with_state", "a hint keeps state"},
                 {"escaped_argument", "the argument of a callback"}});
}

TEST_F(FiveRules, WhatHasNoValueIsNeverSimplifiedAway) {
  EXPECT_EQ(counterexample_to("sine_of_no_value")["y"], "777");
  expect_errors({{"catches_no_value", "not proved"}});
}

TEST_F(FiveRules, LargeAlphabetsAndLimitsAreSettled) {
  EXPECT_EQ(counterexample_to("large_alphabet")["t"], Json{"50256"});
  EXPECT_EQ(claims("split.sum_up_to_b").at(0)["evidence"], "proved");
  EXPECT_THROW(proved_in(Solver()).with_length("n").with_length("m"), std::invalid_argument);
}

TEST_F(FiveRules, NothingLooksInsideASymbolicValue) {
  expect_errors({{"asks_a_formula", "as is_known() does"},
                 {"prints_into_a_string", "printing it into a string"},
                 {"asks_the_exact_text", "as formula() does"},
                 {"prints_a_vector", "as to_string() does"},
                 {"counts_nonzeros", "cannot look inside"},
                 {"asks_for_a_row", "as a matrix's row() does"},
                 {"asks_in_a_thread", "caught the exception of a refusal"},
                 {"asks_in_a_list", "the name of the arithmetic"},
                 {"lists_a_gap", "depends on an unknown"}});
}

TEST_F(FiveRules, NoRefusalAndNoPreconditionIsSurvived) {
  expect_errors({{"catches_a_refusal", "cannot be rounded to a float"},
                 {"survives_assume", "goes on when a precondition is not met"},
                 {"uses_another_solver", "another Solver"},
                 {"sampled_side_condition", "a divisor is 0"},
                 {"sampled_answer", "dropped a solver's answer"},
                 {"number_as_a_statement", "only 0 and 1 stand for statements"},
                 {"solver_with_a_hypothesis", "takes only the arithmetic of its solver"}});
}

TEST_F(FiveRules, RunsShareNoState) {
  expect_errors({{"draws_a_number", "keeps state between runs"},
                 {"fills_a_buffer", "keeps state between runs"},
                 {"caches_an_unknown", "as in a static variable"}});
  EXPECT_EQ(counterexample_to("caches_a_listed_value")["k"], 4242);
}

TEST_F(FiveRules, AConcreteRunFollowsTheProof) {
  expect_errors({{"ends_in_a_hint", "other assumptions or assertions"},
                 {"asserts_another_value", "gap has the value"},
                 {"assumes_something_else", "a precondition has the value 0"}});
}

TEST_F(FiveRules, ATokenIsAnySymbolOfItsAlphabet) {
  EXPECT_EQ(counterexample_to("token_seven")["word"], Json::array({"7"}));
  EXPECT_TRUE(contains(run("lengths replay failures/split.token_seven-*").out, "actual 1"));
  EXPECT_TRUE(is_refused("sed 's/\"7\"/\"10\"/' failures/split.token_seven-* | lengths replay -",
                         "outside the preconditions"));
  expect_errors({{"elements_as_tokens", "with_tokens"}});
}

TEST_F(FiveRules, CoordinatesAndLemmasAreComparedByValue) {
  expect_errors({{"blocks_overlap", "overlap"}, {"lemma_at_another_value", "whose proof fails"}});
  EXPECT_EQ(counterexample_to("weights_differ_once")["x"], "4242");
}

TEST_F(FiveRules, HonestBodiesAreProved) {
  const Json all = claims("'whole.*'");
  EXPECT_EQ(all.size(), 6U);
  for (const Json& claim : all)
    EXPECT_EQ((Json{claim["verdict"], claim["evidence"]}), (Json{"holds", "proved"})) << claim;
}

TEST_F(FiveRules, EveryLengthNeedsAProofThatLongWordsExist) {
  EXPECT_EQ(claims("whole.even_lengths").at(0).value("every_length", false), true);
  const Json all = claims("'unlabelled.*'");
  EXPECT_EQ(all.size(), 3U);
  for (const Json& claim : all) {
    EXPECT_EQ(claim["evidence"], "proved") << claim;
    EXPECT_FALSE(claim.contains("every_length")) << claim;
  }
}

}  // namespace
}  // namespace lemmacheck::test
