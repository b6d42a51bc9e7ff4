// Well-known constructions whose proof is an induction, over decoding steps or over loops.

#include <set>

#include <lemmacheck.hpp>

#include "properties/under_test.hpp"

namespace lemmacheck::decodings {
namespace {

const Topic classic;
// A position, a count or a state, as the many callbacks below take it.
using At = const Real&;

// With the query (2t, −1), the score 2·t·j − j² is t² − (j − t)², so position t wins.
RealVector with_its_square(At j, At /*n*/) { return {j, j * j}; }

// Chain of thought simulates an automaton. The tokens are the letters and then the states, and the
// prompt is the word and then state 0. Step t emits the state after t letters.

constexpr std::size_t states = 4;

Transformer automaton_model(std::size_t letters, const RealVector& table) {
  Layout h;
  const Block letter = h.add("letter", letters);
  const Block state = h.add("state", states);
  const Block place = h.add("place", 2);
  const Block length = h.add("length", 1);
  const Block read = h.add("read", letters);
  const Block next = h.add("next", states);

  const Head last_letter{.key = sum(letter),
                         .value = place.part(0),
                         .output = length,
                         .rule = Rule::rightmost_hard,
                         .query_bias = {1}};
  const Head next_letter{.query = stacked({2 * (place.part(0) - length), 0 * length}),
                         .key = place,
                         .value = letter,
                         .output = read,
                         .query_bias = {0, -1}};
  FeedForward transition = FeedForward::empty(h.width());
  for (std::size_t row = 0; row < table.size(); ++row) {
    Terms writes;
    for (Symbol q = 0; q < states; ++q) writes.push_back({next[q], table[row] == q});
    transition.add_unit({{state[row / letters], 1}, {read[row % letters], 1}}, -1, writes);
  }
  return {.layout = h,
          .word_embedding = letter.through(state),
          .layers = {{.heads = {last_letter}}, {{next_letter}, transition}},
          .output = stacked({0 * letter, next}),
          .positions = {{place, with_its_square}}};
}

void simulates_an_automaton(std::size_t letters, const NumberSystem& numbers,
                            const RealVector& table, const AnyWord& word, At t) {
  const Real& n = word.length();
  const auto state_after = [&](At steps) {
    return scan(steps, 0, [&](At q, At j) {
      Real next;
      for (std::size_t row = 0; row < table.size(); ++row)
        next = choose(q == row / letters && word[j] == row % letters, table[row], next);
      return next;
    });
  };
  const AnyWord prompt(n + 1, [&](At j) { return choose(j <= n, word[j], letters); });
  const AnyWord run(n, [&](At step) { return letters + state_after(step); });
  const Hint last_letter = selects([&](At i) { return choose(i <= n, i, n); });
  const Hint next_letter = selects([&](At i) { return choose(i <= n, 1, i - n); });
  const AnyWord tokens = chain_of_thought(under_test(automaton_model(letters, table)), prompt, n,
                                          numbers, run, {last_letter, next_letter});
  expect_equal({"state"}, tokens[t], letters + state_after(t));
}

const Claim automaton{
    classic.library(
        "classic.automaton",
        "With two hard heads, chain of thought emits each state of an automaton's run.",
        {.domain = "every word on 2 or 3 letters, and every transition table of up to 4 states"}),
    for_all("letters", Word{2, 3})
        .proved_in(Solver())
        .with_tokens(
            "table", [](std::size_t letters) { return states * letters; }, states)
        .with_word("word", [](std::size_t letters) { return letters; })
        .with_position("t"),
    simulates_an_automaton};

// A looped block multiplies a word in S_3, after a start token that is the identity. Each position
// holds the product of the positions after its pointer, up to itself. A loop fetches the product
// and the pointer from there, which doubles the distance.

constexpr std::size_t order = 6;

Transformer doubling_model() {
  Layout h;
  const Block place = h.add("place", 2);
  const Block pointer = h.add("pointer", 1);
  const Block further = h.add("further", 1);
  const Block earlier = h.add("earlier", order);
  const Block product = h.add("product", order);

  const Head follow{.query = stacked({2 * pointer, 0 * pointer}),
                    .key = place,
                    .value = stacked({pointer, product}),
                    .output = further.through(earlier),
                    .query_bias = {0, -1}};
  const FeedForward multiply =
      lemmacheck::place(h, lookup_table({function_of(Family::s3_product), 2, order}),
                        earlier.through(product), product);
  const FeedForward move =
      network(h, {{pointer, relu(further)}}) + clear(h, pointer.through(product));
  return {
      .layout = h,
      .word_embedding = product,
      .layers = {{{follow}, multiply + move}},
      .output = product,
      .positions = {{place, with_its_square}, {pointer, [](At j, At) { return 1 + relu(j - 2); }}}};
}

// The tables of x∘y and of x⁻¹∘y, for the permutations of {0, 1, 2} in lexicographic order.
struct SymmetricGroup {
  RealVector products = RealVector(order * order), quotients = products;

