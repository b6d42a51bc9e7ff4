#pragma once

#include <functional>

namespace lemmacheck::detail {

/// Calls `work` inside a GoogleTest test, since a death test crashes outside of one. It is the
/// running test if there is one. Otherwise this starts GoogleTest, so call it only in a worker.
/// `work` is not called if the set-up of a global test environment fails or skips.
void run_inside_a_test(const std::function<void()>& work);

/// Whether death tests fork. In GoogleTest's other style they start the program again, and that
/// process cannot find its way back to the case.
bool do_death_tests_fork();

}  // namespace lemmacheck::detail
