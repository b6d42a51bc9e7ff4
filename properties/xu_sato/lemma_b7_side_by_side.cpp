// Lemma B.7: one feed-forward layer runs several approximators.

#include "properties/under_test.hpp"
#include "properties/xu_sato/cases.hpp"

namespace lemmacheck::xu_sato {
namespace {

using Networks = std::vector<FeedForward>;

// ⨁ of one matrix from each network.
template <class Weights>
Matrix direct_sum(const Networks& networks, Weights FeedForward::*matrix) {
  std::vector<std::vector<Matrix>> blocks;
  for (const FeedForward& row : networks) {
    blocks.emplace_back();
    for (const FeedForward& column : networks) {
      const Matrix& own = row.*matrix;
      blocks.back().push_back(&row == &column ? own : zero(own.rows(), (column.*matrix).columns()));
    }
  }
  return block_matrix(blocks);
}

// (21).
FeedForward printed_layer(const Networks& networks) {
  std::vector<Vector> biases;
  for (const FeedForward& network : networks) biases.push_back(network.bias);
  return {direct_sum(networks, &FeedForward::w1), concatenate(biases),
          direct_sum(networks, &FeedForward::w2)};
}

auto cases() {
  return functions_with_arguments({1, 4}).in_both_arithmetics().with("distortion",
                                                                     gen::distortion());
}

auto check(FeedForward (*combine)(const Networks&)) {
  return [=](const Operations& functions, const Word& x, const NumberSystem& numbers,
             const Distortion& distortion) {
    const std::vector<Word> tuples = split_arguments(functions, x);
    RC_PRE(is_within(distortion, {1, 3}));
    const std::size_t symbols = functions.front().alphabet;
    Networks networks;
    std::vector<Vector> alone;
    for (std::size_t i = 0; i < functions.size(); ++i) {
      networks.push_back(distorted_table(functions[i], distortion, numbers));
      alone.push_back(feed_forward(networks[i], one_hot(tuples[i], symbols), numbers));
    }
    Layout outputs;
    outputs.add_array("FF", functions.size(), symbols);
    expect_equal({"Eq. 19"}, outputs,
                 evaluate(under_test(combine(networks)), one_hot(x, symbols), numbers),
                 concatenate(alone));
  };
}

const Claim blocks{
    lemma_b7.printed("side_by_side.printed_weights", {19, 21, 22},
                     "Block-diagonal weights give exactly what each network gives alone.",
                     {.covers = {{"functions count: 3-4", 25},
                                 {"distortion has: ballast", 25},
                                 {"saturations: any", 50}}}),
    cases(), check(printed_layer)};

const Claim gadget{lemma_b7.library("side_by_side.gadget", {19},
                                    "The gadget gives exactly what each network gives alone."),
                   cases(), check(side_by_side)};

}  // namespace
}  // namespace lemmacheck::xu_sato
