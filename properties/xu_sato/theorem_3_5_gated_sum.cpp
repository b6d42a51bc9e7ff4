// Theorem 3.5, (47): layers 2 and 3 on their own, with unrelated arguments for each function.

#include "properties/xu_sato/cot_trial.hpp"

namespace lemmacheck::xu_sato {
namespace {

// (46) leaves the last token in the first block, and (53) reads the result from there.
const Claim first_block{
    theorem_3_5.printed(
        "cot.first_block_refuted", {47},
        "The layer (26) of Lemma B.8 leaves FF_f(u) in first coordinates that held a token.",
        {.fails_at = {"Eq. 47", "z"},
         .control = "cot.gated_sum",
         .domain = "v_2 = NOT(v_1), on both inputs"}),
    for_all("f", Operations{{function_of(Family::logical_not), 1, 2}})
        .with("x", all_words(2, 1))
        .in_both_arithmetics(2, 2),
    [](const Operation& f, const Word& x, const NumberSystem& numbers) {
      RC_PRE(f.arity == 1 && is_word(x, f.alphabet, 1));
      const Vector u = one_hot(x, f.alphabet);  // both the token and the argument
      expect_equal(
          {"Eq. 47"}, GateStream{u.size(), u.size()}.layout,
          apply_layer(printed_first_layer(lookup_table(f)), concatenate({u, u, {1}}), numbers),
          concatenate({one_hot(f(x), f.alphabet), u, {1}}));
    }};

// The layout for these functions comes from a graph that uses each once.
CotPlan plan_for(const Operations& functions, const NumberSystem& numbers) {
  Graph graph{.alphabet = functions.front().alphabet, .inputs = 1};
  for (const Operation& f : functions) {
    graph.gates.push_back({graph.functions.size(), std::vector<Node>(f.arity, 1)});
    graph.functions.push_back(f.function);
  }
  CotPlan plan = plan_cot(graph, numbers.is_exact() ? 2 : numbers.precision());
  plan.graph.gates.clear();  // only the layers are wanted, and s may be too low for its positions
  return plan;
}

// Σ_j t_j·e(f_j(x_j)).
Vector right_side(const Operations& functions, const Word& x, const Vector& t) {
  const std::vector<Word> tuples = split_arguments(functions, x);
  RC_PRE(are_bits(t) && t.size() == functions.size());
  Vector sum = zeros(functions.front().alphabet);
  for (std::size_t j = 0; j < functions.size(); ++j)
    sum = sum + t[j] * one_hot(functions[j](tuples[j]), sum.size());
  return sum;
}

void check(const Operations& functions, const Word& x, const Vector& t, const NumberSystem& numbers,
           const Distortion& distortion, const Rational& star) {
  const Vector sum = rounded(right_side(functions, x, t), numbers);
  RC_PRE(is_within(distortion, {1, 3}) && star >= 0 && numbers.contains(star));
  const CotPlan plan = plan_for(functions, numbers);
  const std::size_t symbols = sum.size();
  const Vector codes = filled(plan.position.through(plan.predecessors).size, -star);
  const Vector arguments = one_hot(x, symbols);

  std::vector<Vector> z;
  const std::vector<Word> tuples = split_arguments(functions, x);
  for (std::size_t j = 0; j < functions.size(); ++j) {
    z.push_back(feed_forward(distorted_table(functions[j], distortion, numbers),
                             one_hot(tuples[j], symbols), numbers));
  }
  Vector state =
      concatenate({filled(symbols, star), t, codes, arguments, zeros(functions.size() * symbols)});
  const Transformer model = assemble_cot(plan, distorted(distortion, numbers));
  for (const std::size_t l : {1U, 2U})
    state = apply_layer(model.layers[l].feed_forward, state, numbers);
  expect_equal({.step = "Eq. 47", .layer = 3}, plan.layout, state,
               concatenate({sum, t, codes, arguments, concatenate(z)}));
}

// What the blocks marked "*" hold. A token is never negative.
rc::Gen<Rational> unspecified(const Operations&, const Word&, const Vector&,
                              const NumberSystem& numbers) {
  return gen::number(numbers, 0, gen::reach(numbers));
}

auto with_labels(rc::Gen<Vector> (*labels)(std::size_t),
                 const gen::OperationOptions& options = {}) {
  return functions_with_arguments({1, 6}, options).with("t", [=](const Operations& fs) {
    return labels(fs.size());
  });
}

auto with_distortion_and_star(const Cases<Operations, Word, Vector, NumberSystem>& cases) {
  return cases.with("distortion", gen::distortion()).with("*", unspecified);
}

const Claim one_hot_t{
    theorem_3_5.repaired(
        "cot.gated_sum", {47},
        "For one-hot t and any first coordinates ≥ 0, FF_2 and FF_3 give Σ_j t_j·e(f_j(x_j))."),
    with_distortion_and_star(with_labels(gen::one_hot).in_both_arithmetics()), check};

const Claim any_t_exact{
    theorem_3_5.repaired(
        "cot.gated_sum_any_t_exact", {47},
        "Our layers 2 and 3 give Σ_j t_j·e(f_j(x_j)) for every t of zeros and ones."),
    with_distortion_and_star(with_labels(gen::mask).in_exact_arithmetic()), check};

// Their fold saturates. That is a limit of our layers, and (49) uses only one-hot t.
const Claim any_t{theorem_3_5.repaired(
                      "cot.gated_sum_any_t_refuted", {47},
                      "Our layers 2 and 3 give Σ_j t_j·e(f_j(x_j)) for every t of zeros and ones.",
                      {.fails_at = {"Eq. 47", "token"}, .control = "cot.gated_sum"}),
                  with_distortion_and_star(with_labels(gen::mask, fair_functions).in_fixed_point()),
                  check};

}  // namespace
}  // namespace lemmacheck::xu_sato
