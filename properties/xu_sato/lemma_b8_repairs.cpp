// The two repairs of Lemma B.8's gate: each holds on its whole range, and fails one step past it.
// A case is one coordinate: z, and e, which is 1 at f(x) and 0 elsewhere.

#include "properties/under_test.hpp"
#include "properties/xu_sato/cases.hpp"
#include "properties/xu_sato/ramp.hpp"

namespace lemmacheck::xu_sato {
namespace {

const std::vector<int> bits{1, 0};

// The smallest move: one element of F_s, or 1/1000 in the rationals.
Rational step(const NumberSystem& numbers) {
  return numbers.is_exact() ? Rational(1, 1000) : Rational::power_of_two(-numbers.precision());
}

// The values of z that a δ allows. `steps_past` widens δ.
struct Tolerance {
  Rational delta;
  bool is_two_sided = false;
  int steps_past = 0;

  Interval around(const NumberSystem& numbers, int e) const {
    const Rational near = delta + steps_past * step(numbers);
    const Rational far = is_two_sided ? near : 2 * gen::reach(numbers);
    return e == 1 ? Interval{1 - near, 1 + far} : Interval{-far, near};
  }
};

// The range of M, given s.
using MRange = Interval (*)(const NumberSystem&);

Interval no_m(const NumberSystem& /*numbers*/) { return {0, 0}; }
Interval working_m(const NumberSystem& numbers) {
  return {2, gen::reach(numbers) - Rational(3, 2)};
}

// A gate, with the ranges of z and M on which a claim runs it. It is also that claim's body.
struct Setting {
  FeedForward (*layer)(const GateStream&, const Rational& m);
  Tolerance tolerance;
  MRange m_range = no_m;

  // `values` is gen::number to sample, or gen::every_number to enumerate.
  template <class Values>
  auto cases(const Cases<NumberSystem>& arithmetic, Values values) const {
    const auto within = [=](const NumberSystem& numbers, const Interval& range) {
      return values(numbers, range.low, range.high);
    };
    return arithmetic.with("e", bits)
        .with("t", bits)
        .with("M", [*this, within](auto& numbers) { return within(numbers, m_range(numbers)); })
        .with("z", [*this, within](const NumberSystem& numbers, int e) {
          return within(numbers, tolerance.around(numbers, e));
        });
  }
  auto sampled(const Cases<NumberSystem>& arithmetic) const {
    return cases(arithmetic, [](const auto&... range) { return gen::number(range...); });
  }
  auto enumerated(int most_bits) const {
    return cases(in_fixed_point(2, most_bits),
                 [](const auto&... range) { return gen::every_number(range...); });
  }

