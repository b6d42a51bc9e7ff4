// Whether a class of cases is rarer than its claim requires, by more than chance can explain.

#include <cmath>

#include "formats/text.hpp"
#include "harness/detail/results.hpp"

namespace lemmacheck::detail {
namespace {

// ln 10^9, for a false alarm less than once in 10^9 runs.
constexpr double log_of_odds = 20.72326583694641;

// a·ln(a/b), which is 0 at a = 0.
double entropy_term(double a, double b) { return a == 0 ? 0 : a * std::log(a / b); }

}  // namespace

// Chernoff: P(count ≤ q·n) ≤ exp(−n·KL(q ‖ p)) for q < p. It allows each draw its own odds, as
// their sizes differ.
bool is_beyond_chance(std::uint64_t count, std::uint64_t cases, double percent) {
  const auto n = static_cast<double>(cases);
  const double q = static_cast<double>(count) / n;
  const double p = percent / 100;
  return q < p && (p == 1 || n * (entropy_term(q, p) + entropy_term(1 - q, 1 - p)) > log_of_odds);
}

std::optional<std::string> defect_of(const Cover& cover, const Spec& spec) {
  const std::string name = in_quotes(cover.name);
  const bool is_share = cover.percent > 0 && cover.percent <= 100;
  if (!is_share) return fmt::format("the share of {} is not above 0 and at most 100 percent", name);
  if (spec.expected == Verdict::refuted)
    return fmt::format("it requires {}, but its search is to stop at a counterexample", name);
  if (spec.evidence != Evidence::sampled || is_beyond_chance(0, spec.cases, cover.percent))
    return {};
  return fmt::format("{} cases could miss {:g}% of {} by chance; it needs .cases = {:.0f} or more",
                     spec.cases, cover.percent, name,
                     std::floor(log_of_odds / -std::log1p(-cover.percent / 100)) + 1);
}

}  // namespace lemmacheck::detail
