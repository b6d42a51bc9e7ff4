// Bryant's algorithm for decision diagrams, with formulas at the leaves. It applies one operation
// at a time, so its cost follows the size of the diagrams, and not the number of all cases.

#include "prove/kernel/cases.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <set>

namespace lemmacheck::detail {
namespace {

constexpr std::size_t most_operations = 1'000'000;

class Diagrams {
 public:
  using Diagram = std::size_t;  // its index in `nodes_`

  Diagrams(const std::vector<Selector>& selectors, const Real& bits,
           const std::function<Real(const Real&)>& simplest)
      : selectors_(selectors), simplest_(simplest), of_the_precision_{bits} {}

  Diagram of(const Real& formula) {
    std::map<Real, Diagram, ByFormula> done;
    for (std::size_t level = 0; level < selectors_.size(); ++level) {
      std::vector<Diagram> cases;
      for (const Rational& value : selectors_[level].values) cases.push_back(leaf(value));
      done.emplace(selectors_[level].part, branch(level, std::move(cases)));
    }
    const auto is_kept = [](const Real& x) {
      return is_closed_part(x) || is_application(step_of(x)) || step_of(x) == Step::unknown;
    };
    const auto diagram_of = [&](const Real& x) { return done.contains(x) ? done.at(x) : leaf(x); };
    for (const Real& part :
         parts_of({formula}, [&](auto& x) { return is_kept(x) || done.contains(x); })) {
      if (is_kept(part) || done.contains(part)) continue;
      const RealNode& node = *RealNode::of(part);
      done.emplace(
          part, applied(node.step, {diagram_of(node.x), diagram_of(node.y), diagram_of(node.z)}));
    }
    return diagram_of(formula);
  }

  // The last value of a selector needs no test.
  Real formula_of(Diagram diagram) {
    Node& node = nodes_[diagram];
    if (node.formula) return *node.formula;
    const auto& [part, values] = selectors_[node.level];
    Real formula = formula_of(node.cases.back());
    for (std::size_t k = values.size() - 1; k-- > 0;)
      formula = choose(part == values[k], formula_of(node.cases[k]), formula);
    return node.formula.emplace(formula);
  }

 private:
  using Operands = std::array<Diagram, 3>;

  // A leaf's level is below all the selectors.
  struct Node {
    std::size_t level;
    std::vector<Diagram> cases;
    std::optional<Real> formula;
  };

  Diagram leaf(const Real& formula) {
    const auto [entry, is_new] = leaves_.try_emplace(formula, nodes_.size());
    if (is_new) nodes_.push_back({selectors_.size(), {}, formula});
    return entry->second;
  }

  Diagram branch(std::size_t level, std::vector<Diagram> cases) {
    if (std::ranges::all_of(cases, [&](Diagram each) { return each == cases.front(); }))
      return cases.at(0);
    const auto [entry, is_new] = branches_.try_emplace({level, cases}, nodes_.size());
    if (is_new) nodes_.push_back({level, std::move(cases), {}});
    return entry->second;
  }

  Real computed(Step step, const Real& x, const Real& y, const Real& z) {
    Real result = compute(step, x, y, z);
    const auto has_no_input = [&](const Real& part) {
      return is_concrete(part) || of_the_precision_.contains(part);
    };
    if (is_concrete(result) || !has_no_input(x) || !has_no_input(y) || !has_no_input(z))
      return result;
    of_the_precision_.insert(result);
    return step == Step::rounded || is_statement(step) ? simplest_(result) : result;
  }

  Diagram applied(Step step, const Operands& operands) {
    const auto [x, y, z] = operands;
    if (step == Step::choice && nodes_[x].cases.empty() && is_concrete(formula_of(x)))
      return Formula(formula_of(x)) ? y : z;
    if (const auto known = results_.find({step, operands}); known != results_.end())
      return known->second;
    if (results_.size() > most_operations) throw std::domain_error("there are too many cases");

    const std::size_t level = std::min({nodes_[x].level, nodes_[y].level, nodes_[z].level});
    if (level == selectors_.size())
      return results_[{step, operands}] =
                 leaf(computed(step, formula_of(x), formula_of(y), formula_of(z)));
    std::vector<Diagram> cases;
    for (std::size_t k = 0; k < selectors_[level].values.size(); ++k) {
      const auto in_this_case = [&](Diagram d) {
        return nodes_[d].level == level ? nodes_[d].cases[k] : d;
      };
      cases.push_back(applied(step, {in_this_case(x), in_this_case(y), in_this_case(z)}));
    }
    return results_[{step, operands}] = branch(level, std::move(cases));
  }

  const std::vector<Selector>& selectors_;
  const std::function<Real(const Real&)>& simplest_;
  std::set<Real, ByFormula> of_the_precision_;  // the leaves that have no other unknown
  std::deque<Node> nodes_;
  std::map<Real, Diagram, ByFormula> leaves_;
  std::map<std::pair<std::size_t, std::vector<Diagram>>, Diagram> branches_;
  std::map<std::pair<Step, Operands>, Diagram> results_;
};

}  // namespace

Real by_cases(const Real& formula, const std::vector<Selector>& selectors, const Real& bits,
              const std::function<Real(const Real&)>& simplest) {
  Diagrams diagrams(selectors, bits, simplest);
  return diagrams.formula_of(diagrams.of(formula));
}

}  // namespace lemmacheck::detail
