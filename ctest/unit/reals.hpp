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

/// √n, under a root that is too large to be simplified. So only Calcium can prove its ties.
inline Real root(int n) {
  const Rational large = Rational::power_of_two(20);
  return sqrt(Real(n * large * large)) / large;
}

}  // namespace lemmacheck::test
