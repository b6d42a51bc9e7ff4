#pragma once

#include <iosfwd>

#include "generators/computation.hpp"
#include "generators/distortion.hpp"
#include "lib/transformer/transformer.hpp"

// Values in the paper's notation. RapidCheck finds these too.

namespace lemmacheck {

/// "and on Σ^2, Σ = {0, 1}", with the table of a function that has one.
std::ostream& operator<<(std::ostream& out, const Operation& f);
/// One line for the alphabet and inputs, one for each gate and table, and one for the outputs.
std::ostream& operator<<(std::ostream& out, const Graph& graph);
std::ostream& operator<<(std::ostream& out, const Computation& computation);
/// Nothing, if it leaves each FF_f exact. A counterexample then has no line for it.
std::ostream& operator<<(std::ostream& out, const Distortion& distortion);
/// "[1 0; 0 -1]".
std::ostream& operator<<(std::ostream& out, const Matrix& matrix);
std::ostream& operator<<(std::ostream& out, const FeedForward& network);
std::ostream& operator<<(std::ostream& out, const Transformer& model);

}  // namespace lemmacheck
