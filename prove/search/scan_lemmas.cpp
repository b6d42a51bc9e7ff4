// The lemmas about scans that a paper would leave unsaid, such as the bounds of a sum.

#include "prove/search/scan_lemmas.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "prove/kernel/mentions.hpp"
#include "prove/kernel/scans.hpp"

namespace lemmacheck::detail {
namespace {

constexpr std::size_t most_families = 4;
constexpr std::size_t most_limits = 4;
constexpr std::size_t most_edges = 3;
constexpr std::size_t most_constants = 4;
constexpr std::size_t most_increases = 32;
constexpr unsigned effort_for_a_guess = 300'000;

// The uses of one scan, which differ only in their limits.
struct Family {
  Scan scan;
  RealVector limits{};
  Property invariant = [](const Real&) { return true; };  // what is proved of its states
};

void add_if_new(RealVector& all, const Real& x, std::size_t most) {
  if (all.size() < most && !contains_formula(all, x)) all.push_back(x);
}

std::vector<Family> families_in(const Goal& goal) {
  std::vector<Family> families;
  for (const Scan& scan : scans_in(joined({{goal.failure()}, goal.problem().statements}))) {
    if (scan.is_a_search()) continue;
    auto family = std::ranges::find_if(families, [&](const Family& each) {
      return is_same_formula(each.scan.function, scan.function) &&
             is_same_formula(each.scan.start, scan.start);
    });
    if (family == families.end() && families.size() == most_families) continue;
    if (family == families.end()) family = families.insert(family, {scan});
    add_if_new(family->limits, scan.limit, most_limits);
  }
  return families;
}

// Bounds on what one step adds to the state.
struct Increase {
  std::optional<Rational> least, most;
  bool says_nothing() const { return !least && !most; }
};

class ScanLemmas {
 public:
  ScanLemmas(Attempts& attempts, Goal& goal, int depth)
      : attempts_(attempts), goal_(goal), depth_(depth) {}

  bool prove() {
    std::vector<Family> families = families_in(goal_);
    for (Family& family : families) {
      if (family.scan.kind == Scan::general) bound_the_state(family);
      bound_the_increases(family);
      if (is_enough()) return true;
    }
    for (std::size_t second = 1; second < families.size(); ++second) {
      for (std::size_t first = 0; first < second; ++first)
        compare(families[first], families[second]);
      if (is_enough()) return true;
    }
    return false;
  }

 private:
  bool is_enough() { return std::exchange(has_new_lemmas_, false) && attempts_.prove(goal_); }

  bool add(const Property& property, const Real& limit, bool looks_inside = false) {
    const auto about_inner_scans = [&](Goal& step) {
      if (looks_inside && depth_ > 0) prove_with_scan_lemmas(attempts_, step, depth_ - 1);
    };
    const bool is_added = attempts_.add_by_induction(goal_, property, limit, about_inner_scans);
    has_new_lemmas_ = has_new_lemmas_ || is_added;
    return is_added;
  }

  // What fails at the first limit would fail at the others too.
  bool add_at_each(const Property& property, const RealVector& limits) {
    return std::ranges::all_of(limits, [&](const Real& limit) { return add(property, limit); });
  }

  // Each bound that is proved helps with the next.
  void bound_the_state(Family& family) {
    const Scan& scan = family.scan;
    RealVector constants{scan.start};
    add_if_new(constants, 0, most_constants);
    for (const Real& part : parts_of({scan.step})) {
      if (as_fraction(part) != nullptr) add_if_new(constants, part, most_constants + 2);
    }
    using Bound = std::function<Formula(const Real& state, const Real& k)>;
    std::vector<Bound> bounds;
    for (const Real& c : constants) {
      bounds.emplace_back([=](const Real& state, const Real&) { return state >= c; });
      bounds.emplace_back([=](const Real& state, const Real&) { return state <= c; });
      if (!is_literally(c, 0))
        bounds.emplace_back(
            [=](const Real& state, const Real&) { return are_within({state}, 0, c); });
    }
    bounds.emplace_back([&](const Real& state, const Real& k) { return state >= scan.start + k; });
    bounds.emplace_back([&](const Real& state, const Real& k) { return state <= scan.start + k; });

    bool has_any = false;
    for (const Bound& bound : bounds) {
      const Property stronger = [=, before = family.invariant](const Real& k) {
        return before(k) && bound(scan.after(k), k);
      };
      if (!add(stronger, family.limits.front())) continue;
      family.invariant = stronger;
      has_any = true;
    }
    if (has_any) add_at_each(family.invariant, {family.limits.begin() + 1, family.limits.end()});
  }

