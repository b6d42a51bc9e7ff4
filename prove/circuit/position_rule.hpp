#pragma once

#include "prove/circuit/diagram_scope.hpp"
#include "prove/circuit/targets.hpp"

namespace lemmacheck::detail {

/// What a position does on all tokens. Variable 1 is its own, and those of its targets follow.
struct PositionRule {
  Diagram symbol;
  Diagram is_undefined;  ///< 1 where the decoder would meet 0/0
};

/// Finds each position's rule, by the reference pass on decision diagrams. Positions share a rule
/// if their targets are alike, and so are the columns of their positional encoding (PE) that are
/// read after attention.
class PositionRules {
 public:
  /// Throws GivenUp on an architecture that find_targets or this cannot follow.
  PositionRules(const Transformer& model, NumberSystem numbers, Diagrams& diagrams);

  PositionRule at(Position position, const Sight& sight, const TargetTables& tables);
  std::size_t kinds() const { return rules_.size(); }

 private:
  Real of_token(std::size_t variable, const std::function<Real(Symbol)>& value);
  Real score(const Target& target, std::size_t variable, const TargetTables& tables);
  RealVector attended(const Head& head, const std::vector<Target>& targets,
                      std::size_t first_variable, const TargetTables& tables);
  Real decoded(const Vector& encoding, const Sight& sight, const TargetTables& tables);

  const Transformer& model_;
  NumberSystem numbers_;
  Diagrams& diagrams_;
  std::shared_ptr<DiagramScope> scope_;
  std::vector<Coordinate> columns_;  // those of the PE that are read after attention
  std::map<std::pair<Vector, std::vector<std::vector<Target>>>, PositionRule> rules_;
};

}  // namespace lemmacheck::detail
