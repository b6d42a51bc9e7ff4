#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <stdexcept>
#include <string>

// What every reader promises: it refuses its input with std::invalid_argument and a cause, or
// returns something sound. Any other exception ends the process, which libFuzzer reports.

namespace lemmacheck::fuzz {

/// Each target defines this.
void try_input(const std::string& bytes);

inline void require(bool condition, const char* promise) {
  if (condition) return;
  std::fprintf(stderr, "broken promise: %s\n", promise);
  std::abort();
}

/// What `read` returns, unless it refuses.
template <class Read>
auto accepted(Read read) -> std::optional<decltype(read())> {
  try {
    return read();
  } catch (const std::invalid_argument& refusal) {
    require(*refusal.what() != '\0', "a refusal names its cause");
    return std::nullopt;
  }
}

}  // namespace lemmacheck::fuzz
