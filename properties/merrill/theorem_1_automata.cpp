// Theorem 1. One decoding step for each step of an automaton, with no PE.

#include "properties/merrill/construction.hpp"

namespace lemmacheck::merrill {
namespace {

// The tokens are the answers 0 and 1, $, Σ and Q. Maps stand for the second layer's Q, K and V, and
// for δ's network. The paper has no test for the end of the input, which is our repair.
Transformer automaton_model(const Automaton& a, bool tests_for_the_end = true) {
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
    Symbol next = first_state + a.next[q][read];
    if (tests_for_the_end && !matches) next = a.accepts[q];
    if (x[d[0]] == 0) next = first_state;
    return reals(one_hot(token[next], x.size()));
  };
  return {l, words, {}, {select, step}, l.read(token)};
}

const Topic theorem_1{"merrill", {"Theorem 1"}};

// $ and the input, and then what the model is to emit: q_0 to q_n, and the answer.
Word tokens_of(const Automaton& a) {
  Word tokens{2};
  for (const Symbol x : a.input) tokens.push_back(3 + x);
  for (const Symbol q : states_of(a)) tokens.push_back(3 + a.symbols() + q);
  tokens.push_back(a.accepts[states_of(a).back()]);
  return tokens;
}

// For counterexamples, which have an input and two symbols.
auto fair_automata() {
  const auto has_two_symbols = [](const Automaton& a) { return a.symbols() >= 2; };
  return in_reals().with("A", rc::gen::suchThat(gen::automaton({2, 5}, {1, 8}), has_two_symbols));
}

const Claim runs_automata{
    theorem_1.repaired("automaton.decodes",
                       "With a test of the fetched hash against φ_i, the model emits q_0 to q_n, "
                       "and then the answer.",
                       {.cases = 300,
                        .covers = {{"A answer: accept", 25},
                                   {"A answer: reject", 25},
                                   {"A input: 0", 8},
                                   {"A symbols: 1", 8}}}),
    in_reals().with("A", gen::automaton()), [](const NumberSystem& numbers, const Automaton& a) {
      const Word tokens = tokens_of(a);
      const Block prompt{0, a.input.size() + 1}, rest{prompt.size, tokens.size() - prompt.size};
      const Word emitted =
          chain_of_thought(automaton_model(a), slice(tokens, prompt), rest.size, numbers);
      expect_equal({"Theorem 1"}, emitted, slice(tokens, rest));
    }};

const Claim stops_by_itself{
    theorem_1.reading("automaton.no_stop_refuted",
                      "After q_n, the printed head and δ's network give the answer.",
                      {.fails_at = {"Theorem 1"}, .control = "automaton.decodes"}),
    fair_automata(), [](const NumberSystem& numbers, const Automaton& a) {
      Word tokens = tokens_of(a);
      const Symbol answer = tokens.back();
      tokens.pop_back();
      const RealTrace last = encode(automaton_model(a, false), tokens, numbers).back();
      if (last.decoded == answer) return;
      const RealVector& fetched = last.layers[1].heads[0].attended;
      const Symbol symbol = index_of_largest(slice(fetched, {4 + 3, a.symbols()}));
      throw Mismatch({"Theorem 1"}, {}, "the answer " + std::to_string(answer),
                     "the state q" + std::to_string(last.decoded - 3 - a.symbols()),
                     "\nat step i = 2n + 1 = " + std::to_string(tokens.size() - 1) +
                         ", where the head fetches the input symbol " + std::to_string(symbol));
    }};

const Claim selects_whole_hash{
    theorem_1.printed("automaton.selector_refuted", "At x_1, the ReLUs give φ_1 = φ^I = φ(1, 1).",
                      {.fails_at = {"Theorem 1, φ_1"}, .control = "automaton.decodes"}),
    fair_automata(), [](const NumberSystem& numbers, const Automaton& a) {
      Transformer model = automaton_model(a);
      model.layers.pop_back();  // the first layer is all weights
      const RealTrace trace = encode(model, {2, 3 + a.input.at(0)}, numbers).back();
      expect_equal({"Theorem 1, φ_1"}, slice(trace.hidden(), {0, 4}), phi(Real(1)));
    }};

}  // namespace
}  // namespace lemmacheck::merrill
