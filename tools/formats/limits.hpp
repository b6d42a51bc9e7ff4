#pragma once

#include <cstddef>

#include "lib/graph/function.hpp"

// What the readers accept. docs/commands.md states these.

namespace lemmacheck::detail {

constexpr std::size_t max_file_bytes = std::size_t{256} << 20U;
constexpr std::size_t max_nodes = std::size_t{1} << 22U;
constexpr std::size_t max_fan_in_read = 1024;
constexpr std::size_t max_alphabet = 1024;
constexpr std::size_t max_json_depth = 64;

}  // namespace lemmacheck::detail
