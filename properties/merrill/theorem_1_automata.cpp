// Theorem 1. One decoding step for each step of an automaton, with no PE.

#include "properties/merrill/construction.hpp"

namespace lemmacheck::merrill {
namespace {

// The tokens are the answers 0 and 1, $, Σ and Q. A map stands for δ's network.
Transformer automaton_model(const Automaton& a) {
  const std::size_t first_state = 3 + a.symbols(), tokens = first_state + a.next.size();
  Layout l;
  const Block hash = l.add("φ", 4), token = l.add("token", tokens), d = l.add("(d, 1 − d, 1)", 3);
  const Block counts = l.add("(1/i, 1/(i − n))", 2), found = l.add("found", 4 + tokens);
  Matrix words = l.read(token);
  for (Symbol x = 0; x < tokens; ++x)
    words.add(x, d.begin, Matrix::of({x < first_state ? Vector{0, 1, 1} : Vector{1, 0, 1}}));

  // φ_i = ReLU(−d + φ^I) + ReLU(d − 1 + φ^D).
  const Matrix is_start = l.forms({{{token[2], 1}}}), flags = l.read({d.begin, 2});
  Layer select{{}, FeedForward::empty(10, l.width())};
  for (std::size_t c = 0; const Terms& key : {Terms(), Terms{{d[0], 1}, {token[2], 1}}})
    select.heads.push_back(saturated({}, {1}, l.forms({key}), is_start, l.write({counts[c++], 1})));
  const Matrix of_input = to_hash(l, counts[0], d[2]), of_step = to_hash(l, counts[1], d[2]);
  select.before_feed_forward = {.kind = Norm::euclidean, .projections = {of_input, of_step, flags}};
  for (std::size_t c = 0; c < 4; ++c) {
    select.feed_forward.add_unit({{c, 1}, {8, -1}}, 0, {{hash[c], 1}});
    select.feed_forward.add_unit({{4 + c, 1}, {8, 1}}, -1, {{hash[c], 1}});
  }

  Matrix centred = l.read(hash);
  centred.add(0, hash.begin, Rational(-1, 4) * Matrix::ones(4, 4));
  const Norm norm{.kind = Norm::euclidean, .projections = {centred, l.read(token), flags}};
  Layer step{.heads = {saturated({}, {}, {}, {}, l.write(found))}, .before_attention = norm};
  const auto of_inputs = [](Block part) {
    return
        [=](const RealVector& x) { return x.back() == 1 ? slice(x, part) : RealVector(part.size); };
  };
  step.heads[0].query_map = [=](const RealVector& x) { return slice(x, hash); };
  step.heads[0].key_map = of_inputs(hash);
  step.heads[0].value_map = of_inputs(hash.through(token));
  step.feed_forward_residual = false;
  step.map = [=](const RealVector& x) {  // past the input no hash matches, and the answer is due
    const Symbol q = index_of_largest(slice(x, {token[first_state], a.next.size()}));
    const Symbol read = index_of_largest(slice(x, {found[4 + 3], a.symbols()}));
    const bool matches =
        slice(x, {found.begin, 4}) == slice(normalise(norm, x, NumberSystem::real()), hash);
    const Symbol next = x[d[0]] == 0 ? first_state
                        : matches    ? first_state + a.next[q][read]
                                     : a.accepts[q];
    return reals(one_hot(token[next], x.size()));
  };
  return {l, words, {}, {select, step}, l.read(token)};
}

const Topic theorem_1{"merrill", {"Theorem 1"}};

const Claim runs_automata{
    theorem_1.reading(
        "automaton.decodes", "The model emits q_0 to q_n, and then the answer.",
        {.cases = 100, .covers = {{"A answer: accept", 25}, {"A answer: reject", 25}}}),
    in_reals().with("A", gen::automaton()), [](const NumberSystem& numbers, const Automaton& a) {
      Word prompt{2}, expected;
      for (const Symbol x : a.input) prompt.push_back(3 + x);
      for (const Symbol q : states_of(a)) expected.push_back(3 + a.symbols() + q);
      expected.push_back(a.accepts[states_of(a).back()]);
      const Word emitted = chain_of_thought(automaton_model(a), prompt, expected.size(), numbers);
      expect_equal({"Theorem 1"}, emitted, expected);
    }};

const Claim selects_whole_hash{
    theorem_1.printed("automaton.selector_refuted", "At x_1, the selector gives φ^I = φ(1, 1).",
                      {.fails_at = {"selector"}, .control = "automaton.decodes"}),
    in_reals().with("A", gen::automaton({2, 5}, {1, 8})),
    [](const NumberSystem& numbers, const Automaton& a) {
      const RealTrace trace = encode(automaton_model(a), {2, 3 + a.input.at(0)}, numbers).back();
      expect_equal({"selector"}, slice(trace.layers[0].after_feed_forward, {0, 4}), phi(Real(1)));
    }};

}  // namespace
}  // namespace lemmacheck::merrill
