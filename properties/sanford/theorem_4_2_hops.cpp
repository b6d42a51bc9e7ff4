// Theorem 4.2. ⌊log2 k⌋ + 2 layers of one head compute hop_k, by doubling a pointer.

#include <bit>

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

// hop_k(X)_i as the model holds it: 0 for ⊥, and otherwise the symbol plus 1.
Symbol hop(const Word& x, std::size_t k, std::size_t i) {
  const std::size_t found = find(x, k, i);
  return found == 0 ? 0 : x[found - 1] + 1;
}

void expect_hop(const Real& answer, const Word& x, std::size_t k, std::size_t i) {
  if (answer == hop(x, k, i)) return;
  const auto name = [](const Real& held) { return held == 0 ? "⊥" : (held - 1).to_string(); };
  Vector path;
  for (std::size_t j = 1; j <= k; ++j) path.emplace_back(find(x, j, i));
  throw Mismatch(at("Theorem 4.2", i), {}, "hop_k(X)_i = " + name(hop(x, k, i)), name(answer),
                 index_text(i) + "\nfind^1(i) to find^k(i) are " + to_string(path));
}

// Layer 1 gives each position the symbol before it. Position 1 has none, and gets ⊥.
Layer fetch_previous(std::size_t n) {
  const auto before = [](const RealVector& x) { return 1 + relu(x[h.index[0]] - 2); };
  const auto store = [](RealVector& x, const Real& symbol, const Real&) {
    x[h.previous[0]] = choose(x[h.index[0]] > 1, symbol, 0);
  };
  return layer_of(look_up(n, before, h.symbol, h.symbol), store);
}

// Looks at the pointer, and so doubles it. With `hops`, it also takes over the symbol there.
Layer follow_pointer(std::size_t n, bool hops) {
  // Where there is nothing to look up, a position looks at itself and ignores the result.
  const auto target = [](const RealVector& x) {
    return choose(x[h.pointer[0]] == 0, x[h.index[0]], x[h.pointer[0]]);
  };
  const auto store = [=](RealVector& x, const Real& further, const Real& there) {
    const Formula is_lost = x[h.pointer[0]] == 0;
    x[h.pointer[0]] = choose(is_lost, 0, further);
    if (hops) x[h.carried[0]] = choose(is_lost, 0, there);
  };
  return layer_of(look_up(n, target, h.pointer, h.carried), store);
}

// One way to reach hop_k. The first layers set the pointer to find^1, and carry hop_0 or hop_1.
// Then look-up t adds 2^t hops if bit t of `later_hops` is set.
struct Plan {
  std::size_t first_hops;
  std::size_t later_hops;
  std::size_t lookups;
  Angles (*angles)(const Real& n) = repaired_angles;
  // Under the mask i′ < i, one layer finds the last earlier X_i, and none need fetch X_(i−1).
  bool is_strict = false;

  Layer find_first(std::size_t n, std::size_t symbols) const {
    Head head = last_occurrence(n, symbols, is_strict ? h.symbol : h.previous, angles(n));
    if (is_strict) head.mask = Mask::strictly_causal;
    return layer_of(head, [*this](RealVector& x, const Real& found, const Real& there) {
      x[h.pointer[0]] = is_strict ? choose(found == 0, 0, found + 1) : found;
      x[h.carried[0]] = first_hops == 1 ? there : x[h.symbol[0]];
    });
  }

  std::vector<Layer> layers(std::size_t n, std::size_t symbols) const {
    std::vector<Layer> all;
    if (!is_strict) all.push_back(fetch_previous(n));
    all.push_back(find_first(n, symbols));
    for (std::size_t t = 0; t < lookups; ++t)
      all.push_back(follow_pointer(n, (later_hops >> t) % 2 == 1));
    return all;
  }
};

std::size_t bits_of(std::size_t k) { return static_cast<std::size_t>(std::bit_width(k)); }

