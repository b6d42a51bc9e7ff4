// Lemma B.8 of Xu and Sato: the gated function.
//
// 1. The statement. Let u hold the one-hot arguments x of a function f, and let t be 0 or 1. Let
// the network FF_f approximate f as in (12): its output z is at least 1 − δ at the symbol f(x), and
// at most δ at every other symbol, where δ ≤ 1/3. Then two feed-forward layers write the exact
// one-hot vector of f(x) if t = 1, and nothing if t = 0:
//
//     (0, u, t)  ↦  (t·e(f(x)), u, t)                                                      (24)
//
// The printed weights fail, and the statement holds with another second layer. The lines of the
// paper's proof, and another repair, are checked in the other lemma_b8 files.

#include <lemmacheck.hpp>

namespace lemmacheck::xu_sato {

// 2. The weights. The columns are the blocks z, u and t, whose sizes are n, l and 1. The first
// layer writes z = FF_f(u). The second must round z to 0 or 1, and multiply it by t.

namespace {

Matrix zero(std::size_t rows, std::size_t columns) { return {rows, columns}; }

// clang-format off

// The W2 of both gates. It adds the first group of hidden units and subtracts the second. The last
// two groups are ReLU(z) and ReLU(−z), with which it cancels the old z.
Matrix output_weights(std::size_t n, std::size_t l) {
  const Matrix i = Matrix::identity(n);
  return block_matrix({{i,          -i,         -i,         i},
                       {zero(l, n), zero(l, n), zero(l, n), zero(l, n)},
                       {zero(1, n), zero(1, n), zero(1, n), zero(1, n)}});
}

// Our repair: ReLU(3z − 1) − ReLU(3z − t − 1). At t = 1 that is 0 for z ≤ 1/3, and 1 for z ≥ 2/3.
// At t = 0 the two terms cancel. F_s holds the weight 3 from s = 2 on.
FeedForward repaired_gate(std::size_t n, std::size_t l) {
  const Matrix i = Matrix::identity(n);
  return {block_matrix({{3 * i, zero(n, l), zero(n, 1)},
                        {3 * i, zero(n, l), -Matrix::ones(n, 1)},
                        {    i, zero(n, l), zero(n, 1)},
                        {   -i, zero(n, l), zero(n, 1)}}),
          concatenate({filled(n, -1), filled(n, -1), zeros(n), zeros(n)}),
          output_weights(n, l)};
}

}  // namespace

FeedForward printed_first_layer(const FeedForward& f) {  // (26)
  const auto [n, l, w] = std::array{f.outputs(), f.inputs(), f.units()};
  return {block_matrix({{zero(w, n), f.w1,                zero(w, 1)},
                        {zero(l, n), Matrix::identity(l), zero(l, 1)}}),
          concatenate({f.bias, zeros(l)}),
          block_matrix({{f.w2,       zero(n, l)},
                        {zero(l, w), zero(l, l)},
                        {zero(1, w), zero(1, l)}})};
}

// At t = 1 this is ReLU(2z) − ReLU(2z + 1), which is −1 for every z ≥ 0 and every M.
FeedForward printed_gate(std::size_t n, std::size_t l, const Rational& m) {  // (30)
  const Matrix i = Matrix::identity(n);
  return {block_matrix({{2 * i, zero(n, l), m * Matrix::ones(n, 1)},
                        {2 * i, zero(n, l), m * Matrix::ones(n, 1)},
                        {    i, zero(n, l), zero(n, 1)},
                        {   -i, zero(n, l), zero(n, 1)}}),
          concatenate({filled(n, -m), filled(n, 1 - m), zeros(n), zeros(n)}),
          output_weights(n, l)};
}
// clang-format on

namespace {

const Topic lemma{"xu-sato", {"Lemma B.8"}};
const Rational delta(1, 3);

// 3. The property. The expected value comes from f itself, and not from any weights.

Layout blocks(std::size_t n, std::size_t l) {
  Layout layout;
  layout.add("z", n);
  layout.add("u", l);
  layout.add("t", 1);
  return layout;
}

// The least δ for which z meets (12).
Real error_of(const RealVector& z, Symbol right) {
  Real error;
  for (Symbol c = 0; c < z.size(); ++c) {
    const Real here = c == right ? 1 - z[c] : z[c];
    error = choose(here > error, here, error);
  }
  return error;
}

void gates_the_function(const Operation& f, const NumberSystem& numbers, const Word& x,
                        const FeedForward& ff_f, int t, const FeedForward& gate) {
  RC_PRE(x.size() == f.arity && are_symbols(x, f.alphabet) && are_bits({t}));
  RC_PRE(ff_f.inputs() == f.arity * f.alphabet && ff_f.outputs() == f.alphabet);
  const RealVector u = one_hot(x, f.alphabet);
  const RealVector z = evaluate(ff_f, u, numbers);
  const Real error = error_of(z, f(x));
  RC_PRE(error <= delta);
  const Rational limit = numbers.is_exact() ? delta : round_down(delta, numbers.precision());
  RC_CLASSIFY(error == limit, "FF_f error: at the limit δ");

  const Layout layout = blocks(z.size(), u.size());
  const RealVector start = joined({zeros(z.size()), u, {t}});
  const RealVector middle = apply_layer(printed_first_layer(ff_f), start, numbers);
  expect_equal({.step = "Eq. 29", .layer = 1}, layout, middle, joined({z, u, {t}}));
  expect_equal({.step = "Eq. 30", .layer = 2}, layout, apply_layer(gate, middle, numbers),
               joined({t * one_hot(f(x), f.alphabet), u, {t}}));
}

// 4. The generator. It draws f from random tables and from the named families, such as AND and
// MAJORITY, and then an FF_f that is as far from f as (12) allows.

auto functions(const gen::OperationOptions& options) {
  return for_all("f", gen::operation(options))
      .in_both_arithmetics()
      .with("x", [](const Operation& f) { return gen::word(f.alphabet, f.arity); })
      .with("FF_f", [](const Operation& f, auto& numbers) { return gen::approximator(f, numbers); })
      .with("t", std::vector{1, 0})
      .with("M", [](auto&, auto& numbers) { return gen::number(numbers, 1, gen::reach(numbers)); });
}

// An id that ends in "_refuted" says that the search must find a counterexample. So that the
// authors would accept it, this one has at least two symbols and one argument.
const Claim as_printed{
    lemma.printed("gate.printed_weights_refuted", {24, 30},
                  "The printed layers map (0, u, t) to (t·e(f(x)), u, t).",
                  {.fails_at = {"Eq. 30", "z"}, .control = "gate.repaired_weights"}),
    functions({.alphabet = {2, 6}, .arity = {1, 5}, .max_rows = 64}),
    [](const Operation& f, const NumberSystem& numbers, const Word& x, const FeedForward& ff_f,
       int t, const Rational& m) {
      RC_PRE(m >= 1 && numbers.contains(m));
      gates_the_function(f, numbers, x, ff_f, t, printed_gate(ff_f.outputs(), ff_f.inputs(), m));
    }};

const Claim once_repaired{
    lemma.repaired(
        "gate.repaired_weights", {24, 30},
        "With the gate ReLU(3z − 1) − ReLU(3z − t − 1), the layers give (t·e(f(x)), u, t).",
        {.covers = {{"FF_f error: at the limit δ", 25},
                    {"t: 0", 30},
                    {"t: 1", 30},
                    {"saturations: any", 30}}}),
    functions({.max_rows = 64}),
    [](const Operation& f, const NumberSystem& numbers, const Word& x, const FeedForward& ff_f,
       int t, const Rational& /*m*/) {
      gates_the_function(f, numbers, x, ff_f, t, repaired_gate(ff_f.outputs(), ff_f.inputs()));
    }};

// 5. The proof. The gate sees FF_f only through its output z. So Z3 proves it for an unknown z,
// which covers every function and every approximator, and for an unknown s and t.

const Claim proved{
    lemma.repaired("gate.every_precision", {24},
                   "For every s ≥ 2, the repaired gate is right for all z that meet (12) with "
                   "δ = 1/3, and for any z at t = 0.",
                   {.domain = "every s ≥ 2, z and t, on 1 to 4 symbols"}),
    proved_in(Solver::every_precision(2))
        .with("n", gen::every_natural(1, 4))
        .with("f(x)", [](auto&, std::size_t n) { return gen::every_natural(0, n - 1); })
        .with_unknowns("z", [](auto&, std::size_t n) { return n; })
        .with_unknowns("t"),
    [](const NumberSystem& numbers, std::size_t n, Symbol f_x, const RealVector& z,
       const RealVector& t) {
      RC_PRE(t[0] == 0 || (t[0] == 1 && error_of(z, f_x) <= delta));
      const RealVector actual = apply_layer(repaired_gate(n, 0), joined({z, t}), numbers);
      expect_equal({"Eq. 24"}, blocks(n, 0), actual, joined({t[0] * one_hot(f_x, n), t}));
    }};

}  // namespace
}  // namespace lemmacheck::xu_sato
