#pragma once

#include "lib/prove/detail/diagrams.hpp"
#include "lib/prove/detail/targets.hpp"

namespace lemmacheck::detail {

/// What a position does on all tokens. Variable 1 is its own, and those of its targets follow.
struct PositionRule {
  Diagram symbol;
  Diagram is_undefined;  ///< 1 where the decoder would meet 0/0
};

/// Finds each position's rule, by the reference pass on decision diagrams. Positions share a rule
/// if their targets are alike, and so is all of their PE that anything but attention reads.
class PositionRules {
 public:
  /// Throws GivenUp on an architecture that find_targets or this cannot follow.
  PositionRules(const Transformer& model, const NumberSystem& numbers, Diagrams& diagrams);
  PositionRules(const PositionRules&) = delete;
  PositionRules& operator=(const PositionRules&) = delete;
  ~PositionRules();

  PositionRule at(Position position, const Sight& sight, const TargetTables& tables);
  std::size_t kinds() const { return rules_.size(); }

 private:
  struct Pass;
  std::unique_ptr<Pass> pass_;
  std::map<std::pair<Vector, std::vector<std::vector<Target>>>, PositionRule> rules_;
};

}  // namespace lemmacheck::detail
