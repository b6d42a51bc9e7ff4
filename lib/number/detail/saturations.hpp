#pragma once

#include <cstdint>

namespace lemmacheck::detail {

/// For statistics only: no result depends on it.
struct Saturations {
  std::uint64_t count = 0;  ///< results that FixedPoint has cut off at ±B
  bool is_partial = false;  ///< the fast engine ran too, and counts only its weights
};

inline thread_local Saturations saturations;

}  // namespace lemmacheck::detail
