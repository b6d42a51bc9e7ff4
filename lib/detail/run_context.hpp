#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace lemmacheck::detail {

class PassObserver;
class Scope;

/// What a run computed. No result depends on it.
struct RunStatistics {
  std::uint64_t saturations = 0;     ///< results that F_s cut off at ±B
  bool ran_the_fast_engine = false;  ///< which does not count its saturations
  std::uint64_t passes = 0;          ///< of a transformer, a network or a matrix, by any engine
  std::uint64_t passes_with_a_map = 0;
};

/// All the state that belongs to one run of a user's code. From its construction to its
/// destruction, it is the current context of its thread. The prover and the harness derive from it
/// to record a run's preconditions and assertions.
class RunContext {
 public:
  /// It takes over the observer of the context around it.
  RunContext();
  RunContext(const RunContext&) = delete;
  RunContext& operator=(const RunContext&) = delete;
  /// Adds its statistics to those of the context around it.
  virtual ~RunContext();

  /// The innermost context of this thread. There is always one.
  static RunContext& current();

  /// In a proof, the user's code must not look inside a symbolic value.
  virtual bool is_a_proof() const { return false; }
  /// The library is about to throw std::invalid_argument with this message.
  virtual void on_refusal(const std::string& /*message*/) {}
  /// An operation on the unknowns of this scope has a side condition.
  virtual void on_side_condition(const std::shared_ptr<Scope>& /*scope*/) {}

  RunStatistics statistics;
  /// It sees every pass, for `replay --trace`.
  PassObserver* observer = nullptr;
  /// How many callbacks, such as maps and hints, are being traced at this moment.
  int traced_callbacks = 0;

 private:
  RunContext* outer_;
};

/// Long work calls this between its steps. A host may set it to throw, as Python does on Ctrl-C.
inline void (*allow_interruption)() = [] {};

}  // namespace lemmacheck::detail
