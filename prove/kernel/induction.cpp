#include "prove/kernel/induction.hpp"

#include <algorithm>
#include <ranges>

#include "lib/detail/refuse.hpp"
#include "lib/model/detail/engines.hpp"
#include "lib/transformer/fields.hpp"
#include "prove/kernel/scans.hpp"

namespace lemmacheck::detail {
namespace {

Real entry_of(const Real& word, const Real& j) { return apply(Step::applied, word, j); }

// The word that OUT decodes from a vector at each position.
Real decoded_from(const HintedModel& hinted, const std::function<RealVector(const Real&)>& hidden) {
  Stepwise a(hinted.numbers);
  const Real j = new_argument("j", Sort::whole);
  return function_of(j, argmax(logits_of(a, hinted.model, hidden(j))));
}

bool needs_hints(const HintedModel& hinted, const Real& length) {
  return !is_concrete(length) || !hinted.codes.empty();
}

std::vector<Trace> pass_of_a_known_length(const HintedModel& hinted, const AnySequence& words,
                                          const Extent& extent) {
  std::vector<RealVector> vectors;
  for (std::size_t j = 1, n = positions_up_to(words.length); j <= n; ++j)
    require_size("the vector of a position", vectors.emplace_back(words.at(j)).size(),
                 hinted.model.width());
  return run_pass(hinted.model, hinted.numbers, extent, std::move(vectors));
}

// A decoder also runs the prompt's positions to their end, and then drops what they decode. This is
// whether all that follows the scores of the last layer with heads has a value, whatever the
// vectors are. If so, the hints need not be right at those positions.
bool always_ends_with_a_value(const HintedModel& hinted) {
  using enum Feature;
  const auto& [model, numbers, hints, codes] = hinted;
  if (model.before_output || (numbers.is_exact() && features_of(model).has(irrational_weight)))
    return false;
  const auto has_weights = [&numbers = numbers](const Head& head) {
    return numbers.is_real() || head.rule.value_or(usual_rule(numbers)) != Rule::softmax;
  };
  for (const Layer& layer : std::views::reverse(model.layers)) {
    if (!features_of(layer).are_among({other_rule, other_mask, head_bias, scale, rotary, window,
                                       attention_bias, no_residual, network_bias,
                                       irrational_weight}))
      return false;
    if (!layer.heads.empty()) return std::ranges::all_of(layer.heads, has_weights);
  }
  return true;
}

}  // namespace

Formula holds_up_to(const Real& property, const Real& limit) {
  const Real k = new_argument("k", Sort::whole);
  const Real fails = function_of(k, !Formula(entry_of(property, k)));
  return limit < 0 || (Formula(entry_of(property, 0)) && last_of(fails, limit) == 0);
}

void Induction::over_positions(const Real& property, const Real& limit) const {
  const auto holds_at = [&](const Real& k) { return Formula(entry_of(property, k)); };
  const Formula conclusion = holds_up_to(property, limit);
  deduction_.require_proof(limit < 0 || holds_at(0), {Purpose::property_starts});
  const Real k = deduction_.new_auxiliary(Sort::whole, "k");
  deduction_.require_proof(!(1 <= k && k <= limit && holds_at(k - 1)) || holds_at(k),
                           {.kind = Purpose::property_steps, .named = {{"k", k}}});
  deduction_.add_consequence(conclusion);
}

void Induction::require_a_run(const HintedModel& hinted, const Prompt& prompt,
                              const Real& steps) const {
  require_own_model(context_, hinted);
  if (hinted.model.output.rows() == 0) refuse("a decoder needs OUT, which has no rows");
  deduction_.require_proof(prompt.length >= 1 && steps >= 0, {Purpose::prompt_and_steps});
}

// An unknown range is visited at one arbitrary number. If the range is empty, that is `first`.
void Induction::for_each_between(const Real& first, const Real& last, const char* name,
                                 const std::function<void(const Real&)>& visit) const {
  if (!is_concrete(first) || !is_concrete(last))
    return visit(deduction_.any_between(first, choose(last < first, first, last), name));
  for (Real k = first; k <= last; k += 1) visit(k);
}

void Induction::check_each_position(const HintedModel& hinted, const AnySequence& words,
                                    const Extent& extent, const Check& check) const {
  if (needs_hints(hinted, words.length)) {
    return for_each_between(1, words.length, "i", [&](const Real& i) {
      check(i, pass_at_any_length(context_, hinted, words, i, extent));
    });
  }
  for (Position i = 1; const Trace& trace : pass_of_a_known_length(hinted, words, extent))
    check(i++, trace);
}

// Step t runs on the positions up to n + t − 1, where the prompt has n. So the prompt's earlier
// positions are checked as steps below 1.
void Induction::check_each_step(const HintedModel& hinted, const Prompt& prompt, const Real& steps,
                                const std::function<RealVector(const Real&)>& word_at,
                                const Check& check) const {
  const Real& n = prompt.length;
  if (is_literally(steps, 0)) {  // the prompt must still fit the model
    const std::size_t positions = hinted.model.positional.positions();
    deduction_.require_proof(n <= positions || positions == 0, {Purpose::position_in_word});
    return for_each_between(1, n, "j", word_at);
  }
  const auto check_position = [&](const Real& i, const Trace& trace) { check(i - n + 1, trace); };
  const Extent causal{Mask::causal};
  const Real end = n + steps - 1;

  // The next position changes nothing before it.
  const bool keeps = keeps_the_past(hinted.model);
  if (!keeps && !hinted.codes.empty())
    refuse("a decoder with codes must be causal, and nothing in it may depend on the length");
  if (keeps && !needs_hints(hinted, end))
    return check_each_position(hinted, {end, word_at}, causal, check_position);

  const Real first = keeps && always_ends_with_a_value(hinted) ? n : 1;
  for_each_between(first, end, "i", [&](const Real& i) {
    const AnySequence so_far{i, word_at};
    if (!needs_hints(hinted, i))
      return check_position(i, pass_of_a_known_length(hinted, so_far, causal).back());
    check_position(i, pass_at_any_length(context_, hinted, so_far, i, causal));
    if (!keeps) check_each_position(hinted, so_far, causal, [](const Real&, const Trace&) {});
  });
}

void Induction::require_state(const Formula& condition, const Trace& trace, const RealVector& state,
                              Purpose purpose) const {
  require_size("the state", state.size(), trace.hidden().size());
  for (const auto& [name, block] : trace.layout.blocks()) {
    purpose.name = name;
    deduction_.require_proof(!condition || trace[block] == slice(state, block), purpose);
  }
}

Real Induction::chain_of_thought(const HintedModel& hinted, const Prompt& prompt, const Real& steps,
                                 const Real& continuation) const {
  require_a_run(hinted, prompt, steps);
  const Real& n = prompt.length;
  const auto word_at = [&](const Real& j) {
    const Real of_the_prompt = entry_of(prompt.tokens, j);
    return word_vector(hinted.model, choose(j <= n, of_the_prompt, entry_of(continuation, j - n)));
  };
  check_each_step(hinted, prompt, steps, word_at, [&](const Real& t, const Trace& trace) {
    deduction_.require_proof(t < 1 || t > steps || trace.decoded == entry_of(continuation, t),
                             {.kind = Purpose::token_is_decoded,
                              .named = {{"step", t},
                                        {"emitted", trace.decoded},
                                        {"continuation", entry_of(continuation, t)}}});
  });
  return continuation;
}

Real Induction::continuous_thought(const HintedModel& hinted, const Prompt& prompt,
                                   const Real& thoughts, const Formulas& thought) const {
  require_a_run(hinted, prompt, thoughts);
  if (!hinted.codes.empty()) refuse("a thought cannot hold a code");
  const auto thought_at = [&](const Real& t) { return thought.at({choose(t < 1, 1, t)}); };
  const Real& n = prompt.length;
  const auto word_at = [&](const Real& j) {
    const RealVector of_the_prompt = word_vector(hinted.model, entry_of(prompt.tokens, j));
    return is_literally(j <= n, 1) ? of_the_prompt
                                   : choose(j <= n, of_the_prompt, thought_at(j - n));
  };
  check_each_step(hinted, prompt, thoughts, word_at, [&](const Real& t, const Trace& trace) {
    require_state(1 <= t && t <= thoughts, trace, thought_at(t),
                  {.kind = Purpose::thought_steps, .named = {{"thought", t}}});
  });
  return decoded_from(hinted, thought_at);
}

Real Induction::looped(const HintedModel& hinted, const Prompt& prompt, const Real& loops,
                       const Formulas& state,
                       const std::function<std::vector<TracedHint>(const Real&)>& hints) const {
  require_a_run(hinted, prompt, loops);
  if (!hinted.codes.empty()) refuse("the state of a loop cannot hold a code");
  const Transformer& model = hinted.model;
  const auto state_after = [&](const Real& k) {
    return AnySequence{prompt.length, [&, k](const Real& i) { return state.at({k, i}); }};
  };
  const auto require_step = [&](const AnySequence& from, const Extent& layers, const Real& k,
                                const Formula& is_run, Purpose::Kind kind) {
    const std::vector<TracedHint> of_this_loop = hints(k);
    check_each_position({model, hinted.numbers, of_this_loop, hinted.codes}, from, layers,
                        [&](const Real& i, const Trace& trace) {
                          require_state(is_run, trace, state.at({k, i}),
                                        {.kind = kind, .named = {{"loop", k}, {"position", i}}});
                        });
  };

  const std::size_t first = model.layers_before_loop;
  const std::size_t end = model.layers.size() - model.layers_after_loop;
  const auto word_at = [&](const Real& i) {
    return word_vector(model, entry_of(prompt.tokens, i));
  };
  require_step({prompt.length, word_at}, {.end_layer = first}, 0, true, Purpose::state_starts);
  for_each_between(1, loops, "k", [&](const Real& k) {
    require_step(state_after(k - 1), {.first_layer = first, .end_layer = end, .is_embedded = true},
                 k, k <= loops, Purpose::state_steps);
  });
  // With no layer after the loop, this only shows that OUT has a value.
  const Real last = model.layers_after_loop == 0 ? loops : loops + 1;
  require_step(state_after(loops), {.first_layer = end, .is_embedded = true}, last, true,
               Purpose::state_ends);
  return decoded_from(hinted, state_after(last).at);
}

}  // namespace lemmacheck::detail