// The base case takes k_0, and layer ℓ + 1 joins find^(2^(ℓ−2)) if k_(ℓ−1) = 1.
Plan printed_plan(std::size_t k) {
  return {.first_hops = k % 2, .later_hops = k / 2, .lookups = bits_of(k) - 1};
}
// hop_1 alone, with Lemma D.2's printed head.
Plan with_printed_angles(std::size_t /*k*/) {
  return {.first_hops = 1, .later_hops = 0, .lookups = 0, .angles = printed_angles};
}
// The repaired recurrence, but with only as many look-ups as the printed depth allows.
Plan cut_short(std::size_t k) {
  return {.first_hops = 1, .later_hops = k - 1, .lookups = bits_of(k) - 1};
}
Plan one_more_layer(std::size_t k) {
  return {.first_hops = 1, .later_hops = k - 1, .lookups = bits_of(k - 1)};
}
Plan strict_mask(std::size_t k) {
  return {.first_hops = 0, .later_hops = k, .lookups = bits_of(k), .is_strict = true};
}

// After t look-ups, the pointer is find^(2^t), and the bits below t have been followed.
void expect_invariant(const Plan& plan, const Trace& trace, const Word& x, std::size_t i) {
  for (std::size_t t = 0; t <= plan.lookups; ++t) {
    const std::size_t layer = trace.layers.size() - plan.lookups + t;
    const std::size_t power = std::size_t{1} << t;
    expect_equal(at("invariant", i, layer), slice(trace.after(layer), h.pointer.through(h.carried)),
                 {find(x, power, i), hop(x, plan.first_hops + plan.later_hops % power, i)});
  }
}

// Checks the answer. If `depth` is given, it also checks each layer's state and the number of
// layers.
auto check(Plan (*plan_for)(std::size_t k), std::size_t (*depth)(std::size_t k) = nullptr) {
  return [=](const NumberSystem& numbers, std::size_t n, std::size_t k, const Sequence& x) {
    RC_PRE(k >= 1 && x.word.size() == n && x.alphabet <= n);
    const Plan plan = plan_for(k);
    const std::vector<Trace> traces = expect_defined(
        "Theorem 4.2", [&] { return run_on(plan.layers(n, x.alphabet), x.word, numbers); });
    for (std::size_t i = 1; i <= n; ++i) {
      if (depth != nullptr) expect_invariant(plan, traces[i], x.word, i);
      expect_hop(traces[i][h.carried][0], x.word, k, i);
    }
    if (depth != nullptr) expect_equal({"depth"}, traces[0].layers.size(), depth(k));
  };
}

// N and |Σ| start at `least`. The theorem's log2 k has no value at k = 0.
auto tasks(const Cases<NumberSystem>& numbers, gen::Range hops, std::size_t longest = 10,
           std::size_t least = 1) {
  return numbers.with("N", gen::natural(least, longest))
      .with("k", gen::natural(hops.least, hops.most))
      .with("X", [=](auto&, std::size_t n) {
        return gen::sequence({least, n}, {n, n});
      });
}
// For counterexamples, which have two symbols and two positions.
auto fair_tasks(const Cases<NumberSystem>& numbers, gen::Range hops, std::size_t longest = 10) {
  return tasks(numbers, hops, longest, 2);
}

// A word on 3 symbols whose hops are short, so that many fit: no symbol stands twice in a row, and
// X_i is X_(i−2) unless draws[i] is 3.
Sequence with_short_hops(const Word& draws) {
  Sequence x{3, {0, 1}};
  for (std::size_t i = 2; i < draws.size(); ++i) {
    const Symbol third = 3 - x.word[i - 1] - x.word[i - 2];
    x.word.push_back(draws[i] == 3 ? third : x.word[i - 2]);
  }
  return x;
}

// Whether some hop_k(X)_i is a symbol, and neither one hop fewer nor one more gives it.
bool tells_apart(const Word& x, std::size_t k) {
  for (std::size_t i = 1; i <= x.size(); ++i) {
    const Symbol answer = hop(x, k, i);
    if (answer != 0 && answer != hop(x, k - 1, i) && answer != hop(x, k + 1, i)) return true;
  }
  return false;
}

