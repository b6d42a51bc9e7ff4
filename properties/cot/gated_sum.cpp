// Theorem 3.5, (47): layers 2 and 3 on their own, with unrelated arguments for each function.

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
  return plan_cot(graph, numbers.is_exact() ? 2 : numbers.precision());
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
           const Distortion& distortion) {
  const Vector sum = right_side(functions, x, t);
  RC_PRE(is_within(distortion, {1, 3}));
  const CotPlan plan = plan_for(functions, numbers);
  const std::size_t symbols = sum.size();
  const Vector codes =
      filled(plan.position.through(plan.predecessors).size, -1);  // the "*" of (47)
  const Vector arguments = one_hot(x, symbols);

  std::vector<Vector> z;
  const std::vector<Word> tuples = split_arguments(functions, x);
  for (std::size_t j = 0; j < functions.size(); ++j) {
    z.push_back(feed_forward(distorted_table(functions[j], distortion, numbers),
                             one_hot(tuples[j], symbols), numbers));
  }
  Vector state =
      concatenate({zeros(symbols), t, codes, arguments, zeros(functions.size() * symbols)});
  state = apply_layer(apply_functions(plan, distorted(distortion, numbers)), state, numbers);
  state = apply_layer(gated_sum(plan), state, numbers);
  expect_equal({.step = "Eq. 47", .layer = 3}, plan.layout, state,
               concatenate({sum, t, codes, arguments, concatenate(z)}));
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
         "From a zero token block and one-hot t, layers 2 and 3 give Σ_j t_j·e(f_j(x_j))."},
    one_hot_labels().in_both_arithmetics().with("distortion", gen::distortion()),
    check};

const Claim any_t_exact{
    {.id = "cot.gated_sum_any_t_exact",
     .refs = {"Theorem 3.5", "Eq. 47"},
     .subject = Subject::repaired,
     .statement = "Layers 2 and 3 give Σ_j t_j·e(f_j(x_j)) for every t of zeros and ones."},
    any_labels().in_exact_arithmetic().with("distortion", gen::distortion()),
    check};

const Claim any_t{
    {.id = "cot.gated_sum_any_t_refuted",
     .refs = {"Theorem 3.5", "Eq. 47"},
     .subject = Subject::repaired,
     .statement = "Layers 2 and 3 give Σ_j t_j·e(f_j(x_j)) for every t of zeros and ones.",
     .expected = Verdict::refuted,
     .fails_at = {"Eq. 47", "token"},
     .control = "cot.gated_sum"},
    any_labels().in_fixed_point().with("distortion", gen::distortion()),
    check};

// No layers at all could give a vector that is not in F_s.
void check_representable(const Operations& functions, const Word& x, const Vector& t,
                         const NumberSystem& numbers) {
  const Vector sum = right_side(functions, x, t);
  expect_equal({.step = "Eq. 47", .block = "token"}, rounded(sum, numbers), sum);
}

const Claim too_large{
    {.id = "cot.gated_sum_fits_refuted",
     .refs = {"Theorem 3.5", "Eq. 47"},
     .subject = Subject::reading,
     .statement = "The unrounded right side of (47) is a vector of F_s for every t.",
     .expected = Verdict::refuted,
     .fails_at = {"Eq. 47", "token"},
     .control = "cot.gated_sum_fits",
     .cases = 5000},
    any_labels().in_fixed_point(),
    check_representable};

const Claim fits{
    {.id = "cot.gated_sum_fits",
     .refs = {"Theorem 3.5", "Eq. 47"},
     .subject = Subject::repaired,
     .statement =
         "The right side of (47) is a vector of F_s for one-hot t, which is all that is used."},
    one_hot_labels().in_fixed_point(),
    check_representable};

}  // namespace
}  // namespace lemmacheck::paper
