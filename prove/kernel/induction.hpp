#pragma once

#include "prove/kernel/any_length.hpp"

namespace lemmacheck::detail {

/// The three rules of induction. What each returns is true of every concrete run, provided that the
/// obligations which it adds to the context are true.
///
/// A word, and a property, is a function of the position. Lengths and numbers of steps are whole.
/// Where a length is concrete and the model has no codes, its heads need no hints.
class Induction {
 public:
  explicit Induction(Context& context) : context_(context), deduction_(context) {}

  /// If the property holds at 0, and at each k up to the limit where it holds at k − 1, then
  /// `holds_up_to` is true. That becomes a hypothesis.
  void over_positions(const Real& property, const Real& limit) const;

  struct Prompt {
    Real length;
    Real tokens;
  };

  // Each of these gives the word that the decoder of that name gives.

  /// If for each t the pass on the prompt and the first t − 1 tokens of the continuation decodes
  /// its token t, then that word is the continuation.
  Real chain_of_thought(const HintedModel& hinted, const Prompt& prompt, const Real& steps,
                        const Real& continuation) const;
  /// `thought` takes t, and gives the last hidden vector of step t. The pass on the prompt and the
  /// first t − 1 of those must give it.
  Real continuous_thought(const HintedModel& hinted, const Prompt& prompt, const Real& thoughts,
                          const Formulas& thought) const;
  /// `state` takes k and i, and gives the vector at position i after k loops. The embedding and the
  /// layers before the loop must give state 0, and each loop the next state. So must the layers
  /// after the loop, if there are any. `hints` takes the place of the model's, for each state k.
  Real looped(const HintedModel& hinted, const Prompt& prompt, const Real& loops,
              const Formulas& state,
              const std::function<std::vector<TracedHint>(const Real& k)>& hints) const;

 private:
  using Check = std::function<void(const Real& k, const Trace& trace)>;

  void require_a_run(const HintedModel& hinted, const Prompt& prompt, const Real& steps) const;
  void for_each_between(const Real& first, const Real& last, const char* name,
                        const std::function<void(const Real&)>& visit) const;
  void check_each_position(const HintedModel& hinted, const AnySequence& words,
                           const Extent& extent, const Check& check) const;
  void check_each_step(const HintedModel& hinted, const Prompt& prompt, const Real& steps,
                       const std::function<RealVector(const Real& j)>& word_at,
                       const Check& check) const;
  void require_state(const Formula& condition, const Trace& trace, const RealVector& state,
                     Purpose purpose) const;

  Context& context_;
  Deduction deduction_;
};

/// The statement that the property holds at each whole number from 0 to the limit.
Formula holds_up_to(const Real& property, const Real& limit);

}  // namespace lemmacheck::detail
