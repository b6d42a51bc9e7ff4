#include "tools/cli/early_exit.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/detail/workers.hpp"
#include "tools/text/terminal.hpp"

namespace lemmacheck::detail {
namespace {

// What the child tells its parent.
struct ChildState {
  std::array<char, 512> running_test;
  bool has_ended;
  int status;
};

ChildState& child_state() {
  static const SharedArray<ChildState> shared(1);
  return shared[0];
}

int note_end(int status) {
  child_state().status = status;
  child_state().has_ended = true;
  return status;
}

// Passes on the signals that interrupt a run until the child has gone. Returns how it went.
int wait_for_tests(pid_t child) {
  static pid_t receiver = 0;
  receiver = child;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP})
    std::signal(signal, [](int caught) { kill(receiver, caught); });
  int wait_status = 0;
  while (waitpid(child, &wait_status, 0) < 0 && errno == EINTR) continue;
  return wait_status;
}

// The status of the whole run, from how the child went and from what it had noted.
int status_after(int wait_status) {
  const ChildState& state = child_state();
  const std::string test = state.running_test.data();
  const std::string culprit = test.empty() ? "code outside the tests" : test;
  if (WIFSIGNALED(wait_status)) {
    tell(fmt::format("{} FAILED: it was ended by signal {}", culprit, WTERMSIG(wait_status)));
    return 128 + WTERMSIG(wait_status);
  }
  // What runs at the exit, such as a check for leaks, may turn a pass into a failure, but not back.
  if (state.has_ended) return state.status != 0 ? state.status : WEXITSTATUS(wait_status);
  tell(fmt::format("{} FAILED: it exited early with status {}, so no later test ran", culprit,
                   WEXITSTATUS(wait_status)));
  return 1;
}

}  // namespace

int watching_for_early_exit(const std::function<int()>& run_tests) {
  child_state() = {};  // maps it before the fork
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start the tests");
  if (child > 0) std::_Exit(status_after(wait_for_tests(child)));  // the child runs the handlers
  end_with_the_parent();
  return note_end(run_tests());
}

void note_running_test(const std::string& name) {
  auto& noted = child_state().running_test;
  noted = {};
  name.copy(noted.data(), noted.size() - 1);
}

void end_tests(int status) {
  std::fflush(nullptr);
  std::_Exit(note_end(status));
}

}  // namespace lemmacheck::detail
