// A softmax head on unknown tokens, which bounds settle where Z3 cannot.

#include <lemmacheck.hpp>

#include "properties/under_test.hpp"

namespace lemmacheck::classics {
namespace {

constexpr std::size_t digits = 10;

// A digit x has the score 3·x. The output is the digit nearest to the weighted mean y, since
// 2·x·y − x² is highest there. Against one largest digit, n − 1 copies of the next lower one move y
// by less than 1/2 exactly if n − 1 < e³, which is just above 20.
Transformer largest_digit() {
  Layout h;
  const Block digit = h.add("digit", 1);
  const Block one = h.add("one", 1);
  const Block mean = h.add("mean", 1);
  std::vector<Form> embeddings, logits;
  for (std::size_t symbol = 0; symbol < digits; ++symbol) {
    const Real x = symbol;
    embeddings.push_back(x * digit + one);
    logits.push_back(2 * x * mean - x * x * one);
  }
  return under_test(Transformer{.layout = h,
                                .word_embedding = stacked(embeddings),
                                .layers = {{.heads = {{3 * one, digit, digit, mean}}}},
                                .output = stacked(logits)});
}

void finds_the_largest(const NumberSystem& numbers, const RealVector& word) {
  Real largest;
  for (const Real& x : word) largest = choose(x <= largest, largest, x);
  const Trace last = encode(largest_digit(), word, numbers).back();
  expect_true({"the largest digit"}, last.decoded == largest);
}

auto words_of(std::size_t length) {
  return proved_in(Solver(NumberSystem::real())).with_tokens("word", length, digits);
}

const Claim of_21_digits{
    Topic{}.library("classic.largest", "One softmax head finds the largest of 21 digits.",
                    {.domain = "all 10^21 words"}),
    words_of(21), finds_the_largest};

const Claim of_22_digits{Topic{}.library("classic.largest_of_22_refuted",
                                         "The same head finds the largest of 22 digits.",
                                         {.fails_at = {"the largest digit"},
                                          .control = "classic.largest",
                                          .domain = "all 10^22 words"}),
                         words_of(22), finds_the_largest};

}  // namespace
}  // namespace lemmacheck::classics
