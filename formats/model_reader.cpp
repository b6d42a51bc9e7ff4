// Weights and their architecture, from a saved case. model_writer.cpp writes them.

#include <algorithm>

#include "formats/codec.hpp"
#include "formats/text.hpp"
#include "lib/number/formula/spelling.hpp"
#include "lib/transformer/fields.hpp"

namespace lemmacheck {
namespace {

using detail::at_place;
using detail::ModelField;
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

VectorMap read_map(const JsonReader& in, std::size_t inputs) {
  if (inputs > max_side) detail::refuse_at(in, "a map is past the limit of {} inputs", max_side);
  std::vector<std::string> names;
  for (std::size_t k = 0; k < inputs; ++k) names.push_back(fmt::format("x[{}]", k));
  return read_formulas(in, names);
}

detail::PositionMap read_position_map(const JsonReader& in) {
  return [function = read_formulas(in, {"i", "n"})](const Real& i, const Real& n) {
    return function({i, n});
  };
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

void read_fields(const JsonReader& in, auto& part, const ModelField& place);

template <class Value>
void read_field(const JsonReader& in, const ModelField& field, Value& value) {
  if constexpr (std::same_as<Value, std::optional<Rule>>) {
    value = read_name(in, detail::rule_names);
  } else if constexpr (std::same_as<Value, std::optional<Mask>>) {
    value = read_name(in, detail::mask_names);
  } else if constexpr (std::same_as<Value, Activation>) {
    value = read_name(in, detail::activation_names);
  } else if constexpr (std::same_as<Value, Norm::Kind>) {
    value = read_name(in, detail::norm_names);
  } else if constexpr (std::same_as<Value, VectorMap>) {
    value = read_map(in, field.columns);
  } else if constexpr (std::same_as<Value, detail::LengthMap>) {
    value = [function = read_formulas(in, {"n"})](const Real& n) { return function({n}); };
  } else if constexpr (std::same_as<Value, detail::PositionMap>) {
    value = read_position_map(in);
  } else if constexpr (std::same_as<Value, detail::PairMap>) {
    value = [function = read_formulas(in, {"i", "j"})](const Real& i, const Real& j) {
      return function({i, j});
    };
  } else if constexpr (std::same_as<Value, PositionalTable>) {
    value = read_table(in);
  } else if constexpr (std::same_as<Value, Layout>) {
    for (const JsonReader& block : in.elements())
      value.add(block["name"].text(), block["size"].natural(max_side));
  } else if constexpr (std::same_as<Value, std::vector<Transformer::PositionBlock>>) {
    for (const JsonReader& part : in.elements())
      value.push_back({read_block(part), read_position_map(part["function"])});
  } else if constexpr (std::same_as<Value, std::optional<Norm>>) {
    value = Norm();
    read_fields(in, *value, field);
  } else if constexpr (std::same_as<Value, std::vector<Head>> ||
                       std::same_as<Value, std::vector<Layer>>) {
    for (const JsonReader& part : in.elements()) read_fields(part, value.emplace_back(), field);
  } else {
    read_json(in, value);
  }
}

// A field of the default architecture must be there. Any other keeps its default if it is not.
void read_fields(const JsonReader& in, auto& part, const ModelField& place) {
  detail::for_each_field(part, place, [&](const ModelField& field, auto& value) {
    if (field.feature == detail::Feature::none || in.find(field.key))
      read_field(in[field.key], field, value);
  });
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
  read_fields(in, value, {});
  at_place(in, [&] { validate(value); });
}

void read_json(const JsonReader& in, Transformer& value) {
  value = {};
  read_fields(in, value, {});
  at_place(in, [&] { validate(value); });
}

}  // namespace lemmacheck
