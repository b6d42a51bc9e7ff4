// Theorem 1. One decoding step for each step of an automaton, with no PE.

#include "properties/merrill/construction.hpp"

namespace lemmacheck::merrill {
namespace {

// The tokens are the answers 0 and 1, then $, Σ and Q.
constexpr Symbol dollar = 2;
Symbol input_token(Symbol x) { return dollar + 1 + x; }
Symbol state_token(const Automaton& a, Symbol q) { return input_token(a.symbols()) + q; }

// The paper leaves out the routine test for the end of the input, so we supply one.
enum class EndTest { without, with };

struct AutomatonModel {
  const Automaton& a;
  Layout h;
  Block token = h.add("token", state_token(a, a.next.size()));
  Block is_dollar = token.part(dollar);
  Block symbol{token[input_token(0)], a.symbols()};
  Block state{token[state_token(a, 0)], a.next.size()};
  Form one = sum(token);
  Form d = sum(state);

  Block inverse = h.add("1/i", 1);
  Block inverse_of_step = h.add("1/(i − n)", 1);
  Block hash = h.add("φ_i", 4);
  Block key = h.add("φ_i unless d_i", 4);
  Block fetched_hash = h.add("fetched φ", 4);
  Block fetched_symbol = h.add("fetched σ", a.symbols());
  Block differs = h.add("φ differs", 1);
  Block next = h.add("next", token.size);

  // Two heads count, and the network selects φ^I or φ^D.
  Layer select_hash() const {
    PreNorm for_heads;
    const Block is_start = for_heads.of(is_dollar);
    const Block is_counted = for_heads.of(is_dollar + d);
    const Head count_all = saturated({.value = is_start, .output = inverse});
    const Head count_steps = saturated(
        {.key = is_counted, .value = is_start, .output = inverse_of_step, .query_bias = {1}});

    PreNorm for_network;
    const Block phi_i = for_network.of(hash_of(inverse, one));
    const Block phi_d = for_network.of(hash_of(inverse_of_step, one));
    const Block d_i = for_network.of(d);
    const Form of_input = relu(-d_i + phi_i);
    const Form of_step = relu(d_i - 1 + phi_d);

    return layer_of(for_heads, {count_all, count_steps}, for_network,
                    network(h, {{hash, of_input + of_step}, {key, of_input}}));
  }

  // The ReLUs keep only the first half of a hash, and the whole one follows from that.
  static Form whole(const Block& selected) { return hash_of(selected.part(0), selected.part(1)); }
  static Form centred(const Block& x) { return x - sum(x) / 4; }

  // The head fetches σ_(i−n) with its hash, and the network compares that with φ_i.
  Layer fetch_symbol() const {
    PreNorm for_head;
    const Block query = for_head.of(centred(hash));
    const Block own_key = for_head.of(centred(key));
    const Block own_hash = for_head.of(whole(key));
    const Block sigma = for_head.of(symbol);
    const Head head = saturated({.query = query,
                                 .key = own_key,
                                 .value = stacked({own_hash, sigma}),
                                 .output = fetched_hash.through(fetched_symbol)});

    PreNorm for_network;
    const Block gap = for_network.of(fetched_hash - whole(hash));
    return layer_of(for_head, {head}, for_network, network(h, {{differs, size_of(gap)}}));
  }

  // δ, with a unit for each pair of a state and a symbol.
  Layer apply_delta(EndTest end_test) const {
    PreNorm pre;
    const Block q = pre.of(state);
    const Block sigma = pre.of(fetched_symbol);
    const Form is_past_the_end = end_test == EndTest::with ? Form(pre.of(differs)) : Form(0);

    Updates votes{{next.part(state_token(a, 0)), 1 - sum(relu(q))}};
    for (Symbol from = 0; from < a.next.size(); ++from) {
      for (Symbol x = 0; x < a.symbols(); ++x) {
        votes.emplace_back(next.part(state_token(a, a.next[from][x])),
                           relu(q.part(from) + sigma.part(x) - 1 - 2 * is_past_the_end));
      }
      votes.emplace_back(next.part(a.accepts[from]), relu(2 * q.part(from) + is_past_the_end - 2));
    }
    return {.feed_forward = network(h, votes), .before_feed_forward = pre.norm()};
  }

  Transformer with(std::vector<Layer> layers) const {
    return {.layout = h, .word_embedding = token, .layers = std::move(layers), .output = next};
  }
  Transformer model(EndTest end_test) const {
    return with({select_hash(), fetch_symbol(), apply_delta(end_test)});
  }
};

const Topic theorem_1{"merrill", {"Theorem 1"}};

// $ and the input, and then what the model is to emit: q_0 to q_n, and the answer.
Word tokens_of(const Automaton& a) {
  Word tokens{dollar};
  for (const Symbol x : a.input) tokens.push_back(input_token(x));
  for (const Symbol q : states_of(a)) tokens.push_back(state_token(a, q));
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
      const Block prompt{0, a.input.size() + 1};
      const Block rest{prompt.size, tokens.size() - prompt.size};
      const Transformer model = AutomatonModel{a}.model(EndTest::with);
      expect_equal({"Theorem 1"},
                   chain_of_thought(model, slice(tokens, prompt), rest.size, numbers),
                   slice(tokens, rest));
    }};

const Claim stops_by_itself{
    theorem_1.reading("automaton.no_stop_refuted",
                      "After q_n, the printed head and δ's network give the answer.",
                      {.fails_at = {"Theorem 1"}, .control = "automaton.decodes"}),
    fair_automata(), [](const NumberSystem& numbers, const Automaton& a) {
      Word tokens = tokens_of(a);
      const Symbol answer = tokens.back();
      tokens.pop_back();
      const AutomatonModel m{a};
      const Trace last = encode(m.model(EndTest::without), tokens, numbers).back();
      const Symbol emitted = last.decoded;
      if (emitted == answer) return;
      throw Mismatch({"Theorem 1", tokens.size()}, {}, "the answer " + std::to_string(answer),
                     "the state q" + std::to_string(emitted - state_token(a, 0)),
                     "\nat step i = 2n + 1 = " + std::to_string(tokens.size() - 1) +
                         ", where the head fetches the input symbol " +
                         std::to_string(index_of_largest(last[m.fetched_symbol])));
    }};

const Claim selects_whole_hash{
    theorem_1.printed("automaton.selector_refuted", "At x_1, the ReLUs give φ_1 = φ^I = φ(1, 1).",
                      {.fails_at = {"Theorem 1, φ_1"}, .control = "automaton.decodes"}),
    fair_automata(), [](const NumberSystem& numbers, const Automaton& a) {
      const AutomatonModel m{a};
      const Word tokens{dollar, input_token(a.input.at(0))};
      expect_equal({"Theorem 1, φ_1", 2},
                   encode(m.with({m.select_hash()}), tokens, numbers).back()[m.hash], phi(1));
    }};

}  // namespace
}  // namespace lemmacheck::merrill
