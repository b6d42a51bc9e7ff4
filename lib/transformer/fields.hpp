#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "lib/detail/names.hpp"
#include "lib/transformer/transformer.hpp"

// The one list of a model's fields. Checking its shapes, saving, reading and printing it, and
// telling its architecture all go through this list.

namespace lemmacheck {

/// Where a matrix or a vector stands in a model, and the shape that it needs there.
struct TensorPlace {
  enum Part { embeddings, attention, feed_forward };
  Part part;
  std::size_t layer;  ///< from 1, or 0 outside the layers
  std::size_t head;   ///< from 1, or 0 outside the heads
  std::string name;   ///< "WE", "Q", "b_Q", "W1", "gain before attention" and so on
  std::size_t rows;   ///< a vector's size
  std::size_t columns = 1;
};

namespace detail {

inline constexpr Names<Rule, 4> rule_names{{{Rule::softmax, "softmax"},
                                            {Rule::average_hard, "average_hard"},
                                            {Rule::leftmost_hard, "leftmost_hard"},
                                            {Rule::rightmost_hard, "rightmost_hard"}}};

inline constexpr Names<Mask, 5> mask_names{{{Mask::none, "none"},
                                            {Mask::causal, "causal"},
                                            {Mask::strictly_causal, "strictly_causal"},
                                            {Mask::anticausal, "anticausal"},
                                            {Mask::strictly_anticausal, "strictly_anticausal"}}};

inline constexpr Names<Activation, 3> activation_names{
    {{Activation::relu, "relu"}, {Activation::gelu, "gelu"}, {Activation::step, "step"}}};

inline constexpr Names<Norm::Kind, 3> norm_names{
    {{Norm::layer, "layer"}, {Norm::rms, "rms"}, {Norm::euclidean, "euclidean"}}};

/// A way in which a model goes beyond the default architecture, which is Definition A.1.
enum class Feature {
  none,
  other_rule,
  other_mask,
  head_bias,
  head_map,
  scale,  ///< or a temperature
  rotary,
  score_bias,
  window,
  attention_bias,
  norm_before_attention,
  other_norm,
  layer_map,
  no_residual,
  network_bias,  ///< b2
  other_activation,
  position_function,
  layers_outside_loop,
  output_bias,
  irrational_weight,  ///< or a symbolic one
};

/// One field of a Transformer, a Layer, a Head, a FeedForward or a Norm.
struct ModelField {
  int rank = 0;           ///< its place among the keys of a saved file
  const char* key = "";   ///< in a saved file
  const char* name = "";  ///< in the notation and in messages
  /// What it adds to the architecture if it is in use. One that adds nothing is always in use.
  Feature feature = Feature::none;
  /// The shape that it needs. A map or a part of a model takes a vector of `columns` coordinates.
  std::size_t rows = 0;
  std::size_t columns = 1;
  bool is_replaced = false;  ///< by a map
  int neutral = 0;           ///< the value at which a number or a flag is not in use
};

template <class Value>
bool is_in_use(const ModelField& field, const Value& value) {
  if (field.feature == Feature::none) return true;
  if constexpr (std::same_as<Value, Real>) {
    return !is_literally(value, field.neutral);
  } else if constexpr (std::is_scalar_v<Value>) {
    return value != static_cast<Value>(field.neutral);
  } else if constexpr (requires { value.begin(); }) {
    return !value.empty();
  } else if constexpr (requires { value.operator bool(); }) {
    return static_cast<bool>(value);
  } else {
    return true;
  }
}

template <class Part, class Type>
concept MaybeConst = std::same_as<const Part, const Type>;

// Each of these calls `visit(field, value)` on every field, in the order in which the pass uses
// them. `place` is the field that holds this part. A structured binding must name every member, so
// a new member does not compile until it is listed here.

void for_each_field(MaybeConst<Norm> auto& norm, const ModelField& place, auto visit) {
  auto& [kind, epsilon, gain, bias, projections, keeps_zero] = norm;
  std::size_t size = projections.empty() ? place.columns : 0;
  for (const Matrix& projection : projections) size += projection.rows();
  visit(ModelField{0, "kind"}, kind);
  visit(ModelField{4, "projections", "a projection", place.feature, 0, place.columns}, projections);
  visit(ModelField{1, "epsilon", "ε", place.feature}, epsilon);
  visit(ModelField{2, "gain", "gain", place.feature, size}, gain);
  visit(ModelField{3, "bias", "bias", place.feature, size}, bias);
  visit(ModelField{5, "keeps_zero", "with 0 for 0", place.feature}, keeps_zero);
}

void for_each_field(MaybeConst<Head> auto& head, const ModelField& place, auto visit) {
  auto& [query, key, value, output, rule, mask, query_bias, key_bias, value_bias, query_map,
         key_map, value_map, scale, temperature, rotary, score_bias, window] = head;
  std::size_t keys = query.rows() > 0 ? query.rows() : key.rows();
  if (keys == 0) keys = std::max(query_bias.size(), key_bias.size());
  const std::size_t values = value.rows() > 0 ? value.rows() : output.columns();
  const std::size_t inputs = place.columns;

  // A matrix needs no rows if a map takes its place, or if its bias stands alone.
  const auto projection = [&](ModelField field, auto& matrix, const VectorMap& map,
                              const RealVector& bias) {
    field.is_replaced = static_cast<bool>(map);
    if (map || (matrix.rows() == 0 && !bias.empty())) field.rows = 0;
    visit(field, matrix);
  };
  projection({0, "q", "Q", Feature::none, keys, inputs}, query, query_map, query_bias);
  visit(ModelField{9, "query_map", "Q(x)", Feature::head_map, keys, inputs}, query_map);
  projection({1, "k", "K", Feature::none, keys, inputs}, key, key_map, key_bias);
  visit(ModelField{10, "key_map", "K(x)", Feature::head_map, keys, inputs}, key_map);
  projection({2, "v", "V", Feature::none, values, inputs}, value, value_map, value_bias);
  visit(ModelField{11, "value_map", "V(x)", Feature::head_map, values, inputs}, value_map);
  visit(ModelField{3, "o", "O", Feature::none, place.rows, values}, output);
  visit(ModelField{6, "query_bias", "b_Q", Feature::head_bias, keys}, query_bias);
  visit(ModelField{7, "key_bias", "b_K", Feature::head_bias, keys}, key_bias);
  visit(ModelField{8, "value_bias", "b_V", Feature::head_bias, values}, value_bias);
  visit(ModelField{4, "rule", "", Feature::other_rule}, rule);
  visit(ModelField{5, "mask", "mask", Feature::other_mask}, mask);
  visit(ModelField{12, "scale", "scale(n)", Feature::scale}, scale);
  visit(ModelField{.rank = 13,
                   .key = "temperature",
                   .name = "temperature",
                   .feature = Feature::scale,
                   .neutral = 1},
        temperature);
  visit(ModelField{14, "rotary", "rotary", Feature::rotary}, rotary);
  visit(ModelField{15, "score_bias", "bias(i, j)", Feature::score_bias}, score_bias);
  visit(ModelField{16, "window", "window", Feature::window}, window);
}

void for_each_field(MaybeConst<FeedForward> auto& network, const ModelField& place, auto visit) {
  auto& [w1, bias, w2, output_bias, activation] = network;
  const bool is_replaced = place.is_replaced;
  const std::size_t width = place.rows;
  const std::size_t units = is_replaced ? 0 : bias.size();
  visit(ModelField{0, "w1", "W1", Feature::none, units, place.columns, is_replaced}, w1);
  visit(ModelField{1, "bias", "b", Feature::none, units, 1, is_replaced}, bias);
  visit(ModelField{2, "w2", "W2", Feature::none, width, units, is_replaced}, w2);
  // Where W2 is open, b2 ends with the blocks that there were when it was made.
  const bool ends_early =
      !is_replaced && w2.rows() < width && detail::Sparse(w2).fits(width, units);
  visit(ModelField{3, "output_bias", "b2", Feature::network_bias, ends_early ? w2.rows() : width},
        output_bias);
  visit(ModelField{4, "activation", "", Feature::other_activation, 0, 1, is_replaced}, activation);
}

void for_each_field(MaybeConst<Layer> auto& layer, const ModelField& place, auto visit) {
  auto& [heads, feed_forward, map, residual, attention_bias, before_attention, after_attention,
         before_feed_forward, after_feed_forward] = layer;
  const std::size_t width = place.rows;
  const auto norm = [&](int rank, const char* key, const char* site) {
    return ModelField{rank, key, site, Feature::other_norm, width, width};
  };
  visit(ModelField{5, "before_attention", "before attention", Feature::norm_before_attention, width,
                   width},
        before_attention);
  visit(ModelField{0, "heads", "", Feature::none, width, size_after(before_attention, width)},
        heads);
  visit(ModelField{4, "attention_bias", "b_O", Feature::attention_bias, width}, attention_bias);
  visit(norm(6, "after_attention", "after attention"), after_attention);

  visit(norm(7, "before_feed_forward", "before feed-forward"), before_feed_forward);
  const std::size_t inputs = size_after(before_feed_forward, width);
  visit(ModelField{2, "map", "FF(x)", Feature::layer_map, width, inputs}, map);
  visit(ModelField{1, "feed_forward", "", Feature::none, width, inputs, static_cast<bool>(map)},
        feed_forward);
  visit(ModelField{.rank = 3,
                   .key = "feed_forward_residual",
                   .name = "with no residual",
                   .feature = Feature::no_residual,
                   .neutral = 1},
        residual);
  visit(norm(8, "after_feed_forward", "after feed-forward"), after_feed_forward);
}

void for_each_field(MaybeConst<Transformer> auto& model, const ModelField& /*place*/, auto visit) {
  auto& [layout, word_embedding, positional, layers, output, position_function, before_output,
         output_bias, positions, layers_before_loop, layers_after_loop] = model;
  visit(ModelField{0, "layout"}, layout);
  const std::size_t width = layout.width();
  visit(ModelField{1, "word_embedding", "WE", Feature::none, model.symbols(), width},
        word_embedding);
  visit(ModelField{2, "positional", "PE", Feature::none, 0, width}, positional);
  visit(ModelField{3, "position_function", "PE(i, n)", Feature::position_function},
        position_function);
  visit(ModelField{4, "positions", "PE(i, n)", Feature::position_function}, positions);
  visit(ModelField{5, "layers", "", Feature::none, width, width}, layers);
  visit(ModelField{6, "layers_before_loop", "", Feature::layers_outside_loop}, layers_before_loop);
  visit(ModelField{7, "layers_after_loop", "", Feature::layers_outside_loop}, layers_after_loop);
  visit(ModelField{9, "before_output", "before OUT", Feature::other_norm, width, width},
        before_output);
  const std::size_t inputs = size_after(before_output, width);
  visit(ModelField{8, "output", "OUT", Feature::none, output.rows(), inputs}, output);
  visit(ModelField{10, "output_bias", "b_OUT", Feature::output_bias, output.rows()}, output_bias);
}

/// A set of features. Code that handles only some should list those, so that it refuses a new one.
class Features {
 public:
  Features() = default;
  Features(std::initializer_list<Feature> features) {
    for (const Feature feature : features) add(feature);
  }

