// Theorem 3.6, (55) to (59): one layer and one head copy all inputs to every position.

#include "properties/under_test.hpp"
#include "properties/xu_sato/notation.hpp"

namespace lemmacheck::xu_sato {
namespace {

constexpr std::size_t symbols = 2;

// The blocks of (55), and one more that takes the head's output without a residual.
struct Stream {
  std::size_t n;
  Layout layout;
  Block slots = layout.add_array("slot", n, symbols);
  Block token = layout.add("token", symbols);
  Block position = layout.add("position", n);
  Block gathered = layout.add_array("gathered", n, symbols);
};

// (55), and (56) if `is_placed`. i counts from 0.
Vector state(const Word& x, std::size_t i, bool is_placed) {
  std::vector<Vector> parts;
  for (std::size_t j = 0; j < x.size(); ++j)
    parts.push_back(Rational(is_placed && j == i ? 1 : 0) * one_hot(x[i], symbols));
  parts.insert(parts.end(),
               {one_hot(x[i], symbols), one_hot(i, x.size()), zeros(x.size() * symbols)});
  return concatenate(parts);
}

auto inputs(const Cases<NumberSystem>& arithmetic, gen::Range lengths = {1, 9}) {
  return arithmetic.with("n", gen::natural(lengths.least, lengths.most))
      .with("x", [](auto&, std::size_t n) { return gen::word(symbols, n); });
}

auto places_the_token(FeedForward (*layer)(const Stream&)) {
  return [=](const NumberSystem& numbers, std::size_t n, const Word& x) {
    RC_PRE(n >= 1 && is_word(x, symbols, n));
    const Stream stream{n};
    for (std::size_t i = 0; i < n; ++i) {
      expect_equal({"Eq. 56", i + 1}, stream.layout,
                   apply_layer(layer(stream), state(x, i, false), numbers), state(x, i, true));
    }
  };
}

// The summary (65) starts from n copies of the token, and there Lemma B.6 does work.
const Claim by_selector{
    theorem_3_6.reading("gather.selector_places_refuted", {55, 56},
                        "Lemma B.6, with the mask e_i on the zeros of (55), gives (56).",
                        {.fails_at = {"Eq. 56"}, .control = "gather.copy_places"}),
    inputs(in_both_arithmetics()), places_the_token([](const Stream& s) {
      return selector(s.layout, s.slots, s.position, largest(2));
    })};

const Claim by_copy{
    theorem_3_6.repaired("gather.copy_places", {55, 56}, "ReLU(e(x_i) + (e_i)_j − 1) gives (56)."),
    inputs(in_both_arithmetics()), places_the_token([](const Stream& s) {
      FeedForward layer = FeedForward::empty(s.layout.width());
      for (std::size_t c = 0; c < s.slots.size; ++c) {
        layer.add_unit({{s.token[c % symbols], 1}, {s.position[c / symbols], 1}}, -1,
                       {{s.slots[c], 1}});
      }
      return layer;
    })};

// The head's output at each position, from the states (56). q and k are (57)'s ones, which the
// token block supplies. v is `scale` times the slots, and the result may be clamped to 1.
std::vector<Vector> gather(const Word& x, const NumberSystem& numbers, std::size_t scale,
                           bool is_clamped, std::optional<Rule> rule = {}) {
  const Stream stream{x.size()};
  const std::size_t width = stream.layout.width();
  const std::size_t size = stream.slots.size;
  Head head{zero(size, width), {}, zero(size, width), zero(width, size)};
  head.query.add(0, stream.token.begin, Matrix::ones(size, symbols));
  head.key = head.query;
  head.rule = rule;
  head.value.add(0, stream.slots.begin, Rational(scale) * identity(size));
  head.output.add(stream.gathered.begin, 0, identity(size));
  const FeedForward clamp =
      is_clamped ? clamp_to_one(stream.layout, stream.gathered) : FeedForward::empty(width);

  Transformer model{
      stream.layout, zero(1, width), {x.size(), {0, width}}, {{{head}, clamp}}, zero(1, width)};
  for (std::size_t i = 0; i < x.size(); ++i)
    model.positional.set(i + 1, Block{0, width}, state(x, i, true));
  std::vector<Vector> gathered;
  looped(model, Word(x.size(), 0), 1, numbers,
         {Engine::reference, [&](std::size_t, Position, const Trace& trace) {
            gathered.push_back(slice(trace.layers[0].after_feed_forward, stream.gathered));
          }});
  return gathered;
}

auto gathers(std::size_t times_n, bool is_clamped) {
  return [=](const NumberSystem& numbers, std::size_t n, const Word& x) {
    RC_PRE(n >= 1 && is_word(x, symbols, n));
    const std::vector<Vector> gathered = gather(x, numbers, times_n * n, is_clamped);
    for (std::size_t i = 0; i < n; ++i)
      expect_equal({"Eq. 59", i + 1}, gathered.at(i), one_hot(x, symbols));
  };
}

const Claim line_58{theorem_3_6.printed("gather.line_58_exact", {57, 58},
                                        "The head gives, for each i, Σ_j (e_j)_i·e(x_j)."),
                    inputs(in_exact_arithmetic()),
                    [](const NumberSystem& numbers, std::size_t n, const Word& x) {
                      RC_PRE(n >= 1 && is_word(x, symbols, n));
                      Vector sum = zeros(n * symbols);
                      for (std::size_t j = 0; j < n; ++j)
                        sum = sum + slice(state(x, j, true), {0, n * symbols});
                      for (const Vector& gathered : gather(x, numbers, n, false))
                        expect_equal({"Eq. 58"}, gathered, sum);
                    }};

const Claim printed_exact{theorem_3_6.printed("gather.printed_head_exact", {57, 59},
                                              "The printed head gives (e(x_1), …, e(x_n))."),
                          inputs(in_exact_arithmetic()), gathers(1, false)};

const Claim printed{theorem_3_6.printed("gather.printed_head_refuted", {57, 59},
                                        "The printed head gives (e(x_1), …, e(x_n)).",
                                        {.fails_at = {"Eq. 59"}, .control = "gather.clamped_head"}),
                    inputs(in_fixed_point(2, 40)), gathers(1, false)};

const Claim at_16_bits{
    theorem_3_6.printed("gather.printed_head_at_s16_refuted", {57, 59},
                        "The printed head gives (e(x_1), e(x_2), e(x_3)) at s = 16.",
                        {.fails_at = {"Eq. 59"}, .control = "gather.clamped_head"}),
    inputs(in_fixed_point(16, 16), {3, 3}), gathers(1, false)};

const Claim clamped{
    theorem_3_6.repaired(
        "gather.clamped_head", {57, 59},
        "With v scaled by 2n and a clamp at 1, the head gives (e(x_1), …, e(x_n))."),
    inputs(in_both_arithmetics(2, 24)), gathers(2, true)};

// This follows one coordinate of slot t, which only position t may fill. The coordinates do not
// interact. Every score is the same sum of ones, which is at least 0 even if it saturates.
void gathers_at_any_length(const NumberSystem& numbers, const AnyWord& x, const Real& i,
                           const Real& t, const Real& score) {
  const Real& n = x.length();
  RC_PRE(2 * n <= numbers.largest() && score >= 0);
  Layout h;
  const Block one = h.add("1", 1);
  const Block slot = h.add("slot", 1);
  const Block gathered = h.add("gathered", 1);
  const Head head{one, score * Form(one), 2 * n * Form(slot), gathered};
  const Transformer model{
      .layout = h,
      .word_embedding = stacked({one, one}),
      .layers = {{{head}, clamp_to_one(h, gathered)}},
      .positions = {{slot, [&](const Real& j, const Real&) { return choose(j == t, x[j], 0); }}}};

  const Hint hint = averages([&](const Real&, const Real& j) {
    return std::vector{j == t, j != t};
  });
  expect_equal({"Eq. 59"}, encode_at(under_test(model), x, i, numbers, {hint})[gathered], {x[t]});
}

const Claim clamped_at_any_length{
    theorem_3_6.repaired(
        "gather.every_length", {57, 59},
        "For every n and every s with 2n ≤ B, with v scaled by 2n and a clamp at 1, the head gives "
        "each coordinate of (e(x_1), …, e(x_n)).",
        {.domain = "s, n, the word, the position, the slot and the common score unknown. It is one "
                   "coordinate, since V, O and the clamp treat each alone"}),
    proved_in(Solver::every_precision(2))
        .with_word("x", 2)
        .with_position("i")
        .with_position("t")
        .with_unknown("score"),
    gathers_at_any_length};

const Claim padded_hardmax{
    theorem_3_6.repaired("gather.padded_hardmax", {57, 59},
                         "With hardmax, and n padded to a power of two below 2^s, the printed head "
                         "gives (e(x_1), …, e(x_n)).",
                         {.cases = 300}),
    for_all("n", gen::natural(1, 12))
        .with("x", [](std::size_t n) { return gen::word(symbols, n); })
        .in_fixed_point([](std::size_t n) { return std::max(2, ceil_log2(n) + 1); }, 24),
    [](std::size_t n, Word x, const NumberSystem& numbers) {
      RC_PRE(n >= 1 && is_word(x, symbols, n) && ceil_log2(n) < numbers.precision());
      x.resize(std::bit_ceil(n));
      for (const Vector& gathered : gather(x, numbers, x.size(), false, Rule::average_hard))
        expect_equal({"Eq. 59"}, gathered, one_hot(x, symbols));
    }};

const Claim which_precisions{
    theorem_3_6.printed("gather.printed_head_precisions", {57, 59},
                        "On two symbols the printed head is right from s = 7, 14 and 27 for n = 2, "
                        "4 and 8, and never for n = 3.",
                        {.domain = "n = 2, 3, 4 and 8, x = 0, and s from 2 to 40"}),
    in_fixed_point(2, 40).with("n", std::vector<std::size_t>{2, 3, 4, 8}),
    [](const NumberSystem& numbers, std::size_t n) {
      RC_PRE(n == 2 || n == 3 || n == 4 || n == 8);
      const bool is_right =
          gather(Word(n, 0), numbers, n, false).front() == one_hot(Word(n, 0), symbols);
      const std::map<std::size_t, int> least_s{{2, 7}, {4, 14}, {8, 27}};
      RC_ASSERT(is_right == (n != 3 && numbers.precision() >= least_s.at(n)));
    }};

}  // namespace
}  // namespace lemmacheck::xu_sato
