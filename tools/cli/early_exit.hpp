#pragma once

#include <functional>
#include <string>

// A test that calls _exit(0) ends its process with the status of a pass, and no handler runs. Only
// another process can tell that from the end of the tests.

namespace lemmacheck::detail {

/// Calls `run_tests` in a child process, and returns its status there. The parent waits, passes on
/// the signals that interrupt a run, and exits. It fails if the child left before the tests' end.
int watching_for_early_exit(const std::function<int()>& run_tests);

// The child calls these.

/// Names the running test, for the parent's message. Between tests the name is empty.
void note_running_test(const std::string& name);
/// Ends the tests on purpose, at once.
[[noreturn]] void end_tests(int status);

}  // namespace lemmacheck::detail
