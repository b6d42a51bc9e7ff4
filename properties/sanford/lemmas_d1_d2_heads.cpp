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
    Word tau;
    for (std::size_t i = 1; i <= n; ++i) tau.push_back(x.word[i - 1] % (is_causal ? i : n));
    const Head head = look_up(
        n, [](const RealVector& v) { return v[previous]; }, index, symbol);
    const auto traces = run_on({{.heads = {head}}}, x.word, numbers, tau);
    for (std::size_t i = 1; i <= n; ++i) expect_fetched("Lemma D.1", traces[i], i, tau[i - 1] + 1);
  };
}

const Claim looks_back{
    lemma_d1.printed("lookup.earlier_position", "The head fetches position τ(i), for τ(i) ≤ i."),
    in_reals().with("X", gen::sequence({2, 10}, {1, 10})), check_look_up(true)};

const Claim looks_ahead{
    lemma_d1.reading("lookup.later_position_refuted",
                     "It does so for every τ into [N], past the mask too.",
                     {.fails_at = {"Lemma D.1"}, .control = "lookup.earlier_position"}),
    in_reals().with("X", gen::sequence({2, 10}, {2, 10})), check_look_up(false)};

// μ2 is X, and μ1 is X shifted by one place, as in Theorem 4.2. The lemma has i′ < i and its proof
// i′ ≤ i: `at_ties` says which, and without it only positions at which both agree are checked.
auto check_occurrence(int stretch, std::optional<bool> at_ties, int start_stretch = 1) {
  return [=](const NumberSystem& numbers, const Sequence& x) {
    const std::size_t n = x.word.size();
    RC_PRE(n > 0);
    Word mu_1 = x.word;
    std::ranges::rotate(mu_1, mu_1.end() - 1);
    const Head head = last_occurrence(n, x.alphabet, previous, stretch, Real(n) * start_stretch);
    const auto traces = run_on({{.heads = {head}}}, x.word, numbers, mu_1);
    for (std::size_t i = 1; i <= n; ++i) {
      std::size_t last = at_ties == true ? i : i - 1;
      while (last > 0 && mu_1[last - 1] != x.word[i - 1]) --last;
      if (at_ties || mu_1[i - 1] != x.word[i - 1]) expect_fetched("Lemma D.2", traces[i], i, last);
    }
  };
}

auto words() { return in_reals().with("X", gen::sequence({2, 4}, {2, 10})); }
const Spec at_d2{.fails_at = {"Lemma D.2"}, .control = "occurrence.doubled_angles"};

const Claim printed_angles{
    lemma_d2.printed(
        "occurrence.printed_angles_refuted",
        "The head fetches the last i′ with μ1(X_i′) = μ2(X_i), or else the start token.", at_d2),
    words(), check_occurrence(printed_stretch, std::nullopt)};

const Claim doubled_angles{
    lemma_d2.repaired(
        "occurrence.doubled_angles",
        "With symbols 2N steps apart, it fetches the last such i′ ≤ i, or else the start token.",
        {.covers = {{"X has: a symbol that never recurs", 30},
                    {"X has: a symbol three times", 30}}}),
    words(), check_occurrence(repaired_stretch, true)};

const Claim strictly_before{
    lemma_d2.reading("occurrence.strictly_before_refuted",
                     "That head leaves out i′ = i, as the lemma's i′ < i says.", at_d2),
    words(), check_occurrence(repaired_stretch, false)};

const Claim doubled_start{
    lemma_d2.repaired("occurrence.doubled_start_refuted",
                      "The start key may move out to 2N − 1/2 steps too.", at_d2),
    words(), check_occurrence(repaired_stretch, true, repaired_stretch)};

const Claim symbols_stay_apart{
    lemma_d2.repaired("occurrence.every_length",
                      "For all N and |Σ|, a match is nearer than the start key, and any other "
                      "symbol is further both ways round.",
                      {.domain = "N, |Σ|, both symbols and both positions symbolic. That the "
                                 "cosine falls with the distance is left to prose"}),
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
