// Lemma B.5 of Xu and Sato: attention that retrieves the value at one position.
//
// 1. The statement. Write each position below 2^s as s signs, its binary code sbin(i). Interleave
// the code with a constant, to get a query and a key:
//
//     q_i = sbin(i) ⌢ 1        k_j = 2^(s+1)·(sbin(j) ⌢ −1)
//
// In F_s, ⟨q_i, k_j⟩ is then 0 if i = j, and otherwise −B, the least number. Its exponential rounds
// to 1 or to 0, so a softmax head that asks for position i gets exactly the value there.
//
// It holds as printed, under our reading of F_s, in which the weight 2^(s+1) rounds to B. Other
// readings are checked in lemma_b5_variants.cpp.

#include <bit>

#include <lemmacheck.hpp>

namespace lemmacheck::xu_sato {
namespace {

const Topic lemma{"xu-sato", {"Lemma B.5"}};

// 2. The weights. An inner product in F_s adds its terms from the left, and saturates at ±B. A bit
// in which the codes agree adds B − B. A bit in which they differ adds −B − B, and after that the
// sum is back at −B at the end of every bit. That is why the two halves are interleaved.

struct Stream {
  std::size_t bits;
  Layout layout;
  Block wanted = layout.add("wanted", bits);      // the code of the position to fetch
  Block position = layout.add("position", bits);  // the code of this position
  Block one = layout.add("unit", 1);              // a constant 1, since Q and K have no bias
  Block source = layout.add("source", 1);
  Block target = layout.add("target", 1);
};

Head printed_head(const Stream& h, const NumberSystem& numbers) {
  std::vector<Form> query;
  std::vector<Form> key;
  for (std::size_t bit = 0; bit < h.bits; ++bit) {
    query.insert(query.end(), {h.wanted.part(bit), h.one});
    key.insert(key.end(), {h.position.part(bit), -h.one});
  }
  const Real two_to_s_plus_one = 2 / numbers.step();
  return {.query = stacked(query),                  // (39)
          .key = two_to_s_plus_one * stacked(key),  // (40)
          .value = h.source,
          .output = h.target};
}

// 3. The property, for one pair of positions.

std::size_t last_position(const NumberSystem& numbers) {
  return SIZE_MAX >> (64 - numbers.precision());  // 2^s − 1
}

void scores_only_its_target(const NumberSystem& numbers, std::size_t i, std::size_t j) {
  RC_PRE(1 <= std::min(i, j) && std::max(i, j) <= last_position(numbers));
  RC_CLASSIFY(i == j, "codes: equal");
  RC_CLASSIFY(std::has_single_bit(i ^ j), "codes: one bit apart");

  const int s = numbers.precision();
  const Head head = printed_head({static_cast<std::size_t>(s)}, numbers);
  const RealVector state = joined({sbin(s, i), sbin(s, j), {1, 0, 0}});
  const Real score = inner_product(multiply(head.query, state, numbers),
                                   multiply(head.key, state, numbers), numbers);
  expect_equal({.step = "Lemma B.5", .block = "score"}, score, i == j ? 0 : -numbers.largest());
  expect_equal({.step = "Lemma B.5", .block = "exp"}, numbers.fixed_point().exp(Rational(score)),
               i == j ? 1 : 0);
}

// 4. The generator. Two long random codes differ in many bits, which is the easy case. So j is
// often i itself, or differs from it in one bit.

rc::Gen<std::size_t> any_position(const NumberSystem& numbers) {
  return gen::natural(1, last_position(numbers));
}

rc::Gen<std::size_t> position_near(const NumberSystem& numbers, std::size_t i) {
  std::vector<std::size_t> neighbours{i};
  for (int bit = 0; bit < numbers.precision(); ++bit) {
    if (const std::size_t j = i ^ (std::size_t{1} << bit); j != 0) neighbours.push_back(j);
  }
  return rc::gen::oneOf(gen::natural(i, i), rc::gen::elementOf(neighbours), any_position(numbers));
}

const Claim sampled{
    lemma.printed("retrieval.scores",
                  "With keys rounded to F_s, ⟨q_i, k_j⟩ is 0 if i = j and −B otherwise.",
                  {.covers = {{"codes: equal", 25}, {"codes: one bit apart", 8}}}),
    in_fixed_point(1).with("i", any_position).with("j", position_near), scores_only_its_target};

// 5. The proof, of the whole head on a sequence of unknown length, in which position i asks for t.
//
// A code has s bits, and s is unknown. So the proof takes the head for one bit, and names the
// coordinates that stand for whole codes. Each of those holds the position itself. The hint
// `selects` says which position the head attends to, and is checked against the weights. The prover
// takes it as a fact that exp(−B) rounds to 0.

void fetches_its_target(bool is_causal, const NumberSystem& numbers, const AnyWord& values,
                        const Real& i, const Real& t) {
  RC_PRE(values.length() <= numbers.largest());  // so each position is below 2^s
  if (is_causal) RC_PRE(t <= i);

  const Stream h{1};
  Head head = printed_head(h, numbers);
  if (is_causal) head.mask = Mask::causal;
  const auto state_at = [&](const Real& j, const Real& /*n*/) {
    return RealVector{t, j, 1, values[j], 0};
  };
  const Transformer model{.layout = h.layout,
                          .word_embedding = Matrix(1, h.layout.width()),
                          .layers = {{.heads = {head}}},
                          .position_function = state_at};

  const AnyWord tokens(values.length(), [](const Real&) { return 0; });
  const Hint hint = selects([&](const Real&) { return t; });
  const Trace trace = encode_at(model, tokens, i, numbers, {hint}, {h.wanted[0], h.position[0]});
  expect_equal({"Eq. 42"}, trace[h.target], {values[t]});
}

const Claim proved{
    lemma.printed("retrieval.every_length", {39, 40, 42},
                  "For every s ≥ 1 and every length below 2^s, the head on codes of s bits fetches "
                  "exactly the value at its target.",
                  {.domain = "every s ≥ 1, length below 2^s and target, causal or not"}),
    for_all("is causal", std::vector{false, true})
        .proved_in(Solver::every_precision(1))
        .with_values("values")
        .with_position("i")
        .with_position("t"),
    fetches_its_target};

}  // namespace
}  // namespace lemmacheck::xu_sato
