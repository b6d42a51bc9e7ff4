#include "harness/detail/workers.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <iostream>
#include <list>
#include <span>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "harness/detail/gtest_host.hpp"

namespace lemmacheck::detail {
namespace {

using std::chrono::milliseconds;
using Clock = std::chrono::steady_clock;
using Work = std::function<void(const Worker&)>;

constexpr milliseconds tick(100);

volatile std::sig_atomic_t caught_signal = 0;

[[noreturn]] void throw_system_error(const char* what) {
  throw std::system_error(errno, std::generic_category(), what);
}

// On a cache line of its own, since its worker writes to it for every case.
struct alignas(64) Vitals {
  std::atomic<std::uint64_t> beats;
  bool finished;                   // tells the end of the work from a body that calls exit(0)
  std::array<char, 1024> escaped;  // the message of an exception that ended the work
};

void flush_output() {
  std::cout.flush();
  std::fflush(nullptr);
}

// These signals often reach the whole group, and the parent handles them. But a process that a body
// forks, as a death test does, must die of them as usual, and must not outlive the worker.
void leave_signals_to_the_parent() {
  static std::vector<int> usually_fatal;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP})
    if (std::signal(signal, SIG_IGN) != SIG_IGN) usually_fatal.push_back(signal);
  pthread_atfork(nullptr, nullptr, [] {
    end_with_the_parent();
    for (const int signal : usually_fatal) std::signal(signal, SIG_DFL);
  });
}

// Why the work stopped before its end, if it did.
std::string what_escapes(const std::function<void()>& work) {
  std::string cause = "a global environment of GoogleTest failed or skipped its set-up";
  run_inside_a_test([&] {
    cause = "RC_PRE and RC_SUCCEED belong in a body, not in a generator";
    const Outcome outcome = observe([&] {
      work();
      cause.clear();
    });
    if (outcome.failure) cause = outcome.failure->message;
  });
  return cause;
}

void be_worker(const Worker& worker, Vitals& vitals, const Work& work) {
  leave_signals_to_the_parent();
  // When memory runs out, Linux is to kill a worker and not the process that holds the results.
  std::ofstream("/proc/self/oom_score_adj") << 1000;
  dup2(STDERR_FILENO, STDOUT_FILENO);
  const std::string escaped = what_escapes([&] { work(worker); });
  escaped.copy(vitals.escaped.data(), vitals.escaped.size() - 1);
  flush_output();
  vitals.finished = true;
}

// No exception may leave this, not even for lack of memory: it would go on in the parent's code.
[[noreturn]] void be_child(const Worker& link, const Work& work) noexcept {
  end_with_the_parent();
  // The parent waits for the pipe to close, so a program that a body starts must not hold it open.
  fcntl(link.pipe, F_SETFD, FD_CLOEXEC);
  work(link);
  _exit(0);
}

int status_at_exit(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return status;
}

// A running worker or supervisor, as its parent sees it.
class Child {
 public:
  Child(std::size_t index, Vitals& vitals, const Work& work) : index_(index), vitals_(vitals) {
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0) throw_system_error("cannot open a pipe to a worker");
    flush_output();
    pid_ = fork();
    if (pid_ == 0) {
      close(ends[0]);
      be_child({index, ends[1], vitals.beats}, work);
    }
    close(ends[1]);
    pipe_ = ends[0];
    if (pid_ < 0) {
      close(pipe_);
      throw_system_error("cannot start a worker");
    }
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    if (pid_ > 0 && kill(pid_, SIGKILL) == 0) wait_for_exit();
    close(pipe_);
  }

  std::size_t index() const { return index_; }
  int pipe_end() const { return pipe_; }
  void signal(int number) const { kill(pid_, number); }

  // Reads what has arrived. Returns false once the worker has gone.
  bool receive(const std::function<void(const std::string&)>& on_message) {
    std::array<char, 1U << 16U> buffer{};
    const ssize_t count = read(pipe_, buffer.data(), buffer.size());
    if (count < 0) return errno == EINTR;
    for (const char c : std::span(buffer.data(), static_cast<std::size_t>(count))) {
      if (c == '\n') {
        on_message(std::exchange(partial_, {}));
      } else {
        partial_ += c;
      }
    }
    return count > 0;
  }

  Clock::duration quiet_after(Clock::duration elapsed) {
    const std::uint64_t beats = vitals_.beats.load(std::memory_order_relaxed);
    quiet_ = std::exchange(beats_seen_, beats) == beats ? quiet_ + elapsed : Clock::duration();
    return quiet_;
  }

  std::optional<Failure> cause_of_end() {
    const int status = wait_for_exit();
    if (vitals_.finished) {
      if (vitals_.escaped.front() == 0) return {};
      return Failure{FailureKind::exception, vitals_.escaped.data()};
    }
    return Failure{FailureKind::crash,
                   WIFSIGNALED(status) ? fmt::format("crashed with signal {} ({})",
                                                     WTERMSIG(status), strsignal(WTERMSIG(status)))
                                       : fmt::format("crashed: the process exited with status {}",
                                                     WEXITSTATUS(status))};
  }

 private:
  int wait_for_exit() { return status_at_exit(std::exchange(pid_, 0)); }

  std::size_t index_;
  Vitals& vitals_;
  pid_t pid_ = 0;
  int pipe_ = -1;
  std::string partial_;
  std::uint64_t beats_seen_ = 0;
  Clock::duration quiet_{};
};

