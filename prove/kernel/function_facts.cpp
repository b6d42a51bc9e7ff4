#include "prove/kernel/function_facts.hpp"

#include <algorithm>
#include <deque>

#include "prove/kernel/scans.hpp"

namespace lemmacheck::detail {
namespace {

// The facts of one use bring in others, without end. So they are stated for a few rounds only.
class Facts {
 public:
  Facts(const RealVector& formulas, const std::vector<Variable>& variables, const RealVector& focus)
      : variables_(variables), focus_(focus.begin(), focus.end()) {
    for (const int position : {1, 2}) add_position(position);
    for (const Real& part : parts_of(formulas)) {
      if (is_application(step_of(part))) add_position(RealNode::of(part)->y);
      if (step_of(part) == Step::unknown && is_surely_whole(part) && kind_of(part) == nullptr)
        add_position(part);
    }
    find_uses_in(formulas);
    for (const Scan& scan : scans_) {
      if (scan.is_a_search()) add_position(scan.value);
      for (const Real& edge : edges_of(scan, Step::equal)) add_position(edge);
    }

    constexpr int rounds = 2;
    std::size_t done = 0;
    for (int round = 0; round < rounds; ++round) {
      for (; done < scans_.size(); ++done) unfold(scans_[done]);
      find_uses_in(all);
    }
    for (std::size_t k = 0; k < entries_.size(); ++k) bound_entry(k);
    for (std::size_t k = 0; k < scans_.size(); ++k) bound_scan(k);
  }

  std::vector<Formula> all;

 private:
  // Null unless it is an unknown word.
  const WordKind* kind_of(const Real& name) const {
    for (const Variable& variable : variables_) {
      if (variable.word && is_same_formula(variable.unknown, name)) return &*variable.word;
    }
    return nullptr;
  }

  void add_position(const Real& j) {
    if (seen_positions_.insert(j).second) positions_.push_back(j);
  }

  void find_uses_in(const RealVector& formulas) {
    for (const Real& part : parts_of(formulas)) {
      if (!is_application(step_of(part)) || !seen_uses_.insert(part).second) continue;
      if (step_of(part) == Step::scan) scans_.emplace_back(part);
      if (step_of(part) == Step::applied) entries_.push_back(part);
    }
  }

  void add(const Formula& condition, const Formula& consequence) {
    const Formula fact = !condition || consequence;
    if (!is_concrete(fact) || !fact) all.push_back(fact);
  }

  // Adds the facts that follow from one step of the scan.
  void unfold(const Scan& scan) {
    if (scan.is_a_search()) return unfold_search(scan);
    const auto follows = [&](const Real& state) {
      return scan.value == next_state(scan.function, state, scan.limit);
    };
    if (scan.kind == Scan::general) {
      if (predecessors_.contains(scan.value)) return;
      const Real before = scan.after(scan.limit - 1);
      if (!seen_uses_.contains(before)) predecessors_.insert(before);
      return add(scan.limit >= 1, follows(before));
    }
    add(scan.limit == 1, follows(scan.start));
    for (const Scan& other : scans_) {
      if (is_same_formula(other.function, scan.function) && &other != &scan)
        add(scan.limit >= 1 && other.limit == scan.limit - 1 && other.start == scan.start,
            follows(other.value));
    }
    if (!scan.is_a_count()) return;
    for (const Real& j : positions_)
      add(1 <= j && j <= scan.limit && Formula(scan.term_at(j)), scan.value - scan.start >= 1);
  }

  // It counts the entries within the steps of scans too.
  std::ptrdiff_t entries_in_focus(const Real& formula) const {
    const RealVector parts = parts_of({formula}, [](const Real& x) { return is_concrete(x); });
    return std::ranges::count_if(
        parts, [&](const Real& x) { return step_of(x) == Step::applied && focus_.contains(x); });
  }

  void unfold_search(const Scan& scan) {
    const Real& found = scan.value;
    if (focus_.empty() || focus_.contains(found)) add(found >= 1, Formula(scan.term_at(found)));
    for (const Real& j : positions_) {
      const Formula has_it(scan.term_at(j));
      if (!focus_.empty() && entries_in_focus(has_it) <= entries_in_focus(scan.term)) continue;
      const Formula is_passed_over =
          scan.kind == Scan::last ? found < j : 1 <= j && (found == 0 || j < found);
      add(is_passed_over && j <= scan.limit, !has_it);
    }
  }

  // The next two give the facts that bring in no other use.

  void bound_entry(std::size_t k) {
    const RealNode& entry = *RealNode::of(entries_[k]);
    add(true, kind_of(entry.x)->allows(entries_[k], entry.y));
    for (std::size_t earlier = 0; earlier < k; ++earlier) {
      const RealNode& other = *RealNode::of(entries_[earlier]);
      if (is_same_formula(other.x, entry.x))
        add(other.y == entry.y, entries_[earlier] == entries_[k]);
    }
  }

  void bound_scan(std::size_t k) {
    const Scan& scan = scans_[k];
    const Real gain = scan.value - scan.start;
    add(scan.limit <= 0, scan.value == scan.start);
    if (scan.is_a_search() || scan.is_a_count()) add(true, are_within({gain}, 0, relu(scan.limit)));
    for (std::size_t earlier = 0; earlier < k; ++earlier) {
      const Scan& other = scans_[earlier];
      if (!is_same_formula(other.function, scan.function)) continue;
      add(other.limit == scan.limit && other.start == scan.start, other.value == scan.value);
      if (!scan.is_a_count()) continue;
      const Real other_gain = other.value - other.start;
      add(other.limit <= scan.limit, are_within({gain - other_gain}, 0, scan.limit - other.limit));
      add(scan.limit <= other.limit, are_within({other_gain - gain}, 0, other.limit - scan.limit));
    }
  }

  const std::vector<Variable>& variables_;
  std::set<Real, ByFormula> focus_;
  RealVector positions_;
  RealVector entries_;  // of unknown words
  std::deque<Scan> scans_;
  std::set<Real, ByFormula> seen_positions_, seen_uses_;
  std::set<Real, ByFormula> predecessors_;  // the uses that only unfolding has brought in
};

}  // namespace

std::vector<Formula> facts_about_functions(const RealVector& formulas,
                                           const std::vector<Variable>& variables,
                                           const RealVector& focus) {
  return Facts(formulas, variables, focus).all;
}

}  // namespace lemmacheck::detail
