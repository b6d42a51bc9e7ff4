#include "lib/fast/plain.hpp"

#include <algorithm>

#include "lib/number/formula/node.hpp"

namespace lemmacheck::detail {
namespace {

bool is_plain_network(const FeedForward& network) {
  return network.activation == Activation::relu && network.output_bias.empty() &&
         has_only_fractions(network.w1) && has_only_fractions(network.w2) &&
         std::ranges::all_of(network.bias, as_fraction);
}

bool is_plain_layer(const Layer& layer, Rule rule, Mask mask) {
  const auto is_plain_head = [&](const Head& head) { return is_plain(head, rule, mask); };
  return !has_a_norm(layer) && !layer.map && layer.feed_forward_residual &&
         layer.attention_bias.empty() && is_plain_network(layer.feed_forward) &&
         std::ranges::all_of(layer.heads, is_plain_head);
}

void mark_columns(std::vector<bool>& marks, const Matrix& w) {
  for (std::size_t i = 0; i < w.rows(); ++i) {
    for (const Term& term : w.row(i)) marks[term.index] = true;
  }
}

bool reads_everything(const Layer& layer) {
  return layer.map || layer.after_attention || layer.before_feed_forward ||
         layer.after_feed_forward;
}

}  // namespace

bool has_only_fractions(const Matrix& matrix) {
  for (std::size_t i = 0; i < matrix.rows(); ++i) {
    for (const Term& term : matrix.row(i)) {
      if (as_fraction(term.weight) == nullptr) return false;
    }
  }
  return true;
}

bool is_plain(const Head& head, Rule rule, Mask mask) {
  const bool has_a_bias =
      !head.query_bias.empty() || !head.key_bias.empty() || !head.value_bias.empty();
  const bool is_scaled = head.scale || !is_literally(head.temperature, 1) || !head.rotary.empty();
  return head.rule.value_or(rule) == rule && head.mask.value_or(mask) == mask && !has_a_bias &&
         !has_a_map(head) && !is_scaled && has_only_fractions(head.query) &&
         has_only_fractions(head.key) && has_only_fractions(head.value) &&
         has_only_fractions(head.output);
}

bool is_plain(const Transformer& model, const NumberSystem& numbers, Mask usual) {
  if (!numbers.is_exact() && !(numbers.is_fixed() && is_concrete(numbers.bits()))) return false;
  if (model.positional.positions() == 0 || model.position_function || !model.positions.empty())
    return false;
  if (model.before_output || !model.output_bias.empty()) return false;
  if (model.layers_before_loop > 0 || model.layers_after_loop > 0) return false;
  const auto is_taken = [&](const Layer& layer) {
    return is_plain_layer(layer, usual_rule(numbers), usual);
  };
  return has_only_fractions(model.word_embedding) && has_only_fractions(model.output) &&
         std::ranges::all_of(model.layers, is_taken);
}

std::vector<Coordinate> read_after_attention(const Transformer& model) {
  const bool reads_all = model.before_output || std::ranges::any_of(model.layers, reads_everything);
  std::vector<bool> is_read(model.width(), reads_all);
  if (!reads_all) {
    mark_columns(is_read, model.output);
    for (const Layer& layer : model.layers) mark_columns(is_read, layer.feed_forward.w1);
  }
  std::vector<bool> is_embedded(model.width());
  mark_columns(is_embedded, model.word_embedding);
  const Block& table = model.positional.columns();
  for (Coordinate c = table.begin; c < table.end(); ++c) is_embedded[c] = true;

  std::vector<Coordinate> columns;
  for (Coordinate c = 0; c < model.width(); ++c) {
    if (is_read[c] && is_embedded[c]) columns.push_back(c);
  }
  return columns;
}

}  // namespace lemmacheck::detail
