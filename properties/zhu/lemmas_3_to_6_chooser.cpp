// The attention chooser: at the token <x> it looks ℓ places back, and elsewhere at position 1.

#include "properties/zhu/construction.hpp"

namespace lemmacheck::zhu {
namespace {

const Topic lemma_3{"zhu", {"Lemma 3"}}, lemma_4{"zhu", {"Lemma 4"}};
const Topic lemma_5{"zhu", {"Lemma 5"}}, lemma_6{"zhu", {"Lemma 6"}};
const Rational tiny = Rational::power_of_two(-1000);  // Calcium proves few ties between these
const auto places = in_reals()
                        .with("d_PE", Word{2, 4, 8})
                        .with("i", gen::natural(1, 70))
                        .with("j", gen::natural(1, 70));

const Claim rotation{
    lemma_4.printed("chooser.rotation", "R^(j)·p̄_i = p̄_(i+j), to 1,000 bits.", {.cases = 200}),
    places, [](const NumberSystem&, std::size_t d, std::size_t i, std::size_t j) {
      const RealVector w = frequencies(d);
      expect_near({"Lemma 4"}, shifted(sinusoid(i, w), j, w), sinusoid(i + j, w), tiny);
    }};

const Claim positions_differ{
    lemma_5.printed("chooser.gap", "⟨p̄_i, p̄_j⟩ is d_PE/2 if i = j, or else ≤ d_PE/2 − ε_T."),
    places, [](const NumberSystem&, std::size_t d, std::size_t i, std::size_t j) {
      const Real loss = d / 2 - dot(sinusoid(i, frequencies(d)), sinusoid(j, frequencies(d)));
      const Real least = i == j ? 0 : gap(std::max(i, j), frequencies(d));
      RC_ASSERT((i == j ? loss <= tiny : least > 0) && loss >= least - tiny);
    }};

// A number stands for <x>, which is token 0, or for the superposition of tokens 1 to that number.
auto check_chooser(Transformer (*build)(std::size_t, std::size_t, const Rational&),
                   const RealVector& rest) {
  return [=](const NumberSystem& numbers, Word word, std::size_t l, int bits) {
    RC_PRE(!word.empty() && std::ranges::max(word) < 4);
    const Transformer model = build(word.size(), l, Rational::power_of_two(-bits));
    std::vector<RealVector> words;
    for (std::size_t i = 0; i < word.size(); ++i) {
      if (i < l && word[i] == 0) word[i] = 1;
      RealVector content(model.width() - rest.size());
      for (Symbol v = word[i] == 0 ? 0 : 1; v <= word[i]; ++v) content[v] = 1;
      words.push_back(stacked(normalise({Norm::euclidean}, content, numbers), 1, rest));
    }
    const auto traces = encode_vectors(model, words, numbers);
    for (Position i = 1; i <= word.size(); ++i) {
      const Real weight =
          attention_weights(model, traces, 1, 1, i, numbers)[word[i - 1] == 0 ? i - l - 1 : 0];
      expect_at_least({"chooser", i}, weight, 1 - Rational::power_of_two(-bits));
    }
  };
}

Transformer sinusoidal_chooser(std::size_t t, std::size_t l, const Rational& epsilon) {
  const Model m{4, t, frequencies(4)};
  return m.with({{.heads = {m.chooser(0, l, epsilon, m.buffer_1)}}});
}

// d = 8, so d_TE = 6. Over 2 ≤ j ≤ i ≤ T, ξ's maximum is at j = 2 and i = T.
Transformer rotary_chooser(std::size_t t, std::size_t l, const Rational& epsilon) {
  const RealVector omegas = frequencies(8), of_tokens(omegas.begin(), omegas.end() - 1),
                   last{omegas.back()};
  const Real xi = 12 / (cos(last[0]) - cos(2 * last[0]));
  Layout layout;
  const Block content = layout.add("content", 6), ones = layout.add("(1, 0)", 2);
  Head head{.value = layout.read(ones),
            .output = layout.write(ones),
            .mask = Mask::causal,
            .temperature = 1 / sharpness(t, of_tokens, epsilon),
            .rotary = omegas};
  head.query_map = [=](const RealVector& h) {
    return stacked(stacked({}, h[6] + h[7], sinusoid(0, of_tokens)),
                   xi * other_than(0, slice(h, content)), sinusoid(-Real(t), last));
  };
  head.key_map = [=](const RealVector& h) {
    return stacked({}, h[6] + h[7],
                   stacked(shifted(sinusoid(0, of_tokens), l, of_tokens), 1, sinusoid(0, last)));
  };
  return {.layout = layout, .layers = {{.heads = {head}}}};
}

const auto sequences = in_reals()
                           .with("tokens", gen::word(4, {1, 10}))
                           .with("l", gen::natural(0, 3))
                           .with("log2 1/ε", gen::integer(1, 20));

const Claim sinusoidal{
    lemma_3.reading("chooser.sinusoidal", "The target gets a weight over 1 − ε."), sequences,
    check_chooser(sinusoidal_chooser, {})};
const Claim rotary{
    lemma_6.reading("chooser.rotary", "With RoPE, and ξ over j ≥ 2, the target gets over 1 − ε."),
    sequences, check_chooser(rotary_chooser, {1, 0})};

}  // namespace
}  // namespace lemmacheck::zhu