  void operator()(const NumberSystem& numbers, int e, int t, const Rational& m,
                  const Rational& z) const {
    const Interval allowed = tolerance.around(numbers, e);
    RC_PRE(are_bits({e, t}) && all_within({z}, numbers, allowed.low, allowed.high));
    RC_PRE(all_within({m}, numbers, m_range(numbers).low, m_range(numbers).high));
    RC_CLASSIFY(abs(z - (e == 1 ? allowed.low : allowed.high)) < step(numbers),
                "z: at the limit δ");
    check_gate(numbers, "Eq. 24", under_test(layer({1, 0}, m)), {z}, t, {e});
  }
};

FeedForward full_gate(const GateStream& stream, const Rational& /*m*/) {
  return gate_in_place(stream.layout, stream.z, stream.t[0]);
}

FeedForward new_biases(const GateStream& stream, const Rational& m) {
  return ramp_gate_in_place(stream.layout, stream.z, stream.t[0], {m});
}

// ReLU(3z − 1) − ReLU(3z − t − 1).

const Setting full{full_gate, {.delta = {1, 3}}};

const Claim full_holds{
    lemma_b8.repaired("gate.full", {24},
                      "The repaired gate is right for z that meet (12) with δ = 1/3 and s ≥ 2.",
                      {.covers = {{"z: at the limit δ", 5},
                                  {"z: negative", 20},
                                  {"arithmetic s: 2", 25},
                                  {"saturations: any", 25}}}),
    full.sampled(in_both_arithmetics()), full};

const Claim full_everywhere{
    lemma_b8.repaired("gate.full_all_values", {24},
                      "The repaired gate is right for z that meet (12) with δ = 1/3.",
                      {.domain = "every z that (12) allows, both t, and s from 2 to 7"}),
    full.enumerated(7), full};

const Claim full_closed{
    lemma_b8.repaired("gate.full_closed_all_values", {24},
                      "At t = 0 the repaired gate gives 0 for every z, allowed or not.",
                      {.domain = "all of F_s, for s from 2 to 7"}),
    in_fixed_point(2, 7).with("z", [](auto& numbers) { return gen::every_number(numbers); }),
    [](const NumberSystem& numbers, const Rational& z) {
      const GateStream stream{1, 0};
      expect_equal({"Eq. 24"}, stream.layout, apply_layer(full_gate(stream, 0), {z, 0}, numbers),
                   zeros(2));
    }};

// Few values lie in the one step past a bound, so these searches are longer.
const Spec full_fails{.fails_at = {"Eq. 24", "z"}, .control = "gate.full", .cases = 5000};

const Setting full_past{full_gate, {.delta = {1, 3}, .steps_past = 1}};
const Claim full_delta{
    lemma_b8.repaired("gate.full_larger_delta_refuted", {24},
                      "The repaired gate is right one step past δ = 1/3.", full_fails),
    full_past.sampled(in_both_arithmetics()), full_past};

const Claim full_s{lemma_b8.repaired("gate.full_s1_refuted", {24},
                                     "The repaired gate is right at s = 1.", full_fails),
                   full.sampled(in_fixed_point(1, 1)), full};

// (30) with only its biases changed.

const Tolerance quarter{.delta = {1, 4}, .is_two_sided = true};
const Setting biases{new_biases, quarter, working_m};

const Claim biases_hold{lemma_b8.repaired("gate.biases", {24},
                                          "With biases −M − 1/2 and −M − 3/2, (30) is right for "
                                          "|z − e(f(x))| ≤ 1/4 and 2 ≤ M ≤ B − 3/2."),
                        biases.sampled(in_both_arithmetics()), biases};

const Claim biases_everywhere{
    lemma_b8.repaired(
        "gate.biases_all_values", {24},
        "(30) with the new biases is right for |z − e(f(x))| ≤ 1/4 and 2 ≤ M ≤ B − 3/2.",
        {.domain = "all such z and M, both t, for s from 2 to 5"}),
    biases.enumerated(5), biases};

const Spec biases_fail{.fails_at = {"Eq. 24", "z"}, .control = "gate.biases", .cases = 5000};

const Setting biases_past{
    new_biases, {.delta = {1, 4}, .is_two_sided = true, .steps_past = 1}, working_m};
const Claim biases_delta{
    lemma_b8.repaired("gate.biases_larger_delta_refuted", {24},
                      "(30) with the new biases is right one step past δ = 1/4.", biases_fail),
    biases_past.sampled(in_both_arithmetics()), biases_past};

const Setting one_sided{new_biases, {.delta = {1, 4}}, working_m};
const Claim biases_one_sided{
    lemma_b8.repaired("gate.biases_one_sided_refuted", {24},
                      "(30) with the new biases is right for z that meet (12) with δ = 1/4.",
                      biases_fail),
    one_sided.sampled(in_both_arithmetics()), one_sided};

const Setting small_m{new_biases, quarter, [](const NumberSystem& numbers) {
                        return Interval{2 - step(numbers), 2 - step(numbers)};
                      }};
const Claim biases_small_m{
    lemma_b8.repaired("gate.biases_smaller_m_refuted", {24},
                      "(30) with the new biases is right one step below M = 2.", biases_fail),
    small_m.sampled(in_both_arithmetics()), small_m};

const Setting large_m{new_biases, quarter, [](const NumberSystem& numbers) {
                        const Rational m = working_m(numbers).high + step(numbers);
                        return Interval{m, m};
                      }};
const Claim biases_large_m{
    lemma_b8.repaired("gate.biases_larger_m_refuted", {24},
                      "(30) with the new biases is right one step above M = B − 3/2.", biases_fail),
    large_m.sampled(in_fixed_point()), large_m};

const Setting any_m{new_biases, quarter, [](const NumberSystem&) { return Interval{1, 2}; }};
const Claim biases_s{
    lemma_b8.repaired("gate.biases_s1_refuted", {24},
                      "(30) with the new biases is right at s = 1, where no M ≥ 2 exists.",
                      biases_fail),
    any_m.sampled(in_fixed_point(1, 1)), any_m};

// The gate grows with z, so it is right on an interval exactly if it is right at both ends.
// b and M are drawn as their distances from the conditions' edges.
const Vector offsets{0, {1, 100}, {-1, 100}, {1, 2}, {-1, 2}, 3};

const Claim ramp_conditions{
    lemma_b8.repaired("gate.ramp_conditions", {24},
                      "A gate of the printed shape is right exactly if aδ ≤ b ≤ a(1 − δ) − 1 and M "
                      "≥ a(1 + δ) − b."),
    in_exact_arithmetic()
        .with("delta", gen::number(NumberSystem::exact(), {1, 100}, {1, 3}))
        .with("a", gen::number(NumberSystem::exact(), 1, 8))
        .with("b",
              [](auto&, const Rational& delta, const Rational& a) {
                return concatenate({filled(offsets.size(), a * delta) + offsets,
                                    filled(offsets.size(), a * (1 - delta) - 1) + offsets});
              })
        .with("M",
              [](auto&, const Rational& delta, const Rational& a, const Rational& b) {
                return filled(offsets.size(), a * (1 + delta) - b) + offsets;
              }),
    [](const NumberSystem& numbers, const Rational& delta, const Rational& a, const Rational& b,
       const Rational& m) {
      RC_PRE(delta > 0 && a > 0);
      const GateStream stream{1, 0};
      const FeedForward layer = ramp_gate_in_place(stream.layout, stream.z, stream.t[0], {m, a, b});
      bool is_right = true;
      for (const int e : bits) {
        for (const int t : bits) {
          for (const Rational& z : {e - delta, e + delta}) {
            is_right = is_right && apply_layer(layer, {z, t}, numbers) == Vector{t * e, t};
          }
        }
      }
      const bool meets_conditions =
          a * delta <= b && b <= a * (1 - delta) - 1 && m >= a * (1 + delta) - b;
      RC_ASSERT(is_right == meets_conditions);
    }};

}  // namespace
}  // namespace lemmacheck::xu_sato
