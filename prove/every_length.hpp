#pragma once

#include "lib/transformer/trace.hpp"
#include "lib/transformer/transformer.hpp"
#include "prove/any_word.hpp"

// Forward passes and decoders for words of any length. As in a paper, each head comes with a hint
// that says why it works. The prover checks a hint against the weights, the mask, the attention
// rule and the arithmetic, and never assumes it. A hint's callback is called with symbolic
// positions, and so becomes a formula. Below, i is the position that attends, and j is one that it
// sees.

namespace lemmacheck {

/// Make one with the functions below.
struct Hint {
  std::function<Real(const Real& i)> target{};
  std::optional<Real> margin{};
  Real spread{};
  std::function<std::vector<Formula>(const Real& i, const Real& j)> classes{};
  std::function<Formula(const Real& i, const Real& j, const RealVector& sums)> invariant{};
};

/// The head attends only to the target. Use this for hard attention, or for a softmax in F_s in
/// which every other exponential rounds to 0.
Hint selects(std::function<Real(const Real& i)> target);

/// The head attends mostly to the target. Use this for the real softmax. The target's score must
/// lead by `margin`, and no coordinate of a value may be further than `spread` from the target's.
/// Among N positions, the result is then within (N − 1)·spread/exp(margin) of the target's value.
Hint selects(std::function<Real(const Real& i)> target, Real margin, Real spread);

/// Each position is in exactly one of these classes, and the positions of a class all have the same
/// score and the same value.
Hint averages(std::function<std::vector<Formula>(const Real& i, const Real& j)> classes);

/// All scores are equal, and the invariant holds of the sum of the values up to each j. It must
/// also hold of the empty sum, where j is one less than the first visible position. In F_s, the
/// terms of the sum are the rounded products of weight and value.
Hint keeps(std::function<Formula(const Real& i, const Real& j, const RealVector& sums)> invariant);

/// The trace at position i. It takes a hint for each head, in the order of the layers. On concrete
/// inputs it runs the reference pass, which needs no hints.
///
/// Each of `codes` is a coordinate that holds a whole number, and stands for the s bits that sbin_s
/// gives that number. Only Q and K may read a code. A head that does so has its rows repeated s
/// times, once for each bit.
Trace encode_at(const Transformer& model, const AnyWord& tokens, const Real& i,
                const NumberSystem& numbers, const std::vector<Hint>& hints,
                const std::vector<Coordinate>& codes = {});

namespace detail {
using HintsOfLoop = std::function<std::vector<Hint>(const Real& k)>;

AnyWord hinted_chain_of_thought(const Transformer& model, const AnyWord& prompt, const Real& steps,
                                const NumberSystem& numbers, const AnyWord& continuation,
                                const std::vector<Hint>& hints,
                                const std::vector<Coordinate>& codes);
AnyWord hinted_loops(const Transformer& model, const AnyWord& prompt, const Real& loops,
                     const NumberSystem& numbers,
                     const std::function<RealVector(const Real& k, const Real& i)>& state,
                     const HintsOfLoop& hints);
AnyWord hinted_thoughts(const Transformer& model, const AnyWord& prompt, const Real& thoughts,
                        const NumberSystem& numbers,
                        const std::function<RealVector(const Real& t)>& thought,
                        const std::vector<Hint>& hints);
}  // namespace detail

// These decoders take a prompt of any length and any number of steps. Each also takes the paper's
// induction hypothesis, which the prover checks as it checks a hint. On concrete inputs, each runs
// the decoder of lib/model/decoder.hpp. If the whole sequence has a concrete length, the heads need
// no hints.
//
// They are templates so that a call with options in braces chooses the plain decoder instead.

/// `continuation` is the tokens that follow the prompt. The positions in the hints count from the
/// start of the prompt.
template <std::convertible_to<AnyWord> Tokens>
AnyWord chain_of_thought(const Transformer& model, const AnyWord& prompt, const Real& steps,
                         const NumberSystem& numbers, const Tokens& continuation,
                         const std::vector<Hint>& hints = {},
                         const std::vector<Coordinate>& codes = {}) {
  return detail::hinted_chain_of_thought(model, prompt, steps, numbers, continuation, hints, codes);
}

/// `state(k, i)` is the vector at position i after k loops. State 0 is what the embedding and the
/// layers before the loop give. If there are layers after the loop, they give state `loops` + 1.
/// `hints(k)` has a hint for each head of the layers that give state k.
template <std::invocable<const Real&, const Real&> State>
AnyWord looped(const Transformer& model, const AnyWord& prompt, const Real& loops,
               const NumberSystem& numbers, const State& state,
               const detail::HintsOfLoop& hints = {}) {
  return detail::hinted_loops(model, prompt, loops, numbers, state, hints);
}

/// `thought(t)` is the last hidden vector of step t, from 1.
template <std::invocable<const Real&> Thought>
AnyWord continuous_thought(const Transformer& model, const AnyWord& prompt, const Real& thoughts,
                           const NumberSystem& numbers, const Thought& thought,
                           const std::vector<Hint>& hints = {}) {
  return detail::hinted_thoughts(model, prompt, thoughts, numbers, thought, hints);
}

}  // namespace lemmacheck
