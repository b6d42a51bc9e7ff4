#pragma once

#include "prove/check_proof.hpp"

namespace lemmacheck::detail {

/// What happened in one run of a proof's body.
struct BodyRun {
  Ending ending;
  Transcript transcript{};
  bool is_symbolic = false;

  bool has_failed() const { return ending.kind == Ending::failed || ending.kind == Ending::broke; }
  bool is_left_out() const { return ending.kind == Ending::left_out; }
  bool came_to_its_end() const { return ending.kind == Ending::passed || is_left_out(); }
};

/// The task supplies `names` and `has_a_length` among the options.
BodyRun run_body(const ProofTask& task, const std::shared_ptr<Context>& context,
                 ProofRun::Options options);

// These two replay `first`, which is the symbolic run that the body made in this context.

/// Why a run that came to its end shows nothing, if that is so.
std::optional<std::string> flaw_of_the_symbolic_run(const ProofTask& task,
                                                    const std::shared_ptr<Context>& context,
                                                    const BodyRun& first);

/// Where the body computes that part of a formula, as the task's `place` says. It may be empty.
std::string place_in_the_body(const ProofTask& task, const std::shared_ptr<Context>& context,
                              const BodyRun& first, const Real& part);

}  // namespace lemmacheck::detail
