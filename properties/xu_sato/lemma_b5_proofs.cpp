// The head of Lemma B.5 on any codes: sampled, and proved in F_s for every s at once.

#include "properties/xu_sato/notation.hpp"

namespace lemmacheck::xu_sato {
namespace {

// The retrieval head alone, on codes of that many bits.
struct Retriever {
  std::size_t bits;
  Layout layout;
  Retrieval blocks{.wanted = layout.add("wanted", bits),
                   .position = layout.add("position", bits),
                   .unit = layout.add("unit", 1),
                   .source = layout.add("source", 1),
                   .target = layout.add("target", 1)};

  Head head(const NumberSystem& numbers) const {
    return retrieval_head(layout, blocks, numbers.bits());
  }
  static RealVector state(const RealVector& wanted, const RealVector& own, const Real& value) {
    return joined({wanted, own, {1, value, 0}});
  }
};

Formula are_signs(const RealVector& x) {
  Formula all = true;
  for (const Real& value : x) all = all && (value == 1 || value == -1);
  return all;
}

const Claim one_more_bit{
    lemma_b5.printed(
        "retrieval.every_precision",
        "For every s ≥ 1, one more bit takes a fold of 0 to 0 if the codes agree in it, and every "
        "other case to −B.",
        {.domain = "s, the fold so far and both bits symbolic. The empty fold is 0 and each bit "
                   "has the same two rows, so induction gives the score of codes of every length"}),
    proved_in(Solver::every_precision(1)).with_unknowns("fold").with_unknowns("bits", 2),
    [](const NumberSystem& numbers, const RealVector& fold, const RealVector& bits) {
      const Real b = numbers.largest();
      RC_PRE(are_signs(bits) && (fold[0] == 0 || fold[0] == -b));
      const Head head = Retriever{1}.head(numbers);
      const RealVector state = Retriever::state({bits[0]}, {bits[1]}, 0);
      const RealVector q = multiply(head.query, state, numbers);
      const RealVector k = multiply(head.key, state, numbers);
      expect_equal({"Lemma B.5"}, inner_product(joined({fold, q}), joined({{1}, k}), numbers),
                   choose(fold[0] == 0 && bits[0] == bits[1], 0, -b));
    }};

// Each position has a code of k bits and a value, and all ask for the code of the last one.
void check_retrieval(std::size_t k, const NumberSystem& numbers, const RealVector& codes,
                     const RealVector& values) {
  const std::size_t n = values.size();
  RC_PRE(n > 0 && codes.size() == n * k);
  RC_PRE(are_signs(codes));
  const RealVector wanted = slice(codes, {(n - 1) * k, k});
  std::vector<RealVector> states;
  for (std::size_t j = 0; j < n; ++j) {
    const RealVector own = slice(codes, {j * k, k});
    if (j + 1 < n) RC_PRE(own != wanted);
    states.push_back(Retriever::state(wanted, own, values[j]));
  }

  const Retriever retriever{k};
  const Transformer model{.layout = retriever.layout,
                          .layers = {{.heads = {retriever.head(numbers)}}}};
  const std::vector<Trace> traces = encode_vectors(model, states, numbers);
  for (Position i = 1; i <= n; ++i)
    expect_equal({"Eq. 42", i}, traces[i - 1][retriever.blocks.target], {values.back()});
}

// Codes of k signs from these bits. An earlier code that equals the last has a sign flipped.
Vector codes_from(const Word& bits, std::size_t k) {
  Vector codes = 2 * Vector(bits.begin(), bits.end()) + filled(bits.size(), -1);
  const Block last{codes.size() - k, k};
  for (Block own{0, k}; own != last; own.begin += k) {
    if (slice(codes, own) == slice(codes, last)) codes[own[k - 1]] *= -1;
  }
  return codes;
}

const Claim any_codes{
    lemma_b5.printed("retrieval.head_any_codes", {39, 40, 42},
                     "The head fetches exactly the value at the position whose code it asks for.",
                     {.cases = 300}),
    for_all("k", gen::natural(1, 12))
        .in_fixed_point(1)
        .with("values",
              [](auto&, const NumberSystem& numbers) {
                return gen::vector(numbers, {1, 8});
              })
        .with("codes",
              [](std::size_t k, auto&, const Vector& values) {
                return rc::gen::map(gen::word(2, k * values.size()),
                                    [=](const Word& bits) { return codes_from(bits, k); });
              }),
    [](std::size_t k, const NumberSystem& numbers, const Vector& values, const Vector& codes) {
      RC_PRE(rounded(values, numbers) == values);
      check_retrieval(k, numbers, codes, values);
    }};

const Claim whole_head{
    lemma_b5.printed(
        "retrieval.head_every_precision", {39, 40, 42},
        "For every s ≥ 1, the head fetches exactly the value at the position whose code it asks "
        "for.",
        {.domain = "s, the codes and the values symbolic; 2 positions, with codes of 1 to 3 bits. "
                   "That exp(−B) rounds to 0 is arithmetic: B ≥ (s + 1)·ln 2"}),
    for_all("k", gen::every_natural(1, 3))
        .proved_in(Solver::every_precision(1))
        .with_unknowns("codes", [](std::size_t k) { return 2 * k; })
        .with_unknowns("values", 2),
    check_retrieval};

}  // namespace
}  // namespace lemmacheck::xu_sato
