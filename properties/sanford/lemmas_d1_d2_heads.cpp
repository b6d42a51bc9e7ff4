// Lemma D.1 looks up a position, and Lemma D.2 the last occurrence of a symbol.

#include "properties/sanford/construction.hpp"

namespace lemmacheck::sanford {
namespace {

const Topic lemma_d1{"sanford", {"Lemma D.1"}};
const Topic lemma_d2{"sanford", {"Lemma D.2"}};

void expect_fetched(const std::string& step, const RealTrace& trace, std::size_t i,
                    std::size_t wanted) {
  expect_near({step, i}, trace.hidden()[first_fetched], wanted, {1, 4});
}

// τ(i) is 1 + the symbol at i, modulo i or N.
auto check_look_up(bool is_causal) {
  return [=](const NumberSystem& numbers, const Sequence& x) {
    const std::size_t n = x.word.size();
    RC_PRE(n > 0);
    Word tau;
    for (std::size_t i = 1; i <= n; ++i) tau.push_back(x.word[i - 1] % (is_causal ? i : n));
    const Head head = look_up(
        n, [](const RealVector& v) { return v[previous]; }, index, symbol);
    const auto traces = run_on({{.heads = {head}}}, x.word, numbers, tau);
    for (std::size_t i = 1; i <= n; ++i) expect_fetched("Lemma D.1", traces[i], i, tau[i - 1] + 1);
  };
}

const Claim looks_back{
    lemma_d1.reading("lookup.earlier_position", "The head fetches position τ(i), for τ(i) ≤ i."),
    in_reals().with("X", gen::sequence({1, 10}, {1, 10})), check_look_up(true)};

const Claim looks_ahead{
    lemma_d1.reading("lookup.later_position_refuted",
                     "It does so for every τ into [N], past the mask too.",
                     {.fails_at = {"Lemma D.1"}, .control = "lookup.earlier_position"}),
    in_reals().with("X", gen::sequence({2, 10}, {2, 10})), check_look_up(false)};

// Which i′ the head is to fetch at i.
enum class Upto {
  before,  // the last i′ < i, as the lemma says
  itself,  // the last i′ ≤ i, as its proof says
  either,  // the last i′, wherever both agree
};

// The start key has the angle of start_factor·N − start_offset − 1/2 units.
struct Occurrence {
  int stretch;
  Upto upto;
  int start_factor = 1;
  Rational start_offset{};

  void check(const NumberSystem& numbers, const Word& mu_1, const Sequence& mu_2) const {
    const std::size_t n = mu_2.word.size();
    const Head head =
        last_occurrence(n, mu_2.alphabet, previous, stretch, Real(n) * start_factor - start_offset);
    const auto traces = run_on({{.heads = {head}}}, mu_2.word, numbers, mu_1);
    for (std::size_t i = 1; i <= n; ++i) {
      if (upto == Upto::either && mu_1[i - 1] == mu_2.word[i - 1]) continue;
      std::size_t last = upto == Upto::itself ? i : i - 1;
      while (last > 0 && mu_1[last - 1] != mu_2.word[i - 1]) --last;
      const Real fetched = traces[i].hidden()[first_fetched];
      if (4 * (fetched - last) <= 1 && 4 * (last - fetched) <= 1) continue;
      throw Mismatch({"Lemma D.2", i}, {}, "i′ = " + std::to_string(last),
                     "a mean i′ of " + fetched.to_string(),
                     maps_text(mu_1, mu_2) + scores_text(traces, i));
    }
  }

  // μ2 is X, and μ1 is X turned by one place, so that μ1(X_i) = X_(i−1) as in Theorem 4.2.
  void operator()(const NumberSystem& numbers, const Sequence& x) const {
    RC_PRE(!x.word.empty());
    Word mu_1 = x.word;
    std::ranges::rotate(mu_1, mu_1.end() - 1);
    check(numbers, mu_1, x);
  }

  static std::string maps_text(const Word& mu_1, const Sequence& mu_2) {
    return "\nN = " + std::to_string(mu_1.size()) + ", |Σ| = " + std::to_string(mu_2.alphabet) +
           ", μ1(X) = " + to_string(Vector(mu_1.begin(), mu_1.end())) +
           ", μ2(X) = " + to_string(Vector(mu_2.word.begin(), mu_2.word.end()));
  }

