// Weights and their architecture, from a saved case. model_writer.cpp writes them.

#include <algorithm>

#include "formats/codec.hpp"
#include "formats/text.hpp"
#include "lib/model/detail/names.hpp"
#include "lib/number/detail/spelling.hpp"

namespace lemmacheck {
namespace {

using detail::at_place;
using detail::read_if_there;
using detail::read_name;

constexpr std::size_t max_side = 1U << 20U;  // of a matrix

// The saved formulas, as a function of arguments with these names.
std::function<RealVector(const RealVector&)> read_formulas(const JsonReader& in,
                                                           const std::vector<std::string>& names) {
  RealVector arguments;
  std::map<std::string, Real> named;
  for (const std::string& name : names)
    named[name] = arguments.emplace_back(detail::new_argument(name));
  const auto formula_at = [&](const JsonReader& text) {
    Real formula;
    at_place(text, [&] { formula = detail::parse_postfix(text.text(), named); });
    return formula;
  };
  if (const auto parts = in.find("parts")) {
    for (const JsonReader& part : parts->elements()) {
      const Real formula = formula_at(part.element(1));
      if (!named.emplace(part.element(0).text(), formula).second) part.fail("this name is taken");
    }
  }
  RealVector results;
  for (const JsonReader& result : in["results"].elements()) results.push_back(formula_at(result));
  return [formulas = detail::Formulas{arguments, results}](const RealVector& x) {
    return formulas.at(x);
  };
}

VectorMap read_map(const JsonReader& whole, const char* key, std::size_t inputs) {
  const std::optional<JsonReader> in = whole.find(key);
  if (!in) return {};
  if (inputs > max_side) detail::refuse_at(*in, "a map is past the limit of {} inputs", max_side);
  std::vector<std::string> names;
  for (std::size_t k = 0; k < inputs; ++k) names.push_back(fmt::format("x[{}]", k));
  return read_formulas(*in, names);
}

detail::PositionMap read_position_map(const JsonReader& in) {
  return [function = read_formulas(in, {"i", "n"})](const Real& i, const Real& n) {
    return function({i, n});
  };
}

std::optional<Norm> read_norm(const JsonReader& whole, const char* key) {
  const std::optional<JsonReader> in = whole.find(key);
  if (!in) return {};
  Norm norm{read_name((*in)["kind"], detail::norm_names)};
  read_if_there(*in, "epsilon", norm.epsilon);
  read_if_there(*in, "gain", norm.gain);
  read_if_there(*in, "bias", norm.bias);
  read_if_there(*in, "projections", norm.projections);
  read_if_there(*in, "keeps_zero", norm.keeps_zero);
  return norm;
}

Head read_head(const JsonReader& in, std::size_t inputs) {
  Head head;
  read_json(in["q"], head.query);
  read_json(in["k"], head.key);
  read_json(in["v"], head.value);
  read_json(in["o"], head.output);
  if (const auto rule = in.find("rule")) head.rule = read_name(*rule, detail::rule_names);
  if (const auto mask = in.find("mask")) head.mask = read_name(*mask, detail::mask_names);
  read_if_there(in, "query_bias", head.query_bias);
  read_if_there(in, "key_bias", head.key_bias);
  read_if_there(in, "value_bias", head.value_bias);
  head.query_map = read_map(in, "query_map", inputs);
  head.key_map = read_map(in, "key_map", inputs);
  head.value_map = read_map(in, "value_map", inputs);
  if (const auto scale = in.find("scale"))
    head.scale = [function = read_formulas(*scale, {"n"})](const Real& n) { return function({n}); };
  read_if_there(in, "temperature", head.temperature);
  read_if_there(in, "rotary", head.rotary);
  return head;
}

Layer read_layer(const JsonReader& in, std::size_t width) {
  Layer layer;
  layer.before_attention = read_norm(in, "before_attention");
  layer.after_attention = read_norm(in, "after_attention");
  layer.before_feed_forward = read_norm(in, "before_feed_forward");
  layer.after_feed_forward = read_norm(in, "after_feed_forward");
  for (const JsonReader& head : in["heads"].elements())
    layer.heads.push_back(read_head(head, detail::size_after(layer.before_attention, width)));
  read_json(in["feed_forward"], layer.feed_forward);
  layer.map = read_map(in, "map", detail::size_after(layer.before_feed_forward, width));
  read_if_there(in, "feed_forward_residual", layer.feed_forward_residual);
  read_if_there(in, "attention_bias", layer.attention_bias);
  return layer;
}

Block read_block(const JsonReader& in) {
  return {in["first"].natural(max_side), in["size"].natural(max_side)};
}

PositionalTable read_table(const JsonReader& in) {
  const Block columns = read_block(in);
  const auto rows = detail::load<std::vector<Vector>>(in["rows"]);
  if (std::ranges::any_of(rows, [&](const Vector& row) { return row.size() != columns.size; }))
    in["rows"].fail(fmt::format("every row must have {} entries", columns.size));
  PositionalTable table(rows.size(), columns);
  for (Position i = 1; i <= rows.size(); ++i) table.set(i, columns, rows[i - 1]);
  return table;
}

Matrix blank_matrix(const JsonReader& in, std::size_t rows, std::size_t columns) {
  const std::optional<JsonReader> open = in.find("open");
  if (!open) return {rows, columns};
  if (open->text() == "width") return Matrix::open(rows, columns);
  if (open->text() != "height") open->fail(R"(expected "width" or "height")");
  return transposed(Matrix::open(columns, rows));
}

}  // namespace

void read_json(const JsonReader& in, Matrix& value) {
  Matrix entries(in["rows"].natural(max_side), in["columns"].natural(max_side));
  for (const JsonReader& entry : in["entries"].elements()) {
    const auto weight = detail::load<Real>(entry.element(2));
    at_place(entry,
             [&] { entries.add(entry.element(0).natural(), entry.element(1).natural(), weight); });
  }
  value = blank_matrix(in, entries.rows(), entries.columns());
  value.add(0, 0, std::move(entries));
}

void read_json(const JsonReader& in, FeedForward& value) {
  value = {};
  read_json(in["w1"], value.w1);
  read_json(in["bias"], value.bias);
  read_json(in["w2"], value.w2);
  read_if_there(in, "output_bias", value.output_bias);
  if (const auto name = in.find("activation"))
    value.activation = read_name(*name, detail::activation_names);
  at_place(in, [&] { validate(value); });
}

void read_json(const JsonReader& in, Transformer& value) {
  value = {};
  for (const JsonReader& block : in["layout"].elements())
    value.layout.add(block["name"].text(), block["size"].natural(max_side));
  read_json(in["word_embedding"], value.word_embedding);
  value.positional = read_table(in["positional"]);
  if (const auto function = in.find("position_function"))
    value.position_function = read_position_map(*function);
  if (const auto positions = in.find("positions")) {
    for (const JsonReader& part : positions->elements())
      value.positions.push_back({read_block(part), read_position_map(part["function"])});
  }
  for (const JsonReader& layer : in["layers"].elements())
    value.layers.push_back(read_layer(layer, value.width()));
  read_if_there(in, "layers_before_loop", value.layers_before_loop);
  read_if_there(in, "layers_after_loop", value.layers_after_loop);
  read_json(in["output"], value.output);
  value.before_output = read_norm(in, "before_output");
  read_if_there(in, "output_bias", value.output_bias);
  at_place(in, [&] { validate(value); });
}

}  // namespace lemmacheck
