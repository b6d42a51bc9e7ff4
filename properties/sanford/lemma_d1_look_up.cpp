// Lemma D.1. A head fetches from the position τ(i) that position i names.

#include "properties/sanford/construction.hpp"

namespace lemmacheck::sanford {
namespace {

const Topic lemma_d1{"sanford", {"Lemma D.1"}};

enum class Reach { up_to_i, up_to_n };

// τ(i) is 1 + the symbol at i, modulo i or N.
auto check_look_up(Reach reach) {
  return [=](const NumberSystem& numbers, const Sequence& x) {
    const std::size_t n = x.word.size();
    RC_PRE(n > 0);
    Word tau_minus_1;
    for (std::size_t i = 1; i <= n; ++i)
      tau_minus_1.push_back(x.word[i - 1] % (reach == Reach::up_to_i ? i : n));

    const auto tau = [](const RealVector& v) { return v[h.previous[0]]; };
    const Head head = look_up(n, tau, h.index, h.symbol);
    const std::vector<Trace> traces = run_on({{.heads = {head}}}, x.word, numbers, tau_minus_1);
    for (std::size_t i = 1; i <= n; ++i)
      expect_near(at("Lemma D.1", i), traces[i][h.fetched][0], tau_minus_1[i - 1] + 1, Real(1, 4));
  };
}

const Claim looks_back{
    lemma_d1.reading("lookup.earlier_position", "The head fetches position τ(i), for τ(i) ≤ i."),
    in_reals().with("X", gen::sequence({1, 10}, {1, 10})), check_look_up(Reach::up_to_i)};

const Claim looks_ahead{
    lemma_d1.reading("lookup.later_position_refuted",
                     "It does so for every τ into [N], past the mask too.",
                     {.fails_at = {"Lemma D.1"}, .control = "lookup.earlier_position"}),
    in_reals().with("X", gen::sequence({2, 10}, {2, 10})), check_look_up(Reach::up_to_n)};

}  // namespace
}  // namespace lemmacheck::sanford
