#pragma once

#include "prove/bounds/parts.hpp"

// Finds the discrete variables of a formula: its tokens, and its terms with few exact values, such
// as a carry or a digit of a sum.

namespace lemmacheck::detail::bounds {

/// An exact function of one variable.
struct Table {
  Index variable;
  Vector values;
};
struct TableSum {
  Rational constant;
  std::vector<Table> tables{};  ///< none is constant, and their variables increase
};

struct DiscreteParts {
  /// For each part that is exactly such a sum.
  std::vector<std::optional<TableSum>> sums;
  std::vector<Index> sizes;  ///< of the variables, of which the tokens come first
  std::vector<Link> links;
};
DiscreteParts find_discrete_parts(const std::vector<Part>& parts, const std::vector<Token>& tokens);

}  // namespace lemmacheck::detail::bounds
