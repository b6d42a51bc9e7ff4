#pragma once

#include <atomic>

namespace lemmacheck::detail {

/// What several numbers share. The last of them deletes it.
struct Counted {
  virtual ~Counted() = default;
  void retain() const { owners_.fetch_add(1, std::memory_order_relaxed); }
  [[gnu::noinline]] void release() const {
    if (--owners_ == 0) delete this;
  }

 private:
  mutable std::atomic<int> owners_ = 0;
};

}  // namespace lemmacheck::detail