  void add(Feature feature) { bits_ |= bit_of(feature); }
  bool has(Feature feature) const { return (bits_ & bit_of(feature)) != 0; }
  bool are_among(Features allowed) const { return (bits_ & ~allowed.bits_) == 0; }

 private:
  static std::uint64_t bit_of(Feature feature) {
    return feature == Feature::none ? 0 : std::uint64_t{1} << static_cast<unsigned>(feature);
  }
  std::uint64_t bits_ = 0;
};

/// What a head has if it names neither. To name the same is no feature.
struct UsualAttention {
  Rule rule = Rule::softmax;
  Mask mask = Mask::none;
};

/// All the features that are in use, in this part or in any part of it.
Features features_of(const Transformer& model, UsualAttention usual = {});
Features features_of(const Layer& layer, UsualAttention usual = {});
Features features_of(const Head& head, UsualAttention usual = {});
Features features_of(const Matrix& matrix);

/// Passes the tensors among the fields on to `visit`, and keeps track of where it is.
template <class Visit>
struct TensorWalk {
  Visit& visit;
  TensorPlace::Part part = TensorPlace::embeddings;
  std::size_t layer_number = 0;
  std::size_t head_number = 0;
  std::string site{};  ///< of the norm that it is in

  template <class Value>
  void operator()(const ModelField& field, Value& value) {
    if constexpr (std::derived_from<Value, Matrix>) {
      using Base = std::conditional_t<std::is_const_v<Value>, const Matrix, Matrix>;
      visit(place_of(field, field.rows), static_cast<Base&>(value));
    } else if constexpr (MaybeConst<Value, RealVector>) {
      if (field.feature != Feature::rotary) visit(place_of(field, field.rows), value);
    } else if constexpr (MaybeConst<Value, std::vector<Matrix>>) {
      for (auto& matrix : value) visit(place_of(field, matrix.rows()), matrix);
    } else if constexpr (MaybeConst<Value, std::optional<Norm>>) {
      if (field.key == std::string_view("before_feed_forward")) part = TensorPlace::feed_forward;
      if (!value) return;
      site = std::string(" ") + field.name;
      for_each_field(*value, field, std::ref(*this));
      site.clear();
    } else if constexpr (MaybeConst<Value, FeedForward>) {
      for_each_field(value, field, std::ref(*this));
    } else if constexpr (MaybeConst<Value, std::vector<Head>>) {
      for (head_number = 1; head_number <= value.size(); ++head_number)
        for_each_field(value[head_number - 1], field, std::ref(*this));
      head_number = 0;
    } else if constexpr (MaybeConst<Value, std::vector<Layer>>) {
      for (layer_number = 1; layer_number <= value.size(); ++layer_number) {
        part = TensorPlace::attention;
        for_each_field(value[layer_number - 1], field, std::ref(*this));
      }
      part = TensorPlace::embeddings;
      layer_number = 0;
    }
  }

  TensorPlace place_of(const ModelField& field, std::size_t rows) const {
    TensorPlace place{part, layer_number, head_number, field.name, rows, field.columns};
    if (!site.empty()) place.name += site;
    return place;
  }
};

}  // namespace detail

/// Calls `visit(place, tensor)` on each Matrix and RealVector of a model, empty ones included, in
/// the order of the forward pass. The positional table is not one of them.
template <class Model, class Visit>
void for_each_tensor(Model& model, Visit visit) {
  detail::TensorWalk<Visit> walk{visit};
  detail::for_each_field(model, {}, std::ref(walk));
}

}  // namespace lemmacheck
