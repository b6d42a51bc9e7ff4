// Theorem 4.2. ⌊log2 k⌋ + 2 layers of one head compute hop_k, by doubling a pointer.

#include "properties/sanford/construction.hpp"

namespace lemmacheck::sanford {
namespace {

const Topic theorem_4_2{"sanford", {"Theorem 4.2"}};

// Definition 4.1, directly: find^k(i), or 0.
std::size_t find(const Word& x, std::size_t k, std::size_t i) {
  for (; k > 0 && i > 0; --k) {
    const Symbol wanted = x[i - 1];
    while (i > 1 && x[i - 2] != wanted) --i;
    if (i == 1) i = 0;
  }
  return i;
}

// The first layers set the pointer to find^1, and carry hop_0 or hop_1. Then each layer looks at
// the pointer: it doubles that, and takes over the symbol there if its bit of `rest` is set.
struct Plan {
  std::size_t first_hops, rest, lookups;
  int stretch = repaired_stretch;
  bool is_strict = false;  // one layer under a strict mask finds X_i itself, in place of two

  std::vector<Layer> layers(const Sequence& x) const {
    const std::size_t n = x.word.size();
    const auto before = [](const RealVector& v) { return std::max<Real>(v[index] - 1, 1); };
    // Where there is nothing to look up, a position looks at itself and ignores the result.
    const auto ahead = [](const RealVector& v) { return v[v[pointer] == 0 ? index : pointer]; };
    Head match = last_occurrence(n, x.alphabet, is_strict ? symbol : previous, stretch, n);
    if (is_strict) match.mask = Mask::strictly_causal;
    std::vector<Layer> all;
    if (!is_strict)
      all.push_back(layer_of(
          look_up(n, before, symbol, symbol),
          [](RealVector& v, auto& left, auto&) { v[previous] = v[index] > 1 ? left : 0; }));
    all.push_back(layer_of(match, [*this](RealVector& v, const Real& j, const Real& there) {
      v[pointer] = is_strict && j > 0 ? j + 1 : j;
      v[carried] = first_hops == 1 ? there : v[symbol];
    }));
    for (std::size_t t = 0; t < lookups; ++t) {
      all.push_back(
          layer_of(look_up(n, ahead, pointer, carried),
                   [bit = rest >> t & 1U](RealVector& v, const Real& further, const Real& there) {
                     if (bit == 1) v[carried] = v[pointer] == 0 ? 0 : there;
                     if (v[pointer] != 0) v[pointer] = further;
                   }));
    }
    return all;
  }
};

std::size_t bits_of(std::size_t k) { return static_cast<std::size_t>(std::bit_width(k)); }

// The base case takes k_0, and layer ℓ + 1 joins find^(2^(ℓ−2)) if k_(ℓ−1) = 1.
Plan as_printed(std::size_t k) { return {k % 2, k / 2, bits_of(k) - 1}; }
Plan overlapping(std::size_t /*k*/) { return {1, 0, 0, printed_stretch}; }
Plan cut_short(std::size_t k) { return {1, k - 1, bits_of(k) - 1}; }
Plan one_more_layer(std::size_t k) { return {1, k - 1, bits_of(k - 1)}; }
Plan strict_mask(std::size_t k) { return {0, k, bits_of(k), repaired_stretch, true}; }

// The answer, and with `depth` each layer's state and the number of layers too.
auto check(const std::function<Plan(std::size_t)>& plan_for,
           std::size_t (*depth)(std::size_t k) = nullptr) {
  return [=](const NumberSystem& numbers, std::size_t n, std::size_t k, const Sequence& x) {
    RC_PRE(k >= 1 && x.word.size() == n && x.alphabet <= n);
    const Plan plan = plan_for(k);
    const auto traces = run_on(plan.layers(x), x.word, numbers);
    for (std::size_t i = 1; i <= n; ++i) {
      const auto hop = [&](std::size_t count) {
        return find(x.word, count, i) == 0 ? 0 : x.word[find(x.word, count, i) - 1] + 1;
      };
      for (std::size_t t = 0, l = plan.is_strict ? 1 : 2; depth != nullptr && t <= plan.lookups;
           ++t, ++l) {
        const RealVector& state = traces[i].layers[l - 1].after_feed_forward;
        expect_equal({"invariant", i, l}, RealVector{state[pointer], state[carried]},
                     {find(x.word, 1U << t, i), hop(plan.first_hops + plan.rest % (1U << t))});
      }
      expect_equal({"Theorem 4.2", i, {}, "hop_k (−1 if none)"}, traces[i].hidden()[carried] - 1,
                   Real(hop(k)) - 1);
    }
    if (depth != nullptr) expect_equal({"depth"}, traces[0].layers.size(), depth(k));
  };
}

auto tasks(const Cases<NumberSystem>& numbers, gen::Range hops, std::size_t longest = 10) {
  return numbers.with("N", gen::natural(2, longest))
      .with("k", gen::natural(hops.least, hops.most))
      .with("X", [](auto&, std::size_t n) {
        return gen::sequence({2, n}, {n, n});
      });
}

const Spec wrong{.fails_at = {"Theorem 4.2"}, .control = "hop.one_more_layer"};
const Spec with_repeats{
    .covers = {{"X has: a symbol that never recurs", 25}, {"X has: a symbol twice in a row", 25}}};

const Claim printed_heads{theorem_4_2.reading("hop.printed_angles_refuted",
                                              "Lemma D.2's printed head gives hop_1.", wrong),
                          tasks(in_reals(), {1, 1}), check(overlapping)};

const Claim printed_recurrence{theorem_4_2.reading("hop.printed_recurrence_refuted",
                                                   "The printed recurrence gives hop_k.", wrong),
                               tasks(in_reals(), {1, 8}), check(as_printed)};

const Claim shifted_bits{
    theorem_4_2.reading("hop.printed_depth_refuted",
                        "The mended recurrence fits ⌊log2 k⌋ + 2 layers.", wrong),
    tasks(in_reals(), {1, 8}), check(cut_short)};

const Claim with_one_more_layer{
    theorem_4_2.repaired("hop.one_more_layer", "⌈log2 k⌉ + 2 layers have the right states.",
                         with_repeats),
    tasks(in_reals(), {1, 9}),
    check(one_more_layer, [](std::size_t k) { return bits_of(2 * k - 1) + 1; })};

const Claim with_strict_mask{
    theorem_4_2.repaired("hop.strict_mask", "With a strict first mask, ⌊log2 k⌋ + 2 layers work.",
                         with_repeats),
    tasks(in_reals(), {1, 9}), check(strict_mask, [](std::size_t k) { return bits_of(k) + 1; })};

const Claim in_floats{
    theorem_4_2.repaired("hop.floats_refuted",
                         "The repair works in float32 and bfloat16 at any length.",
                         {.fails_at = {"Theorem 4.2"}, .control = "hop.strict_mask"}),
    tasks(in_any_of({NumberSystem::bfloat16(), NumberSystem::float32()}), {1, 9}, 16),
    check(strict_mask)};

}  // namespace
}  // namespace lemmacheck::sanford
