#pragma once

#include <cstddef>

namespace lemmacheck::gen {

/// The counts from `least` to `most`, both included.
struct Range {
  std::size_t least = 0;
  std::size_t most = 0;

  bool contains(std::size_t count) const { return least <= count && count <= most; }
};

}  // namespace lemmacheck::gen
