#pragma once

#include <cstdint>

namespace lemmacheck::detail {

/// The passes that this thread has started, from which the harness awards "runs as weights". A
/// pass is of a transformer, a network or a matrix, by any engine or by a solver.
struct Passes {
  std::uint64_t count = 0;
  /// Those of a model that holds a C++ function: a map, a head's scale or a position function.
  std::uint64_t with_a_map = 0;
};

inline thread_local Passes passes_run;

}  // namespace lemmacheck::detail
