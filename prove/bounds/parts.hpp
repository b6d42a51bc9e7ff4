#pragma once

#include <array>

#include "prove/bounds/program.hpp"

namespace lemmacheck::detail::bounds {

/// One operation of a formula.
struct Part {
  Real formula;
  /// It is `fraction` for any number that is not looked into, such as √2.
  Step step;
  std::array<Index, 3> operands{no_index, no_index, no_index};
  Index uses = 0;
  /// It is set if the part is known to be in this range, and depends on no token.
  std::optional<Range> constant{};
};

/// Some statements, each `restated` throughout, with the operands before their operations.
struct Parts {
  std::vector<Part> all;
  std::vector<Index> statements;
};
Parts parts_in_order(const std::vector<Formula>& statements);

/// A range around a concrete real.
Range range_around(const Real& x);

}  // namespace lemmacheck::detail::bounds