// On the words of `tasks`, hop_k is nearly always ⊥ from k = 6 on.
auto long_chains() {
  return in_reals().with("k", gen::natural(6, 9)).with("X", [](auto&, std::size_t k) {
    return rc::gen::suchThat(rc::gen::map(gen::word(4, 2 * k), with_short_hops),
                             [=](const Sequence& x) { return tells_apart(x.word, k); });
  });
}

auto on_long_chains(Plan (*plan_for)(std::size_t), std::size_t (*depth)(std::size_t)) {
  return [=](const NumberSystem& numbers, std::size_t k, const Sequence& x) {
    RC_PRE(k >= 1 && tells_apart(x.word, k));
    check(plan_for, depth)(numbers, x.word.size(), k, x);
  };
}

std::size_t repaired_depth(std::size_t k) { return bits_of(2 * k - 1) + 1; }  // ⌈log2 k⌉ + 2
std::size_t printed_depth(std::size_t k) { return bits_of(k) + 1; }           // ⌊log2 k⌋ + 2

const Spec wrong{.fails_at = {"Theorem 4.2"}, .control = "hop.one_more_layer"};
const Spec with_repeats{.cases = 1500,
                        .covers = {{"X has: a symbol that never recurs", 25},
                                   {"X has: a symbol twice in a row", 25},
                                   {"X alphabet: 1", 10},
                                   {"N: 1", 5}}};

const Claim printed_heads{theorem_4_2.reading("hop.printed_angles_refuted",
                                              "Lemma D.2's printed head gives hop_1.", wrong),
                          fair_tasks(in_reals(), {1, 1}), check(with_printed_angles)};

const Claim printed_recurrence{theorem_4_2.reading("hop.printed_recurrence_refuted",
                                                   "The printed recurrence gives hop_k.", wrong),
                               fair_tasks(in_reals(), {1, 8}), check(printed_plan)};

const Claim shifted_bits{
    theorem_4_2.reading(
        "hop.printed_depth_refuted",
        "With the bits of k − 1, the recurrence gives hop_k in ⌊log2 k⌋ + 2 layers.", wrong),
    fair_tasks(in_reals(), {1, 8}), check(cut_short)};

const Claim with_one_more_layer{
    theorem_4_2.repaired("hop.one_more_layer", "⌈log2 k⌉ + 2 layers have the right states.",
                         with_repeats),
    tasks(in_reals(), {1, 9}), check(one_more_layer, repaired_depth)};

const Claim with_strict_mask{
    theorem_4_2.repaired("hop.strict_mask", "With a strict first mask, ⌊log2 k⌋ + 2 layers work.",
                         with_repeats),
    tasks(in_reals(), {1, 9}), check(strict_mask, printed_depth)};

const Claim long_with_one_more_layer{
    theorem_4_2.repaired(
        "hop.one_more_layer_long_chains",
        "⌈log2 k⌉ + 2 layers are right for k from 6 to 9, on words that tell hop_k "
        "from hop_(k−1) and hop_(k+1).",
        {.cases = 60}),
    long_chains(), on_long_chains(one_more_layer, repaired_depth)};

const Claim long_with_strict_mask{
    theorem_4_2.repaired(
        "hop.strict_mask_long_chains",
        "With a strict first mask, ⌊log2 k⌋ + 2 layers are right for k from 6 to 9, "
        "on words that tell hop_k from hop_(k−1) and hop_(k+1).",
        {.cases = 60}),
    long_chains(), on_long_chains(strict_mask, printed_depth)};

const Claim in_floats{
    theorem_4_2.repaired("hop.floats_refuted",
                         "The repair works in bfloat16, float16 and float32 at any length.",
                         {.fails_at = {"Theorem 4.2"}, .control = "hop.strict_mask"}),
    fair_tasks(
        in_any_of({NumberSystem::bfloat16(), NumberSystem::float16(), NumberSystem::float32()}),
        {1, 9}, 16),
    check(strict_mask)};

}  // namespace
}  // namespace lemmacheck::sanford
