#include "generators/range.hpp"

#include <stdexcept>

#include <fmt/core.h>

namespace lemmacheck::gen {

void validate(const Range& range, const char* what) {
  if (range.least > range.most) {
    throw std::invalid_argument(
        fmt::format("the range of {}, from {} to {}, is empty", what, range.least, range.most));
  }
}

}  // namespace lemmacheck::gen
