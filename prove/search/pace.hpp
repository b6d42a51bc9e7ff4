#pragma once

#include <functional>
#include <map>

namespace lemmacheck::detail {

/// The time that a search for a counterexample may spend on long words. A body may take linear time
/// or cubic, so this estimates each run from those on shorter words.
class Pace {
 public:
  explicit Pace(double seconds = 15) : seconds_left_(seconds) {}

  /// Whether a run of that length is likely to end in the time that is left. `probe` runs the body
  /// on a shorter word, of the length that it is given.
  bool can_run(std::size_t length, const std::function<void(std::size_t)>& probe);
  /// Calls `run`, which is on a word of that length, and notes how long it takes.
  void measure(std::size_t length, const std::function<void()>& run);

 private:
  double estimate(std::size_t length) const;

  std::map<std::size_t, double> seconds_;  // the longest run at each length
  double seconds_left_;
};

}  // namespace lemmacheck::detail
