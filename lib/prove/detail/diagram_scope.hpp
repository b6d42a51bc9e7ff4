#pragma once

#include "lib/prove/detail/diagrams.hpp"

namespace lemmacheck::detail {

/// Lets the reference pass run on decision diagrams. Each diagram is shown to it as an unknown, and
/// an operation on such unknowns is carried out on the diagrams at once.
class DiagramScope : public Scope, public std::enable_shared_from_this<DiagramScope> {
 public:
  explicit DiagramScope(Diagrams& diagrams) : diagrams_(diagrams) {}

  /// A leaf is simply its number.
  Real as_real(Diagram x);
  Diagram as_diagram(const Real& x);

  /// 1 on the tokens at which something that was computed has no value.
  Real is_undefined;

  void require(const Formula& condition, const char* lack) override;
  Real make(Step step, const Real& x, const Real& y, const Real& z) override;

 private:
  Diagram on_each(Step step, Diagram x, Diagram y);

  Diagrams& diagrams_;
  std::map<Step, Diagrams::Operator> operators_;
};

}  // namespace lemmacheck::detail
