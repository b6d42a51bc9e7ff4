#pragma once

#include "properties/cot/trial.hpp"

// Claims that change one part of the repaired model, and leave every other repair in.

namespace lemmacheck::paper {

/// A check of the repaired model: the claim that runs it, and the function that it runs.
struct Control {
  const char* id;
  void (*check)(const Trial&);
};

inline constexpr Control retrieval{"cot.retrieval", check_retrieval};
inline constexpr Control routing{"cot.routing", check_routing};
inline constexpr Control induction_step{"cot.induction_step", check_induction_step};
inline constexpr Control whole_decode{"cot.decode", check_decode};

/// The claim that the control's check still passes after `change`. It is expected to be refuted if
/// the spec says where it fails.
inline Claim variant(Spec spec, const TrialCases& cases, const std::function<void(Trial&)>& change,
                     const Control& control) {
  spec.refs.insert(spec.refs.begin(), "Theorem 3.5");
  if (!spec.fails_at.step.empty()) {
    spec.expected = Verdict::refuted;
    spec.control = control.id;
  }
  return {spec, cases, on_trial([=](Trial& trial) {
            change(trial);
            control.check(trial);
          })};
}

}  // namespace lemmacheck::paper
