#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

#include "formats/json.hpp"
#include "formats/text.hpp"

namespace lemmacheck {
namespace {

using detail::in_quotes;

std::string description(const Json& value) {
  if (value.is_string()) return in_quotes(value.get_ref<const std::string&>());
  return value.is_primitive() ? value.dump() : fmt::format("an {}", value.type_name());
}

const Json::object_t& object_at(const JsonReader& in) {
  if (!in.json().is_object()) in.fail("expected an object, found " + description(in.json()));
  return in.json().get_ref<const Json::object_t&>();
}

// Some programs write 3 as 3.0.
bool is_whole_real(const Json& value) {
  if (!value.is_number_float()) return false;
  const auto real = value.get<double>();
  return std::abs(real) < 0x1p53 && real == std::floor(real);
}

}  // namespace

bool JsonReader::is_object() const { return value_->is_object(); }

JsonReader JsonReader::operator[](std::string_view key) const {
  std::optional<JsonReader> member = find(key);
  if (!member) fail(fmt::format("\"{}\" is missing", key));
  return std::move(*member);
}

std::optional<JsonReader> JsonReader::find(std::string_view key) const {
  for (const auto& [name, member] : object_at(*this))
    if (name == key) return JsonReader(member, path_ + '/' + name);
  return {};
}

std::vector<std::pair<std::string, JsonReader>> JsonReader::members() const {
  std::vector<std::pair<std::string, JsonReader>> all;
  for (const auto& [name, member] : object_at(*this))
    all.emplace_back(name, JsonReader(member, path_ + '/' + name));
  return all;
}

std::size_t JsonReader::length() const {
  if (!value_->is_array()) fail("expected an array, found " + description(*value_));
  return value_->size();
}

JsonReader JsonReader::element(std::size_t index) const {
  if (index >= length()) fail(fmt::format("expected an array of at least {} entries", index + 1));
  return JsonReader((*value_)[index], fmt::format("{}/{}", path_, index));
}

std::vector<JsonReader> JsonReader::elements() const {
  std::vector<JsonReader> all;
  for (std::size_t i = 0; i < length(); ++i) all.push_back(element(i));
  return all;
}

bool JsonReader::boolean() const {
  if (!value_->is_boolean()) fail("expected true or false, found " + description(*value_));
  return value_->get<bool>();
}

std::int64_t JsonReader::integer(std::int64_t least, std::int64_t most) const {
  const bool fits = value_->is_number_unsigned()
                        ? value_->get<std::uint64_t>() <= INT64_MAX
                        : value_->is_number_integer() || is_whole_real(*value_);
  if (!fits || *value_ < least || *value_ > most)
    detail::refuse_at(*this, "expected an integer from {} to {}, found {}", least, most,
                      description(*value_));
  return value_->get<std::int64_t>();
}

std::size_t JsonReader::natural(std::size_t most) const {
  if (!value_->is_number_unsigned() && !(is_whole_real(*value_) && *value_ >= 0))
    fail("expected a whole number, found " + description(*value_));
  const auto value = value_->get<std::size_t>();
  if (value > most) fail(fmt::format("{} is past the limit of {}", value, most));
  return value;
}

std::vector<std::size_t> JsonReader::naturals() const {
  std::vector<std::size_t> all(length());
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Json& entry = (*value_)[i];
    all[i] = entry.is_number_unsigned() ? entry.get<std::size_t>() : element(i).natural();
  }
  return all;
}

const std::string& JsonReader::text() const {
  if (!value_->is_string()) fail("expected a string, found " + description(*value_));
  return value_->get_ref<const std::string&>();
}

void JsonReader::allow_only(std::initializer_list<std::string_view> keys) const {
  for (const auto& member : object_at(*this)) {
    if (std::ranges::find(keys, member.first) == keys.end()) {
      (*this)[member.first].fail(fmt::format("unknown key; the keys here are {}",
                                             fmt::join(keys.begin(), keys.end(), ", ")));
    }
  }
}

void JsonReader::require_format(std::string_view name, std::uint64_t version) const {
  const std::string wanted = fmt::format("{}/{}", name, version);
  const auto format = find("format");
  if (!format) fail(fmt::format(R"("format" is missing; it should be "{}")", wanted));
  const std::string& found = format->text();
  if (found == wanted) return;
  if (found.starts_with(std::string(name) + '/') &&
      detail::parse_natural(found.substr(name.size() + 1)) > version) {
    detail::refuse_at(*format, "{} is a newer format than {}, which this lemmacheck reads", found,
                      wanted);
  }
  format->fail(fmt::format("the format is {}, not \"{}\"", in_quotes(found), wanted));
}

void JsonReader::fail(const std::string& cause) const { throw detail::JsonError(path_, cause); }

detail::JsonError::JsonError(std::string path, const std::string& cause)
    : std::invalid_argument(path.empty() ? cause : fmt::format("{} (at {})", cause, path)),
      path_(std::move(path)) {}

}  // namespace lemmacheck
