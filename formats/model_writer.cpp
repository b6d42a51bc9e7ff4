// Weights and their architecture, as a case saves them. A key is left out if it has its default.

#include <nlohmann/json.hpp>

#include "formats/codec.hpp"
#include "lib/detail/refuse.hpp"
#include "lib/model/detail/names.hpp"
#include "lib/number/formula/spelling.hpp"

namespace lemmacheck {
namespace {

using detail::name_in;

void write_unless_empty(Json& out, const char* key, const auto& values) {
  if (!values.empty()) write_json(out[key], values);
}

Json json_of(const detail::Formulas& formulas) {
  for (const Real& part : detail::parts_of(formulas.results)) {
    if (detail::scope_of(part))
      detail::refuse("a map that depends on a Solver's unknown cannot be saved");
  }
  const detail::Listing listing = detail::listing_of(formulas.results, detail::postfix);
  Json out{{"results", listing.results}};
  for (const auto& [name, formula] : listing.parts) out["parts"].push_back({name, formula});
  return out;
}

void write_norm(Json& whole, const char* key, const std::optional<Norm>& norm) {
  if (!norm) return;
  Json& out = whole[key];
  out["kind"] = name_in(detail::norm_names, norm->kind);
  if (!detail::is_literally(norm->epsilon, 0)) write_json(out["epsilon"], norm->epsilon);
  write_unless_empty(out, "gain", norm->gain);
  write_unless_empty(out, "bias", norm->bias);
  write_unless_empty(out, "projections", norm->projections);
  if (norm->keeps_zero) out["keeps_zero"] = true;
}

Json json_of(const Head& head, std::size_t inputs) {
  Json out;
  write_json(out["q"], head.query);
  write_json(out["k"], head.key);
  write_json(out["v"], head.value);
  write_json(out["o"], head.output);
  if (head.rule) out["rule"] = name_in(detail::rule_names, *head.rule);
  if (head.mask) out["mask"] = name_in(detail::mask_names, *head.mask);
  write_unless_empty(out, "query_bias", head.query_bias);
  write_unless_empty(out, "key_bias", head.key_bias);
  write_unless_empty(out, "value_bias", head.value_bias);
  if (head.query_map) out["query_map"] = json_of(head.query_map.formulas(inputs));
  if (head.key_map) out["key_map"] = json_of(head.key_map.formulas(inputs));
  if (head.value_map) out["value_map"] = json_of(head.value_map.formulas(inputs));
  if (head.scale) out["scale"] = json_of(head.scale.formulas());
  if (!detail::is_literally(head.temperature, 1)) write_json(out["temperature"], head.temperature);
  write_unless_empty(out, "rotary", head.rotary);
  return out;
}

Json json_of(const Layer& layer, std::size_t width) {
  Json out{{"heads", Json::array()}};
  for (const Head& head : layer.heads)
    out["heads"].push_back(json_of(head, detail::size_after(layer.before_attention, width)));
  write_json(out["feed_forward"], layer.feed_forward);
  if (layer.map)
    out["map"] = json_of(layer.map.formulas(detail::size_after(layer.before_feed_forward, width)));
  if (!layer.feed_forward_residual) out["feed_forward_residual"] = false;
  write_unless_empty(out, "attention_bias", layer.attention_bias);
  write_norm(out, "before_attention", layer.before_attention);
  write_norm(out, "after_attention", layer.after_attention);
  write_norm(out, "before_feed_forward", layer.before_feed_forward);
  write_norm(out, "after_feed_forward", layer.after_feed_forward);
  return out;
}

Json json_of(const PositionalTable& table) {
  std::vector<Vector> rows(table.positions());
  for (Position i = 1; i <= table.positions(); ++i) {
    for (std::size_t c = 0; c < table.columns().size; ++c)
      rows[i - 1].push_back(table.at(i, table.columns()[c]));
  }
  Json out{{"first", table.columns().begin}, {"size", table.columns().size}};
  write_json(out["rows"], rows);
  return out;
}

}  // namespace

void write_json(Json& out, const Matrix& value) {
  out = {{"rows", value.rows()}, {"columns", value.columns()}, {"entries", Json::array()}};
  Json& entries = out["entries"];
  for (std::size_t i = 0; i < value.rows(); ++i) {
    for (const Term& term : value.row(i)) {
      entries.push_back({i, term.index, nullptr});
      write_json(entries.back().back(), term.weight);
    }
  }
  if (value.fits(value.rows(), SIZE_MAX)) out["open"] = "width";
  if (value.fits(SIZE_MAX, value.columns())) out["open"] = "height";
}

void write_json(Json& out, const FeedForward& value) {
  write_json(out["w1"], value.w1);
  write_json(out["bias"], value.bias);
  write_json(out["w2"], value.w2);
  write_unless_empty(out, "output_bias", value.output_bias);
  if (value.activation != Activation::relu)
    out["activation"] = name_in(detail::activation_names, value.activation);
}

void write_json(Json& out, const Transformer& value) {
  out["layout"] = Json::array();
  for (const auto& [name, block] : value.layout.blocks())
    out["layout"].push_back({{"name", name}, {"size", block.size}});
  write_json(out["word_embedding"], value.word_embedding);
  out["positional"] = json_of(value.positional);
  if (value.position_function)
    out["position_function"] = json_of(value.position_function.formulas());
  for (const auto& [block, function] : value.positions)
    out["positions"].push_back(
        {{"first", block.begin}, {"size", block.size}, {"function", json_of(function.formulas())}});
  out["layers"] = Json::array();
  for (const Layer& layer : value.layers) out["layers"].push_back(json_of(layer, value.width()));
  if (value.layers_before_loop > 0) out["layers_before_loop"] = value.layers_before_loop;
  if (value.layers_after_loop > 0) out["layers_after_loop"] = value.layers_after_loop;
  write_json(out["output"], value.output);
  write_norm(out, "before_output", value.before_output);
  write_unless_empty(out, "output_bias", value.output_bias);
}

}  // namespace lemmacheck
