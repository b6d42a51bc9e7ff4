#pragma once

#include <gtest/gtest.h>

#include "lib/number/real.hpp"

namespace lemmacheck::test {

/// The fixture of tests that leave the fractions.
class NeedsFlint : public testing::Test {
 public:
  void SetUp() override {
    if (!detail::without_flint().empty()) GTEST_SKIP() << detail::without_flint();
  }
};

inline Real root(int n) { return sqrt(Real(n)); }

}  // namespace lemmacheck::test