// Waits for at most a tick. Returns an entry for each child, which says if its pipe can be read.
std::vector<pollfd> wait_for_output(const std::list<Child>& children) {
  std::vector<pollfd> pipes;
  for (const Child& child : children) pipes.push_back({child.pipe_end(), POLLIN, 0});
  poll(pipes.data(), pipes.size(), static_cast<int>(tick.count()));
  return pipes;
}

// Returns whether the child is still to run.
bool supervise(Child& child, bool is_readable, Clock::duration elapsed,
               const Supervision& supervision, WorkerEnd& end) {
  const auto quiet = std::chrono::duration_cast<milliseconds>(child.quiet_after(elapsed));
  const auto keep = [&](const std::string& message) { end.last_message = message; };
  if (caught_signal != 0 && !supervision.outlasts_interruption) {
    end.failure = {FailureKind::interrupted, "interrupted"};
  } else if (is_readable && !child.receive(keep)) {
    end.failure = child.cause_of_end();
  } else if (quiet > supervision.timeout) {
    const std::chrono::duration<double> limit = supervision.timeout;
    end.failure = {FailureKind::timeout, fmt::format("timed out after {} s", limit.count())};
  } else {
    return !supervision.keep_going || supervision.keep_going(child.index(), quiet);
  }
  if (end.failure && supervision.on_failure) supervision.on_failure(child.index());
  return false;
}

}  // namespace

std::shared_ptr<void> map_shared(std::size_t bytes) {
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw_system_error("cannot share memory with the workers");
  return {memory, [bytes](void* mapped) { munmap(mapped, bytes); }};
}

void end_with_the_parent() {
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
}

void Worker::send(const std::string& message) const {
  if (dprintf(pipe, "%s\n", message.c_str()) < 0) throw_system_error("cannot write to the parent");
}

std::vector<WorkerEnd> run_workers(std::size_t count, const Supervision& supervision,
                                   const std::function<void(const Worker&)>& work) {
  const SharedArray<Vitals> vitals(count);
  std::list<Child> children;
  std::vector<WorkerEnd> ends(count);
  const auto as_a_worker = [&](const Worker& worker) {
    be_worker(worker, vitals[worker.index], work);
  };
  for (std::size_t started = 0; started < count || !children.empty();) {
    try {
      for (; started < count; ++started)
        children.emplace_back(started, vitals[started], as_a_worker);
    } catch (const std::system_error&) {
      if (children.empty()) throw;
    }
    const Clock::time_point before = Clock::now();
    const std::vector<pollfd> pipes = wait_for_output(children);
    // Capped, so that time spent suspended by Ctrl-Z is no time-out.
    const Clock::duration elapsed = std::min<Clock::duration>(Clock::now() - before, 2 * tick);
    auto child = children.begin();
    for (const pollfd& ready : pipes) {
      const bool runs_on =
          supervise(*child, ready.revents != 0, elapsed, supervision, ends[child->index()]);
      child = runs_on ? std::next(child) : children.erase(child);
    }
  }
  return ends;
}

void run_supervisors(std::size_t count, const Work& work,
                     const std::function<void(const std::string&)>& on_message) {
  const SharedArray<Vitals> vitals(count);
  std::list<Child> children;
  try {
    for (std::size_t k = 0; k < count; ++k) children.emplace_back(k, vitals[k], work);
  } catch (const std::system_error&) {
    if (children.empty()) throw;
  }
  while (!children.empty()) {
    auto child = children.begin();
    for (const pollfd& ready : wait_for_output(children)) {
      if (caught_signal != 0) child->signal(caught_signal);
      const bool runs_on = ready.revents == 0 || child->receive(on_message);
      child = runs_on ? std::next(child) : children.erase(child);
    }
  }
}

std::string in_a_copy_of_the_worker(const std::function<std::string()>& work) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw_system_error("cannot open a pipe to a worker");
  flush_output();
  const pid_t copy = fork();
  if (copy == 0) {
    leave_signals_to_the_parent();
    const std::string result = work();  // an exception goes on to be_worker, in this process
    flush_output();
    _exit(dprintf(ends[1], "%s\n", result.c_str()) < 0 ? 1 : 0);
  }
  close(ends[1]);
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> from_copy(fdopen(ends[0], "r"), fclose);
  if (copy < 0 || !from_copy) throw_system_error("cannot start a worker");

  std::string result;
  for (int c = 0; c != '\n' && (c = std::fgetc(from_copy.get())) != EOF;)
    result += static_cast<char>(c);
  const int status = status_at_exit(copy);
  if (result.ends_with('\n')) return result;
  if (WIFSIGNALED(status)) std::raise(WTERMSIG(status));
  _exit(WEXITSTATUS(status));
}

InterruptGuard::InterruptGuard() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    const auto before = std::signal(signal, [](int caught) { caught_signal = caught; });
    if (signal == SIGHUP && before == SIG_IGN) std::signal(signal, before);  // as under nohup
  }
}

InterruptGuard::~InterruptGuard() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP})
    if (caught_signal == 0 && std::signal(signal, SIG_DFL) == SIG_IGN) std::signal(signal, SIG_IGN);
}

int interruption() { return caught_signal; }

}  // namespace lemmacheck::detail
