#include <unordered_set>
#include <utility>

#include <fmt/format.h>
#include <rapidcheck/seq/Transform.h>

#include "harness/detail/run_case.hpp"
#include "harness/detail/search.hpp"

namespace lemmacheck::detail {
namespace {

// A smaller value changes those drawn from it, and one draw of them may miss the failure.
constexpr std::uint64_t redraws = 12;

enum class Strategy {
  // A change to any value makes the others' candidates new cases. So all get small cheaply first,
  // and the long tail of candidates, which seldom helps, is seldom tried twice.
  first_few,
  all_candidates,
  with_redraws,
  // Rounding may spoil a smaller value only at the next precision.
  with_one_more_bit,
};

// How many of a value's candidates are tried. The most drastic come first.
std::size_t most_candidates(Strategy strategy) {
  if (strategy == Strategy::first_few) return 16;
  if (strategy == Strategy::with_one_more_bit) return 8;
  return SIZE_MAX;
}

struct Shrinker {
  const RegisteredClaim& claim;
  DrawnCase best;
  const Failure& failure;
  const ShrinkObserver& observer;
  ShrinkReport report;
  std::uint64_t offered = 0;
  std::unordered_set<std::uint64_t> seen;

  // Shrinks each value as far as it goes. Returns whether any became smaller.
  bool shrink_each_value(Strategy strategy) {
    const std::uint64_t steps_before = report.steps;
    for (std::size_t field = 0; field < best.values().size(); ++field) {
      if (strategy == Strategy::with_redraws && !best.has_dependents(field)) continue;
      while (step(field, strategy)) continue;
    }
    return report.steps > steps_before;
  }

  bool step(std::size_t field, Strategy strategy) {
    auto shrinks = rc::seq::take(most_candidates(strategy), best.shrinks(field));
    while (const auto smaller = shrinks.next()) {
      for (std::uint64_t variant = 0; variant < (strategy == Strategy::with_redraws ? redraws : 1);
           ++variant) {
        if (!report.stopped.empty()) return false;
        if (std::optional<DrawnCase> candidate = make(field, *smaller, variant, strategy);
            candidate && remember(*candidate) && fails_alike(*candidate)) {
          best = std::move(*candidate);
          return true;
        }
      }
    }
    return false;
  }

  std::optional<DrawnCase> make(std::size_t field, const rc::Shrinkable<std::any>& smaller,
                                std::uint64_t variant, Strategy strategy) {
    // Repeats cost no evaluation, but they count too: a shrinker may offer them without end.
    const std::size_t budget = claim.spec.shrink_budget;
    if (report.evaluations >= budget || ++offered > 20 * budget) {
      report.stopped = fmt::format("the budget of {} cases was spent", budget);
      return {};
    }
    observer.before_each();
    try {
      DrawnCase candidate = best.with(field, smaller, variant);
      if (strategy == Strategy::with_one_more_bit) return candidate.with_one_more_bit(field);
      return candidate;
    } catch (const std::exception& error) {
      report.stopped = fmt::format("a shrinker or generator threw: {}", error.what());
      return {};
    }
  }

  // Returns whether the case is new.
  bool remember(const DrawnCase& candidate) {
    return seen.insert(stable_hash(case_text(claim, candidate.values()))).second;
  }

  bool fails_alike(const DrawnCase& candidate) {
    ++report.evaluations;
    const std::optional<Failure> found = run_case(claim, candidate.values()).failure;
    if (!found || found->kind != failure.kind || found->site != failure.site) return false;
    ++report.steps;
    observer.on_smaller(candidate.values(), *found, report);
    return true;
  }
};

}  // namespace

ShrinkReport shrink(const RegisteredClaim& claim, const DrawnCase& start, const Failure& failure,
                    const ShrinkObserver& observer) {
  Shrinker shrinker{claim, start, failure, observer};
  shrinker.remember(start);
  shrinker.shrink_each_value(Strategy::first_few);
  while (shrinker.shrink_each_value(Strategy::all_candidates) ||
         shrinker.shrink_each_value(Strategy::with_redraws) ||
         shrinker.shrink_each_value(Strategy::with_one_more_bit))
    continue;
  return shrinker.report;
}

}  // namespace lemmacheck::detail
