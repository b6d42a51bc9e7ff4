#pragma once

#include <stdexcept>

#include "prove/circuit/every_input.hpp"

namespace lemmacheck::detail {

/// The method cannot settle this, for the reason given.
class GivenUp : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The method applies, but what it builds is past a limit on its size.
class PastSizeLimit : public GivenUp {
 public:
  using GivenUp::GivenUp;
};

/// Enforces the time limit of a proof, and reports its progress.
class Watch {
 public:
  explicit Watch(const ProofOptions& options)
      : options_(options), end_(Clock::now() + options.time) {}

  std::chrono::milliseconds time_left() const {
    return std::chrono::ceil<std::chrono::milliseconds>(end_ - Clock::now());
  }

  /// Both throw GivenUp once the time is over.
  void reach(std::string_view stage, std::size_t done, std::size_t total) {
    std::tie(stage_, done_, total_) = std::tie(stage, done, total);
    tick();
  }
  void tick() const {
    if (Clock::now() >= end_) throw GivenUp("the time ran out while " + std::string(stage_));
    if (options_.on_progress) options_.on_progress(stage_, done_, total_);
  }

 private:
  using Clock = std::chrono::steady_clock;
  const ProofOptions& options_;
  Clock::time_point end_;
  std::string_view stage_ = "starting";
  std::size_t done_ = 0, total_ = 0;
};

}  // namespace lemmacheck::detail
