#pragma once

#include <optional>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "formats/json.hpp"
#include "lib/graph/graph.hpp"
#include "lib/members.hpp"
#include "lib/number/number_system.hpp"
#include "lib/transformer/transformer.hpp"

// How the values of a case are saved and printed. An aggregate needs LEMMACHECK_MEMBERS beside it,
// and any other type of your own needs write_json, read_json and operator<<.

namespace lemmacheck {

void write_json(Json& out, bool value);
void write_json(Json& out, int value);
void write_json(Json& out, std::size_t value);
void write_json(Json& out, const std::string& value);
void write_json(Json& out, const Rational& value);
/// Throws std::invalid_argument if it depends on an unknown.
void write_json(Json& out, const Real& value);
void write_json(Json& out, const NumberSystem& value);
void write_json(Json& out, const Operation& value);
void write_json(Json& out, const Graph& value);
void write_json(Json& out, const Matrix& value);
void write_json(Json& out, const FeedForward& value);
void write_json(Json& out, const Transformer& value);

void read_json(const JsonReader& in, bool& value);
void read_json(const JsonReader& in, int& value);
void read_json(const JsonReader& in, std::size_t& value);
void read_json(const JsonReader& in, std::string& value);
void read_json(const JsonReader& in, Rational& value);
void read_json(const JsonReader& in, Real& value);
void read_json(const JsonReader& in, NumberSystem& value);
void read_json(const JsonReader& in, Operation& value);
void read_json(const JsonReader& in, Graph& value);
void read_json(const JsonReader& in, Matrix& value);
void read_json(const JsonReader& in, FeedForward& value);
void read_json(const JsonReader& in, Transformer& value);

/// out[key], added if it is missing. It spares a codec the JSON library's large header.
Json& json_member(Json& out, const std::string& key);

namespace detail {

template <class T>
concept HasMembers = requires(T& value) { named_members(value); };
template <class T>
concept HasCodec = requires(const JsonReader& in, T& value) { read_json(in, value); };
template <class T>
concept Scalar = std::is_arithmetic_v<T> || std::is_enum_v<T>;

void make_json_array(Json& out, std::size_t length);
Json& json_element(Json& out, std::size_t index);
/// Takes the first name off "a, b".
std::string next_name(std::string_view& names);
/// Runs a step, and reports its std::logic_error at this place in the file.
void at_place(const JsonReader& in, const std::function<void()>& step);
/// "(1, 2)", or one line each where the elements are long.
std::string list_notation(const std::vector<std::string>& elements);

template <class T, class Visit>
void for_each_member(T& aggregate, const Visit& visit) {
  std::string_view names = named_members(aggregate).first;
  std::apply([&](auto&... member) { (visit(next_name(names), member), ...); },
             named_members(aggregate).second);
}

template <class T>
std::string notation(const T& value) {
  std::ostringstream out;
  if constexpr (requires { out << value; }) {
    out << std::boolalpha << value;
  } else if constexpr (HasMembers<T>) {
    std::vector<std::string> parts;
    for_each_member(value, [&](const auto& name, auto& part) {
      parts.push_back(name + ": " + notation(part));
    });
    out << list_notation(parts);
  } else if constexpr (std::is_enum_v<T>) {
    out << static_cast<long long>(value);
  } else if constexpr (requires { value.begin(); }) {
    std::vector<std::string> elements;
    for (const typename T::value_type& element : value) elements.push_back(notation(element));
    out << list_notation(elements);
  } else {
    static_assert(!HasCodec<T>, "this type cannot be printed: declare operator<< beside it");
  }
  return out.str();
}

/// Any other number, or an enumerator, is saved as its digits.
template <Scalar T>
using Widest = std::conditional_t<std::is_floating_point_v<T>, double, std::int64_t>;
void write_scalar(Json& out, double value);
void write_scalar(Json& out, std::int64_t value);
void read_scalar(const JsonReader& in, double& value);
void read_scalar(const JsonReader& in, std::int64_t& value);

template <class T>
void save(Json& out, const T& value) {
  if constexpr (HasCodec<T>)
    write_json(out, value);
  else if constexpr (Scalar<T>)
    write_scalar(out, static_cast<Widest<T>>(value));
}

template <class T>
T load(const JsonReader& in) {
  static_assert(
      HasCodec<T> || Scalar<T>,
      "this type cannot be saved: put LEMMACHECK_MEMBERS(Type, first, second, ...); after "
      "an aggregate, or declare write_json, read_json and operator<< beside it");
  T value{};
  if constexpr (HasCodec<T>) {
    read_json(in, value);
  } else if constexpr (Scalar<T>) {
    Widest<T> wide = 0;
    read_scalar(in, wide);
    value = static_cast<T>(wide);
    if (std::is_integral_v<Widest<T>> && static_cast<Widest<T>>(value) != wide)
      in.fail("the number is out of its type's range");
  }
  return value;
}

}  // namespace detail

template <class T>
void write_json(Json& out, const std::vector<T>& values) {
  detail::make_json_array(out, values.size());
  for (std::size_t i = 0; i < values.size(); ++i)
    detail::save<T>(detail::json_element(out, i), values[i]);
}

template <class T>
void read_json(const JsonReader& in, std::vector<T>& values) {
  values.clear();
  for (std::size_t i = 0; i < in.length(); ++i) values.push_back(detail::load<T>(in.element(i)));
}

template <detail::HasMembers T>
void write_json(Json& out, const T& value) {
  detail::for_each_member(
      value, [&](const auto& name, auto& part) { detail::save(json_member(out, name), part); });
}

/// If the type has a `validate` that throws std::invalid_argument, what is read must pass it.
template <detail::HasMembers T>
void read_json(const JsonReader& in, T& value) {
  detail::for_each_member(value, [&]<class Part>(const auto& name, Part& part) {
    part = detail::load<Part>(in[name]);
  });
  if constexpr (requires { validate(value); }) detail::at_place(in, [&] { validate(value); });
}

namespace detail {

/// Leaves the value as it is if the key is missing.
template <class T>
void read_if_there(const JsonReader& in, std::string_view key, T& value) {
  if (const std::optional<JsonReader> member = in.find(key)) read_json(*member, value);
}

}  // namespace detail
}  // namespace lemmacheck

// So that a write_json in a user's namespace does not hide these, they are found through Json.
namespace nlohmann {
using lemmacheck::write_json;  // NOLINT(misc-unused-using-decls)
}
