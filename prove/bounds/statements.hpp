#pragma once

#include <optional>

#include "prove/bounds/program.hpp"

// Equivalent forms of statements, in which bounds decide them more easily.

namespace lemmacheck::detail::bounds {

/// The statement without any test of whether a truth is 0, and with a test of an argmax written
/// as comparisons of its candidates. Only its outermost operation changes. Anything that is no
/// statement is returned as it is.
Real restated(Real x);

/// Statements whose conjunction this is, each once, from left to right.
std::vector<Formula> parts_to_prove(const Formula& statement);

/// What a list of hypotheses says.
struct Hypotheses {
  std::vector<Token> tokens;  ///< the unknowns whose values it lists
  Formula rest = true;

  /// Roughly, the number of ways to give the tokens their values.
  double inputs() const;
};
Hypotheses read_hypotheses(std::span<const Formula> hypotheses);

/// If the statement is that an argmax equals something, those two.
std::optional<std::pair<Real, Real>> argmax_and_value(const Formula& statement);

}  // namespace lemmacheck::detail::bounds
