#pragma once

#include <cstddef>

namespace lemmacheck::detail {

/// What the code on this thread has claimed, to any solver, since the count was last reset.
struct Obligations {
  /// Assertions that need no answer from a solver: those on plain numbers, and "it has a value".
  std::size_t stated = 0;
  std::size_t asked = 0;
  std::size_t proved = 0;
};

inline thread_local Obligations obligations;

}  // namespace lemmacheck::detail
