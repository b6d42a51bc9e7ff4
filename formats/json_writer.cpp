#include <algorithm>

#include <nlohmann/json.hpp>

#include "formats/json.hpp"

namespace lemmacheck::detail {
namespace {

std::string compact_json(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

void append_json(std::string& text, const Json& value, std::size_t indent) {
  if (value.is_primitive() || value.empty()) {
    text += compact_json(value);
    return;
  }
  const bool is_flat = value.is_array() && std::ranges::all_of(value, &Json::is_primitive);
  const std::string new_line = is_flat ? "" : '\n' + std::string(indent + 2, ' ');
  text += value.is_array() ? '[' : '{';
  for (auto item = value.begin(); item != value.end(); ++item) {
    if (item != value.begin()) text += is_flat ? ", " : ",";
    text += new_line;
    if (value.is_object()) text += compact_json(item.key()) + ": ";
    append_json(text, *item, indent + 2);
  }
  text += new_line.substr(0, indent + 1) + (value.is_array() ? ']' : '}');
}

}  // namespace

std::string json_text(const Json& value) {
  std::string text;
  append_json(text, value, 0);
  return text + '\n';
}

}  // namespace lemmacheck::detail
