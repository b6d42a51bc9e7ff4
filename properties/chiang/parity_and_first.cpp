// Two encoders with the real softmax that recognise PARITY and FIRST at every length. Their
// positions count from 0, and a score is divided by the root of the head's size, as in PyTorch.

#include <lemmacheck.hpp>

#include "properties/under_test.hpp"

namespace lemmacheck::chiang {
namespace {

const Paper paper{
    {.id = "chiang",
     .title = "Overcoming a Theoretical Limitation of Self-Attention",
     .source = "arXiv 2202.12172",
     .version = "By Chiang and Cholak. We have not read its text. The weights are those of "
                "parity_exact.py and first_exact.py in the authors' repository ndnlp/parity, at "
                "their default scale of 1, without the heads and units that are all zero.",
     .conclusion =
         "In the reals, the PARITY and FIRST encoders are proved right on every nonempty word.",
     .not_covered = "The text, the variants with layer norm, and the experiments."}};

const Topic parity{"chiang", {"PARITY"}};
const Topic first{"chiang", {"FIRST"}};

constexpr Symbol cls = 2;

struct Tokens {
  Layout h;
  Block zero = h.add("is 0", 1);
  Block one = h.add("is 1", 1);
  Block is_cls = h.add("is CLS", 1);
};

// With k ones among n tokens, layer 1 marks position k. From CLS, the two heads of layer 2 weigh
// that mark by its parity in opposite ways.
struct ParityEncoder : Tokens {
  Block place = h.add("i/n", 1);
  Block sign = h.add("cos iπ", 1);
  Block ones = h.add("k/n", 1);
  Block unit = h.add("1/n", 1);
  Block mark = h.add("[i = k]/n", 1);
  Block answer = h.add("answer", 1);

  Head weighing(int direction) const {
    return {.query = is_cls,
            .key = direction * Form(sign),
            .value = mark,
            .output = transposed(-direction * Form(answer)),
            .temperature = sqrt(Real(5))};
  }

  Transformer model() const {
    const Head mean{.value = one.through(is_cls), .output = ones.through(unit)};
    const Form gap = ones - place;
    const FeedForward hat =
        network(h, {{mark, relu(gap - unit) - 2 * relu(gap) + relu(gap + unit)}});
    return {.layout = h,
            .word_embedding = zero.through(is_cls),
            .layers = {{{mean}, hat}, {.heads = {weighing(1), weighing(-1)}}},
            .output = answer,
            .positions = {
                {place, [](const Real& i, const Real& n) { return (i - 1) / n; }},
                {sign, [](const Real& i, const Real&) { return cos((i - 1) * Real::pi()); }}}};
  }
};

Formula is_odd(const Real& k) { return 2 * floor(k / 2) != k; }

void recognises_parity(const NumberSystem& numbers, const AnyWord& word) {
  const Real n = word.length() + 1;
  const AnyWord tokens(n, [&](const Real& j) { return choose(j == n, cls, word[j]); });
  const auto is_one = [&](const Real& j) { return word[j] == 1; };
  const Real k = sum_up_to(word.length(), is_one);

  const Hint by_token = averages([&](const Real&, const Real& j) {
    return std::vector{is_one(j), j == n, !is_one(j) && j != n};
  });
  const Hint by_mark_and_sign = averages([&](const Real&, const Real& j) {
    return std::vector{j - 1 == k, j - 1 != k && is_odd(j - 1), j - 1 != k && !is_odd(j - 1)};
  });
  const Real logit = encode_at(under_test(ParityEncoder().model()), tokens, n, numbers,
                               {by_token, by_mark_and_sign, by_mark_and_sign})
                         .logits[0];
  expect_true({"PARITY"}, logit != 0 && (logit > 0) == is_odd(k));
}

// Layer 1 marks a 1 at position 1. From CLS, layer 2 gives that position the most weight, and every
// other has the value 0.
struct FirstEncoder : Tokens {
  Block is_first = h.add("[i = 1]", 1);
  Block mark = h.add("a 1 at i = 1", 1);
  Block answer = h.add("answer", 1);

  Transformer model() const {
    const Head head{.query = is_cls,
                    .key = is_first,
                    .value = mark - is_first / 2,
                    .output = answer,
                    .temperature = sqrt(Real(6))};
    return {.layout = h,
            .word_embedding = zero.through(is_cls),
            .layers = {{{}, network(h, {{mark, relu(one + is_first - 1)}})}, {.heads = {head}}},
            .output = answer,
            .positions = {{is_first, [](const Real& i, const Real&) { return Real(i - 1 == 1); }}}};
  }
};

void recognises_first(const NumberSystem& numbers, const AnyWord& word) {
  const Hint first_or_not = averages([](const Real&, const Real& j) {
    return std::vector{j == 2, j != 2};
  });
  const Real logit =
      encode_at(under_test(FirstEncoder().model()), word.after(cls), 1, numbers, {first_or_not})
          .logits[0];
  expect_true({"FIRST"}, logit != 0 && (logit > 0) == (word[1] == 1));
}

auto sampled_words() { return in_reals().with("word", gen::word(2, {1, 40})); }
auto every_word() { return proved_in(Solver(NumberSystem::real())).with_word("word", 2); }
const Spec of_any_word{
    .domain = "the length and the word unknown; nothing is enumerated or left to prose"};

const Claim parity_sampled{
    parity.printed("parity.sign",
                   "The logit at CLS is positive if the ones are odd, and else negative.",
                   {.cases = 100}),
    sampled_words(), recognises_parity};
const Claim parity_proved{
    parity.printed("parity.every_length",
                   "The logit at CLS is positive if the ones are odd, and else negative.",
                   of_any_word),
    every_word(), recognises_parity};

const Claim first_sampled{
    first.printed("first.sign",
                  "The logit at CLS is positive if the word starts with 1, and else negative.",
                  {.cases = 100}),
    sampled_words(), recognises_first};
const Claim first_proved{
    first.printed("first.every_length",
                  "The logit at CLS is positive if the word starts with 1, and else negative.",
                  of_any_word),
    every_word(), recognises_first};

}  // namespace
}  // namespace lemmacheck::chiang
