// Lemma B.6: a feed-forward layer that keeps one coordinate and deletes the others.

#include "properties/paper/notation.hpp"
#include "properties/paper/under_test.hpp"

namespace lemmacheck::paper {
namespace {

// (14) and (17).
FeedForward printed_selector(std::size_t m, const Rational& b) {
  return {block_matrix({{identity(m), -b * identity(m)}}), zeros(m),
          block_matrix({{-identity(m)}, {zero(m, m)}})};
}

struct Stream {
  Layout layout;
  Block x;
  Block mask;

  Stream(std::size_t x_size, std::size_t mask_size)
      : x(layout.add("x", x_size)), mask(layout.add("mask", mask_size)) {}
};

// F_s has its own B. In the rationals the weight may be any B_s.
Vector bounds(const NumberSystem& numbers) {
  if (!numbers.is_exact()) return {largest(numbers.precision())};
  return {largest(1), largest(2), largest(3), largest(8)};
}

Rational least_positive(const NumberSystem& numbers) {
  return Rational::power_of_two(numbers.is_exact() ? -10 : -numbers.precision());
}

// x from just above 0 to `excess` above B, and some e_i.
auto positive_vectors(const Cases<NumberSystem>& arithmetic, int excess = 0) {
  return arithmetic.with("B", bounds)
      .with("x",
            [=](const NumberSystem& numbers, const Rational& b) {
              return gen::vector(numbers, {1, 12}, least_positive(numbers), b + excess);
            })
      .with("e_i", [](const NumberSystem&, const Rational&, const Vector& x) {
        return gen::one_hot(x.size());
      });
}

void assume_positive(const NumberSystem& numbers, const Rational& most, const Vector& x,
                     const Vector& e_i) {
  RC_PRE(all_within(x, numbers, 0, most) && std::ranges::count(x, 0) == 0);
  RC_PRE(is_one_hot(e_i) && e_i.size() == x.size());
}

auto check_printed_layer(int excess) {
  return [=](const NumberSystem& numbers, const Rational& b, const Vector& x, const Vector& e_i) {
    assume_positive(numbers, b + excess, x, e_i);
    RC_CLASSIFY(std::ranges::count(hadamard(x, e_i), b) > 0, "x has: B where it is kept");
    expect_equal({"Eq. 13"}, Stream(x.size(), x.size()).layout,
                 apply_layer(printed_selector(x.size(), b), concatenate({x, e_i}), numbers),
                 concatenate({hadamard(x, e_i), e_i}));
  };
}

// Each line of the proof, from the printed weights.
auto check_hidden_units(const std::string& step,
                        Vector (*expected)(const Vector& x, const Vector& e_i)) {
  return [=](const NumberSystem& numbers, const Rational& b, const Vector& x, const Vector& e_i) {
    assume_positive(numbers, b, x, e_i);
    expect_equal({step},
                 hidden_units(printed_selector(x.size(), b), concatenate({x, e_i}), numbers),
                 expected(x, e_i));
  };
}

const Claim line_15{{.id = "selector.line_15",
                     .refs = {"Lemma B.6", "Eq. 14", "Eq. 15"},
                     .statement = "Hidden unit j is 0 at j = i and x_j elsewhere, for 0 < x ≤ B."},
                    positive_vectors(in_both_arithmetics(1)),
                    check_hidden_units("Eq. 15", [](const Vector& x, const Vector& e_i) {
                      Vector h = x;
                      h[static_cast<std::size_t>(std::ranges::find(e_i, 1) - e_i.begin())] = 0;
                      return h;
                    })};

const Claim line_16{{.id = "selector.line_16",
                     .refs = {"Lemma B.6", "Eq. 16"},
                     .statement = "The hidden vector is x ⊙ (1 − e_i), for 0 < x ≤ B."},
                    positive_vectors(in_both_arithmetics(1)),
                    check_hidden_units("Eq. 16", [](const Vector& x, const Vector& e_i) {
                      return hadamard(x, filled(x.size(), 1) + -1 * e_i);
                    })};

const Claim printed{
    {.id = "selector.printed_weights",
     .refs = {"Lemma B.6", "Eq. 13", "Eq. 17", "Eq. 18"},
     .statement = "The printed layer maps (x, e_i) to (x ⊙ e_i, e_i), for 0 < x ≤ B.",
     .covers = {{"x has: B where it is kept", 4}}},
    positive_vectors(in_both_arithmetics(1)),
    check_printed_layer(0)};

const Claim above_bound{
    {.id = "selector.above_bound_refuted",
     .refs = {"Lemma B.6", "Eq. 13"},
     .subject = Subject::reading,
     .statement = "Over the rationals, the printed layer works for x above B too.",
     .expected = Verdict::refuted,
     .fails_at = {"Eq. 13", "x"},
     .control = "selector.printed_weights"},
    positive_vectors(in_exact_arithmetic(), 1),
    check_printed_layer(1)};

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

const Claim all_pairs{{.id = "selector.all_pairs",
                       .refs = {"Lemma B.6", "Eq. 13"},
                       .statement = "The printed layer maps (x, e_i) to (x ⊙ e_i, e_i).",
                       .evidence = Evidence::exhaustive,
                       .domain = "m = 2, all positive x and both i, for s from 1 to 3"},
                      every_pair(3),
                      check_printed_layer(0)};

const Claim all_pairs_long{{.id = "selector.all_pairs_to_s5",
                            .refs = {"Lemma B.6", "Eq. 13"},
                            .statement = "The printed layer maps (x, e_i) to (x ⊙ e_i, e_i).",
                            .evidence = Evidence::exhaustive,
                            .domain = "m = 2, all positive x and both i, for s from 1 to 5",
                            .is_long = true},
                           every_pair(5),
                           check_printed_layer(0)};

// The gadget, which later proofs use more widely than the lemma states.
void check_gadget(const NumberSystem& numbers, const Rational& b, const Vector& mask,
                  const Vector& x) {
  RC_PRE(all_within(x, numbers, 0, b) && is_mask(mask) && !mask.empty() &&
         x.size() % mask.size() == 0);
  std::vector<Vector> spread;
  for (const Rational& keep : mask) spread.push_back(filled(x.size() / mask.size(), keep));
  const Stream stream(x.size(), mask.size());
  expect_equal({"Eq. 13"}, stream.layout,
               apply_layer(under_test(selector(stream.layout, stream.x, stream.mask, b)),
                           concatenate({x, mask}), numbers),
               concatenate({hadamard(x, concatenate(spread)), mask}));
}

const Claim any_mask{
    {.id = "selector.any_mask",
     .refs = {"Lemma B.6", "Eq. 13"},
     .subject = Subject::library,
     .statement = "The gadget masks whole blocks by any zeros and ones, for 0 ≤ x ≤ B."},
    in_both_arithmetics(1)
        .with("B", bounds)
        .with("slots", gen::natural(1, 5))
        .with("slot_size", gen::natural(1, 4))
        .with("mask", [](const NumberSystem&, const Rational&,
                         std::size_t slots) { return gen::mask(slots); })
        .with("x",
              [](const NumberSystem& numbers, const Rational& b, std::size_t slots,
                 std::size_t size) {
                return gen::vector(numbers, {slots * size, slots * size}, 0, b);
              }),
    [](const NumberSystem& numbers, const Rational& b, std::size_t, std::size_t, const Vector& mask,
       const Vector& x) { check_gadget(numbers, b, mask, x); }};

const Claim all_values{
    {.id = "selector.all_values",
     .refs = {"Lemma B.6", "Eq. 13"},
     .subject = Subject::library,
     .statement = "The gadget keeps or deletes every value.",
     .evidence = Evidence::exhaustive,
     .domain = "all x from 0 to B and both masks, for s from 1 to 7"},
    in_fixed_point(1, 7)
        .with("B", bounds)
        .with("mask", Vector{0, 1})
        .with("x", [](const NumberSystem& numbers,
                      const Rational& b) { return gen::every_number(numbers, 0, b); }),
    [](const NumberSystem& numbers, const Rational& b, const Rational& mask, const Rational& x) {
      check_gadget(numbers, b, {mask}, {x});
    }};

}  // namespace
}  // namespace lemmacheck::paper
