#pragma once

#include <atomic>
#include <utility>

namespace lemmacheck::detail {

struct Counted {
  mutable std::atomic<int> owners = 0;
  virtual ~Counted() = default;
};

/// A shared pointer of one word, to a T that is Counted. Most numbers have none, and copying them
/// is most of the work of a pass, so that case must be a few instructions.
template <class T>
class Shared {
 public:
  Shared() = default;
  explicit Shared(Counted* counted) : counted_(counted) {
    if (counted_ != nullptr) ++counted_->owners;
  }
  Shared(const Shared& other) : Shared(other.counted_) {}
  Shared(Shared&& other) noexcept : counted_(std::exchange(other.counted_, nullptr)) {}
  Shared& operator=(Shared other) noexcept { return std::swap(counted_, other.counted_), *this; }
  ~Shared() {
    if (counted_ != nullptr) [[unlikely]]
      release(counted_);
  }

  explicit operator bool() const { return counted_ != nullptr; }
  Counted* get() const { return counted_; }
  T* operator->() const { return static_cast<T*>(counted_); }
  T& operator*() const { return *operator->(); }
  friend bool operator==(const Shared&, const Shared&) = default;

 private:
  [[gnu::noinline]] static void release(Counted* counted) {
    if (--counted->owners == 0) delete counted;
  }

  Counted* counted_ = nullptr;
};

}  // namespace lemmacheck::detail
