// Theorem 3.5, (42) under the real softmax (1). exp is irrational, so these use rigorous rational
// bounds on it. The paper claims (42) in F_s only, so nothing here is a fault of it.

#include <map>
#include <sstream>

#include "properties/xu_sato/cases.hpp"

namespace lemmacheck::xu_sato {
namespace {

// A key at Hamming distance d has weight at most ε^d, for ε = exp(−2^(s+2)). So (1 + ε)^s − 1
// leaks. This is λ_s = s·exp(−2^(s+2))·(1 + 10^-6), from below. It is largest at s = 2, where it
// is 2.2507e-7.
Rational leak_bound(int s) {
  return s * exp_bounds(-Rational::power_of_two(s + 2), 40).low * Rational(1'000'001, 1'000'000);
}

// Bounds on the weight that the library's head, at position i, puts outside position `wanted`.
// (42) is off by at most this in each coordinate.
Interval leak(int s, Position i, Position wanted) {
  Layout layout;
  const Block unit = layout.add("token", 1);
  const Block own = layout.add("position", static_cast<std::size_t>(s));
  const Block asked = layout.add("wanted", own.size);
  const Head head = retrieval_head(layout, {asked, own, unit, unit, unit}, s);
  const NumberSystem exact = NumberSystem::exact();
  const auto state = [&](Position j) { return concatenate({{1}, sbin(s, j), sbin(s, wanted)}); };

  const Vector query = multiply(head.query, state(i), exact);
  const auto score = [&](Position j) {
    return Rational(inner_product(query, multiply(head.key, state(j), exact), exact));
  };
  std::map<Rational, int> others;  // how many positions are each gap below the wanted one
  for (Position j = 1; j <= i; ++j) {
    if (j != wanted) ++others[score(j) - score(wanted)];
  }
  const int bits = 2 * s * (1 << (s + 2)) + 64;  // well past the first digit of the least weight
  Interval sum;
  for (const auto& [gap, count] : others) {
    const Interval weight = exp_bounds(gap, 40);
    sum = {sum.low + count * round_down(weight.low, bits),
           sum.high + count * round_up(weight.high, bits)};
  }
  return {sum.low / (1 + sum.low), sum.high / (1 + sum.high)};
}

auto every_query() {
  return for_all("s", std::vector{2, 3, 4, 5})
      .with("position", [](int s) { return gen::every_natural(1, (std::size_t{1} << s) - 1); })
      .with("wanted", [](int, Position i) { return gen::every_natural(1, i); });
}

void assume_query(int s, Position i, Position wanted) {
  RC_PRE(2 <= s && s <= 8 && 1 <= wanted && wanted <= i && i < (std::size_t{1} << s));
}

const std::string all_queries =
    "every position and every position that it can ask for, for s from 2 to 5";

const Claim no_leak{
    theorem_3_5.reading("softmax.exact_retrieval_refuted", {42},
                        "Under the real softmax, all weight falls on the wanted position.",
                        {.fails_at = {"Eq. 42", "leak"},
                         .control = "softmax.leak_bound",
                         .arithmetic = "real",
                         .domain = all_queries}),
    every_query(), [](int s, Position i, Position wanted) {
      assume_query(s, i, wanted);
      const Rational at_least = leak(s, i, wanted).low;
      if (at_least == 0) return;
      std::ostringstream size;
      size << "about " << at_least.to_double();
      throw Mismatch({.step = "Eq. 42", .position = i, .block = "leak"}, std::nullopt, "0",
                     size.str());
    }};

const Claim bounded_leak{
    theorem_3_5.repaired(
        "softmax.leak_bound", {42},
        "The real softmax leaks at most s·exp(−2^(s+2))·(1 + 10^-6), which is below 2.26e-7.",
        {.arithmetic = "real", .domain = all_queries}),
    every_query(), [](int s, Position i, Position wanted) {
      assume_query(s, i, wanted);
      const Where where{.step = "Eq. 42", .position = i, .block = "leak"};
      expect_at_most(where, leak(s, i, wanted).high, leak_bound(s));
      expect_at_most(where, leak_bound(s), {226, 1'000'000'000});
    }};

// ‖W2‖·‖W1‖ in the maximum norm: a bound L on how far z moves when each coordinate of u moves by 1.
Rational lipschitz_bound(const FeedForward& network) {
  const auto norm = [](const Matrix& matrix) {
    Rational largest_row;
    for (std::size_t i = 0; i < matrix.rows(); ++i) {
      Rational sum;
      for (const Term& term : matrix.row(i)) sum += abs(Rational(term.weight));
      largest_row = std::max(largest_row, sum);
    }
    return largest_row;
  };
  return norm(network.w2) * norm(network.w1);
}

auto leaky_arguments(const Rational& delta) {
  return for_all("f", gen::operation({.alphabet = {2, 4}, .arity = {1, 3}, .max_rows = 27}))
      .in_exact_arithmetic()
      .with("x", arguments_of)
      .with("leaked", arguments_of)
      .with("FF_f", [=](auto& f, auto& numbers) { return gen::approximator(f, numbers, delta); });
}

// Each argument is (1 − λ)·e(x) + λ·e(leaked). The gate's output is exactly one-hot, so an absorbed
// leak leaves nothing for later steps.
auto absorbs(const Rational& delta,
             Rational (*leak_for)(const Rational& slack, const FeedForward&)) {
  return [=](const Operation& f, const NumberSystem& numbers, const Word& x, const Word& leaked,
             const FeedForward& network) {
    RC_PRE(is_word(x, f.alphabet, f.arity) && is_word(leaked, f.alphabet, f.arity));
    RC_PRE(approximates(feed_forward(network, one_hot(x, f.alphabet), numbers), f(x), delta));
    const Rational lambda = leak_for(Rational(1, 3) - delta, network);
    const Vector u = (1 - lambda) * one_hot(x, f.alphabet) + lambda * one_hot(leaked, f.alphabet);
    const GatedFunction gated = gated_function(network);
    const Vector middle =
        apply_layer(gated.first, concatenate({zeros(f.alphabet), u, {1}}), numbers);
    expect_equal({"Eq. 24"}, gated.layout, apply_layer(gated.second, middle, numbers),
                 concatenate({one_hot(f(x), f.alphabet), u, {1}}));
  };
}

const Claim slack{
    theorem_3_5.repaired("softmax.slack_absorbs_leak", {24},
                         "A leak λ leaves the gated value exact if δ + ‖W2‖·‖W1‖·λ ≤ 1/3."),
    leaky_arguments({33, 100}),
    absorbs({33, 100}, [](const Rational& room, const FeedForward& network) {
      return room / lipschitz_bound(network);
    })};

const Claim no_slack{
    theorem_3_5.reading("softmax.no_slack_refuted", {24},
                        "A leak of 10^-7 leaves the gated value exact at δ = 1/3.",
                        {.fails_at = {"Eq. 24", "z"}, .control = "softmax.slack_absorbs_leak"}),
    leaky_arguments({1, 3}),
    absorbs({1, 3}, [](const Rational&, const FeedForward&) { return Rational(1, 10'000'000); })};

}  // namespace
}  // namespace lemmacheck::xu_sato
