#include "prove/search/pace.hpp"

#include <algorithm>
#include <cmath>
#include <ctime>

namespace lemmacheck::detail {
namespace {

// Words up to this length always run, so that no proof depends on the speed of the machine.
constexpr std::size_t longest_free_run = 128;

}  // namespace

// t·(length/n)^e, from the run at the nearest shorter length n. The exponent e is that between n/2
// and n, but at least 1.
double Pace::estimate(std::size_t length) const {
  auto nearest = seconds_.upper_bound(length);
  if (nearest == seconds_.begin()) return 0;
  const auto [n, seconds] = *--nearest;
  const auto ratio = [](std::size_t x, std::size_t y) {
    return static_cast<double>(x) / static_cast<double>(y);
  };
  double exponent = 2;
  if (auto shorter = seconds_.upper_bound(n / 2); shorter != seconds_.begin()) {
    --shorter;
    exponent = std::clamp(std::log(seconds / shorter->second) / std::log(ratio(n, shorter->first)),
                          1.0, 3.0);
  }
  return seconds * std::pow(ratio(length, n), exponent);
}

bool Pace::can_run(std::size_t length, const std::function<void(std::size_t)>& probe) {
  if (length <= longest_free_run) return true;
  for (std::size_t n = longest_free_run; 2 * n < length; n *= 4) {
    if (estimate(n) > seconds_left_) return false;
    if (!seconds_.contains(n)) probe(n);
  }
  return estimate(length) <= seconds_left_;
}

void Pace::measure(std::size_t length, const std::function<void()>& run) {
  const std::clock_t start = std::clock();
  run();
  const double seconds = static_cast<double>(std::clock() - start + 1) / CLOCKS_PER_SEC;
  seconds_[length] = std::max(seconds_[length], seconds);
  if (length > longest_free_run) seconds_left_ -= seconds;
}

}  // namespace lemmacheck::detail
