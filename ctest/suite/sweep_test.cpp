#include "ctest/suite/shell.hpp"
#include "lib/number/real.hpp"

namespace lemmacheck::test {
namespace {

using Sweep = Shell;

TEST_F(Sweep, DoesNotTakeFailureToBeMonotone) {
  const Json result = run("fixture sweep sweep.islands n --json").json();
  std::string verdicts;
  for (const Json& row : result["values"])
    verdicts += row["value"].get<std::string>() + row["verdict"].get<std::string>()[0];
  EXPECT_EQ(verdicts, "1h2h3r4r5h6h7r8h9h");
  EXPECT_EQ(result["first_failure"]["counterexample"]["case"],
            Json::parse(R"({"n": 3, "x": 20, "i": 1})"));
}

TEST_F(Sweep, ShowsRangesAndACaseThatReplays) {
  const Ran ran = run("fixture sweep sweep.islands n --values 100,7,1..2,5,5");
  EXPECT_EQ(ran.status, 0);
  EXPECT_EQ(line_after(ran.out, "holds"), "n = 1 to 5 (3 values)");
  EXPECT_TRUE(contains(ran.out, "It first fails at n = 7"));
  EXPECT_TRUE(fails_with(line_after(ran.out, "replay"), "RC_ASSERT((n != 3"));
  EXPECT_NE(run("ls failures/*").status, 0);
}

TEST_F(Sweep, KeepsToTheClaimsOwnPrecisions) {
  const Json rows = run("fixture sweep sweep.bits arithmetic --json").json()["values"];
  EXPECT_EQ((Json{rows.size(), rows[0]["value"], rows[0]["verdict"], rows[1]["verdict"]}),
            (Json{4, "F_2", "refuted", "holds"}));
  const Ran outside = run("fixture sweep sweep.bits arithmetic --values 1");
  EXPECT_EQ(outside.status, 1);
  EXPECT_TRUE(contains(outside.out, "gave up"));
}

TEST_F(Sweep, FindsTheFirstLengthThatAFloatCannotCount) {
  if (!detail::without_flint().empty()) GTEST_SKIP();
  const auto first = [&](const std::string& name) {
    return run("fixture sweep sweep.counting n --json --with arithmetic=" + name)
        .json()["first_failure"];
  };
  EXPECT_EQ(first("bfloat16")["value"], "257");
  EXPECT_EQ(first("float16 --values 2046..2051")["value"], "2049");
  EXPECT_TRUE(first("float32").is_null());
  EXPECT_TRUE(is_refused("fixture sweep sweep.counting n --with arithmetic=real",
                         "not about the arithmetic real"));
}

TEST_F(Sweep, RefusesWhatCannotBeHeld) {
  EXPECT_TRUE(is_refused("fixture sweep sweep.island n", "did you mean sweep.islands?"));
  EXPECT_TRUE(is_refused("fixture sweep sweep.islands xx", "did you mean x?"));
  EXPECT_TRUE(is_refused("fixture sweep sweep.islands i", "hold n or x instead"));
  EXPECT_TRUE(is_refused("fixture sweep sweep.islands n --values 2,few", "cannot be \"few\""));
  EXPECT_TRUE(is_refused("fixture sweep sweep.islands n --values 9..2", "its end must be"));
  EXPECT_TRUE(is_refused("fixture sweep sweep.islands n --with x", "NAME=VALUE"));
  EXPECT_TRUE(is_refused("lemmacheck sweep cot.decode graph", "no number or name"));
}

TEST_F(Sweep, RealsShrinkAndUndecidedIsNoVerdict) {
  const Json roots = run("fixture check sweep.roots --json").claim();
  if (roots["verdict"] == "skipped") GTEST_SKIP();
  EXPECT_EQ(roots["counterexample"]["case"], Json::parse(R"({"arithmetic": "real", "x": "2"})"));
  const Json close = run("fixture check sweep.close_refuted --json").claim();
  EXPECT_EQ(close["verdict"], "error");
  EXPECT_TRUE(contains(close["reason"], "undecided"));
}

}  // namespace
}  // namespace lemmacheck::test
