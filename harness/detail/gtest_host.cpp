#include "harness/detail/gtest_host.hpp"

#include <cstdlib>

#include <gtest/gtest.h>

namespace lemmacheck::detail {
namespace {

constexpr const char* forking_style = "fast";

class HostTest : public testing::Test {
 public:
  explicit HostTest(const std::function<void()>& work) : work_(work) {}
  void TestBody() override { work_(); }

 private:
  const std::function<void()>& work_;
};

// GoogleTest's variables are meant for its own runner. Here one test must run, once and in silence.
void start_google_test_for(const std::string& test) {
  for (const char* variable : {"GTEST_TOTAL_SHARDS", "GTEST_SHARD_INDEX", "GTEST_SHARD_STATUS_FILE",
                               "TEST_PREMATURE_EXIT_FILE"})
    unsetenv(variable);
  GTEST_FLAG_SET(filter, test);
  GTEST_FLAG_SET(repeat, 1);
  GTEST_FLAG_SET(list_tests, false);
  GTEST_FLAG_SET(output, "");
  GTEST_FLAG_SET(stream_result_to, "");
  testing::InitGoogleTest();
  testing::TestEventListeners& listeners = testing::UnitTest::GetInstance()->listeners();
  delete listeners.Release(listeners.default_result_printer());
}

}  // namespace

void run_inside_a_test(const std::function<void()>& work) {
  GTEST_FLAG_SET(break_on_failure, false);
  GTEST_FLAG_SET(throw_on_failure, false);
  GTEST_FLAG_SET(death_test_style, forking_style);
  if (testing::UnitTest::GetInstance()->current_test_info() != nullptr) return work();

  testing::RegisterTest("Lemmacheck", "Worker", nullptr, nullptr, __FILE__, __LINE__,
                        [&]() -> testing::Test* { return new HostTest(work); });
  start_google_test_for("Lemmacheck.Worker");
  [[maybe_unused]] const int status = RUN_ALL_TESTS();  // the work reports for itself
}

bool do_death_tests_fork() { return GTEST_FLAG_GET(death_test_style) == forking_style; }

}  // namespace lemmacheck::detail
