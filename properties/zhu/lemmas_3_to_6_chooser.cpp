// The attention chooser: at the token <x> it looks ℓ places back, and elsewhere at position 1.

#include "properties/zhu/construction.hpp"

namespace lemmacheck::zhu {
namespace {

const Topic lemma_3{"zhu", {"Lemma 3"}};
const Topic lemma_4{"zhu", {"Lemma 4"}};
const Topic lemma_5{"zhu", {"Lemma 5"}};
const Topic lemma_6{"zhu", {"Lemma 6"}};

auto pairs_of_positions() {
  return in_reals()
      .with("d_PE", Word{2, 4, 8})
      .with("i", gen::natural(1, 70))
      .with("j", gen::natural(1, 70));
}

const Claim rotates{lemma_4.printed("chooser.rotation", "R^(j)·p̄_i = p̄_(i+j).", {.cases = 200}),
                    pairs_of_positions(),
                    [](const NumberSystem& numbers, std::size_t d, std::size_t i, std::size_t j) {
                      const RealVector omegas = frequencies(d);
                      expect_equal({"Lemma 4"},
                                   multiply(rotation(j, omegas), sinusoid(i, omegas), numbers),
                                   sinusoid(i + j, omegas));
                    }};

const Claim positions_differ{
    lemma_5.printed("chooser.gap", "⟨p̄_i, p̄_j⟩ is d_PE/2 if i = j, or else ≤ d_PE/2 − ε_T."),
    pairs_of_positions(), [](const NumberSystem&, std::size_t d, std::size_t i, std::size_t j) {
      const RealVector omegas = frequencies(d);
      const Real product = dot(sinusoid(i, omegas), sinusoid(j, omegas));
      if (i == j) {
        expect_equal({"Lemma 5"}, product, d / 2);
        return;
      }
      const Real epsilon_t = gap(std::max(i, j), omegas);
      expect_true({"Lemma 5"}, epsilon_t > 0);
      expect_at_most({"Lemma 5"}, product, d / 2 - epsilon_t);
    }};

// A model with one chooser for the token 0, and what follows the content in each input vector.
struct Chooser {
  Transformer model;
  RealVector rest;
};

Chooser sinusoidal_chooser(std::size_t t, std::size_t l, const Rational& epsilon) {
  const Model m{4, t, frequencies(4)};
  return {m.with({{.heads = {m.chooser(0, l, epsilon, m.buffer_1)}}}), {}};
}

// Lemma 6 with d = 8, so d_TE = 6.
Chooser rotary_chooser(std::size_t t, std::size_t l, const Rational& epsilon) {
  Layout layout;
  const Block content = layout.add("content", 6);
  const Block constant = layout.add("(1, 0)", 2);

  const RealVector omegas = frequencies(8);
  const RealVector of_content = slice(omegas, {0, 3});
  const Real& last = omegas.back();
  // Over 2 ≤ j ≤ i ≤ T, ξ's maximum is at j = 2 and i = T.
  const Real xi = 2 * content.size / (cos(last) - cos(2 * last));
  const Real eta = sharpness(t, of_content, epsilon);
  const Form p_0 = outer(sinusoid(0, of_content), {1, 1}) * constant;
  const Form last_p_0 = outer(sinusoid(0, {last}), {1, 1}) * constant;
  const Form last_p_minus_t = outer(sinusoid(-Real(t), {last}), all_but(0, content.size)) * content;

  const Head head{.query = stacked({p_0, xi * last_p_minus_t}),
                  .key = eta * stacked({rotation(l, of_content) * p_0, last_p_0}),
                  .value = constant,
                  .output = constant,
                  .mask = Mask::causal,
                  .rotary = omegas};
  return {{.layout = layout, .layers = {{.heads = {head}}}}, {1, 0}};
}

// In a word, 0 stands for <x>, and k > 0 for the superposition of the tokens 1 to k.
RealVector input_vector(Symbol k, const Chooser& chooser) {
  RealVector content(chooser.model.width() - chooser.rest.size());
  if (k == 0) content[0] = 1;
  for (Symbol token = 1; token <= k; ++token) content[token] = 1 / sqrt(Real(k));
  return joined({content, chooser.rest});
}

auto check_chooser(Chooser (*build)(std::size_t t, std::size_t l, const Rational& epsilon)) {
  return [=](const NumberSystem& numbers, Word word, std::size_t l, int bits) {
    RC_PRE(!word.empty() && std::ranges::max(word) < 4);
    const Rational epsilon = Rational::power_of_two(-bits);
    const Chooser chooser = build(word.size(), l, epsilon);
    std::vector<RealVector> inputs;
    for (std::size_t i = 0; i < word.size(); ++i) {
      if (i < l && word[i] == 0) word[i] = 1;  // the lemma has no <x> among the first ℓ tokens
      inputs.push_back(input_vector(word[i], chooser));
    }

    const std::vector<Trace> traces = encode_vectors(chooser.model, inputs, numbers);
    for (Position i = 1; i <= word.size(); ++i) {
      const Position target = word[i - 1] == 0 ? i - l : 1;
      const RealVector weights = attention_weights(chooser.model, traces, 1, 1, i, numbers);
      expect_at_least({"chooser", i}, weights[target - 1], 1 - epsilon);
    }
  };
}

auto sequences() {
  return in_reals()
      .with("tokens", gen::word(4, {1, 10}))
      .with("l", gen::natural(0, 3))
      .with("log2 1/ε", gen::integer(1, 20));
}

const Claim sinusoidal{
    lemma_3.printed("chooser.sinusoidal", "The target gets a weight over 1 − ε."), sequences(),
    check_chooser(sinusoidal_chooser)};

const Claim rotary{
    lemma_6.reading("chooser.rotary", "With RoPE, and ξ over j ≥ 2, the target gets over 1 − ε."),
    sequences(), check_chooser(rotary_chooser)};

}  // namespace
}  // namespace lemmacheck::zhu
