// Lemma A.2. If the best scores lead by ξ, a scaled softmax rounds to what hardmax gives.

#include "properties/sanford/construction.hpp"

namespace lemmacheck::sanford {
namespace {

const Topic lemma_a2{"sanford", {"Lemma A.2"}};

// What a softmax head with Q = c gives on these scores and values.
Real attend(const Real& c, const Vector& scores, const Vector& values) {
  Layout layout;
  const Block key = layout.add("key", 1);
  const Block value = layout.add("value", 1);
  const Head head{.key = key, .value = value, .output = value, .query_bias = {c}};
  std::vector<RealVector> inputs;
  for (std::size_t j = 0; j < scores.size(); ++j) inputs.push_back({scores[j], values.at(j)});
  const Transformer model{.layout = layout, .layers = {{.heads = {head}}}};
  const Trace first = encode_vectors(model, inputs, NumberSystem::real()).front();
  return first.layers[0].heads[0].attended[0];
}

const Claim acts_as_hardmax{
    lemma_a2.reading(
        "hardmax.scaled_softmax",
        "With c = ln(2N·max|v|·2^p)/ξ, the softmax is within 2^-p of hardmax, ties included."),
    in_reals()
        .with("1/ξ", gen::natural(1, 100))
        .with("p", gen::integer(1, 30))
        .with("levels", gen::word(4, {1, 8})),
    [](const NumberSystem&, std::size_t inverse, int p, const Word& levels) {
      // Each best key has its own index as its value, and every other key is as far off as can be.
      constexpr int most = 8;
      const Symbol best = std::ranges::max(levels);
      Vector scores;
      Vector values;
      Rational sum_of_best;
      for (std::size_t j = 0; j < levels.size(); ++j) {
        scores.emplace_back(levels[j], inverse);
        values.push_back(levels[j] == best ? Rational(j) : -most);
        if (levels[j] == best) sum_of_best += j;
      }
      const Real c = scale_for({1, inverse}, levels.size(), most, p);
      expect_near({"Lemma A.2"}, attend(c, scores, values),
                  sum_of_best / std::ranges::count(levels, best), Rational::power_of_two(-p));
    }};

// The worst case has one best key with the value 1, and all others at the margin with −1.
const Claim least_scale{
    lemma_a2.reading(
        "hardmax.least_scale",
        "A search finds the least whole c at ⌈ln((N − 1)(2^(p+1) − 1))/ξ⌉, so our constant c is "
        "enough.",
        {.domain = "the worst case for N from 2 to 6, 1/ξ = 1, 10 and 1000, and p = 1, 8 and 24"}),
    in_reals()
        .with("N", gen::every_natural(2, 6))
        .with("1/ξ", std::vector{1, 10, 1000})
        .with("p", std::vector{1, 8, 24}),
    [](const NumberSystem&, std::size_t n, int inverse, int p) {
      Vector scores = zeros(n);
      Vector values = filled(n, -1);
      scores[0] = {1, inverse};
      values[0] = 1;
      int too_low = 0;
      for (int step = 1 << 15; step > 0; step /= 2) {
        if (attend(too_low + step, scores, values) < 1 - Rational::power_of_two(-p))
          too_low += step;
      }
      const Real exact = inverse * log(Real((n - 1) * (Rational::power_of_two(p + 1) - 1)));
      RC_ASSERT(too_low < exact && exact <= too_low + 1);
    }};

}  // namespace
}  // namespace lemmacheck::sanford
