#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <nlohmann/json_fwd.hpp>

namespace lemmacheck {

using Json = nlohmann::ordered_json;

/// A part of a JSON document that knows where it is. Each accessor checks the type, and on a
/// mismatch throws an error that names the place.
class JsonReader {
 public:
  /// `path` is a JSON pointer. The value must outlive the reader.
  explicit JsonReader(const Json& value, std::string path = "")
      : value_(&value), path_(std::move(path)) {}

  const Json& json() const { return *value_; }

  bool is_object() const;
  JsonReader operator[](std::string_view key) const;
  std::optional<JsonReader> find(std::string_view key) const;
  std::vector<std::pair<std::string, JsonReader>> members() const;
  std::size_t length() const;
  JsonReader element(std::size_t index) const;
  std::vector<JsonReader> elements() const;

  bool boolean() const;
  std::int64_t integer(std::int64_t least, std::int64_t most) const;
  std::size_t natural(std::size_t most = SIZE_MAX) const;
  std::vector<std::size_t> naturals() const;
  const std::string& text() const;

  /// Refuses any other key, so that a misspelt one is not ignored.
  void allow_only(std::initializer_list<std::string_view> keys) const;
  /// Requires "format": "name/version", and tells a newer version from a different format.
  void require_format(std::string_view name, std::uint64_t version) const;
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  const Json* value_;
  std::string path_;
};

namespace detail {

constexpr std::size_t max_json_depth = 64;

/// What JsonReader throws. parse_json turns the path into a line number.
class JsonError : public std::invalid_argument {
 public:
  JsonError(std::string path, const std::string& cause);
  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

/// Hands over the leading objects of one top-level array one by one, so that a very long one needs
/// little memory. One null is left in their place.
struct StreamedArray {
  std::string key;
  std::function<void(const JsonReader&)> on_element;
};

/// Parses the text and calls `read` on it. Bad syntax, deep nesting, a repeated key and any
/// JsonError become an InputError with the line.
void parse_json(std::string_view text, const std::function<void(const JsonReader&)>& read,
                const StreamedArray& streamed = {});

/// Indented, with arrays of plain values on one line. Invalid UTF-8 is replaced.
std::string json_text(const Json& value);

}  // namespace detail
}  // namespace lemmacheck
