#pragma once

namespace lemmacheck::detail {

/// FLINT keeps caches for each thread, such as the digits of π. A thread that is soon to end holds
/// one of these while it works, so that its caches are freed.
struct HelperThread {
  ~HelperThread();
};

}  // namespace lemmacheck::detail
