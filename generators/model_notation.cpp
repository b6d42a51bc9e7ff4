// Weights as text, with everything that a saved model holds.

#include <ostream>

#include "generators/notation.hpp"
#include "lib/model/detail/names.hpp"
#include "lib/number/formula/spelling.hpp"

namespace lemmacheck {
namespace {

using detail::name_in;

void write_vector(std::ostream& out, const char* name, const RealVector& x) {
  if (!x.empty()) out << ", " << name << " = " << to_string(x);
}

// "(t1·t1, 0), where t1 = x[0] + 1".
std::ostream& write_formulas(std::ostream& out, const detail::Formulas& formulas) {
  const detail::Listing listing = detail::listing_of(formulas.results, detail::infix);
  out << '(';
  for (std::size_t i = 0; i < listing.results.size(); ++i)
    out << (i == 0 ? "" : ", ") << listing.results[i];
  out << ')';
  for (std::size_t i = 0; i < listing.parts.size(); ++i)
    out << (i == 0 ? ", where " : " and ") << listing.parts[i].first << " = "
        << listing.parts[i].second;
  return out;
}

void write_norm(std::ostream& out, const std::string& site, const std::optional<Norm>& norm) {
  if (!norm) return;
  out << '\n' << site << ": the " << name_in(detail::norm_names, norm->kind) << " norm";
  for (const Matrix& projection : norm->projections) out << ", of " << projection;
  if (!detail::is_literally(norm->epsilon, 0)) out << ", ε = " << norm->epsilon;
  write_vector(out, "gain", norm->gain);
  write_vector(out, "bias", norm->bias);
  if (norm->keeps_zero) out << ", with 0 for 0";
}

void write_head(std::ostream& out, const Head& head, std::size_t inputs) {
  const auto write_projection = [&](const char* name, const Matrix& matrix, const VectorMap& map) {
    if (map) {
      write_formulas(out << name << "(x) = ", map.formulas(inputs)) << ", ";
    } else {
      out << name << " = " << matrix << ", ";
    }
  };
  write_projection("Q", head.query, head.query_map);
  write_projection("K", head.key, head.key_map);
  write_projection("V", head.value, head.value_map);
  out << "O = " << head.output;
  write_vector(out, "b_Q", head.query_bias);
  write_vector(out, "b_K", head.key_bias);
  write_vector(out, "b_V", head.value_bias);
  if (head.rule) out << ", " << name_in(detail::rule_names, *head.rule);
  if (head.mask) out << ", mask " << name_in(detail::mask_names, *head.mask);
  if (head.scale) write_formulas(out << ", scale(n) = ", head.scale.formulas());
  if (!detail::is_literally(head.temperature, 1)) out << ", temperature = " << head.temperature;
  write_vector(out, "rotary", head.rotary);
}

void write_layer(std::ostream& out, const std::string& name, const Layer& layer,
                 std::size_t width) {
  write_norm(out, name + ", before attention", layer.before_attention);
  for (const Head& head : layer.heads)
    write_head(out << '\n'
                   << name << ": ",
               head, detail::size_after(layer.before_attention, width));
  if (!layer.attention_bias.empty())
    out << '\n' << name << ": b_O = " << to_string(layer.attention_bias);
  write_norm(out, name + ", after attention", layer.after_attention);
  write_norm(out, name + ", before feed-forward", layer.before_feed_forward);
  out << '\n' << name << ": ";
  if (layer.map) {
    write_formulas(out << "FF(x) = ",
                   layer.map.formulas(detail::size_after(layer.before_feed_forward, width)));
    write_vector(out, "b2", layer.feed_forward.output_bias);
  } else {
    out << layer.feed_forward;
  }
  if (!layer.feed_forward_residual) out << ", with no residual";
  write_norm(out, name + ", after feed-forward", layer.after_feed_forward);
}

void write_positions(std::ostream& out, const Transformer& model) {
  const PositionalTable& table = model.positional;
  for (Position i = 1; i <= table.positions(); ++i) {
    Vector row = zeros(model.width());
    for (Coordinate c = table.columns().begin; c < table.columns().end(); ++c)
      row.at(c) = table.at(i, c);
    out << "\nPE(" << i << ") = " << to_string(row);
  }
  if (model.position_function)
    write_formulas(out << "\nPE(i, n) = ", model.position_function.formulas());
  for (const auto& [block, function] : model.positions)
    write_formulas(out << "\nPE(i, n) from x[" << block.begin << "] = ", function.formulas());
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Matrix& matrix) {
  out << '[';
  for (std::size_t i = 0; i < matrix.rows(); ++i) {
    if (i > 0 && matrix.columns() > 0) out << "; ";
    for (std::size_t j = 0; j < matrix.columns(); ++j) out << (j > 0 ? " " : "") << matrix.at(i, j);
  }
  return out << ']';
}

std::ostream& operator<<(std::ostream& out, const FeedForward& network) {
  out << "W1 = " << network.w1 << ", b = " << to_string(network.bias) << ", W2 = " << network.w2;
  write_vector(out, "b2", network.output_bias);
  if (network.activation != Activation::relu)
    out << ", " << name_in(detail::activation_names, network.activation);
  return out;
}

std::ostream& operator<<(std::ostream& out, const Transformer& model) {
  out << "WE = " << model.word_embedding;
  write_positions(out, model);
  for (std::size_t l = 0; l < model.layers.size(); ++l) {
    const bool runs_once =
        l < model.layers_before_loop || l + model.layers_after_loop >= model.layers.size();
    const std::string name =
        "layer " + std::to_string(l + 1) + (runs_once ? ", outside the loop" : "");
    write_layer(out, name, model.layers[l], model.width());
  }
  write_norm(out, "before OUT", model.before_output);
  out << "\nOUT = " << model.output;
  write_vector(out, "b_OUT", model.output_bias);
  return out;
}

}  // namespace lemmacheck
