#pragma once

#include <functional>
#include <optional>

namespace lemmacheck::detail {

/// Runs `work`, which may never return, in a copy of this process. Gives its result, which must be
/// from 0 to 254, or nothing if it throws or needs more than that many seconds of processor time.
std::optional<int> within_seconds(unsigned seconds, const std::function<int()>& work);

}  // namespace lemmacheck::detail
