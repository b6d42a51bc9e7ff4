#pragma once

#include "prove/bounds/cover.hpp"

namespace lemmacheck::detail::bounds {

/// Where to split a box. It finds the comparisons that are undecided, passes the blame for their
/// noise backwards to the variables, and splits the variable with the most blame. A fault here can
/// lose a proof, but cannot make one.
Advice advise(Evaluation& evaluation);

}  // namespace lemmacheck::detail::bounds
