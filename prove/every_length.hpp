#pragma once

#include "lib/transformer/trace.hpp"
#include "lib/transformer/transformer.hpp"
#include "prove/any_word.hpp"

// A pass on a word of any length. As in a paper, each head comes with a hint that says why it
// works. A hint is checked against the weights, the mask, the rule and the arithmetic, and is never
// assumed. Its callback becomes a formula, as a map does. Here i is the position that attends, and
// j one that it sees.

namespace lemmacheck {

/// Make one with the functions below.
struct Hint {
  std::function<Real(const Real& i)> target{};
  std::optional<Real> margin{};
  Real spread{};
  std::function<std::vector<Formula>(const Real& i, const Real& j)> classes{};
  std::function<Formula(const Real& i, const Real& j, const RealVector& sums)> invariant{};
};

/// The head takes this position alone. It is for hard attention, and for a softmax in F_s where
/// every other exponential is 0.
Hint selects(std::function<Real(const Real& i)> target);
/// The same for the real softmax, where the target's score leads by the margin, and no coordinate
/// of a value is further than `spread` from the target's. Among N positions, the result is then
/// within (N − 1)·spread/exp(margin) of the target's value.
Hint selects(std::function<Real(const Real& i)> target, Real margin, Real spread);
/// Each position is in exactly one of these classes, and each class has one score and one value.
Hint averages(std::function<std::vector<Formula>(const Real& i, const Real& j)> classes);
/// All scores are equal, and the sum of the values up to each j keeps this invariant. So does the
/// empty sum, at the j before the first. In F_s, the sum is of the rounded products of weight and
/// value.
Hint keeps(std::function<Formula(const Real& i, const Real& j, const RealVector& sums)> invariant);

/// The trace at position i, with a hint for each head, in the order of the layers. On concrete
/// inputs it is the reference pass, which needs none.
///
/// A code is a coordinate that stands for s of them. It holds a whole number, and they hold
/// the bits of that number, as sbin_s gives them.
/// Only Q and K may read one, and a head that does has all its rows s times, once for each bit.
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

// The decoders, for a prompt of any length and any number of steps. Each takes what the paper's
// induction says about the steps, and a proof checks that as it checks a hint. On concrete inputs
// each is the decoder of lib/model/decoder.hpp. In a proof where the length of the whole sequence
// is concrete, the heads need no hints. They are templates so that options in braces never choose
// them.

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
/// `hints` gives those of all the heads, for the layers that give state k.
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
