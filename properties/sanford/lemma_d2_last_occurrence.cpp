// Lemma D.2. A head fetches from the last position i′ with μ1(X_i′) = μ2(X_i).

#include "properties/sanford/construction.hpp"

namespace lemmacheck::sanford {
namespace {

const Topic lemma_d2{"sanford", {"Lemma D.2"}};

// Which i′ the head is to fetch at i.
enum class Upto {
  before,  // the last i′ < i, as the lemma says
  itself,  // the last i′ ≤ i, as its proof says
  either,  // the last i′, wherever both agree
};

// One head, and what a claim asks of it.
struct Occurrence {
  Angles (*angles)(const Real& n);
  Upto upto;

  // The values of μ1 and μ2 along the word count from 0, and may be unknowns.
  void check(const NumberSystem& numbers, std::size_t symbols, const RealVector& mu_1,
             const RealVector& mu_2) const {
    const std::size_t n = mu_2.size();
    RC_PRE(n > 0 && mu_1.size() == n);
    RC_PRE(are_symbols(mu_1, symbols) && are_symbols(mu_2, symbols));
    const Head head = last_occurrence(n, symbols, h.previous, angles(n));
    const std::vector<Trace> traces = run_on({{.heads = {head}}}, mu_2, numbers, mu_1);

    for (std::size_t i = 1; i <= n; ++i) {
      if (upto == Upto::either && mu_1[i - 1] == mu_2[i - 1]) continue;
      Real last = 0;
      for (std::size_t j = 1; j <= (upto == Upto::itself ? i : i - 1); ++j)
        last = choose(mu_1[j - 1] == mu_2[i - 1], j, last);

      const Real fetched = traces[i][h.fetched][0];
      try {
        expect_true(at("Lemma D.2", i), 4 * abs(fetched - last) <= 1);
      } catch (const Mismatch&) {
        throw Mismatch(at("Lemma D.2", i), {}, "i′ = " + last.to_string(),
                       "a mean i′ of " + fetched.to_string(),
                       index_text(i) + case_text(symbols, mu_1, mu_2) + scores_text(traces, i));
      }
    }
  }

  // μ2 is X, and μ1 is X turned by one place, so that μ1(X_i) = X_(i−1) as in Theorem 4.2.
  void operator()(const NumberSystem& numbers, const Sequence& x) const {
    RC_PRE(!x.word.empty());
    Word mu_1 = x.word;
    std::ranges::rotate(mu_1, mu_1.end() - 1);
    check(numbers, x.alphabet, mu_1, x.word);
  }

  // These two let a reader redo a counterexample by hand.
  static std::string case_text(std::size_t symbols, const RealVector& mu_1,
                               const RealVector& mu_2) {
    std::ostringstream text;
    text << "\nN = " << mu_1.size() << ", |Σ| = " << symbols << ", μ1(X) = " << to_string(mu_1)
         << ", μ2(X) = " << to_string(mu_2);
    return text.str();
  }

