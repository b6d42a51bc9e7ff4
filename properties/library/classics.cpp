// Well-known small constructions, each proved for every length.

#include <lemmacheck.hpp>

#include "properties/under_test.hpp"

namespace lemmacheck::classics {
namespace {

const Topic classic;
const Spec of_any_word{
    .domain =
        "the length, the word and the position unknown; nothing is enumerated or left to prose"};

// The word follows a start token, whose key scores 1/2 against every symbol.
void finds_last_occurrence(const NumberSystem& numbers, const AnyWord& word, const Real& i) {
  Layout h;
  const Block symbol = h.add("symbol", 3);
  const Block place = h.add("place", 1);
  const Block found = h.add("found", 1);
  const Head head{symbol, symbol, place, found, Rule::rightmost_hard, Mask::strictly_causal};
  const Transformer model{.layout = h,
                          .word_embedding = stacked({symbol, sum(symbol) / 2}),
                          .layers = {{.heads = {head}}},
                          .positions = {{place, [](const Real& j, const Real&) { return j - 1; }}}};

  const Real last = last_up_to(i - 1, [&](const Real& j) { return word[j] == word[i]; });
  const Hint hint = selects([&](const Real&) { return last + 1; });
  expect_equal({"last occurrence"},
               encode_at(under_test(model), word.after(3), i + 1, numbers, {hint})[found], {last});
}

const Claim last_occurrence{
    classic.library("classic.last_occurrence",
                    "One hard head gives the last earlier place of a position's symbol, or 0.",
                    of_any_word),
    proved_in(Solver()).with_word("word", 3).with_position("i"), finds_last_occurrence};

// The score 2·t·j − j² is t² − (j − t)², so position t leads by at least 1.
struct LookUp {
  Layout h;
  Block bit = h.add("bit", 1);
  Block query = h.add("query", 2);
  Block key = h.add("key", 2);
  Block found = h.add("found", 1);

  Transformer model(const Real& t, Head head) const {
    head.query = query;
    head.key = key;
    head.value = bit;
    head.output = found;
    return under_test(Transformer{.layout = h,
                                  .word_embedding = stacked({0 * bit, bit}),
                                  .layers = {{.heads = {head}}},
                                  .positions = {{query,
                                                 [=](const Real&, const Real&) {
                                                   return RealVector{2 * t, -1};
                                                 }},
                                                {key, [](const Real& j, const Real&) {
                                                   return RealVector{j, j * j};
                                                 }}}});
  }
};

auto look_ups() {
  return proved_in(Solver(NumberSystem::real()))
      .with_word("word", 2)
      .with_position("i")
      .with_position("t");
}

const Claim hard_look_up{
    classic.library(
        "classic.look_up",
        "Hard attention with the score 2·t·j − j² fetches the symbol at any position t.",
        of_any_word),
    look_ups(), [](const NumberSystem& numbers, const AnyWord& word, const Real& i, const Real& t) {
      const LookUp m;
      const Hint hint = selects([&](const Real&) { return t; });
      const Trace trace =
          encode_at(m.model(t, {.rule = Rule::average_hard}), word, i, numbers, {hint});
      expect_equal({"look-up"}, trace[m.found], {word[t]});
    }};

const Claim soft_look_up{
    classic.library("classic.soft_look_up",
                    "With those scores times log 4n, the real softmax fetches it to within 1/4.",
                    of_any_word),
    look_ups(), [](const NumberSystem& numbers, const AnyWord& word, const Real& i, const Real& t) {
      const LookUp m;
      const auto scale = [](const Real& n) { return log(4 * n); };
      const Hint hint = selects([&](const Real&) { return t; }, scale(word.length()), 1);
      const Trace trace = encode_at(m.model(t, {.scale = scale}), word, i, numbers, {hint});
      expect_near({"look-up"}, trace[m.found][0], word[t], Real(1, 4));
    }};

// Symbol 0 opens a bracket, and 1 closes one. Layer 1 finds the depth divided by i, and layer 2
// whether that was ever below 0. The first logit is 0, and wins a tie.
struct BracketCounter {
  Layout h;
  Block step = h.add("step", 1);
  Block depth = h.add("depth/i", 1);
  Block debt = h.add("debt", 1);
  Block fault = h.add("fault", 1);

  Transformer model() const {
    const Head mean_step{.value = step, .output = depth, .mask = Mask::causal};
    const Head mean_debt{.value = debt, .output = fault, .mask = Mask::causal};
    return {.layout = h,
            .word_embedding = stacked({step, -step}),
            .layers = {{{mean_step}, network(h, {{debt, relu(-depth)}})},
                       {{mean_debt}, network(h, {{fault, relu(depth)}})}},
            .output = stacked({0 * fault, fault})};
  }
};

const Claim dyck{
    classic.library("classic.dyck_1",
                    "Two layers of uniform causal attention decode 0 exactly after a balanced "
                    "prefix of brackets.",
                    of_any_word),
    proved_in(Solver()).with_word("word", 2).with_position("i"),
    [](const NumberSystem& numbers, const AnyWord& word, const Real& i) {
      const auto depth = [&](const Real& j) {
        return sum_up_to(j, [&](const Real& k) { return choose(word[k] == 0, 1, -1); });
      };
      const auto stays_open = [&](const Real& j) {
        return all_up_to(j, [&](const Real& k) { return depth(k) >= 0; });
      };
      const Hint counts = keeps(
          [&](const Real&, const Real& j, const RealVector& sum) { return sum[0] == depth(j); });
      const Hint owes = keeps([&](const Real&, const Real& j, const RealVector& sum) {
        return sum[0] >= 0 && (sum[0] == 0) == stays_open(j);
      });
      const Trace trace =
          encode_at(under_test(BracketCounter().model()), word, i, numbers, {counts, owes});
      expect_true({"Dyck-1"}, (trace.decoded == 0) == (stays_open(i) && depth(i) == 0));
    }};

}  // namespace
}  // namespace lemmacheck::classics
