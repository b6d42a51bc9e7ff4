// Lemma B.6, beyond lemma_b6_selector.cpp: the lines of its proof, its bound, and wider layers.

#include "properties/under_test.hpp"
#include "properties/xu_sato/cases.hpp"

namespace lemmacheck::xu_sato {

void check_selection(const NumberSystem& numbers, const FeedForward& layer, const Real& most,
                     const RealVector& x, const RealVector& mask) {
  RC_PRE(!mask.empty() && x.size() % mask.size() == 0);
  RC_PRE(are_within(x, 0, most) && are_bits(mask));
  RealVector kept;
  for (std::size_t i = 0; i < x.size(); ++i)
    kept.push_back(choose(mask[i * mask.size() / x.size()] == 1, x[i], 0));
  expect_equal({"Eq. 13"}, SelectorStream{x.size(), mask.size()}.layout,
               apply_layer(layer, joined({x, mask}), numbers), joined({kept, mask}));
}

namespace {

void assume_positive(const NumberSystem& numbers, const Rational& most, const Vector& x,
                     const Vector& e_i) {
  RC_PRE(all_within(x, numbers, 0, most) && std::ranges::count(x, 0) == 0);
  RC_PRE(is_one_hot(e_i) && e_i.size() == x.size());
}

// For x up to `excess` above B.
auto check_printed_layer(int excess) {
  return [=](const NumberSystem& numbers, const Rational& b, const Vector& x, const Vector& e_i) {
    assume_positive(numbers, b + excess, x, e_i);
    check_selection(numbers, printed_selector(x.size(), b), b + excess, x, e_i);
  };
}

Rational least_positive(const NumberSystem& numbers) {
  return Rational::power_of_two(numbers.is_exact() ? -10 : -numbers.precision());
}

auto positive_vectors(const Cases<NumberSystem>& arithmetic, int excess = 0) {
  return arithmetic.with("B", bounds)
      .with("x",
            [=](const NumberSystem& numbers, const Rational& b) {
              return gen::vector(numbers, {1, 12}, least_positive(numbers), b + excess);
            })
      .with("e_i", [](auto&, auto&, const Vector& x) { return gen::one_hot(x.size()); });
}

// A line of the proof gives these hidden units.
auto check_hidden_units(const std::string& step,
                        Vector (*expected)(const Vector& x, const Vector& e_i)) {
  return [=](const NumberSystem& numbers, const Rational& b, const Vector& x, const Vector& e_i) {
    assume_positive(numbers, b, x, e_i);
    expect_equal({step},
                 hidden_units(printed_selector(x.size(), b), concatenate({x, e_i}), numbers),
                 expected(x, e_i));
  };
}

const Claim line_15{
    lemma_b6.printed("selector.line_15", {14, 15},
                     "Hidden unit j is 0 at j = i and x_j elsewhere, for 0 < x ≤ B."),
    positive_vectors(in_both_arithmetics(1)),
    check_hidden_units("Eq. 15", [](const Vector& x, const Vector& e_i) {
      Vector h = x;
      h[static_cast<std::size_t>(std::ranges::find(e_i, 1) - e_i.begin())] = 0;
      return h;
    })};

const Claim line_16{lemma_b6.printed("selector.line_16", {16},
                                     "The hidden vector is x ⊙ (1 − e_i), for 0 < x ≤ B."),
                    positive_vectors(in_both_arithmetics(1)),
                    check_hidden_units("Eq. 16", [](const Vector& x, const Vector& e_i) {
                      return hadamard(x, filled(x.size(), 1) + -1 * e_i);
                    })};

const Claim above_bound{
    lemma_b6.reading("selector.above_bound_refuted", {13},
                     "Over the rationals, the printed layer works for x above B too.",
                     {.fails_at = {"Eq. 13", "x"}, .control = "selector.printed_weights"}),
    positive_vectors(in_exact_arithmetic(), 1), check_printed_layer(1)};

// Coordinates do not interact, so pairs show both the kept and the deleted one.
auto every_pair(int most_bits) {
  return in_fixed_point(1, most_bits)
      .with("B", bounds)
      .with("x",
            [](const NumberSystem& numbers, const Rational& b) {
              const Vector values = gen::every_number(numbers, least_positive(numbers), b);
              std::vector<Vector> pairs;
              for (const Rational& first : values) {
                for (const Rational& second : values) pairs.push_back({first, second});
              }
              return pairs;
            })
      .with("e_i", std::vector{one_hot(0, 2), one_hot(1, 2)});
}

const Claim all_masks{
    lemma_b6.printed("selector.all_pairs", {13},
                     "The printed layer maps (x, e_i) to (x ⊙ e_i, e_i).",
                     {.domain = "m = 2, all positive x and both i, for s from 1 to 3"}),
    every_pair(3), check_printed_layer(0)};

const Claim all_pairs_long{
    lemma_b6.printed(
        "selector.all_pairs_to_s5", {13}, "The printed layer maps (x, e_i) to (x ⊙ e_i, e_i).",
        {.domain = "m = 2, all positive x and both i, for s from 1 to 5", .is_long = true}),
    every_pair(5), check_printed_layer(0)};

auto masked_vectors(const Solver& solver) {
  const auto size = [](const Solver&, std::size_t m) { return m; };
  return proved_in(solver)
      .with("m", gen::every_natural(1, 6))
      .with_unknowns("x", size)
      .with_unknowns("mask", size);
}

const Claim selector_of_any_width{
    lemma_b6.printed(
        "selector.every_width", {13},
        "For every s ≥ 1, at ten widths up to 1,000, the printed layer treats each coordinate as "
        "the layer of width 1 does.",
        {.domain =
             "every s ≥ 1, x and mask, at one coordinate. At the widths 1 to 8, 64 and 1,000, "
             "a separate check shows that coordinates do not interact"}),
    for_all("m", Word{1, 2, 3, 4, 5, 6, 7, 8, 64, 1000})
        .proved_in(Solver::every_precision(1))
        .with_unknown("x")
        .with_unknown("mask"),
    [](std::size_t m, const NumberSystem& numbers, const Real& x, const Real& mask) {
      RC_PRE(x >= 0 && are_bits({mask}));
      const SelectorStream stream{m, m};
      const FeedForward layer = under_test(printed_selector(m, numbers.largest()));
      expect_each_coordinate_alone({"Eq. 14"}, layer, {stream.x, stream.mask});

      use_claim("selector.every_precision", std::size_t{1}, RealVector{x}, RealVector{mask});
      RealVector state(2 * m);
      state[stream.x[0]] = x;
      state[stream.mask[0]] = mask;
      const RealVector result = apply_layer(layer, state, numbers);
      expect_equal({"Eq. 13"}, {result[stream.x[0]], result[stream.mask[0]]},
                   RealVector{choose(mask == 1, x, 0), mask});
    }};

const Claim selector_proof{
    lemma_b6.library(
        "selector.all_reals", {13},
        "The gadget maps (x, mask) to (x ⊙ mask, mask) for all real 0 ≤ x ≤ B and all masks.",
        {.domain = "m from 1 to 6, with B_s for s = 1, 2, 8 and 64"}),
    masked_vectors(Solver()).with("s", std::vector{1, 2, 8, 64}),
    [](const NumberSystem& numbers, std::size_t m, const RealVector& x, const RealVector& mask,
       int s) {
      const SelectorStream stream{m, m};
      check_selection(numbers, selector(stream.layout, stream.x, stream.mask, largest(s)),
                      largest(s), x, mask);
    }};

}  // namespace
}  // namespace lemmacheck::xu_sato
