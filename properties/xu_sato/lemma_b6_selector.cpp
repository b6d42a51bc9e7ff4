// Lemma B.6 of Xu and Sato: the feed-forward selector.
//
// 1. The statement. Let x be a vector of m positive numbers, and let e_i be one-hot. Then one
// feed-forward layer, with its residual connection, keeps x_i and sets the rest of x to 0:
//
//     (x, e_i)  ↦  (x ⊙ e_i, e_i)                                                          (13)
//
// It holds as printed. The lines of the paper's proof are checked in lemma_b6_variants.cpp.

#include <lemmacheck.hpp>

namespace lemmacheck::xu_sato {

// 2. The weights. B is at least as large as any x_j. So the hidden unit ReLU(x_j − B·mask_j) is 0
// where the mask is 1, and x_j where it is 0. The layer subtracts that unit from x_j.

FeedForward printed_selector(std::size_t m, const Real& b) {
  const Matrix identity = Matrix::identity(m);
  return {.w1 = block_matrix({{identity, -b * identity}}),  // (14)
          .bias = zeros(m),
          .w2 = block_matrix({{-identity}, {Matrix(m, m)}})};  // (17)
}

namespace {

const Topic lemma{"xu-sato", {"Lemma B.6"}};

// 3. The property. It allows a little more than the lemma does: zeros in x, and any mask of zeros
// and ones. The same code runs on drawn numbers and on a solver's unknowns, so it branches with
// `choose` and not with `if`.

void selects_by_the_mask(const NumberSystem& numbers, const Real& b, const RealVector& x,
                         const RealVector& mask) {
  RC_PRE(x.size() == mask.size());
  RC_PRE(are_within(x, 0, b) && are_bits(mask));
  Layout layout;  // so that a failure names its block
  layout.add("x", x.size());
  layout.add("mask", mask.size());

  RealVector kept;
  for (std::size_t j = 0; j < x.size(); ++j) kept.push_back(choose(mask[j] == 1, x[j], 0));
  const RealVector actual = apply_layer(printed_selector(x.size(), b), joined({x, mask}), numbers);
  expect_equal({"Eq. 13"}, layout, actual, joined({kept, mask}));
}

// 4. The generator. Each value may depend on the ones before it. `in_both_arithmetics` makes two
// claims: one in the fixed-point numbers F_s, and one in the exact rationals.

// In F_s, B is the largest number. In the rationals, we try the B of s = 1, 2, 3 and 8.
Vector bounds_in(const NumberSystem& numbers) {
  if (numbers.is_fixed()) return {Rational(numbers.largest())};
  return {{3, 2}, {15, 4}, {63, 8}, {65535, 256}};
}

rc::Gen<Vector> positive_vectors(const NumberSystem& numbers, const Rational& b) {
  const Rational least = numbers.is_fixed() ? Rational(numbers.step()) : Rational(1, 1024);
  return gen::vector(numbers, {1, 12}, least, b);
}

const Claim sampled{
    lemma.printed("selector.printed_weights", {13, 17, 18},
                  "The printed layer maps (x, e_i) to (x ⊙ e_i, e_i), for 0 < x ≤ B.",
                  {.covers = {{"x has: B where it is kept", 4}}}),
    in_both_arithmetics(1)
        .with("B", bounds_in)
        .with("x", positive_vectors)
        .with("e_i", [](auto&, auto&, const Vector& x) { return gen::one_hot(x.size()); }),
    [](const NumberSystem& numbers, const Rational& b, const Vector& x, const Vector& e_i) {
      RC_PRE(rounded(x, numbers) == x && x.size() == e_i.size());
      RC_CLASSIFY(dot(x, e_i) == b, "x has: B where it is kept");  // the hardest case
      selects_by_the_mask(numbers, b, x, e_i);
    }};

// 5. The proof. Here s, x and the mask are unknowns, and Z3 shows the property for all their
// values. The width m is listed, so there is one proof for each m.

std::size_t width(const Solver& /*numbers*/, std::size_t m) { return m; }

const Claim proved{
    lemma.printed("selector.every_precision", {13},
                  "For every s ≥ 1, the printed layer maps (x, mask) to (x ⊙ mask, mask) for all "
                  "x ≥ 0 and all masks.",
                  {.domain = "every s ≥ 1, x and mask, at the widths 1 to 6"}),
    proved_in(Solver::every_precision(1))
        .with("m", gen::every_natural(1, 6))
        .with_unknowns("x", width)
        .with_unknowns("mask", width),
    [](const NumberSystem& numbers, std::size_t, const RealVector& x, const RealVector& mask) {
      selects_by_the_mask(numbers, numbers.largest(), x, mask);
    }};

}  // namespace
}  // namespace lemmacheck::xu_sato