  static std::string scores_text(const std::vector<Trace>& traces, std::size_t i) {
    std::string text = "\nQ(X)_i·K(X)_i′ from i′ = 0 to i:";
    for (std::size_t j = 0; j <= i; ++j) {
      const Real score = dot(traces[i].layers[0].heads[0].query, traces[j].layers[0].heads[0].key);
      text += ' ' + std::to_string(score.to_double());
    }
    return text;
  }
};

constexpr Occurrence repaired_head{repaired_angles, Upto::itself};

auto words() { return in_reals().with("X", gen::sequence({1, 4}, {1, 10})); }
// For counterexamples, which have two symbols and two positions.
auto fair_words() { return in_reals().with("X", gen::sequence({2, 4}, {2, 10})); }
const Spec at_d2{.fails_at = {"Lemma D.2"}, .control = "occurrence.doubled_angles"};

const Claim as_printed{
    lemma_d2.printed(
        "occurrence.printed_angles_refuted",
        "The head fetches the last i′ with μ1(X_i′) = μ2(X_i), or else the start token, i′ = 0.",
        at_d2),
    fair_words(), Occurrence{printed_angles, Upto::either}};

const Claim doubled_angles{
    lemma_d2.repaired(
        "occurrence.doubled_angles",
        "With the angles 2π(2N·μ + i)/(2N·|Σ|) and the start key cos(2π(N − 1/2)/(2N·|Σ|)), the "
        "head fetches the last i′ ≤ i with μ1(X_i′) = μ2(X_i), or else the start token.",
        {.covers = {{"X has: a symbol that never recurs", 30},
                    {"X has: a symbol three times", 30},
                    {"X alphabet: 1", 15},
                    {"X length: 1", 5}}}),
    words(), repaired_head};

const Claim unrelated_maps{
    lemma_d2.repaired("occurrence.unrelated_maps", "The repaired head is right for any μ1 and μ2.",
                      {.cases = 400}),
    in_reals()
        .with("μ2(X)", gen::sequence({1, 4}, {1, 10}))
        .with("μ1(X)",
              [](auto&, const Sequence& x) { return gen::word(x.alphabet, x.word.size()); }),
    [](const NumberSystem& numbers, const Sequence& mu_2, const Word& mu_1) {
      repaired_head.check(numbers, mu_2.alphabet, mu_1, mu_2.word);
    }};

const Claim head_proof{
    lemma_d2.repaired(
        "occurrence.head_all_maps",
        "The repaired head, with its cosines and its softmax, fetches the last i′ ≤ i "
        "with μ1(X_i′) = μ2(X_i) to within 1/4, or else the start token.",
        {.domain = "all μ1(X) and μ2(X), for N from 1 to 4 and |Σ| from 1 to 3"}),
    for_all("N", gen::every_natural(1, 4))
        .with("|Σ|", gen::every_natural(1, 3))
        .proved_in(Solver(NumberSystem::real()))
        .with_unknowns("μ1(X)", [](std::size_t n) { return n; })
        .with_unknowns("μ2(X)", [](std::size_t n) { return n; }),
    [](std::size_t, std::size_t symbols, const NumberSystem& numbers, const RealVector& mu_1,
       const RealVector& mu_2) { repaired_head.check(numbers, symbols, mu_1, mu_2); }};

const Claim strictly_before{
    lemma_d2.reading("occurrence.strictly_before_refuted",
                     "The repaired head leaves out i′ = i, as the lemma's i′ < i says.", at_d2),
    fair_words(), Occurrence{repaired_angles, Upto::before}};

Angles with_doubled_start(const Real& n) { return {n, 2, 2 * n - Real(1, 2)}; }
Angles with_printed_start(const Real& n) { return {n, 2, 2 * (n - Real(1, 2))}; }

const Claim doubled_start{
    lemma_d2.repaired("occurrence.doubled_start_refuted",
                      "With the new angles, the start key may be cos(2π(2N − 1/2)/(2N·|Σ|)).",
                      at_d2),
    fair_words(), Occurrence{with_doubled_start, Upto::itself}};

const Claim printed_start{
    lemma_d2.repaired("occurrence.printed_start_refuted",
                      "With the new angles, the start key may stay cos(2π(N − 1/2)/(N·|Σ|)).",
                      at_d2),
    fair_words(), Occurrence{with_printed_start, Upto::itself}};

// Each pair has the query's value and then the key's.
void check_angles(const NumberSystem& /*numbers*/, const RealVector& sizes,
                  const RealVector& symbol, const RealVector& position) {
  const Real& n = sizes[0];
  const Real& symbols = sizes[1];
  const Formula match = symbol[0] == symbol[1];
  RC_PRE(are_within(symbol, 1, symbols) && (match || abs(symbol[0] - symbol[1]) >= 1));
  RC_PRE(are_within(position, 1, n) && position[1] <= position[0]);

  const Angles angles = repaired_angles(n);
  const Real full_turn = angles.full_turn(symbols);
  const Real apart = abs(angles.of(symbol[0], position[0]) - angles.of(symbol[1], position[1]));
  expect_true({"Lemma D.2"}, 2 * angles.start < full_turn);
  expect_true({"Lemma D.2"}, !match || apart < angles.start);
  expect_true({"Lemma D.2"}, match || (apart > angles.start && full_turn - apart > angles.start));
}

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
    check_angles};

}  // namespace
}  // namespace lemmacheck::sanford
