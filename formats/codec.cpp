#include "formats/codec.hpp"

#include <algorithm>
#include <climits>
#include <cmath>

#include <nlohmann/json.hpp>

#include "formats/circuits.hpp"
#include "formats/shared_formulas.hpp"
#include "formats/text.hpp"
#include "lib/number/formula/spelling.hpp"

namespace lemmacheck {

using detail::at_place;

namespace {

// Past this length, a formula is saved with names for its shared parts.
constexpr std::size_t longest_plain_formula = 1000;

// An exact number without quotes must be whole, since JSON's other numbers are rounded when read.
std::int64_t unquoted_number(const JsonReader& in) {
  if (const auto number = in.json().get<double>(); number != std::floor(number)) {
    detail::refuse_at(in,
                      R"(expected a whole number, or a fraction in quotes such as "1/4", found {})",
                      in.json().dump());
  }
  return in.integer(INT64_MIN, INT64_MAX);
}

}  // namespace

void detail::at_place(const JsonReader& in, const std::function<void()>& step) {
  try {
    step();
  } catch (const JsonError&) {
    throw;
  } catch (const Undecided& error) {
    in.fail(error.what());
  } catch (const std::logic_error& error) {
    in.fail(error.what());
  }
}

std::string detail::next_name(std::string_view& names) {
  const std::string_view name = names.substr(0, names.find(','));
  names.remove_prefix(std::min(name.size() + 1, names.size()));
  return std::string(trimmed(name));
}

Json& json_member(Json& out, const std::string& key) { return out[key]; }
void detail::make_json_array(Json& out, std::size_t length) { out = Json::array_t(length); }
Json& detail::json_element(Json& out, std::size_t index) { return out[index]; }

std::string detail::list_notation(const std::vector<std::string>& elements) {
  const auto is_long = [](const std::string& text) { return text.find("= ") != std::string::npos; };
  if (std::ranges::any_of(elements, is_long)) return fmt::format("{}", fmt::join(elements, "\n"));
  return fmt::format("({})", fmt::join(elements, ", "));
}

// JSON has no infinity and no NaN, so a float is a string.
void detail::write_scalar(Json& out, double value) { out = fmt::to_string(value); }
void detail::read_scalar(const JsonReader& in, double& value) {
  char* end = nullptr;
  value = std::strtod(in.text().c_str(), &end);
  if (in.text().empty() || *end != 0) in.fail(R"(expected a number such as "0.5")");
}

void detail::write_scalar(Json& out, std::int64_t value) { out = value; }
void detail::read_scalar(const JsonReader& in, std::int64_t& value) {
  value = in.integer(INT64_MIN, INT64_MAX);
}

void write_json(Json& out, bool value) { out = value; }
void read_json(const JsonReader& in, bool& value) { value = in.boolean(); }

void write_json(Json& out, int value) { out = value; }
void read_json(const JsonReader& in, int& value) {
  value = static_cast<int>(in.integer(INT_MIN, INT_MAX));
}

void write_json(Json& out, std::size_t value) { out = value; }
void read_json(const JsonReader& in, std::size_t& value) { value = in.natural(); }

// JSON holds only valid UTF-8. To be safe, any string that is not ASCII is stored as its bytes.
void write_json(Json& out, const std::string& value) {
  const auto is_ascii = [](char c) { return static_cast<unsigned char>(c) < 0x80; };
  out = std::ranges::all_of(value, is_ascii)
            ? Json(value)
            : Json(std::vector<unsigned char>(value.begin(), value.end()));
}
void read_json(const JsonReader& in, std::string& value) {
  if (!in.json().is_array()) {
    value = in.text();
    return;
  }
  value.clear();
  for (const JsonReader& byte : in.elements()) value += static_cast<char>(byte.natural(UCHAR_MAX));
}

void write_json(Json& out, const Rational& value) { out = value.to_string(); }
void read_json(const JsonReader& in, Rational& value) {
  if (in.json().is_number()) {
    value = unquoted_number(in);
    return;
  }
  at_place(in, [&] { value = detail::parse_saved_fraction(in.text()); });
}

void write_json(Json& out, const Real& value) {
  if (!detail::is_concrete(value))
    detail::refuse("{} depends on an unknown, so it cannot be saved: build it in the body",
                   value.to_string());
  std::string plain = detail::postfix(value, {}, longest_plain_formula);
  if (value.fraction() != nullptr || plain.size() <= longest_plain_formula) {
    out = std::move(plain);
  } else {
    out = {{detail::long_formula_key, detail::shared_postfix(value)}};
  }
}

void read_json(const JsonReader& in, Real& value) {
  if (in.json().is_number()) {
    value = unquoted_number(in);
    return;
  }
  const JsonReader formula = detail::is_long_formula(in.json()) ? in[detail::long_formula_key] : in;
  at_place(in, [&] { value = detail::parse_postfix(formula.text()); });
}

void write_json(Json& out, const NumberSystem& value) { out = value.name(); }
void read_json(const JsonReader& in, NumberSystem& value) {
  at_place(in, [&] { value = NumberSystem::named(in.text()); });
}

void write_json(Json& out, const Operation& value) {
  out = {{"name", value.function.name},
         {"alphabet", value.alphabet},
         {"arity", value.arity},
         {"function", detail::function_to_json(value.function)}};
}
void read_json(const JsonReader& in, Operation& value) {
  value.alphabet = in["alphabet"].natural(detail::max_alphabet);
  value.arity = in["arity"].natural(detail::max_fan_in_read);
  value.function = detail::function_from_json(in["name"].text(), in["function"], value.alphabet);
  at_place(in, [&] { validate(value); });
}

void write_json(Json& out, const Graph& value) { out = detail::graph_to_json(value); }
void read_json(const JsonReader& in, Graph& value) { value = detail::graph_from_json(in); }

}  // namespace lemmacheck
