// Lemma B.8, lines (31) to (34), each on its own. Every line treats the coordinates of z alike, so
// a case is one coordinate: z, and e, which is 1 at f(x) and 0 elsewhere.

#include "properties/xu_sato/cases.hpp"

namespace lemmacheck::xu_sato {
namespace {

// The values that (25) allows, with δ and M in the arithmetic.
auto admissible_values(const Cases<NumberSystem>& arithmetic = in_both_arithmetics()) {
  return arithmetic
      .with("delta",
            [](auto& numbers) { return gen::number(numbers, Rational(1, 64), Rational(1, 3)); })
      .with("e", std::vector{1, 0})
      .with("z",
            [](const NumberSystem& numbers, const Rational& delta, int e) {
              const Rational far = gen::reach(numbers);
              return e == 1 ? gen::number(numbers, 1 - delta, far)
                            : gen::number(numbers, -far, delta);
            })
      .with("t", std::vector{1, 0})
      .with("M", [](auto& numbers) { return gen::number(numbers, 1, gen::reach(numbers)); });
}

struct Point {
  const NumberSystem& numbers;
  Rounded delta, e, z, t, m;

  FeedForward printed() const { return printed_gate(1, 0, m.value()); }
  Vector state() const { return {z.value(), t.value()}; }
  // The first coordinate of W2·h, with the printed W2.
  Rational through_w2(const Vector& h) const {
    return Rational(multiply(printed().w2, h, numbers)[0]);
  }
};

auto at_point(const std::function<void(const Point&)>& check) {
  return [=](const NumberSystem& numbers, const Rational& delta, int e, const Rational& z, int t,
             const Rational& m) {
    RC_PRE(0 < delta && delta <= Rational(1, 3) && m >= 1 && are_bits({e, t}));
    RC_PRE(rounded({delta, z, m}, numbers) == Vector({delta, z, m}) &&
           (e == 1 ? z >= 1 - delta : z <= delta));
    check({numbers, {numbers, delta}, {numbers, e}, {numbers, z}, {numbers, t}, {numbers, m}});
  };
}

Vector line_31(const Point& p) {
  return {relu(2 * p.z + p.m * p.t - p.m).value(), relu(2 * p.z + p.m * p.t + (1 - p.m)).value(),
          relu(p.z).value(), relu(0 - p.z).value()};
}

Vector line_32(const Point& p) {
  return {relu(2 * p.z + p.m * (p.t - 1)).value(), relu(2 * p.z + 1 + p.m * (p.t - 1)).value(),
          p.z.value(), 0};
}

// `count` rows from `first` of the printed layer's hidden vector are those of a line.
auto check_rows(const std::string& step, Vector (*line)(const Point&), std::size_t first,
                std::size_t count) {
  return at_point([=](const Point& p) {
    const Block rows{first, count};
    expect_equal({step}, slice(hidden_units(p.printed(), p.state(), p.numbers), rows),
                 slice(line(p), rows));
  });
}

const Claim hidden_vector{
    lemma_b8.printed("gate.line_31", {31},
                     "The hidden vector is as (31) says, with each operation rounded in turn."),
    admissible_values(), check_rows("Eq. 31", line_31, 0, 4)};

// (32) is an identity of real numbers, and its regrouping changes no weight.
const Claim regrouped_exact{
    lemma_b8.reading("gate.line_32_regrouped_exact", {32},
                     "In the first two rows, M·t − M may be regrouped as M·(t − 1)."),
    admissible_values(in_exact_arithmetic()), check_rows("Eq. 32", line_32, 0, 2)};

const Claim regrouped{
    lemma_b8.reading("gate.line_32_regrouped_refuted", {32},
                     "In the first two rows, M·t − M may be regrouped as M·(t − 1).",
                     {.fails_at = {"Eq. 32"}, .control = "gate.line_31"}),
    admissible_values(in_fixed_point()), check_rows("Eq. 32", line_32, 0, 2)};

const Claim last_rows{lemma_b8.printed("gate.line_32_last_rows_refuted", {32},
                                       "The last two rows of the hidden vector are (z, 0).",
                                       {.fails_at = {"Eq. 32"}, .control = "gate.line_31"}),
                      admissible_values(), check_rows("Eq. 32", line_32, 2, 2)};

const Claim harmless{
    lemma_b8.printed("gate.line_32_product_exact", {32}, "W2 times the vector of (32) is FF_2."),
    admissible_values(in_exact_arithmetic()), at_point([](const Point& p) {
      expect_equal({"Eq. 32"}, evaluate(p.printed(), p.state(), p.numbers)[0],
                   p.through_w2(line_32(p)));
    })};

using Line = Rounded (*)(const Point&);

auto follows_from_32(Line line_33) {
  return at_point([=](const Point& p) {
    expect_equal({"Eq. 33"}, p.through_w2(line_32(p)), line_33(p).value());
  });
}

const Claim line_33{
    lemma_b8.printed("gate.line_33_refuted", {33},
                     "(32) multiplies out to ReLU(z − δ + M(t − 1)) − ReLU(z − 1 + M(t − 1)) − z.",
                     {.fails_at = {"Eq. 33"}, .control = "gate.line_33_repaired"}),
    admissible_values(), follows_from_32([](const Point& p) {
      return relu(p.z - p.delta + p.m * (p.t - 1)) - relu(p.z - 1 + p.m * (p.t - 1)) - p.z;
    })};

const Claim line_33_repaired{
    lemma_b8.repaired("gate.line_33_repaired", {33},
                      "(32) multiplies out to ReLU(2z + M(t − 1)) − ReLU(2z + 1 + M(t − 1)) − z."),
    admissible_values(), follows_from_32([](const Point& p) {
      return relu(2 * p.z + p.m * (p.t - 1)) - relu(2 * p.z + 1 + p.m * (p.t - 1)) - p.z;
    })};

auto gates_and_rounds(Line line_34) {
  return at_point(
      [=](const Point& p) { expect_equal({"Eq. 34"}, line_34(p).value(), (p.t * p.e).value()); });
}

const Claim line_34{
    lemma_b8.printed("gate.line_34_refuted", {34},
                     "ReLU(z − δ + M(t − 1)) − ReLU(z − δ − 1 + M(t − 1)) is t·e(f(x)).",
                     {.fails_at = {"Eq. 34"}, .control = "gate.line_34_repaired"}),
    admissible_values(), gates_and_rounds([](const Point& p) {
      return relu(p.z - p.delta + p.m * (p.t - 1)) - relu(p.z - p.delta - 1 + p.m * (p.t - 1));
    })};

const Claim line_34_repaired{lemma_b8.repaired("gate.line_34_repaired", {34},
                                               "ReLU(3z − 1) − ReLU(3z − t − 1) is t·e(f(x))."),
                             admissible_values(), gates_and_rounds([](const Point& p) {
                               return relu(3 * p.z - 1) - relu(3 * p.z - p.t - 1);
                             })};

const Claim minus_one{
    lemma_b8.printed("gate.printed_weights_give_minus_one", {30},
                     "At t = 1 the printed gate gives −1 for every z ≥ 0, whatever M is."),
    in_exact_arithmetic()
        .with("z", gen::number(NumberSystem::exact(), 0, 1000))
        .with("M", gen::number(NumberSystem::exact(), 1, 1000)),
    [](const NumberSystem& numbers, const Rational& z, const Rational& m) {
      RC_PRE(z >= 0 && m >= 1);
      expect_equal({"Eq. 30"}, apply_layer(printed_gate(1, 0, m), {z, 1}, numbers), Vector{-1, 1});
    }};

}  // namespace
}  // namespace lemmacheck::xu_sato
