// Weights and their architecture, as a case saves them. A key is left out if it has its default.

#include <map>

#include <nlohmann/json.hpp>

#include "formats/codec.hpp"
#include "lib/detail/refuse.hpp"
#include "lib/number/formula/spelling.hpp"
#include "lib/transformer/fields.hpp"

namespace lemmacheck {
namespace {

using detail::ModelField;
using detail::name_in;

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

Json json_of_fields(const auto& part, const ModelField& place);

template <class Value>
Json json_of_field(const ModelField& field, const Value& value) {
  Json out;
  if constexpr (std::same_as<Value, std::optional<Rule>>) {
    out = name_in(detail::rule_names, *value);
  } else if constexpr (std::same_as<Value, std::optional<Mask>>) {
    out = name_in(detail::mask_names, *value);
  } else if constexpr (std::same_as<Value, Activation>) {
    out = name_in(detail::activation_names, value);
  } else if constexpr (std::same_as<Value, Norm::Kind>) {
    out = name_in(detail::norm_names, value);
  } else if constexpr (std::same_as<Value, VectorMap>) {
    out = json_of(value.formulas(field.columns));
  } else if constexpr (requires { value.formulas(); }) {
    out = json_of(value.formulas());
  } else if constexpr (std::same_as<Value, PositionalTable>) {
    out = json_of(value);
  } else if constexpr (std::same_as<Value, Layout>) {
    out = Json::array();
    for (const auto& [name, block] : value.blocks())
      out.push_back({{"name", name}, {"size", block.size}});
  } else if constexpr (std::same_as<Value, std::vector<Transformer::PositionBlock>>) {
    for (const auto& [block, function] : value)
      out.push_back({{"first", block.begin},
                     {"size", block.size},
                     {"function", json_of(function.formulas())}});
  } else if constexpr (std::same_as<Value, std::optional<Norm>>) {
    out = json_of_fields(*value, field);
  } else if constexpr (std::same_as<Value, std::vector<Head>> ||
                       std::same_as<Value, std::vector<Layer>>) {
    out = Json::array();
    for (const auto& part : value) out.push_back(json_of_fields(part, field));
  } else {
    write_json(out, value);
  }
  return out;
}

Json json_of_fields(const auto& part, const ModelField& place) {
  std::map<int, std::pair<const char*, Json>> by_rank;
  detail::for_each_field(part, place, [&](const ModelField& field, const auto& value) {
    if (is_in_use(field, value)) by_rank[field.rank] = {field.key, json_of_field(field, value)};
  });
  Json out;
  for (auto& [rank, member] : by_rank) out[member.first] = std::move(member.second);
  return out;
}

}  // namespace

void write_json(Json& out, const Matrix& value) {
  out = {{"rows", value.rows()}, {"columns", value.columns()}, {"entries", Json::array()}};
  Json& entries = out["entries"];
  for (std::size_t i = 0; i < value.rows(); ++i) {
    for (const Term& term : detail::Sparse(value).row(i)) {
      entries.push_back({i, term.index, nullptr});
      write_json(entries.back().back(), term.weight);
    }
  }
  if (detail::Sparse(value).fits(value.rows(), SIZE_MAX)) out["open"] = "width";
  if (detail::Sparse(value).fits(SIZE_MAX, value.columns())) out["open"] = "height";
}

void write_json(Json& out, const FeedForward& value) { out = json_of_fields(value, {}); }

void write_json(Json& out, const Transformer& value) { out = json_of_fields(value, {}); }

}  // namespace lemmacheck
