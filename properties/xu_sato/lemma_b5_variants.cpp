// Lemma B.5, beyond lemma_b5_retrieval.cpp: every pair of short codes, and other readings of the
// rounding.

#include <bit>

#include "properties/xu_sato/notation.hpp"

namespace lemmacheck::xu_sato {
namespace {

Vector query(int s, std::size_t i) { return interleave(sbin(s, i), 1); }
Vector key(int s, std::size_t j) {
  return Rational::power_of_two(s + 1) * interleave(sbin(s, j), -1);
}

std::size_t last_index(int s) { return s >= 64 ? SIZE_MAX : (std::size_t{1} << s) - 1; }
bool is_index(int s, std::size_t i) { return 1 <= i && i <= last_index(s); }

// 2^(s+1) is not in F_s. Definition A.1 has its keys there, so it is rounded first.
Real score(const RealVector& q, const RealVector& k, const NumberSystem& numbers) {
  return inner_product(q, rounded(k, numbers), numbers);
}

auto check_scores(decltype(score)* product) {
  return [=](const NumberSystem& numbers, std::size_t i, std::size_t j) {
    const int s = numbers.precision();
    RC_PRE(is_index(s, i) && is_index(s, j));
    RC_TAG(i == j                       ? "codes: equal"
           : std::has_single_bit(i ^ j) ? "codes: one bit apart"
                                        : "codes: further apart");
    const Rational actual(product(query(s, i), key(s, j), numbers));
    expect_equal({.step = "Lemma B.5", .block = "score"}, actual, i == j ? 0 : -largest(s));
    expect_equal({.step = "Lemma B.5", .block = "exp"}, numbers.fixed_point().exp(actual),
                 i == j ? 1 : 0);
  };
}

auto every_index(const NumberSystem& numbers) {
  return gen::every_natural(1, last_index(numbers.precision()));
}

const Claim all_pairs{
    lemma_b5.printed("retrieval.all_pairs", "⟨q_i, k_j⟩ is 0 if i = j and −B otherwise.",
                     {.domain = "all i and j from 1 to 2^s − 1, for s from 1 to 8"}),
    in_fixed_point(1, 8).with("i", every_index).with("j", every_index), check_scores(score)};

// Two long random codes differ in many bits. The hard pairs are equal, or differ in one.
rc::Gen<std::size_t> index_near(int s, std::size_t i) {
  std::vector<std::size_t> neighbours{i};
  for (int bit = 0; bit < s; ++bit) {
    if (const std::size_t j = i ^ (std::size_t{1} << bit); j != 0) neighbours.push_back(j);
  }
  return rc::gen::oneOf(gen::natural(i, i), rc::gen::elementOf(neighbours),
                        gen::natural(1, last_index(s)));
}

auto index_pairs() {
  return in_fixed_point(1)
      .with("i",
            [](const NumberSystem& numbers) {
              return gen::natural(1, last_index(numbers.precision()));
            })
      .with("j", [](const NumberSystem& numbers, std::size_t i) {
        return index_near(numbers.precision(), i);
      });
}

const Claim products_rounded{
    lemma_b5.reading(
        "retrieval.products_rounded", {40},
        "The scores are 0 and −B if 2^(s+1) is kept exact and each product is rounded."),
    index_pairs(), check_scores(inner_product)};

const Claim only_sums_rounded{
    lemma_b5.reading("retrieval.only_sums_rounded_refuted", {40},
                     "The scores are 0 and −B if 2^(s+1) and the products are kept exact.",
                     {.fails_at = {"Lemma B.5", "score"}, .control = "retrieval.products_rounded"}),
    index_pairs(),
    check_scores([](const RealVector& q, const RealVector& k, const NumberSystem& numbers) {
      const Vector terms = hadamard(q, k);
      Rational sum = terms.front();
      for (std::size_t i = 1; i < terms.size(); ++i) sum = numbers.round(sum + terms[i]);
      return Real(sum);
    })};

const Claim hamming{
    lemma_b5.reading(
        "retrieval.scores_exact",
        "Unrounded, ⟨q_i, k_j⟩ is −2^(s+2) times the Hamming distance, so hardmax picks i."),
    for_all("s", gen::integer(1, 64))
        .with("i", [](int s) { return gen::natural(1, last_index(s)); })
        .with("j", index_near)
        .in_exact_arithmetic(),
    [](int s, std::size_t i, std::size_t j, const NumberSystem& numbers) {
      RC_PRE(1 <= s && s <= 64 && is_index(s, i) && is_index(s, j));
      expect_equal({"Lemma B.5"}, inner_product(query(s, i), key(s, j), numbers),
                   -Rational::power_of_two(s + 2) * std::popcount(i ^ j));
    }};

}  // namespace
}  // namespace lemmacheck::xu_sato
