#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <vector>

#include "harness/detail/outcome.hpp"

// A suite's own code runs only in child processes: bodies, generators, shrinkers, and whatever
// reads, writes or shows a value. RapidCheck is not thread-safe, and this way a crash or a hang
// costs one claim, and the parent can still say which case it was.

namespace lemmacheck::detail {

/// Zeroed memory that child processes share with their parent.
std::shared_ptr<void> map_shared(std::size_t bytes);

template <class T>
class SharedArray {
  static_assert(std::is_trivially_destructible_v<T>);

 public:
  explicit SharedArray(std::size_t count) : memory_(map_shared(count * sizeof(T))) {}
  T& operator[](std::size_t i) const { return static_cast<T*>(memory_.get())[i]; }

 private:
  std::shared_ptr<void> memory_;
};

/// Call it in a child process, so that one which hangs does not outlive a parent that is killed.
void end_with_the_parent();

/// A child process's link to its parent.
struct Worker {
  std::size_t index;
  int pipe;
  std::atomic<std::uint64_t>& beats;

  /// Restarts the time limit.
  void beat() const { beats.fetch_add(1, std::memory_order_relaxed); }
  /// The parent keeps the last whole message, even if the worker dies. It must hold no line end.
  void send(const std::string& message) const;
};

struct WorkerEnd {
  std::optional<Failure> failure;  ///< a crash, a time-out, an interruption or an exception
  std::string last_message;
};

struct Supervision {
  /// The longest allowed wait for a beat.
  std::chrono::milliseconds timeout;
  /// Whether to go on although the run has been interrupted.
  bool outlasts_interruption = false;
  /// Called about ten times a second for each running worker, with the time since its last beat.
  /// Returning false stops that worker, which is no failure.
  std::function<bool(std::size_t worker, std::chrono::milliseconds quiet)> keep_going;
  /// Called as soon as a worker fails.
  std::function<void(std::size_t worker)> on_failure;
};

/// Runs `work` in `count` child processes and waits for them. Their standard output goes to
/// standard error. If the system allows fewer at a time, the rest wait their turn. If it allows
/// none, this throws std::system_error.
std::vector<WorkerEnd> run_workers(std::size_t count, const Supervision& supervision,
                                   const std::function<void(const Worker&)>& work);

/// Runs `work` in up to `count` child processes, as many as the system allows, and waits for them.
/// Each may run workers of its own, and must leave a suite's code to those. An interruption is
/// passed on to them, and every message that they send is given to `on_message`.
void run_supervisors(std::size_t count, const std::function<void(const Worker&)>& work,
                     const std::function<void(const std::string&)>& on_message);

/// Runs `work` in a new process, which starts with this worker's state and changes none of it.
/// If that process crashes or an exception ends it, this worker ends in the same way.
std::string in_a_copy_of_the_worker(const std::function<std::string()>& work);

/// While one exists, SIGINT, SIGTERM and SIGHUP stop the workers instead of this process. After
/// one of them that stays so, since schedulers send theirs twice.
class InterruptGuard {
 public:
  InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;
  ~InterruptGuard();
};

/// The signal that interrupted the run, or 0.
int interruption();

}  // namespace lemmacheck::detail
