#include "lib/detail/run_context.hpp"

#include "lib/detail/refuse.hpp"

namespace lemmacheck::detail {
namespace {

thread_local RunContext* innermost = nullptr;

}  // namespace

RunContext::RunContext() : outer_(std::exchange(innermost, this)) {
  if (outer_ != nullptr) observer = outer_->observer;
}

RunContext::~RunContext() {
  if (innermost == this) innermost = outer_;
  if (outer_ == nullptr) return;
  RunStatistics& total = outer_->statistics;
  total.saturations += statistics.saturations;
  total.ran_the_fast_engine |= statistics.ran_the_fast_engine;
  total.passes += statistics.passes;
  total.passes_with_a_map += statistics.passes_with_a_map;
}

RunContext& RunContext::current() {
  if (innermost != nullptr) return *innermost;
  thread_local RunContext outermost;
  return outermost;
}

void throw_refusal(const std::string& message) {
  RunContext::current().on_refusal(message);
  throw std::invalid_argument(message);
}

}  // namespace lemmacheck::detail