  SymmetricGroup() {
    std::vector<Word> all{{0, 1, 2}};
    for (Word next = all.back(); std::ranges::next_permutation(next).found;) all.push_back(next);
    for (const Word& row : all_words(order, 2)) {
      const Word& x = all[row[0]];
      const Word& y = all[row[1]];
      const auto z = static_cast<Symbol>(std::ranges::find(all, Word{x[y[0]], x[y[1]], x[y[2]]}) -
                                         all.begin());
      products[order * row[0] + row[1]] = z;
      quotients[order * row[0] + z] = row[1];
    }
  }
};

void multiplies_in_s3(const NumberSystem& numbers, const AnyWord& word, At i, At loops) {
  const auto power_of_two = [](At k) { return scan(k, 1, [](At power, At) { return 2 * power; }); };
  RC_PRE(power_of_two(loops) >= word.length());
  expect_true({"powers"}, by_induction(loops, [&](At k) { return power_of_two(k) >= 1; }));

  const SymmetricGroup group;
  const auto product_up_to = [&](At last) {
    return scan(last, 0, [&](At product, At j) {
      return looked_up(group.products, order, {product, word[j]});
    });
  };
  const auto pointer = [&](At k, At j) { return 1 + relu(j - power_of_two(k) - 1); };
  const auto state = [&](At k, At j) {
    const Real since_the_pointer =
        looked_up(group.quotients, order, {product_up_to(pointer(k, j) - 1), product_up_to(j - 1)});
    return joined(
        {{j, j * j, pointer(k, j), 0}, RealVector(order), one_hot(since_the_pointer, order)});
  };
  const auto hints = [&](At k) {
    return std::vector{selects([&, k](At j) { return pointer(k - 1, j); })};
  };
  const AnyWord decoded =
      looped(under_test(doubling_model()), word.after(0), loops, numbers, state, hints);
  expect_equal({"product"}, decoded[i + 1], product_up_to(i));
}

const Claim doubling{
    classic.library(
        "classic.looped_product",
        "One looped block gives the product of each prefix of a word in S_3, in ⌈log2 n⌉ loops.",
        {.domain = "every word, and every number of loops from ⌈log2 n⌉ on"}),
    proved_in(Solver()).with_word("word", order).with_position("i").with_count("loops"),
    multiplies_in_s3};

// Two layers copy a word. The prompt is the word between two marks. Layer 1 fetches the two tokens
// before each position. Layer 2 finds the first position before which the latest two tokens stand.

constexpr std::size_t alphabet = 12;
constexpr Symbol mark = alphabet;

Transformer copying_model() {
  Layout h;
  const Block token = h.add("token", alphabet + 1);
  const Block one_back = h.add("one back", alphabet + 1);
  const Block two_back = h.add("two back", alphabet + 1);
  const Block copied = h.add("copied", alphabet + 1);

  const Head by_a_window{
      .value = token, .output = one_back, .mask = Mask::strictly_causal, .window = 2};
  const Head by_a_bias{
      .value = token, .output = two_back, .score_bias = [](At i, At j) { return -abs(i - 2 - j); }};
  const Head match{stacked({2 * token, one_back}), one_back.through(two_back), token, copied,
                   Rule::leftmost_hard};
  return {.layout = h,
          .word_embedding = token,
          .layers = {{.heads = {by_a_window, by_a_bias}}, {.heads = {match}}},
          .output = copied};
}

// A random walk that stops where it would have to repeat a bigram.
rc::Gen<Word> words_of_new_bigrams() {
  const auto walk = [](const Word& steps) {
    Word word;
    std::set<std::pair<Symbol, Symbol>> seen;
    for (const Symbol drawn : steps) {
      Symbol next = drawn;
      while (!word.empty() && !seen.emplace(word.back(), next).second) {
        next = (next + 1) % alphabet;
        if (next == drawn) return word;
      }
      word.push_back(next);
    }
    return word;
  };
  return rc::gen::withSize([=](int size) {
    return rc::gen::map(gen::word(alphabet, static_cast<std::size_t>(size)), walk);
  });
}

void copies(const NumberSystem& numbers, const AnyWord& word, At t) {
  const Real& n = word.length();
  RC_PRE(all_up_to(n - 1, [&](At k) {
    return all_up_to(k - 1, [&](At j) { return word[j] != word[k] || word[j + 1] != word[k + 1]; });
  }));
  const AnyWord prompt(n + 2,
                       [&](At j) { return choose(j == 1 || j == n + 2, mark, word[j - 1]); });
  const std::vector hints{selects([](At i) { return i - 1; }),
                          selects([](At i) { return 1 + relu(i - 3); }),
                          selects([&](At i) { return i - n; })};
  expect_equal({"copy"},
               chain_of_thought(under_test(copying_model()), prompt, n, numbers, word, hints)[t],
               word[t]);
}

const Claim copying{
    classic.library("classic.copy", "Two layers copy a word in which no bigram repeats.",
                    {.domain = "every such word on up to 12 letters"}),
    proved_in(Solver()).with_word("word", alphabet, words_of_new_bigrams()).with_position("t"),
    copies};

}  // namespace
}  // namespace lemmacheck::decodings
