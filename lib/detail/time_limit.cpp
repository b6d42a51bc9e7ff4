#include "lib/detail/time_limit.hpp"

#include <cerrno>
#include <csignal>

#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/detail/run_context.hpp"

namespace lemmacheck::detail {
namespace {

constexpr int no_result = 255;

[[noreturn]] void run_as_child(unsigned seconds, const std::function<int()>& work) {
  allow_interruption = [] {};  // the host's other threads are gone, so none of its code may run
  std::signal(SIGVTALRM, SIG_DFL);
  itimerval limit{};
  limit.it_value.tv_sec = seconds;
  setitimer(ITIMER_VIRTUAL, &limit, nullptr);
  try {
    _exit(work());
  } catch (...) {
    _exit(no_result);
  }
}

}  // namespace

std::optional<int> within_seconds(unsigned seconds, const std::function<int()>& work) {
  const pid_t child = fork();
  if (child < 0) return {};
  if (child == 0) run_as_child(seconds, work);

  int status = 0;
  try {
    while (waitpid(child, &status, 0) < 0) {
      if (errno != EINTR) return {};
      allow_interruption();
    }
  } catch (...) {
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
    throw;
  }
  allow_interruption();
  if (!WIFEXITED(status) || WEXITSTATUS(status) == no_result) return {};
  return WEXITSTATUS(status);
}

}  // namespace lemmacheck::detail
