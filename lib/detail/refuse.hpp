#pragma once

#include <stdexcept>
#include <utility>

#include <fmt/ranges.h>

namespace lemmacheck::detail {

/// Tells the run's context, and throws std::invalid_argument.
[[noreturn]] void throw_refusal(const std::string& message);

/// Throws std::invalid_argument: the caller, or a user's input, is at fault.
template <class... Values>
[[noreturn]] void refuse(fmt::format_string<Values...> cause, Values&&... values) {
  throw_refusal(fmt::format(cause, std::forward<Values>(values)...));
}

inline void require_size(const char* what, std::size_t actual, std::size_t needed) {
  if (actual != needed) refuse("{} has size {}, but size {} is needed", what, actual, needed);
}

}  // namespace lemmacheck::detail
