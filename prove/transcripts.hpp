#pragma once

#include "prove/proof_run.hpp"

// What the transcripts of a proof's runs must have in common. A flaw is given in words.

namespace lemmacheck::detail {

/// Whether two concrete values are equal, or irrational and equal to 64 bits.
bool agree(const Real& x, const Real& y);

/// Whether a run that passed, or was left out, went on after something that should have ended it.
std::optional<std::string> flaw_of(const Transcript& run, bool is_left_out);

/// Whether two symbolic runs made the very same statements.
bool are_the_same(const Transcript& first, const Transcript& second);

/// Whether the theorem assumes no more than the run did, and concludes all that it asserted.
bool states(const Theorem& theorem, const Transcript& run);

/// A concrete run must make the proof's statements in their order, and each value must be what the
/// proof's formula gives for its inputs.
class FollowsTheProof {
 public:
  FollowsTheProof(const Context& context, const Transcript& proof);
  std::optional<std::string> flaw_of(const Transcript& run, bool is_left_out,
                                     const Counterexample& inputs) const;

 private:
  const Context& context_;
  const Transcript& proof_;
  /// The parts whose values do not follow from the inputs. They depend on a rounding error, or on a
  /// value that a rule describes only by facts.
  std::set<Real, ByFormula> undetermined_;
};

}  // namespace lemmacheck::detail
