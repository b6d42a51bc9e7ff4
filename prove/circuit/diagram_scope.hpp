#pragma once

#include "prove/circuit/diagrams.hpp"

namespace lemmacheck::detail {

/// Lets the reference pass run on decision diagrams. Each diagram is shown to it as an unknown, and
/// an operation on such unknowns is carried out on the diagrams at once.
class DiagramScope : public Scope, public std::enable_shared_from_this<DiagramScope> {
 public:
  explicit DiagramScope(Diagrams& diagrams) : diagrams_(diagrams) {}

  /// A leaf is simply its number. `is_truth` says that every leaf is 0 or 1.
  Real as_real(Diagram x, bool is_truth = false);
  Diagram as_diagram(const Real& x);

  /// 1 on the tokens at which something that was computed has no value.
  Real is_undefined;

  void require(const SideCondition& side_condition) override;
  Real make(Step step, const Real& x, const Real& y, const Real& z) override;

 private:
  Diagram on_each(Step step, Diagram x, Diagram y);

  Diagrams& diagrams_;
  std::map<Step, Diagrams::Operator> operators_;
};

}  // namespace lemmacheck::detail
