// Lemma B.5: codes of positions that are orthogonal after rounding.

#include <bit>

#include "properties/paper/notation.hpp"
#include "properties/paper/under_test.hpp"

namespace lemmacheck::paper {
namespace {

Vector query(int s, std::size_t i) { return interleave(sbin(s, i), 1); }
Vector key(int s, std::size_t j) {
  return Rational::power_of_two(s + 1) * interleave(sbin(s, j), -1);
}

std::size_t last_index(int s) { return s >= 64 ? SIZE_MAX : (std::size_t{1} << s) - 1; }
bool is_index(int s, std::size_t i) { return 1 <= i && i <= last_index(s); }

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

// 2^(s+1) is not in F_s, and the paper does not say where it is rounded. These are the readings.
using Score = Rational (*)(const Vector& q, const Vector& k, const NumberSystem&);

Rational with_key_rounded(const Vector& q, const Vector& k, const NumberSystem& numbers) {
  return inner_product(q, rounded(k, numbers), numbers);
}

Rational with_only_sums_rounded(const Vector& q, const Vector& k, const NumberSystem& numbers) {
  const Vector terms = hadamard(q, k);
  Rational sum = terms.front();
  for (std::size_t i = 1; i < terms.size(); ++i) sum = numbers.round(sum + terms[i]);
  return sum;
}

auto scores_by(Score score) {
  return [=](const NumberSystem& numbers, std::size_t i, std::size_t j) {
    const int s = numbers.precision();
    RC_PRE(is_index(s, i) && is_index(s, j));
    RC_TAG(i == j                       ? "codes: equal"
           : std::has_single_bit(i ^ j) ? "codes: one bit apart"
                                        : "codes: further apart");
    const Rational product = score(query(s, i), key(s, j), numbers);
    expect_equal({.step = "Lemma B.5", .block = "score"}, product, i == j ? 0 : -largest(s));
    expect_equal({.step = "Lemma B.5", .block = "exp"}, numbers.fixed_point().exp(product),
                 i == j ? 1 : 0);
  };
}

const Claim scores{
    {.id = "retrieval.scores",
     .refs = {"Lemma B.5"},
     .statement = "With keys rounded to F_s, ⟨q_i, k_j⟩ is 0 if i = j and −B otherwise.",
     .covers = {{"codes: equal", 25}, {"codes: one bit apart", 8}}},
    index_pairs(),
    scores_by(with_key_rounded)};

std::vector<std::size_t> every_index(const NumberSystem& numbers) {
  return gen::every_natural(1, last_index(numbers.precision()));
}

const Claim all_pairs{{.id = "retrieval.all_pairs",
                       .refs = {"Lemma B.5"},
                       .statement = "⟨q_i, k_j⟩ is 0 if i = j and −B otherwise.",
                       .evidence = Evidence::exhaustive,
                       .domain = "all i and j from 1 to 2^s − 1, for s from 1 to 8"},
                      in_fixed_point(1, 8).with("i", every_index).with("j", every_index),
                      scores_by(with_key_rounded)};

const Claim products_rounded{
    {.id = "retrieval.products_rounded",
     .refs = {"Lemma B.5", "Eq. 40"},
     .subject = Subject::reading,
     .statement = "The scores are 0 and −B if 2^(s+1) is kept exact and each product is rounded."},
    index_pairs(),
    scores_by(inner_product)};

const Claim only_sums_rounded{
    {.id = "retrieval.only_sums_rounded_refuted",
     .refs = {"Lemma B.5", "Eq. 40"},
     .subject = Subject::reading,
     .statement = "The scores are 0 and −B if 2^(s+1) and the products are kept exact.",
     .expected = Verdict::refuted,
     .fails_at = {"Lemma B.5", "score"},
     .control = "retrieval.products_rounded"},
    index_pairs(),
    scores_by(with_only_sums_rounded)};

const Claim hamming{
    {.id = "retrieval.scores_exact",
     .refs = {"Lemma B.5"},
     .subject = Subject::reading,
     .statement =
         "Unrounded, ⟨q_i, k_j⟩ is −2^(s+2) times the Hamming distance, so hardmax picks i."},
    for_all("s", gen::integer(1, 64))
        .with("i", [](int s) { return gen::natural(1, last_index(s)); })
        .with("j", index_near)
        .in_exact_arithmetic(),
    [](int s, std::size_t i, std::size_t j, const NumberSystem& numbers) {
      RC_PRE(1 <= s && s <= 64 && is_index(s, i) && is_index(s, j));
      expect_equal({"Lemma B.5"}, inner_product(query(s, i), key(s, j), numbers),
                   -Rational::power_of_two(s + 2) * std::popcount(i ^ j));
    }};

// The gadget: a sequence of tokens, whose last position asks for position `wanted`.
// Position i has the code of i mod 2^k.
void check_head(int k, const NumberSystem& numbers, const Word& tokens, Position wanted) {
  constexpr std::size_t symbols = 3;
  RC_PRE(1 <= k && k <= 64 && is_word(tokens, symbols, tokens.size()) && 1 <= wanted &&
         wanted <= tokens.size());
  Transformer model;
  const Block token = model.layout.add("token", symbols);
  const Block own = model.layout.add("position", static_cast<std::size_t>(k));
  const Block asked = model.layout.add("wanted", own.size);
  const Block fetched = model.layout.add("fetched", symbols);
  model.word_embedding = model.output =
      block_matrix({{identity(symbols), zero(symbols, model.width() - symbols)}});
  model.positional = PositionalTable(tokens.size(), own.through(asked));
  for (Position i = 1; i <= tokens.size(); ++i) {
    model.positional.set(i, own, sbin(k, i));
    model.positional.set(i, asked, sbin(k, std::min(i, wanted)));
  }
  const int s = numbers.is_exact() ? k : numbers.precision();
  model.layers.push_back({{retrieval_head(model.layout, {asked, own, token, token, fetched}, s)},
                          FeedForward::empty(model.width())});

  model = under_test(std::move(model));

  const Trace last = expect_defined("Lemma B.5", [&] {
    return trace_sequence(model, tokens, numbers, Engine::reference).back();
  });
  expect_equal({"Lemma B.5", tokens.size(), 1}, model.layout, last.layers[0].after_attention,
               concatenate({one_hot(tokens.back(), symbols), sbin(k, tokens.size()),
                            sbin(k, wanted), one_hot(tokens[wanted - 1], symbols)}));
}

auto sequences_of(std::size_t positions_past_all_codes) {
  return for_all("k", gen::integer(1, 4))
      .in_both_arithmetics(1, 24)
      .with("tokens",
            [=](int k) { return gen::word(3, (std::size_t{1} << k) + positions_past_all_codes); })
      .with("wanted", [](int, const NumberSystem&, const Word& tokens) {
        return gen::natural(1, tokens.size());
      });
}

const Claim head{
    {.id = "retrieval.head",
     .refs = {"Lemma B.5"},
     .subject = Subject::library,
     .statement =
         "At any precision, a head with codes of k bits fetches from among 2^k positions."},
    sequences_of(0),
    check_head};

const Claim one_too_many{
    {.id = "retrieval.one_more_position_refuted",
     .refs = {"Lemma B.5"},
     .subject = Subject::library,
     .statement = "A head with codes of k bits fetches from among 2^k + 1 positions.",
     .expected = Verdict::refuted,
     .fails_at = {"Lemma B.5", "fetched"},
     .control = "retrieval.head"},
    sequences_of(1),
    check_head};

}  // namespace
}  // namespace lemmacheck::paper