  // A guess for the steps from `after` + 1 to `limit`. Nothing if there are none.
  std::optional<Increase> increase_between(const Scan& scan, const Real& after,
                                           const Real& limit) const {
    Context& context = attempts_.context();
    const Real j = context.new_local("j", Sort::whole);
    const Real state =
        context.new_local("state", is_surely_whole(scan.state) ? Sort::whole : Sort::real);
    const Real gain =
        scan.kind == Scan::sum ? scan.term_at(j) : next_state(scan.function, state, j) - state;
    const Formula is_a_step = 1 <= j && after < j && j <= limit;
    const smt::Method linear = linear_method(effort_for_a_guess);
    if (check(context.problem_for(is_a_step), linear).status == smt::Result::unsatisfiable)
      return {};

    const smt::Result listed = list_values(context.problem_for(is_a_step && tautology_about(gain)),
                                           linear, gain, most_increases);
    if (listed.status != smt::Result::unsatisfiable) return Increase();
    const auto [least, most] = std::ranges::minmax(Vector(listed.watched));
    return Increase{least, most};
  }

  bool add_increase(const Family& family, const Increase& increase, const Real& after,
                    const Real& limit) {
    const Property is_within = [&](const Real& k) {
      const Real gain = family.scan.after(k) - family.scan.after(after);
      const Formula is_enough =
          increase.least ? gain >= *increase.least * (k - after) : Formula(true);
      const Formula is_little =
          increase.most ? gain <= *increase.most * (k - after) : Formula(true);
      return family.invariant(k) && (after < 0 || k < after || (is_enough && is_little));
    };
    return add(is_within, limit, !scans_in({family.scan.step}).empty());
  }

  // It bounds them over the whole scan, between its uses, and on each side of a position that its
  // step singles out.
  void bound_the_increases(const Family& family) {
    const Real& some_limit = family.limits.front();
    std::vector<Increase> guesses{
        increase_between(family.scan, 0, some_limit).value_or(Increase())};
    if (guesses.front().says_nothing()) guesses = {{0, {}}, {{}, 0}};
    const bool is_known = family.scan.is_a_count() && guesses.front().least != guesses.front().most;
    for (const Increase& increase : guesses) {
      if (is_known || !add_increase(family, increase, 0, some_limit)) continue;
      for (const Real& limit : family.limits) {
        for (const Real& after : joined({{0}, family.limits})) {
          const bool is_done = is_literally(after, 0) && is_same_formula(limit, some_limit);
          if (!is_done && !is_same_formula(after, limit))
            add_increase(family, increase, after, limit);
        }
      }
    }

    RealVector edges =
        joined({edges_of(family.scan, Step::equal), edges_of(family.scan, Step::at_most)});
    edges.resize(std::min(edges.size(), most_edges));
    for (const Real& limit : family.limits) {
      if (edges.empty() || attempts_.is_spent() || is_enough()) return;
      RealVector ends{0, limit};
      for (const Real& edge : edges) {
        for (const Real& end : {edge - 1, edge})
          add_if_new(ends, choose(end < limit, relu(end), limit), SIZE_MAX);
      }
      bound_the_pieces(family, ends);
    }
  }

  void bound_the_pieces(const Family& family, const RealVector& ends) {
    for (const Real& after : ends) {
      for (const Real& limit : ends) {
        if (is_same_formula(after, limit) || is_concrete(limit) || attempts_.is_spent()) continue;
        const std::optional<Increase> increase = increase_between(family.scan, after, limit);
        if (!increase || increase->says_nothing()) continue;
        if (!family.scan.is_a_count() || increase->least == increase->most)
          add_increase(family, *increase, after, limit);
      }
    }
  }

  // This finds two ways to write one sum, and two counts of which one includes or complements the
  // other.
  void compare(const Family& first, const Family& second) {
    using Relation = Formula (*)(const Real& x, const Real& y, const Real& k);
    const std::array<Relation, 4> relations{
        [](const Real& x, const Real& y, const Real&) { return x == y; },
        [](const Real& x, const Real& y, const Real& k) { return x + y == k; },
        [](const Real& x, const Real& y, const Real&) { return x <= y; },
        [](const Real& x, const Real& y, const Real&) { return x >= y; }};
    RealVector limits = first.limits;
    for (const Real& limit : second.limits) add_if_new(limits, limit, most_limits);
    for (const Relation relation : relations) {
      const Property is_related = [&](const Real& k) {
        return first.invariant(k) && second.invariant(k) &&
               relation(first.scan.after(k), second.scan.after(k), k);
      };
      if (add_at_each(is_related, limits)) return;
    }
  }

  Attempts& attempts_;
  Goal& goal_;
  int depth_;
  bool has_new_lemmas_ = false;
};

}  // namespace

bool prove_with_scan_lemmas(Attempts& attempts, Goal& goal, int depth) {
  return !attempts.is_spent() && (ScanLemmas(attempts, goal, depth).prove() || goal.is_proved());
}

}  // namespace lemmacheck::detail
