// Lemmas 1, 2, 5 and 8 on the hash, and 9 and 10 on the tie-breaker, for all reals, by Z3.

#include "properties/merrill/construction.hpp"

namespace lemmacheck::merrill {
namespace {

Spec lemma(int number, const char* id, const char* statement, const char* domain) {
  const Topic topic{"merrill", {"Lemma " + std::to_string(number)}};
  return topic.printed(id, statement, {.domain = domain});
}

auto all_pairs() { return proved_in(Solver(NumberSystem::real())).with_unknowns("v", 2); }

// φ(x, y), by the norm that the models run.
RealVector hash(const NumberSystem& numbers, const Real& x, const Real& y = 1) {
  const Matrix projection = hash_of(Block{0, 1}, Block{1, 1});
  return normalise({.kind = Norm::euclidean, .projections = {projection}}, {x, y}, numbers);
}

Real fourth_power(const Real& i) { return i * i * i * i; }

const Claim scale{lemma(1, "hash.scale", "φ(x/i, 1/i) = φ_x.", "all real x, and all i > 0"),
                  all_pairs(), [](const NumberSystem& numbers, const RealVector& v) {
                    const Real& x = v[0];
                    const Real& inverse = v[1];
                    RC_PRE(inverse > 0);
                    expect_equal({"Lemma 1"}, hash(numbers, x * inverse, inverse), phi(x));
                  }};

const Claim equality{
    lemma(2, "hash.equality", "φ_q·φ_k is 1 if q = k, and otherwise less.", "all real q and k"),
    all_pairs(), [](const NumberSystem& numbers, const RealVector& v) {
      const Real& q = v[0];
      const Real& k = v[1];
      const Real score = inner_product(hash(numbers, q), hash(numbers, k), numbers);
      expect_true({"Lemma 2"}, (q == k && score == 1) || (q != k && score < 1));
    }};

const Claim monotone{lemma(5, "hash.monotone", "φ_x's first coordinate rises with x.",
                           "all reals. The step to means is left to prose"),
                     all_pairs(), [](const NumberSystem& numbers, const RealVector& v) {
                       RC_PRE(v[0] < v[1]);
                       expect_true({"Lemma 5"}, hash(numbers, v[0])[0] < hash(numbers, v[1])[0]);
                     }};

const Claim neighbours{lemma(8, "hash.neighbours", "φ_i·φ_(i−1) ≤ 1 − 1/(2i⁴).", "all real i ≥ 2"),
                       all_pairs(), [](const NumberSystem& numbers, const RealVector& v) {
                         const Real& i = v[0];
                         RC_PRE(i >= 2);
                         const Real score =
                             inner_product(hash(numbers, i), hash(numbers, i - 1), numbers);
                         expect_at_least({"Lemma 8"}, 2 * fourth_power(i) * (1 - score), 1);
                       }};

const Claim closed_form{
    lemma(9, "tie.closed_form", "f(i, k) = k!/(i·(i − 1)·…·(i − k)).", "all real i > k, for k ≤ 3"),
    all_pairs().with("k", std::vector{0, 1, 2, 3}),
    [](const NumberSystem&, const RealVector& v, int k) {
      const Real& i = v[0];
      RC_PRE(i > k);
      Real inverse = i;
      for (int j = 1; j <= k; ++j) inverse = inverse * (i - j) / j;
      expect_equal({"Lemma 9"}, difference(i, k) * inverse, 1);
    }};

const Claim small_enough{
    lemma(10, "tie.small_enough", "f(i) < 1/(2i⁴).", "i from 1 to 4, and all real i ≥ 5"),
    all_pairs(), [](const NumberSystem&, const RealVector& v) {
      for (int i = 1; i <= 4; ++i)
        expect_true({"Lemma 10"}, 2 * fourth_power(i) * tie_breaker(i) < 1);
      const Real& i = v[0];
      RC_PRE(i >= 5);
      expect_true({"Lemma 10"}, 2 * fourth_power(i) * difference(i, 3) / 100 < 1);
    }};

}  // namespace
}  // namespace lemmacheck::merrill
