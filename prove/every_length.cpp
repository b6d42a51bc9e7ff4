#include "prove/every_length.hpp"

#include "lib/detail/refuse.hpp"
#include "lib/model/decoder.hpp"
#include "lib/model/encoder.hpp"
#include "lib/number/formula/substitution.hpp"
#include "prove/kernel/codes.hpp"
#include "prove/kernel/induction.hpp"
#include "prove/proof_run.hpp"

namespace lemmacheck {
namespace detail {
namespace {

TracedHint traced_hint(const Hint& hint, const Head& head) {
  const Real i = new_argument("i", Sort::whole);
  const Real j = new_argument("j", Sort::whole);
  const auto formulas_of = [](RealVector arguments, const auto& callback) {
    return traced_without_state(
        std::move(arguments), [&](const RealVector&) { return RealVector(callback()); }, "a hint");
  };
  if (hint.target) {
    const auto target = [&] { return RealVector{hint.target(i)}; };
    return {TracedHint::selects, formulas_of({i}, target), hint.margin, hint.spread};
  }
  if (hint.classes)
    return {TracedHint::averages, formulas_of({i, j}, [&] { return hint.classes(i, j); })};
  if (!hint.invariant) refuse("a hint is empty: make it with selects, averages or keeps");

  RealVector sums;
  while (sums.size() < head.output.columns()) sums.push_back(new_argument("sum"));
  const auto invariant = [&] { return RealVector{hint.invariant(i, j, sums)}; };
  return {TracedHint::keeps, formulas_of(joined({{i, j}, sums}), invariant)};
}

std::vector<const Head*> hinted_heads(const Transformer& model, const std::vector<Hint>& hints) {
  validate(model);
  std::vector<const Head*> heads;
  for (const Layer& layer : model.layers) {
    for (const Head& head : layer.heads) heads.push_back(&head);
  }
  if (hints.size() != heads.size())
    refuse("the model has {} heads, but there are {} hints", heads.size(), hints.size());
  return heads;
}

std::vector<TracedHint> traced_hints(const Transformer& model, const std::vector<Hint>& hints) {
  std::vector<TracedHint> traced;
  for (const Head* head : hinted_heads(model, hints))
    traced.push_back(traced_hint(hints[traced.size()], *head));
  return traced;
}

// A head's result would be a single unknown, shared by all the positions that the callback stands
// for.
void refuse_inside_a_callback() {
  if (RunContext::current().traced_callbacks > 0)
    refuse("a pass of an unknown length cannot run inside a map or the term of a sum");
}

// One call of a decoder. In a proof's symbolic run it is an induction, and elsewhere it decodes.
struct Decoding {
  const Transformer& model;
  const AnyWord& prompt;
  Real steps;
  const NumberSystem& numbers;
  const std::vector<Hint>& hints;
  const std::vector<Coordinate>& codes;

