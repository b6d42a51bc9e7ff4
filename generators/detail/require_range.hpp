#pragma once

#include <stdexcept>

#include <fmt/format.h>

#include "generators/range.hpp"

namespace lemmacheck::gen::detail {

/// Throws std::invalid_argument, naming `what`, if the range is empty.
inline void require_range(const Range& range, const char* what) {
  if (range.least > range.most) {
    throw std::invalid_argument(
        fmt::format("the range of {}, from {} to {}, is empty", what, range.least, range.most));
  }
}

}  // namespace lemmacheck::gen::detail
