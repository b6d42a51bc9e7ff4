#pragma once

#include "lib/detail/run_context.hpp"
#include "lib/model/detail/forward.hpp"

// What others can learn of the passes that this thread runs. No result depends on it.

namespace lemmacheck::detail {

/// Sees every pass, for `replay --trace`. While there is one, only the reference engine runs.
class PassObserver {
 public:
  using NamedVectors = std::vector<std::pair<std::string, RealVector>>;
  virtual ~PassObserver() = default;

  /// After each call of `forward`. If that threw, the traces go as far as it came.
  virtual void on_pass(const Transformer& model, const NumberSystem& numbers, const Extent& extent,
                       const std::vector<Trace>& traces) = 0;
  /// After a part of a model has run on its own.
  virtual void on_part(const char* part, const NumberSystem& numbers, NamedVectors vectors) = 0;
  /// An assertion names the coordinates of its vectors.
  virtual void on_layout(const Layout& layout) = 0;
  /// A proof runs its body once more, from the start.
  virtual void on_restart() = 0;
};

inline PassObserver* pass_observer() { return RunContext::current().observer; }

}  // namespace lemmacheck::detail
