// What is derived from the one list of a model's fields: features, saved keys and notation.

#include <gtest/gtest.h>
#include <lemmacheck.hpp>
#include <nlohmann/json.hpp>

#include "formats/codec.hpp"
#include "lib/number/formula/substitution.hpp"

namespace lemmacheck::test {
namespace {

using detail::Feature;

RealVector same(const RealVector& x) { return x; }
Real position(const Real& i, const Real& /*n*/) { return i; }
Head& head_of(Transformer& model) { return model.layers[0].heads[0]; }
Layer& layer_of(Transformer& model) { return model.layers[0]; }

Transformer default_model() {
  Layout h;
  h.add("x", 1);
  const auto weight = [](int w) { return Matrix::of({{w}}); };
  const Head head{weight(2), weight(3), weight(4), weight(5)};
  return {h, weight(1), {}, {{{head}, {weight(6), {7}, weight(8)}}}, weight(9)};
}

// One edit for each optional field.
const std::vector<std::pair<Feature, void (*)(Transformer&)>> edits{
    {Feature::other_rule, [](Transformer& m) { head_of(m).rule = Rule::leftmost_hard; }},
    {Feature::other_mask, [](Transformer& m) { head_of(m).mask = Mask::anticausal; }},
    {Feature::head_bias, [](Transformer& m) { head_of(m).query_bias = {10}; }},
    {Feature::head_bias, [](Transformer& m) { head_of(m).key_bias = {11}; }},
    {Feature::head_bias, [](Transformer& m) { head_of(m).value_bias = {12}; }},
    {Feature::head_map, [](Transformer& m) { head_of(m).query_map = same; }},
    {Feature::head_map, [](Transformer& m) { head_of(m).key_map = same; }},
    {Feature::head_map, [](Transformer& m) { head_of(m).value_map = same; }},
    {Feature::scale, [](Transformer& m) { head_of(m).scale = [](const Real& n) { return n; }; }},
    {Feature::scale, [](Transformer& m) { head_of(m).temperature = 13; }},
    {Feature::rotary, [](Transformer& m) { head_of(m).rotary = {14}; }},
    {Feature::score_bias,
     [](Transformer& m) {
       head_of(m).score_bias = [](const Real& i, const Real& j) { return j - i; };
     }},
    {Feature::window, [](Transformer& m) { head_of(m).window = 21; }},
    {Feature::layer_map, [](Transformer& m) { layer_of(m).map = same; }},
    {Feature::no_residual, [](Transformer& m) { layer_of(m).feed_forward_residual = false; }},
    {Feature::attention_bias, [](Transformer& m) { layer_of(m).attention_bias = {15}; }},
    {Feature::norm_before_attention, [](Transformer& m) { layer_of(m).before_attention = Norm(); }},
    {Feature::other_norm, [](Transformer& m) { layer_of(m).after_attention = Norm(); }},
    {Feature::other_norm, [](Transformer& m) { layer_of(m).before_feed_forward = Norm(); }},
    {Feature::other_norm, [](Transformer& m) { layer_of(m).after_feed_forward = Norm(); }},
    {Feature::network_bias, [](Transformer& m) { layer_of(m).feed_forward.output_bias = {16}; }},
    {Feature::other_activation,
     [](Transformer& m) { layer_of(m).feed_forward.activation = Activation::step; }},
    {Feature::position_function, [](Transformer& m) { m.position_function = position; }},
    {Feature::position_function,
     [](Transformer& m) {
       m.positions = {{{0, 1}, position}};
     }},
    {Feature::other_norm,
     [](Transformer& m) {
       m.before_output = Norm{Norm::rms, 17, {18}, {19}, {Matrix::identity(1)}, true};
     }},
    {Feature::output_bias, [](Transformer& m) { m.output_bias = {20}; }},
    {Feature::layers_outside_loop, [](Transformer& m) { m.layers_before_loop = 1; }},
    {Feature::layers_outside_loop, [](Transformer& m) { m.layers_after_loop = 1; }}};

Transformer with_every_field() {
  Transformer model = default_model();
  for (const auto& [feature, edit] : edits) edit(model);
  return model;
}

std::string keys_of(const Json& object) {
  std::string keys;
  for (const auto& member : object.items()) keys += member.key() + ' ';
  return keys;
}

TEST(Features, AreExactlyThoseInUse) {
  EXPECT_TRUE(detail::features_of(default_model()).are_among({}));
  for (const auto& [feature, edit] : edits) {
    Transformer model = default_model();
    edit(model);
    const detail::Features features = detail::features_of(model);
    EXPECT_TRUE(features.has(feature) && features.are_among({feature})) << detail::notation(model);
    EXPECT_FALSE(features.are_among({}));
  }
}

TEST(Features, LeaveOutTheUsualRuleAndMask) {
  const Head head{.rule = Rule::average_hard, .mask = Mask::causal};
  EXPECT_TRUE(detail::features_of(head, {Rule::average_hard, Mask::causal}).are_among({}));
}

TEST(Features, FindAWeightThatIsNoFractionInEveryTensor) {
  const Real w = detail::new_argument("w");
  constexpr int tensors = 20;
  for (int chosen = 0; chosen <= tensors; ++chosen) {
    Transformer model = with_every_field();
    int index = 0;
    for_each_tensor(model, [&]<class Tensor>(const TensorPlace& place, Tensor& tensor) {
      if (place.name.ends_with("feed-forward") || place.name.ends_with("after attention")) return;
      if (index++ != chosen) return;
      if constexpr (std::same_as<Tensor, Matrix>) {
        tensor.add(0, 0, w);
      } else {
        tensor = {w};
      }
    });
    ASSERT_EQ(index, tensors);
    EXPECT_EQ(detail::features_of(model).has(Feature::irrational_weight), chosen < tensors);
  }
}

TEST(Fields, AreSavedInTheOrderOfEarlierReleases) {
  Json saved;
  write_json(saved, with_every_field());
  const Json& layer = saved["layers"][0];
  EXPECT_EQ(keys_of(saved),
            "layout word_embedding positional position_function positions layers "
            "layers_before_loop layers_after_loop output before_output output_bias ");
  EXPECT_EQ(keys_of(layer),
            "heads feed_forward map feed_forward_residual attention_bias before_attention "
            "after_attention before_feed_forward after_feed_forward ");
  EXPECT_EQ(keys_of(layer["heads"][0]),
            "q k v o rule mask query_bias key_bias value_bias query_map key_map value_map scale "
            "temperature rotary score_bias window ");
  EXPECT_EQ(keys_of(layer["feed_forward"]), "w1 bias w2 output_bias activation ");
  EXPECT_EQ(keys_of(saved["before_output"]), "kind epsilon gain bias projections keeps_zero ");
}

TEST(Fields, ArePrintedInTheOrderOfThePass) {
  EXPECT_EQ(detail::notation(default_model()),
            "WE = [1]\n"
            "layer 1: Q = [2], K = [3], V = [4], O = [5]\n"
            "layer 1: W1 = [6], b = (7), W2 = [8]\n"
            "OUT = [9]");
  EXPECT_EQ(detail::notation(with_every_field()),
            "WE = [1]\n"
            "PE(i, n) = (i)\n"
            "PE(i, n) from x[0] = (i)\n"
            "layer 1, outside the loop, before attention: the layer norm\n"
            "layer 1, outside the loop: Q(x) = (x[0]), K(x) = (x[0]), V(x) = (x[0]), O = [5], "
            "b_Q = (10), b_K = (11), b_V = (12), leftmost_hard, mask anticausal, scale(n) = (n), "
            "temperature = 13, rotary = (14), bias(i, j) = (j - i), window 21\n"
            "layer 1, outside the loop: b_O = (15)\n"
            "layer 1, outside the loop, after attention: the layer norm\n"
            "layer 1, outside the loop, before feed-forward: the layer norm\n"
            "layer 1, outside the loop: FF(x) = (x[0]), b2 = (16), with no residual\n"
            "layer 1, outside the loop, after feed-forward: the layer norm\n"
            "before OUT: the rms norm, of [1], ε = 17, gain = (18), bias = (19), with 0 for 0\n"
            "OUT = [9], b_OUT = (20)");
}

}  // namespace
}  // namespace lemmacheck::test