  AnyWord result(const Real& length, const std::function<Word(const Word&, std::size_t)>& decoder,
                 const std::function<Real(const Induction&, const HintedModel&,
                                          const Induction::Prompt&)>& rule) const {
    ProofRun* run = ProofRun::current();
    if (run != nullptr) refuse_inside_a_callback();
    if (run == nullptr || !run->is_symbolic()) {
      if (steps < 0) refuse("a decoder cannot take {} steps", text_of(steps));
      Word tokens;
      for (const Real& token : prompt.entries()) tokens.push_back(as_count(token));
      return decoder(tokens, as_count(steps));
    }
    run->transcript.steps.push_back(steps);
    const std::vector<TracedHint> traced =
        hints.empty() ? std::vector<TracedHint>() : traced_hints(model, hints);
    return word_of(length, rule(Induction(run->context()), {model, numbers, traced, codes},
                                {prompt.length(), function_of(prompt)}));
  }
};

Position concrete_position(const Real& i, const Real& n) {
  if (i < 1 || i > n) refuse("there is no position {} among {} tokens", text_of(i), text_of(n));
  return as_count(i);
}

}  // namespace
}  // namespace detail

Hint selects(std::function<Real(const Real&)> target) { return {.target = std::move(target)}; }

Hint selects(std::function<Real(const Real&)> target, Real margin, Real spread) {
  return {.target = std::move(target), .margin = std::move(margin), .spread = std::move(spread)};
}

Hint averages(std::function<std::vector<Formula>(const Real&, const Real&)> classes) {
  return {.classes = std::move(classes)};
}

Hint keeps(std::function<Formula(const Real&, const Real&, const RealVector&)> invariant) {
  return {.invariant = std::move(invariant)};
}

Trace encode_at(const Transformer& model, const AnyWord& tokens, const Real& i,
                const NumberSystem& numbers, const std::vector<Hint>& hints,
                const std::vector<Coordinate>& codes) {
  detail::hinted_heads(model, hints);
  const Real& n = tokens.length();
  if (detail::is_concrete(n) && detail::is_concrete(i)) {
    const Position position = detail::concrete_position(floor(i), n);
    if (codes.empty()) return encode_at(model, tokens.entries(), position, numbers);
    return detail::encode_with_codes(model, tokens.entries(), position, numbers, codes);
  }
  detail::refuse_inside_a_callback();
  detail::Context& context = detail::Context::of(detail::is_concrete(n) ? i : n);
  if (!context.has_whole_inputs())
    detail::refuse("a length or a position is unknown only in a claim with_word or with_length");

  const std::vector<detail::TracedHint> traced = detail::traced_hints(model, hints);
  const auto word_at = [&, word = detail::function_of(tokens)](const Real& j) {
    return detail::word_vector(model, apply(detail::Step::applied, word, j));
  };
  return pass_at_any_length(context, {model, numbers, traced, codes}, {n, word_at}, i);
}

AnyWord detail::hinted_chain_of_thought(const Transformer& model, const AnyWord& prompt,
                                        const Real& steps, const NumberSystem& numbers,
                                        const AnyWord& continuation, const std::vector<Hint>& hints,
                                        const std::vector<Coordinate>& codes) {
  const auto decoder = [&](const Word& tokens, std::size_t count) {
    if (codes.empty() || count == 0) return chain_of_thought(model, tokens, count, numbers);
    const Transformer wide = with_binary_codes(model, codes, numbers, tokens.size() + count - 1);
    return chain_of_thought(wide, tokens, count, numbers);
  };
  const auto rule = [&](const Induction& induction, const auto& hinted, const auto& start) {
    return induction.chain_of_thought(hinted, start, floor(steps), function_of(continuation));
  };
  return Decoding{model, prompt, floor(steps), numbers, hints, codes}.result(steps, decoder, rule);
}

AnyWord detail::hinted_loops(const Transformer& model, const AnyWord& prompt, const Real& loops,
                             const NumberSystem& numbers,
                             const std::function<RealVector(const Real&, const Real&)>& state,
                             const std::function<std::vector<Hint>(const Real&)>& hints) {
  const auto decoder = [&](const Word& tokens, std::size_t count) {
    return looped(model, tokens, count, numbers);
  };
  const auto rule = [&](const Induction& induction, const auto& hinted, const auto& start) {
    const RealVector arguments{new_argument("k", Sort::whole), new_argument("i", Sort::whole)};
    const auto on_vectors = [&](const RealVector& x) { return state(x[0], x[1]); };
    const auto hints_of_loop = [&](const Real& k) {
      if (!hints) return std::vector<TracedHint>();
      std::vector<Hint> given;
      traced({}, [&](const RealVector&) {  // so that it cannot assume or assert
        given = hints(k);
        return RealVector();
      });
      return traced_hints(model, given);
    };
    return induction.looped(hinted, start, floor(loops),
                            traced_without_state(arguments, on_vectors, "the state of a loop"),
                            hints_of_loop);
  };
  return Decoding{model, prompt, floor(loops), numbers, {}, {}}.result(prompt.length(), decoder,
                                                                       rule);
}

AnyWord detail::hinted_thoughts(const Transformer& model, const AnyWord& prompt,
                                const Real& thoughts, const NumberSystem& numbers,
                                const std::function<RealVector(const Real&)>& thought,
                                const std::vector<Hint>& hints) {
  const auto decoder = [&](const Word& tokens, std::size_t count) {
    return continuous_thought(model, tokens, count, numbers);
  };
  const auto rule = [&](const Induction& induction, const auto& hinted, const auto& start) {
    const RealVector arguments{new_argument("t", Sort::whole)};
    const auto on_vectors = [&](const RealVector& t) { return thought(t[0]); };
    return induction.continuous_thought(hinted, start, floor(thoughts),
                                        traced_without_state(arguments, on_vectors, "a thought"));
  };
  return Decoding{model, prompt, floor(thoughts), numbers, hints, {}}.result(thoughts, decoder,
                                                                             rule);
}

}  // namespace lemmacheck
