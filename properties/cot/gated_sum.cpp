// Theorem 3.5, (47): layers 2 and 3 on their own, with unrelated arguments for each function.

#include "properties/cot/trial.hpp"
#include "properties/paper/tuples.hpp"

namespace lemmacheck::paper {
namespace {

auto with_arguments(gen::Range count) {
  return for_all("functions", gen::operations(count, {.max_rows = 64})).with("x", any_arguments);
}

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
  RC_PRE(is_mask(t) && t.size() == functions.size());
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

auto one_hot_labels() {
  return with_arguments({1, 6}).with(
      "t", [](const Operations& functions) { return gen::one_hot(functions.size()); });
}

auto any_labels() {
  return with_arguments({1, 6}).with(
      "t", [](const Operations& functions) { return gen::mask(functions.size()); });
}

const Claim one_hot_t{
    {.id = "cot.gated_sum",
     .refs = {"Theorem 3.5", "Eq. 47"},
     .subject = Subject::repaired,
     .statement =
         "For one-hot t and any first block ≥ 0, layers 2 and 3 give Σ_j t_j·e(f_j(x_j))."},
    one_hot_labels()
        .in_both_arithmetics()
        .with("distortion", gen::distortion())
        .with("*", unspecified),
    check};

const Claim any_t_exact{
    {.id = "cot.gated_sum_any_t_exact",
     .refs = {"Theorem 3.5", "Eq. 47"},
     .subject = Subject::repaired,
     .statement = "Our layers 2 and 3 give Σ_j t_j·e(f_j(x_j)) for every t of zeros and ones."},
    any_labels().in_exact_arithmetic().with("distortion", gen::distortion()).with("*", unspecified),
    check};

const Claim any_t{
    {.id = "cot.gated_sum_any_t_refuted",
     .refs = {"Theorem 3.5", "Eq. 47"},
     .subject = Subject::repaired,
     .statement = "Our layers 2 and 3 give Σ_j t_j·e(f_j(x_j)) for every t of zeros and ones.",
     .expected = Verdict::refuted,
     .fails_at = {"Eq. 47", "token"},
     .control = "cot.gated_sum"},
    any_labels().in_fixed_point().with("distortion", gen::distortion()).with("*", unspecified),
    check};

}  // namespace
}  // namespace lemmacheck::paper
