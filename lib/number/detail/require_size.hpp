#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

namespace lemmacheck::detail {

inline void require_size(const char* what, std::size_t actual, std::size_t needed) {
  if (actual != needed) {
    throw std::invalid_argument(std::string(what) + " has size " + std::to_string(actual) +
                                ", but size " + std::to_string(needed) + " is needed");
  }
}

}  // namespace lemmacheck::detail
