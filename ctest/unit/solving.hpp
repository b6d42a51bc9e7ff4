#pragma once

#include <gtest/gtest.h>
#include <lemmacheck.hpp>

#include "prove/smt/z3.hpp"

namespace lemmacheck::test {

/// Tests that need Z3, and FLINT for the reals.
class Solving : public testing::Test {
 protected:
  void SetUp() override {
    for (const std::string& lack : {detail::without_z3(), detail::without_flint()}) {
      if (!lack.empty()) GTEST_SKIP() << lack;
    }
  }
};

inline testing::AssertionResult is(Answer::Verdict verdict, const Answer& answer) {
  if (answer.verdict == verdict) return testing::AssertionSuccess();
  if (answer.verdict == Answer::proved) return testing::AssertionFailure() << "it is proved";
  if (answer.verdict == Answer::refuted) return testing::AssertionFailure() << "it is refuted";
  return testing::AssertionFailure() << "it is unknown: " << answer.reason;
}

}  // namespace lemmacheck::test
