#pragma once

#include "harness/detail/outcome.hpp"
#include "harness/detail/registry.hpp"
#include "prove/check_proof.hpp"

namespace lemmacheck::detail {

struct CaseOutcome : Outcome {
  RunStatistics statistics{};
  /// Of a proof that passed, which it does only with the first. See ProofResult.
  std::optional<Theorem> theorem{}, unbounded_length{};
  bool is_for_every_step = false;
  /// Of a proof that did not go through, if scripts are kept: the goals that remain.
  std::vector<std::string> open_scripts{};
  /// Of a proof that failed on a concrete case: that case.
  std::optional<Values> concrete_case{};
};

/// The one way in which a claim's body is run. For a proof, that is all of `check_proof`.
CaseOutcome run_case(const RegisteredClaim& claim, const Values& values,
                     bool keeps_scripts = false);

/// What the prover needs of a proof's case. It refers to its arguments, and writes how each run
/// ended to `latest`.
ProofTask proof_task(const RegisteredClaim& claim, const Values& values, CaseOutcome& latest);

}  // namespace lemmacheck::detail