  static std::string scores_text(const std::vector<RealTrace>& traces, std::size_t i) {
    std::string text = "\nQ(X)_i·K(X)_i′ from i′ = 0 to i:";
    for (std::size_t j = 0; j <= i; ++j) {
      const Real score = dot(traces[i].layers[0].heads[0].query, traces[j].layers[0].heads[0].key);
      text += ' ' + std::to_string(score.to_double());
    }
    return text;
  }
};

auto words() { return in_reals().with("X", gen::sequence({1, 4}, {1, 10})); }
// For counterexamples, which have two symbols and two positions.
auto fair_words() { return in_reals().with("X", gen::sequence({2, 4}, {2, 10})); }
const Spec at_d2{.fails_at = {"Lemma D.2"}, .control = "occurrence.doubled_angles"};

const Claim printed_angles{
    lemma_d2.printed(
        "occurrence.printed_angles_refuted",
        "The head fetches the last i′ with μ1(X_i′) = μ2(X_i), or else the start token, i′ = 0.",
        at_d2),
    fair_words(), Occurrence{printed_stretch, Upto::either}};

const Claim doubled_angles{
    lemma_d2.repaired(
        "occurrence.doubled_angles",
        "With the angles 2π(2N·μ + i)/(2N·|Σ|) and the start key cos(2π(N − 1/2)/(2N·|Σ|)), the "
        "head fetches the last i′ ≤ i with μ1(X_i′) = μ2(X_i), or else the start token.",
        {.covers = {{"X has: a symbol that never recurs", 30},
                    {"X has: a symbol three times", 30},
                    {"X alphabet: 1", 15},
                    {"X length: 1", 5}}}),
    words(), Occurrence{repaired_stretch, Upto::itself}};

const Claim unrelated_maps{
    lemma_d2.repaired("occurrence.unrelated_maps", "The repaired head is right for any μ1 and μ2.",
                      {.cases = 400}),
    in_reals()
        .with("μ2(X)", gen::sequence({1, 4}, {1, 10}))
        .with("μ1(X)",
              [](auto&, const Sequence& x) { return gen::word(x.alphabet, x.word.size()); }),
    [](const NumberSystem& numbers, const Sequence& mu_2, const Word& mu_1) {
      RC_PRE(!mu_1.empty() && mu_1.size() == mu_2.word.size());
      RC_PRE(std::ranges::max(mu_1) < mu_2.alphabet);
      Occurrence{repaired_stretch, Upto::itself}.check(numbers, mu_1, mu_2);
    }};

const Claim strictly_before{
    lemma_d2.reading("occurrence.strictly_before_refuted",
                     "The repaired head leaves out i′ = i, as the lemma's i′ < i says.", at_d2),
    fair_words(), Occurrence{repaired_stretch, Upto::before}};

const Claim doubled_start{
    lemma_d2.repaired("occurrence.doubled_start_refuted",
                      "With the new angles, the start key may be cos(2π(2N − 1/2)/(2N·|Σ|)).",
                      at_d2),
    fair_words(), Occurrence{repaired_stretch, Upto::itself, repaired_stretch}};

const Claim printed_start{
    lemma_d2.repaired("occurrence.printed_start_refuted",
                      "With the new angles, the start key may stay cos(2π(N − 1/2)/(N·|Σ|)).",
                      at_d2),
    fair_words(), Occurrence{repaired_stretch, Upto::itself, repaired_stretch, Rational(1, 2)}};

const Claim symbols_stay_apart{
    lemma_d2.repaired("occurrence.every_length",
                      "The angle between a query and a key is below the start key's if their "
                      "symbols match, and otherwise above it, both ways round the circle.",
                      {.domain = "all N, |Σ|, symbols and i′ ≤ i. It is about the angles alone, "
                                 "with no cosine, softmax or head"}),
    proved_in(Solver())
        .with_unknowns("(N, |Σ|)", 2)
        .with_unknowns("symbols", 2)
        .with_unknowns("(i, i′)", 2),
    [](const Solver& solver, const SymbolicVector& size, const SymbolicVector& a,
       const SymbolicVector& i) {
      const Symbolic &n = size[0], turn = repaired_stretch * n * size[1],
                     start = n - Symbolic(1, 2);
      solver.assume(are_within(a, 1, size[1]) && are_within(i, 1, n) && i[1] <= i[0]);
      solver.assume(a[0] == a[1] || a[0] >= a[1] + 1 || a[1] >= a[0] + 1);
      const Symbolic gap =
          phase(repaired_stretch, n, a[0], i[0]) - phase(repaired_stretch, n, a[1], i[1]);
      const Symbolic distance = relu(gap) + relu(-gap);
      expect_true(solver, {"Lemma D.2"}, 2 * start < turn && (a[0] != a[1] || distance < start));
      expect_true(solver, {"Lemma D.2"},
                  a[0] == a[1] || (distance > start && turn - distance > start));
    }};

}  // namespace
}  // namespace lemmacheck::sanford
