// Lemma B.5 in F_s for every s at once, and for codes of every length, by Z3.

#include "properties/xu_sato/notation.hpp"

namespace lemmacheck::xu_sato {
namespace {

// The retrieval head alone, on codes of that many bits.
Transformer retriever(std::size_t bits) {
  Layout layout;
  const Block wanted = layout.add("wanted", bits), position = layout.add("position", bits);
  const Block unit = layout.add("unit", 1), source = layout.add("source", 1),
              target = layout.add("target", 1);
  const Head head =
      retrieval_head(layout, {wanted, position, unit, source, target}, FixedPoint::max_precision);
  return {.layout = layout, .layers = {{.heads = {head}}}};
}

Formula are_signs(const SymbolicVector& x) {
  Formula all = true;
  for (const Symbolic& value : x) all = all && (value == 1 || value == -1);
  return all;
}

const Claim one_more_bit{
    lemma_b5.printed(
        "retrieval.every_precision", {},
        "For every s ≥ 1, one more bit takes a fold of 0 to 0 if the codes agree in it, and every "
        "other case to −B.",
        {.domain = "s, the fold so far and both bits symbolic. The empty fold is 0 and each bit "
                   "has the same two rows, so induction gives the score of codes of every length"}),
    proved_in(Solver::every_precision(1)).with_unknowns("fold").with_unknowns("bits", 2),
    [](const Solver& solver, const SymbolicVector& fold, const SymbolicVector& bits) {
      solver.assume(are_signs(bits) && (fold[0] == 0 || fold[0] == -solver.largest()));
      Transformer model = retriever(1);
      model.layers[0].heads[0].mask = Mask::strictly_causal;  // only q and k are wanted
      const auto head =
          encode_vectors(model, {joined({bits, {1, 0, 0}})}, solver)[0].layers[0].heads[0];
      const Symbolic next =
          inner_product(joined({fold, head.query}), joined({{1}, head.key}), solver);
      expect_equal(solver, {"Lemma B.5"}, {next},
                   {choose(fold[0] == 0 && bits[0] == bits[1], 0, -solver.largest())});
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
    [](std::size_t k, const Solver& solver, const SymbolicVector& codes,
       const SymbolicVector& values) {
      const SymbolicVector first = slice(codes, {0, k}), second = slice(codes, {k, k});
      solver.assume(are_signs(codes) && !are_equal(first, second));
      const auto traces = encode_vectors(
          retriever(k),
          {joined({second, first, {1, values[0], 0}}), joined({second, second, {1, values[1], 0}})},
          solver);
      expect_equal(solver, {"Eq. 42"}, {traces[0].hidden().back(), traces[1].hidden().back()},
                   {values[1], values[1]});
    }};

}  // namespace
}  // namespace lemmacheck::xu_sato
