#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

// What running the tests shares with listing them for CTest.

namespace lemmacheck::detail {

/// The exit status by which CTest knows that a test was skipped.
constexpr int skipped_status = 77;

/// Calls `visit` with the name "Suite.Test" and the TestInfo of each test that GoogleTest knows.
template <class Visit>
void for_each_test(Visit visit) {
  const testing::UnitTest& unit = *testing::UnitTest::GetInstance();
  for (int i = 0; i < unit.total_test_suite_count(); ++i) {
    const testing::TestSuite& suite = *unit.GetTestSuite(i);
    for (int j = 0; j < suite.total_test_count(); ++j) {
      const testing::TestInfo& test = *suite.GetTestInfo(j);
      visit(fmt::format("{}.{}", suite.name(), test.name()), test);
    }
  }
}

}  // namespace lemmacheck::detail
